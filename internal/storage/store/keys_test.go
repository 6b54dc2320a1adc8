package store_test

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/ledger"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/storage/store"
)

func wishFor(key expr.Text, reference string) wire.Wish {
	wish := wire.Wish{Rule: &wire.KeyRule{Key: key}, Run: "new", Sender: wire.Sender{Step: "pay"}, Args: value.Object{"reference": reference}}
	wish.RowID = wire.RowID{Tool: "pay", Key: must(wish.Rule.KeyOf(wish.Args))}
	return wish
}

func claim(tb testing.TB, s *store.Store, wish wire.Wish) bool {
	row := wire.Row{RowID: wish.RowID, State: wire.Claimed, Owner: wish.Run, Args: wish.Args}
	return must(s.SwapIf(tb.Context(), wish, row, func(store.View) bool { return true }))
}

// storeAsRelease1 adds rows keyed by their reference, R1 and up, with only the columns that release 1 had.
func storeAsRelease1(tb testing.TB, db *sql.DB, count int) {
	must(db.ExecContext(tb.Context(), fmt.Sprintf(`with recursive numbers (n) as (select 1 union all select n + 1 from numbers where n < %d)
		insert into ledger (tool, key, state, version, generation, owner, args, result, settled_at, shared)
		select 'pay', 'R' || n, 'applied', 2, 0, 'old', '{"reference": "R' || n || '"}', 'null', 0, false from numbers`, count)))
}

func TestEveryRowOfRelease1IsFoundUnderANewKey(t *testing.T) {
	const rows = 1234 // more than are indexed at once
	atBoth(t, func(t *testing.T, address string) {
		db := must(store.Open(t.Context(), address))
		defer db.Close()
		storeAsRelease1(t, db, rows)
		s := store.New(db)
		for n := 1; n <= rows; n++ {
			reference := fmt.Sprint("R", n)
			require.Equal(t, reference, must(s.Find(t.Context(), wishFor("v2/${args.reference}", reference))).Key)
		}
		assert.Equal(t, wire.Free, must(s.Find(t.Context(), wishFor("v2/${args.reference}", "other"))).State)

		require.True(t, must(s.Swap(t.Context(), ledger.AsFree(must(s.Row(t.Context(), wire.RowID{Tool: "pay", Key: "R7"}))))))
		assert.Equal(t, "v2/R7", must(s.Find(t.Context(), wishFor("v2/${args.reference}", "R7"))).Key, "an undo frees the write under every key")
	})
}

func TestOfClaimsUnderDifferentKeysOneWins(t *testing.T) {
	onBoth(t, func(t *testing.T, s *store.Store) {
		for round := range 5 { // the first also learns the rules
			var wins atomic.Int32
			var all sync.WaitGroup
			for rule := range 8 {
				all.Go(func() {
					if claim(t, s, wishFor(expr.Text(fmt.Sprint(rule, "/${args.reference}")), fmt.Sprint(round))) {
						wins.Add(1)
					}
				})
			}
			all.Wait()
			assert.EqualValues(t, 1, wins.Load())
		}
	})
}

// The time of a write after an edit of its key must not depend on the rows from before it.
func BenchmarkAWriteAfterAKeyEdit(b *testing.B) {
	for _, rows := range []int{1_000, 100_000} {
		b.Run(fmt.Sprint(rows, " rows"), func(b *testing.B) {
			db := must(store.Open(b.Context(), filepath.Join(b.TempDir(), "bridle.db")))
			defer db.Close()
			storeAsRelease1(b, db, rows)
			s := store.New(db)
			b.ResetTimer()
			must(s.Find(b.Context(), wishFor("v2/${args.reference}", "R1")))
			indexing := b.Elapsed()
			for n := 0; b.Loop(); n++ {
				wish := wishFor("v2/${args.reference}", fmt.Sprint("new-", n))
				require.NoError(b, s.Look(b.Context(), wish, func(view store.View) { require.Nil(b, ledger.Rival(view, wish)) }))
				require.True(b, claim(b, s, wish))
			}
			b.ReportMetric(indexing.Seconds(), "s/indexing")
		})
	}
}
