package sqltool_test

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/testkit"
	"github.com/bridle/bridle/internal/tools"
	"github.com/bridle/bridle/internal/tools/sqltool"
)

// A server has one database, to which any number of workers can connect.
type server struct {
	t       *testing.T
	dialect plan.Dialect
	url     string
	folders tools.Folders
}

func onEachDatabase(t *testing.T, test func(*testing.T, server)) {
	for _, dialect := range []plan.Dialect{plan.SQLite, plan.Postgres} {
		t.Run(string(dialect), func(t *testing.T) {
			s := server{t, dialect, "sqlite:notes.db", tools.Folders{Project: t.TempDir(), Data: t.TempDir()}}
			if dialect == plan.Postgres {
				s.url = testkit.Postgres(t)
			}
			test(t, s)
		})
	}
}

// settings takes a txtar archive with the folders migrations and seed.
func (s server) settings(archive string) *plan.SQLConnection {
	files, err := txtar.FS(txtar.Parse([]byte(archive + "-- seed/.keep --\n")))
	require.NoError(s.t, err)
	migrations, faults := plan.ReadSQLFiles(files, "migrations")
	require.Empty(s.t, faults)
	seed, faults := plan.ReadSQLFiles(files, "seed")
	require.Empty(s.t, faults)
	return &plan.SQLConnection{URL: expr.Text(s.url), MigrationSets: []plan.MigrationSet{{Owner: plan.ProjectOwner, Files: migrations}}, SeedFiles: seed}
}

func (s server) worker(archive string) *sqltool.Connection {
	c := sqltool.New("db", s.settings(archive), s.folders)
	s.t.Cleanup(func() { assert.NoError(s.t, c.Close()) })
	return c
}

func (s server) try(c *sqltool.Connection, query string) (any, *wire.Failure) {
	return c.Call(s.t.Context(), wire.Request{Tool: &plan.Tool{Name: "query", Effect: plan.Write, SQL: &plan.SQLCall{Query: []string{query}}}}, "")
}

// notes returns the rows of the table notes.
func (s server) notes(c *sqltool.Connection) string {
	rows, failure := s.try(c, "select * from notes order by note")
	assert.Nil(s.t, failure)
	return value.JSON(rows)
}

func (s server) blocked(c *sqltool.Connection, message string) {
	s.t.Helper()
	_, failure := s.try(c, "select 1")
	require.NotNil(s.t, failure)
	assert.Equal(s.t, wire.Forbidden, failure.Kind)
	assert.False(s.t, failure.Unsure)
	assert.Contains(s.t, failure.Message, message)
}

const (
	first  = "-- migrations/1_start.sql --\ncreate table notes (note text);\ninsert into notes values ('first');\n"
	second = "-- migrations/2_more.sql --\ninsert into notes values ('second')\n"
	tenth  = "-- migrations/10_last.sql --\nupdate notes set note = upper(note);\n"
	seed   = "-- seed/1_sample.sql --\ninsert into notes values ('sample');\n"
)

func TestEachMigrationIsAppliedOnceInOrder(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, s server) {
		assert.Equal(t, `[{"note":"first"}]`, s.notes(s.worker(first)))
		for range 2 {
			assert.Equal(t, `[{"note":"FIRST"},{"note":"SECOND"}]`, s.notes(s.worker(first+tenth+second)))
		}
	})
}

func TestEachDatabaseGetsItsOwnFiles(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, s server) {
		const own = "-- migrations/sqlite/2_own.sql --\nupdate notes set note = 'sqlite'\n-- migrations/postgres/2_own.sql --\nupdate notes set note = 'postgres'\n"
		assert.Equal(t, `[{"note":"`+string(s.dialect)+`"}]`, s.notes(s.worker(first+own)))
	})
}

