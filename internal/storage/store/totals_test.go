package store_test

import (
	"encoding/json"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/storage/store"
)

func TestATotalFollowsEveryChangeToTheLedger(t *testing.T) {
	onBoth(t, func(t *testing.T, s *store.Store) {
		total, random := store.Total{Of: "writes.map(w, w.args.amount).sum()"}, rand.New(rand.NewPCG(1, 2))
		known := 0
		for range 200 {
			run := wire.RunFacts{ID: strconv.Itoa(random.IntN(2))}
			row := must(s.Row(t.Context(), wire.RowID{Tool: "erp.pay", Key: strconv.Itoa(random.IntN(6))}))
			row.Owner, row.State = run.ID, []wire.RowState{wire.Free, wire.Claimed, wire.Applied, wire.Undoing}[random.IntN(4)]
			row.Args = value.Object{"amount": json.Number(strconv.Itoa(random.IntN(100)) + ".05")}
			if random.IntN(10) == 0 {
				row.Args = value.Object{}
			}
			must(s.SwapIf(t.Context(), wire.Wish{RowID: row.RowID}, row, func(view store.View) bool {
				others := []any{}
				for _, other := range view.Writes(run) {
					if other.RowID != row.RowID {
						others = append(others, store.AsWrite(other))
					}
				}
				want, err := total.Of.Eval(expr.Env{Vars: value.Object{store.WritesVar: others}})
				got, isKnown := view.Total(run, total, row.RowID)
				require.Equal(t, err == nil, isKnown)
				if isKnown {
					known++
					assert.True(t, value.Equal(want, got), "%v, not %v", want, got)
				}
				return true
			}))
		}
		assert.Greater(t, known, 100)
	})
}
