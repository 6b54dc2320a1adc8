package store

import (
	"context"

	"github.com/bridle/bridle/internal/ledger"
	"github.com/bridle/bridle/internal/value"
	"github.com/bridle/bridle/internal/wire"
)

const selectRows = `select tool, key, state, version, generation, owner, args, result, settled_at, shared, ` + now + ` from ledger `

func rowColumns(r *wire.Row) []any {
	return []any{&r.Tool, &r.Key, &r.State, &r.Version, &r.Generation, &r.Owner, doc{&r.Args}, doc{&r.Result}, instant{&r.SettledAt}, &r.Shared, instant{&r.ReadAt}}
}

// Row reads a row of the ledger.
func (s *Store) Row(ctx context.Context, id wire.RowID) (row wire.Row, err error) {
	err = s.read(ctx, func(t *tx) { row = t.row(id) })
	return row, err
}

func (t *tx) row(id wire.RowID) wire.Row {
	if found := each(t, rowColumns, selectRows+`where tool = $1 and key = $2`, id.Tool, id.Key); len(found) > 0 {
		return found[0]
	}
	row := wire.Row{RowID: id, State: wire.Free}
	each(t, func(*struct{}) []any { return []any{instant{&row.ReadAt}} }, `select `+now)
	return row
}

// Swap stores row at the next version, if the stored one still has row's.
func (s *Store) Swap(ctx context.Context, row wire.Row) (won bool, err error) {
	err = s.write(ctx, func(t *tx) { won = t.swap(row) })
	return won && err == nil, err
}

// Writes returns the rows that a run has claimed or applied.
type Writes func(run string) []wire.Row

// SwapIf is Swap, if a condition on the ledger holds in the same transaction.
func (s *Store) SwapIf(ctx context.Context, row wire.Row, allowed func(Writes) bool) (won bool, err error) {
	err = s.write(ctx, func(t *tx) { won = allowed(t.writes) && t.swap(row) })
	return won && err == nil, err
}

// WithWrites lets look read the ledger.
func (s *Store) WithWrites(ctx context.Context, look func(Writes)) error {
	return s.read(ctx, func(t *tx) { look(t.writes) })
}

func (t *tx) writes(run string) []wire.Row {
	return each(t, rowColumns, selectRows+`where owner = $1 and state <> 'free' order by tool, key`, run)
}

func (t *tx) swap(r wire.Row) bool {
	args := []any{r.Tool, r.Key, r.State, r.Version, r.Generation, r.Owner, value.JSON(r.Args), value.JSON(r.Result), millis(r.SettledAt), r.Shared}
	if r.Version == 0 {
		return t.exec(`insert into ledger (tool, key, state, version, generation, owner, args, result, settled_at, shared)
			values ($1, $2, $3, $4 + 1, $5, $6, $7, $8, $9, $10) on conflict do nothing`, args...)
	}
	return t.exec(`update ledger set state = $3, version = $4 + 1, generation = $5, owner = $6, args = $7, result = $8, settled_at = $9, shared = $10
		where tool = $1 and key = $2 and version = $4`, args...)
}

// FindUndone returns the indexes of the effects that no longer hold.
func (s *Store) FindUndone(ctx context.Context, effects []wire.Effect) (undone []int, err error) {
	err = s.read(ctx, func(t *tx) {
		for i, effect := range effects {
			if !ledger.Holds(t.row(effect.RowID), effect) {
				undone = append(undone, i)
			}
		}
	})
	return undone, err
}

// Orphans returns the settled claims that no run is left to resolve.
func (s *Store) Orphans(ctx context.Context) (rows []wire.Row, err error) {
	err = s.read(ctx, func(t *tx) {
		rows = each(t, rowColumns, selectRows+`where state = 'claimed' and settled_at < `+now+`
			and exists (select 1 from runs where id = owner and status <> 'running')`)
	})
	return rows, err
}
