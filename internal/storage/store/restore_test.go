package store_test

import (
	"database/sql"
	"os"
	"testing"
	"time"

	"github.com/pressly/goose/v3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/protocol/ledger"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/storage/store"
)

func TestWhatWasReadBeforeARestoreIsNotActedOn(t *testing.T) {
	onBoth(t, func(t *testing.T, s *store.Store) {
		before := must(s.Row(t.Context(), wire.RowID{Tool: "pay", Key: "a"}))
		require.NoError(t, s.MarkRestored(t.Context()))
		assert.False(t, must(s.Swap(t.Context(), before)))

		after := must(s.Row(t.Context(), before.RowID))
		require.True(t, after.Unconfirmed)
		after.Unconfirmed = false
		require.True(t, must(s.Swap(t.Context(), after)))
		assert.False(t, must(s.Row(t.Context(), before.RowID)).Unconfirmed)

		require.NoError(t, s.SetClock(t.Context(), monday.Add(time.Hour)))
		require.NoError(t, s.MarkRestored(t.Context()))
		assert.True(t, must(s.Row(t.Context(), before.RowID)).Unconfirmed, "a second restore has a gap of its own")
	})
}

func TestAWriteThatWasSentUnderAnotherKeyIsNotTakenAsFound(t *testing.T) {
	onBoth(t, func(t *testing.T, s *store.Store) {
		wish := wishFor("${args.reference}", "a")
		row := must(s.Find(t.Context(), wish))
		require.True(t, claim(t, s, wishFor("v2/${args.reference}", "a")))
		row.Args = wish.Args
		assert.False(t, must(s.Swap(t.Context(), ledger.AsApplied(row, "p1"))))
	})
}

// afterRelease1 opens a store of format 1 in which these statements have run.
func afterRelease1(t *testing.T, address string, statements ...string) *store.Store {
	driver, dialect, folder := "sqlite", goose.DialectSQLite3, "migrations/sqlite"
	if store.IsPostgres(address) {
		driver, dialect, folder = "pgx", goose.DialectPostgres, "migrations/postgres"
	}
	old := must(sql.Open(driver, address))
	must(must(goose.NewProvider(dialect, old, os.DirFS(folder), goose.WithTableName("bridle_versions"))).UpTo(t.Context(), 1))
	for _, statement := range statements {
		must(old.ExecContext(t.Context(), statement))
	}
	require.NoError(t, old.Close())

	db := must(store.Open(t.Context(), address))
	t.Cleanup(func() { assert.NoError(t, db.Close()) })
	return store.New(db)
}

func TestARestoreThatRelease1HasNoted(t *testing.T) {
	const restore = `insert into restores select now from clock`
	reviews := func(t *testing.T, s *store.Store) int {
		require.NoError(t, s.AnnounceRestore(t.Context()))
		require.NoError(t, s.AnnounceRestore(t.Context()))
		open := len(must(s.Inbox(t.Context())))
		assert.Equal(t, open == 0, must(s.Row(t.Context(), wire.RowID{Tool: "pay", Key: "a"})).GapReviewed)
		return open
	}
	t.Run("is reviewed if it is the last thing that happened", func(t *testing.T) {
		atBoth(t, func(t *testing.T, address string) { assert.Equal(t, 1, reviews(t, afterRelease1(t, address, restore))) })
	})
	t.Run("holds nothing up if work has gone on since", func(t *testing.T) {
		const work = `insert into entries (id, run, audited, at, doc) select 'e', 'r', false, now + 1, '{}' from clock`
		atBoth(t, func(t *testing.T, address string) {
			assert.Zero(t, reviews(t, afterRelease1(t, address, restore, work)))
		})
	})
}
