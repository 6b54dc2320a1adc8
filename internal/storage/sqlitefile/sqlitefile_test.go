package sqlitefile_test

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/storage/sqlitefile"
)

func open(t *testing.T, path string) *sql.DB {
	db := sqlitefile.Open(path, "busy_timeout(60000)", "journal_mode(wal)", "synchronous(off)")
	db.SetMaxOpenConns(1)
	t.Cleanup(func() { assert.NoError(t, db.Close()) })
	_, err := db.ExecContext(t.Context(), "create table if not exists numbers (n integer)")
	require.NoError(t, err)
	return db
}

func TestAStatementCanBeUsedWhileItIsInUse(t *testing.T) {
	const query = "select value from json_each($1)"
	tx, err := open(t, filepath.Join(t.TempDir(), "a.db")).BeginTx(t.Context(), nil)
	require.NoError(t, err)
	defer tx.Rollback()
	rows, err := tx.QueryContext(t.Context(), query, "[1, 2, 3]")
	require.NoError(t, err)
	defer rows.Close()
	var got []int
	for rows.Next() {
		var outer, inner int
		require.NoError(t, rows.Scan(&outer))
		require.NoError(t, tx.QueryRowContext(t.Context(), query, "[9]").Scan(&inner))
		for i := range 400 { // which pushes every other statement out
			require.NoError(t, tx.QueryRowContext(t.Context(), fmt.Sprint("select ", i)).Scan(new(int)))
		}
		got = append(got, outer, inner)
	}
	require.NoError(t, rows.Err())
	assert.Equal(t, []int{1, 9, 2, 9, 3, 9}, got)
}

func TestCopiesAreOfOneMoment(t *testing.T) {
	dir := t.TempDir()
	paths := []string{filepath.Join(dir, "a.db"), filepath.Join(dir, "b.db"), filepath.Join(dir, "c.db")}
	dbs := []*sql.DB{open(t, paths[0]), open(t, paths[1]), open(t, paths[2])}
	stop := make(chan struct{})
	var writing sync.WaitGroup
	writing.Go(func() {
		for i := 0; ; i++ {
			select {
			case <-stop:
				return
			default:
				_, err := dbs[i%len(dbs)].ExecContext(t.Context(), "insert into numbers values (1)")
				assert.NoError(t, err)
			}
		}
	})
	defer writing.Wait()
	defer close(stop)

	for round := range 10 {
		var copies []sqlitefile.Copy
		for _, path := range paths {
			copies = append(copies, sqlitefile.Copy{From: path, To: fmt.Sprint(path, round)})
		}
		require.NoError(t, sqlitefile.CopyTogether(t.Context(), copies))
		counts := make([]int, len(copies))
		for i, c := range copies {
			require.NoError(t, open(t, c.To).QueryRowContext(t.Context(), "select count(*) from numbers").Scan(&counts[i]))
		}
		assert.IsNonIncreasing(t, counts)
		assert.LessOrEqual(t, counts[0]-counts[2], 1)
	}
}
