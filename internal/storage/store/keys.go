package store

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/ledger"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// rowsPerIndexing is how many rows get their alias in one transaction, so that others get their turn at SQLite.
const rowsPerIndexing = 500

// Find returns the row that stands for a wish.
func (s *Store) Find(ctx context.Context, wish wire.Wish) (row wire.Row, err error) {
	err = s.Look(ctx, wish, func(view View) { row = ledger.Find(view, wish) })
	return row, err
}

// learnRule returns once all rows of the wish's tool have their alias under its rule. That reads them once in the life
// of the rule, and goes on where it was cut off. Rows that are written meanwhile get theirs from swap.
func (s *Store) learnRule(ctx context.Context, wish wire.Wish) error {
	if wish.Rule == nil {
		return nil
	}
	name := wish.Tool + "/" + wish.Rule.ID()
	if _, known := s.learnedRules.Load(name); known {
		return nil
	}
	err := s.write(ctx, func(t *tx) {
		t.exec(`insert into key_rules (tool, id, doc) values ($1, $2, $3) on conflict do nothing`, wish.Tool, wish.Rule.ID(), value.JSON(wish.Rule))
	})
	for done := false; err == nil && !done; {
		s.indexing.Lock() // in PostgreSQL, all but one would collide
		err = cmp.Or(ctx.Err(), s.write(ctx, func(t *tx) { done = t.indexSome(wish.Tool, *wish.Rule) }))
		s.indexing.Unlock()
	}
	if err == nil {
		s.learnedRules.Store(name, true)
	}
	return err
}

func (t *tx) indexSome(tool string, rule wire.KeyRule) (done bool) {
	pending := each(t, column[string], `select indexed_to from key_rules where tool = $1 and id = $2 and not indexed`, tool, rule.ID())
	if len(pending) == 0 {
		return true
	}
	last := pending[0]
	rows := each(t, rowColumns, selectRows+`where tool = $1 and key > $2 order by key limit $3`, tool, last, rowsPerIndexing)
	for _, row := range rows {
		if row.State != wire.Free {
			t.putAlias(rule, row)
		}
		last = row.Key
	}
	done = len(rows) < rowsPerIndexing
	t.exec(`update key_rules set indexed_to = $3, indexed = $4 where tool = $1 and id = $2`, tool, rule.ID(), last, done)
	return done
}

// keepAliases follows a change to a row.
func (t *tx) keepAliases(row wire.Row) {
	if row.State == wire.Free {
		t.exec(`delete from key_aliases where tool = $1 and key = $2`, row.Tool, row.Key)
		return
	}
	for _, rule := range t.Rules(row.Tool) {
		t.putAlias(rule, row)
	}
}

func (t *tx) putAlias(rule wire.KeyRule, row wire.Row) {
	alias, shape := ledger.AliasOf(rule, row)
	if alias == "" {
		return
	}
	t.exec(`insert into key_aliases (alias, args, owner, tool, key) values ($1, $2, $3, $4, $5) on conflict do nothing`,
		alias, value.Hash(row.Args), row.Owner, row.Tool, row.Key)
	if shape == nil {
		return
	}
	shapes := t.Shapes(row.Tool, rule)
	if !slices.ContainsFunc(shapes, func(known ledger.Shape) bool { return slices.Equal(known, shape) }) {
		t.exec(`update key_rules set shapes = $3 where tool = $1 and id = $2`, row.Tool, rule.ID(), value.JSON(append(shapes, shape)))
	}
}

func (t *tx) Rules(tool string) []wire.KeyRule {
	return each(t, docColumn[wire.KeyRule], `select doc from key_rules where tool = $1 order by id`, tool)
}

func (t *tx) Shapes(tool string, rule wire.KeyRule) []ledger.Shape {
	return slices.Concat(each(t, docColumn[[]ledger.Shape], `select shapes from key_rules where tool = $1 and id = $2`, tool, rule.ID())...)
}

func (t *tx) Aliased(aliased ledger.AliasQuery) *wire.Row {
	var q query
	q.and(`alias = ?`, aliased.Alias)
	q.and(`args = ?`, aliased.ArgsHash)
	q.and(`owner = ?`, aliased.Owner)
	found := each(t, rowIDColumns, `select tool, key from key_aliases where true`+q.where+` order by alias, args, owner, key limit 1`, q.args...)
	if len(found) == 0 {
		return nil
	}
	return new(t.Row(found[0]))
}

func rowIDColumns(id *wire.RowID) []any { return []any{&id.Tool, &id.Key} }

func (t *tx) SentEarlier(wish wire.Wish) []wire.Row {
	const ofStep = selectRows + `where owner = $1 and tool = $2 and step = $3 `
	rows := each(t, rowColumns, ofStep, wish.Run, wish.Tool, wish.Step)
	if wish.Round == 0 {
		return rows
	}
	// Release 1 named the step only in a default key. Outside a loop, any of its rows may be the step's.
	prefix := ""
	if strings.Contains(wish.Step, "[") {
		prefix = wish.Run + "/" + wish.Step + "/"
	}
	return append(rows, each(t, rowColumns, ofStep+`and substr(key, 1, length($4)) = $4`, wish.Run, wish.Tool, "", prefix)...)
}
