package store

import (
	"context"
	"encoding/json"
	"time"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/ledger"
	"github.com/bridle/bridle/internal/protocol/wire"
)

const selectRows = `select tool, key, state, version, generation, owner, args, result, settled_at, shared, step, round, ` + now + ` from ledger `

func rowColumns(r *wire.Row) []any {
	return []any{&r.Tool, &r.Key, &r.State, &r.Version, &r.Generation, &r.Owner, doc{&r.Args}, doc{&r.Result}, instant{&r.SettledAt}, &r.Shared, &r.Step, &r.Round, instant{&r.ReadAt}}
}

// Row reads a row of the ledger.
func (s *Store) Row(ctx context.Context, id wire.RowID) (wire.Row, error) {
	return s.Find(ctx, wire.Wish{RowID: id})
}

func (t *tx) Row(id wire.RowID) wire.Row {
	row := wire.Row{RowID: id, State: wire.Free}
	if found := each(t, rowColumns, selectRows+`where tool = $1 and key = $2`, id.Tool, id.Key); len(found) > 0 {
		row = found[0]
	} else {
		row.ReadAt = t.Now()
	}
	row.Restore = t.restoreOf(row)
	return row
}

// Swap stores row at the next version, if the stored one still has row's and the ledger has not been restored since row was read.
func (s *Store) Swap(ctx context.Context, row wire.Row) (won bool, err error) {
	err = s.write(ctx, func(t *tx) { won = ledger.MaySwap(t, row) && t.swap(row) })
	return won && err == nil, err
}

// View is what a policy can see of the store.
type View interface {
	ledger.Index
	// Writes returns the rows that a run has claimed or applied, with those of the other calls of its host.
	Writes(run wire.RunFacts) []wire.Row
	// Total is taken over the same writes, but for one. If it is not known, it has to be worked out from them.
	Total(run wire.RunFacts, total Total, without wire.RowID) (_ json.Number, known bool)
	Now() time.Time
}

// SwapIf is Swap for a wish, if a condition holds in the same transaction.
func (s *Store) SwapIf(ctx context.Context, wish wire.Wish, row wire.Row, allowed func(View) bool) (won bool, err error) {
	if err := s.learnRule(ctx, wish); err != nil {
		return false, err
	}
	err = s.write(ctx, func(t *tx) { won = ledger.MayClaim(t, wish, row.RowID) && allowed(t) && t.swap(row) })
	return won && err == nil, err
}

// Look gives a view, in which the wish can be looked for, that lasts until look returns.
func (s *Store) Look(ctx context.Context, wish wire.Wish, look func(View)) error {
	if err := s.learnRule(ctx, wish); err != nil {
		return err
	}
	return s.read(ctx, func(t *tx) { look(t) })
}

func (t *tx) Writes(run wire.RunFacts) []wire.Row {
	owners, of := `$1`, run.ID
	if run.Host != "" {
		owners, of = `select id from runs where parent = $1`, run.Host
	}
	return each(t, rowColumns, selectRows+`where owner in (`+owners+`) and state <> 'free' order by tool, key`, of)
}

func (t *tx) Now() (at time.Time) {
	each(t, func(*struct{}) []any { return []any{instant{&at}} }, `select now from clock`)
	return at
}

func (t *tx) swap(row wire.Row) bool {
	if !row.LastRestore.Equal(t.lastRestore()) || !t.keepingTotals(row, t.putRow) {
		return false
	}
	t.keepAliases(row)
	if row.GoneFrom != "" {
		t.markGone(row)
	}
	return true
}

func (t *tx) putRow(r wire.Row) bool {
	reconciledWith := r.LastRestore
	if r.Unconfirmed {
		reconciledWith = time.Time{}
	}
	args := []any{
		r.Tool, r.Key, r.State, r.Version, r.Generation, r.Owner, value.JSON(r.Args), value.JSON(r.Result), millis(r.SettledAt), r.Shared,
		r.Step, r.Round, millis(reconciledWith),
	}
	if r.Version == 0 {
		return t.exec(`insert into ledger (tool, key, state, version, generation, owner, args, result, settled_at, shared, step, round, reconciled_with)
			values ($1, $2, $3, $4 + 1, $5, $6, $7, $8, $9, $10, $11, $12, $13) on conflict do nothing`, args...)
	}
	return t.exec(`update ledger set state = $3, version = $4 + 1, generation = $5, owner = $6, args = $7, result = $8, settled_at = $9, shared = $10,
		step = $11, round = $12, reconciled_with = $13 where tool = $1 and key = $2 and version = $4`, args...)
}

// FindUndone returns the indexes of the effects that no longer hold.
func (s *Store) FindUndone(ctx context.Context, effects []wire.Effect) (undone []int, err error) {
	err = s.read(ctx, func(t *tx) {
		for i, effect := range effects {
			if !ledger.Holds(t.Row(effect.RowID), effect) {
				undone = append(undone, i)
			}
		}
	})
	return undone, err
}

// FindUnreached returns the writes of a run that stand, and that its attempt has not come to.
func (s *Store) FindUnreached(ctx context.Context, reached wire.Reached) (rows []wire.Row, err error) {
	err = s.read(ctx, func(t *tx) { rows = ledger.Unreached(t.Writes(wire.RunFacts{ID: reached.Run}), reached.Rows) })
	return rows, err
}

// Orphans returns the settled claims that no run is left to resolve.
func (s *Store) Orphans(ctx context.Context) (rows []wire.Row, err error) {
	err = s.read(ctx, func(t *tx) {
		rows = each(t, rowColumns, selectRows+`where state = 'claimed' and settled_at < `+now+`
			and exists (select 1 from runs where id = owner and status <> 'running')`)
	})
	return rows, err
}
