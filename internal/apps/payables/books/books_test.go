package books

import (
	"database/sql"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	_ "modernc.org/sqlite"

	"github.com/bridle/bridle/internal/language/value"
)

// Books that have had a migration refuse an edited one, even if only a comment differs.
func TestReleasedMigrationsStayAsTheyAre(t *testing.T) {
	released := map[string]string{
		"postgres/001_start.sql":                   "1f63ccf9605d",
		"postgres/002_keys_and_exact_amounts.sql":  "9b274a111d6f",
		"postgres/003_master_data.sql":             "4e1050403019",
		"postgres/004_bookings.sql":                "6a843ec0a1b3",
		"postgres/005_supply_date.sql":             "cf0e938ae57b",
		"postgres/006_arrivals_and_lists.sql":      "21e641edcad6",
		"postgres/007_payments.sql":                "361078b337bd",
		"postgres/008_register.sql":                "b8322b9cfd5d",
		"postgres/009_corrections_and_periods.sql": "2d7239f89ca7",
		"sqlite/001_start.sql":                     "30dc002cbaba",
		"sqlite/002_keys_and_exact_amounts.sql":    "94be98d8b3af",
		"sqlite/003_master_data.sql":               "304769f98cc1",
		"sqlite/004_bookings.sql":                  "2832aa78ca01",
		"sqlite/005_supply_date.sql":               "cf0e938ae57b",
		"sqlite/006_arrivals_and_lists.sql":        "eb5db7be866d",
		"sqlite/007_payments.sql":                  "2625b39d7924",
		"sqlite/008_register.sql":                  "b8322b9cfd5d",
		"sqlite/009_corrections_and_periods.sql":   "9637715dea64",
	}
	names, err := fs.Glob(Migrations(), "*/*")
	require.NoError(t, err)
	present := map[string]string{}
	for _, name := range names {
		content, err := fs.ReadFile(Migrations(), name)
		require.NoError(t, err)
		present[name] = value.Hash(strings.Fields(string(content)))[:12]
	}
	assert.Equal(t, released, present)
}

// emptyBooks are in SQLite, and in one transaction that lasts as long as the test.
func emptyBooks(tb testing.TB) Books {
	tb.Helper()
	db, err := sql.Open("sqlite", filepath.Join(tb.TempDir(), "books.db"))
	require.NoError(tb, err)
	tx, err := db.BeginTx(tb.Context(), nil)
	require.NoError(tb, err)
	tb.Cleanup(func() { _, _ = tx.Rollback(), db.Close() })
	books := Books{tx}
	names, _ := fs.Glob(Migrations(), "sqlite/*.sql")
	for _, name := range names {
		script, _ := fs.ReadFile(Migrations(), name)
		require.NoError(tb, books.exec(tb.Context(), string(script)))
	}
	return books
}
