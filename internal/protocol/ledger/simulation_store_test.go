package ledger_test

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/ledger"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// A store is all that a backup holds. It implements ledger.Index.
type store struct {
	rows        map[wire.RowID]wire.Row
	rules       []wire.KeyRule
	runs        map[string]*record
	lastRestore time.Time
	lost        bool
}

// A record is what is kept of a run.
type record struct {
	id        string
	began     time.Time
	history   []any
	completed bool
	result    any
}

func newStore() *store {
	return &store{rows: map[wire.RowID]wire.Row{}, runs: map[string]*record{}}
}

func (s *store) clone() *store {
	clone := &store{rows: maps.Clone(s.rows), rules: slices.Clone(s.rules), runs: map[string]*record{}}
	for id, original := range s.runs {
		clone.runs[id] = new(*original)
		clone.runs[id].history = slices.Clone(original.history)
	}
	return clone
}

func (s *store) Row(id wire.RowID) wire.Row {
	row, stored := s.rows[id]
	if !stored {
		row = wire.Row{RowID: id, State: wire.Free}
	}
	unconfirmed := row.Unconfirmed || !row.LastRestore.Equal(s.lastRestore)
	settled := row.State == wire.Applied && s.runs[row.Owner].completed
	row.ReadAt, row.Restore = time.Now(), wire.Restore{LastRestore: s.lastRestore, Unconfirmed: unconfirmed && !settled}
	return row
}

func (s *store) Aliased(query ledger.AliasQuery) *wire.Row {
	for id, row := range s.rows {
		if row.State == wire.Free || query.Owner != "" && query.Owner != row.Owner || query.ArgsHash != "" && query.ArgsHash != value.Hash(row.Args) {
			continue
		}
		for _, rule := range s.rules {
			if alias, _ := ledger.AliasOf(rule, row); alias == query.Alias {
				return new(s.Row(id))
			}
		}
	}
	return nil
}

func (s *store) Rules(string) []wire.KeyRule                { return s.rules }
func (s *store) Shapes(string, wire.KeyRule) []ledger.Shape { return nil }
func (s *store) SentEarlier(wire.Wish) []wire.Row           { return nil }

func (s *store) learn(rule *wire.KeyRule) {
	if rule != nil && !slices.ContainsFunc(s.rules, func(known wire.KeyRule) bool { return known.Key == rule.Key }) {
		s.rules = append(s.rules, *rule)
	}
}

// rows is the store as one process sees it, until that process dies.
type rows struct {
	*simulation
	dice
	store  *store
	wish   wire.Wish
	mortal bool
}

var errKilled = errors.New("killed")

func (r rows) Row(_ context.Context, id wire.RowID) (wire.Row, error) {
	return r.find(wire.Wish{RowID: id}), nil
}

func (r rows) find(wish wire.Wish) (row wire.Row) {
	r.dawdle()
	defer r.dawdle()
	r.locked(func() {
		if r.mutation != noAliases {
			r.store.learn(wish.Rule)
		}
		row = ledger.Find(r.store, wish)
	})
	switch {
	case r.mutation == noSettleWait:
		row.SettledAt = row.ReadAt
	case r.mutation == noConfirming && row.State == wire.Applied:
		row.Unconfirmed = false
	case r.mutation == noRestoreWait && row.State == wire.Free && !r.mortal:
		row.ReadAt = row.ReadAt.Add(time.Hour)
	}
	return row
}

func (r rows) Claim(_ context.Context, row wire.Row) (bool, error) {
	return r.swapIf(row, func() bool { return ledger.MayClaim(r.store, r.wish, row.RowID) })
}

func (r rows) Swap(_ context.Context, row wire.Row) (bool, error) {
	return r.swapIf(row, func() bool { return r.mutation == noSiblings || ledger.MaySwap(r.store, row) })
}

func (r rows) swapIf(row wire.Row, allowed func() bool) (won bool, _ error) {
	r.dawdle()
	if r.mortal && r.chance(10) {
		return false, errKilled
	}
	r.locked(func() {
		stored := r.store.Row(row.RowID)
		current := row.Version == stored.Version && (row.LastRestore.Equal(stored.LastRestore) || r.mutation == noRestoreFence)
		won = !r.store.lost && allowed() && (current || r.mutation == noCompare)
		if won {
			row.Version, row.Shared = stored.Version+1, row.Shared && (r.mutation != noSharing || row.State != wire.Applied)
			r.store.rows[row.RowID] = row
		}
	})
	r.dawdle()
	if r.mortal && r.chance(5) {
		return false, errKilled
	}
	return won, nil
}
