package sqltool

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/storage/sqlitefile"
)

var sqliteDialect = dialect{
	name: plan.SQLite, prepare: prepareForSQLite, explain: explainSQLite,
	lockMigrations: "select 1", // Every transaction that may write begins by taking the file's lock.
	listTables:     "select name from sqlite_schema where type = 'table'",
}

func (c *Connection) openSQLite(ctx context.Context, path string) (*database, error) {
	path = c.folders.Path(path)
	if c.scratch {
		path = filepath.Join(c.folders.Data, rand.Text()+".db")
	}
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		if !c.canCreate() {
			return nil, fmt.Errorf("there is no database %s; create it, or name a script that does under setup", path)
		}
		if err := create(ctx, path, c.settings.Script); err != nil {
			return nil, fmt.Errorf("cannot create %s from %s: %w", path, cmp.Or(strings.Join(c.settings.Setup, " and "), "its migrations"), err)
		}
	}
	db := &database{
		dialect: sqliteDialect, reader: sqlitePool(path, "query_only(1)"), writer: sqlitePool(path, "foreign_keys(1)"),
		// SQLite changes a table by making it anew, and dropping the old one must not cascade.
		migrator: sqlitePool(path, "foreign_keys(0)"),
	}
	db.reader.SetMaxOpenConns(4)
	db.writer.SetMaxOpenConns(1)
	db.migrator.SetMaxIdleConns(0)
	return db, nil
}

func (c *Connection) canCreate() bool {
	return c.settings.Script != "" || len(c.settings.MigrationSets) > 0 || len(c.settings.SeedFiles) > 0
}

func sqlitePool(path, pragma string) *sql.DB {
	return sqlitefile.Open(path, "busy_timeout(5000)", pragma)
}

// create builds the database aside, so that it appears whole or not at all.
func create(ctx context.Context, path, script string) error {
	draft, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	db := sqlitePool(draft.Name(), "synchronous(off)")
	_, err = db.ExecContext(ctx, script+"pragma journal_mode = wal")
	if err := errors.Join(err, db.Close(), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	if err := os.Link(draft.Name(), path); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

// sqliteKinds is by extended code, or else by primary code. Only what SQLite holds against the
// values is a refusal. Anything else, such as a missing column, is for a person to mend.
var sqliteKinds = map[int]wire.Kind{
	sqlite3.SQLITE_CONSTRAINT: wire.Rejected, sqlite3.SQLITE_MISMATCH: wire.Rejected, sqlite3.SQLITE_TOOBIG: wire.Rejected,
	sqlite3.SQLITE_CONSTRAINT_UNIQUE: wire.Conflict, sqlite3.SQLITE_CONSTRAINT_PRIMARYKEY: wire.Conflict,
	sqlite3.SQLITE_BUSY: wire.Unavailable, sqlite3.SQLITE_LOCKED: wire.Unavailable, sqlite3.SQLITE_IOERR: wire.Unavailable,
	sqlite3.SQLITE_NOMEM: wire.Unavailable, sqlite3.SQLITE_PROTOCOL: wire.Unavailable, sqlite3.SQLITE_INTERRUPT: wire.Unavailable,
}

// sqliteBadValue matches the faults of a value that SQLite gives the same code as a faulty statement.
var sqliteBadValue = regexp.MustCompile(`malformed JSON|bad JSON path|integer overflow|fts5: syntax error`)

func explainSQLite(err error) *wire.Failure {
	raised, ok := errors.AsType[*sqlite.Error](err)
	if !ok {
		return nil
	}
	const primaryCode = 0xff
	otherwise := wire.Forbidden
	if sqliteBadValue.MatchString(raised.Error()) {
		otherwise = wire.Rejected
	}
	return wire.Fail(cmp.Or(sqliteKinds[raised.Code()], sqliteKinds[raised.Code()&primaryCode], otherwise), "sqlite_error", "{text}", raised)
}