func TestWorkersThatStartAtOnceMigrateOnce(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, s server) {
		var workers sync.WaitGroup
		for range 8 {
			c := s.worker(first + second + seed)
			workers.Go(func() { assert.Equal(t, `[{"note":"first"},{"note":"sample"},{"note":"second"}]`, s.notes(c)) })
		}
		workers.Wait()
	})
}

func TestOnlyAnEmptyDatabaseIsSeeded(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, s server) {
		s.notes(s.worker(first))
		assert.NotContains(t, s.notes(s.worker(first+second+seed)), "sample")
	})
}

func TestAFailedMigrationChangesNothing(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, s server) {
		const faulty = "-- migrations/3_faulty.sql --\ndelete from notes;\ninsert into nowhere values (1);\n"
		s.blocked(s.worker(first+faulty+seed), "migrations/3_faulty.sql failed, and the database stays as it was")
		const seeded = `[{"note":"first"},{"note":"sample"}]`
		assert.Equal(t, seeded, s.notes(s.worker(first+seed)))
		s.blocked(s.worker(first+second+faulty), "nowhere")
		assert.Equal(t, seeded, s.notes(s.worker(first)))
	})
}

func TestADatabaseWithAnotherHistoryIsNotUsed(t *testing.T) {
	onEachDatabase(t, func(_ *testing.T, s server) {
		s.notes(s.worker(first + tenth))
		s.blocked(s.worker(first), "the database is newer than the project, which lacks its migration 10_last.sql")
		s.blocked(s.worker(first+second+tenth), "migrations/2_more.sql was never applied, but the later 10_last.sql was")
		s.blocked(s.worker(first+strings.Replace(tenth, "last", "other", 1)), "has had the migration 10_last.sql")
		s.blocked(s.worker(first+strings.Replace(tenth, "upper", "lower", 1)), "migrations/10_last.sql was edited after it was applied")
		assert.Equal(s.t, `[{"note":"FIRST"}]`, s.notes(s.worker(first+strings.Replace(tenth, ";\n", ";\r\n\r\n", 1))))
	})
}

func TestAScratchDatabaseLeavesTheRealOneAlone(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, s server) {
		production := s.worker(first)
		s.notes(production)
		scratch := sqltool.NewScratch("db", s.settings(first+seed), s.folders)
		assert.Contains(t, s.notes(scratch), "sample")
		assert.Equal(t, `[{"note":"first"}]`, s.notes(production))
		if s.dialect == plan.SQLite {
			assert.NoError(t, scratch.Close())
			return
		}
		name, _ := s.try(scratch, "select current_database() as datname")
		require.NoError(t, scratch.Close())
		left, _ := s.try(production, "select datname::text from pg_database")
		assert.NotContains(t, left, name.([]any)[0])
	})
}

func TestAToolInGoCommitsOnlyIfItSucceeds(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, s server) {
		c := s.worker(first)
		add := func(effect plan.Effect, statement string, outcome error) wire.Kind {
			_, failure := c.CallGo(t.Context(), &plan.Tool{Name: "add", Effect: effect}, func(ctx context.Context) (any, error) {
				tx, _ := sqltool.Transaction(ctx)
				_, err := tx.ExecContext(ctx, statement, "go")
				return nil, errors.Join(err, outcome)
			})
			if failure == nil {
				return ""
			}
			assert.False(t, failure.Unsure)
			return failure.Kind
		}
		const insert = "insert into notes values ($1)"
		assert.Equal(t, wire.Rejected, add(plan.Write, insert, wire.Fail(wire.Rejected, "test", "no")))
		assert.Equal(t, wire.Invalid, add(plan.Write, insert, errors.New("a slip")))
		assert.Equal(t, wire.Forbidden, add(plan.Write, "insert into notes (nowhere) values ($1)", nil))
		assert.Equal(t, wire.Forbidden, add(plan.Read, insert, nil))
		assert.Empty(t, add(plan.Write, insert, nil))
		assert.Equal(t, `[{"note":"first"},{"note":"go"}]`, s.notes(c))
	})
}
