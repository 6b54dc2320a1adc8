package ledger

import (
	"slices"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// A tool's key can be edited, while rows keep the key that they were written under, since targets and runs in flight
// know them by it. So each rule that a tool has ever had gives the rows of the other rules an alias, by which a wish finds them.

// A Shape is the names of the arguments by which writes are compared where a rule has no key for one of them.
type Shape []string

// Index is a view of a tool's rows at one moment. Only Row returns a free one.
type Index interface {
	Row(id wire.RowID) wire.Row
	// Rules returns all that the tool has had.
	Rules(tool string) []wire.KeyRule
	// Shapes returns those that AliasOf has returned for the rule.
	Shapes(tool string, rule wire.KeyRule) []Shape
	// Aliased returns one row that fits, or nil.
	Aliased(query AliasQuery) *wire.Row
	// SentEarlier returns rows of the wish's run and tool that its step has, or may have, sent.
	SentEarlier(wish wire.Wish) []wire.Row
}

// AliasQuery asks for rows by their alias. It can narrow them by their arguments, and those by their owner.
type AliasQuery struct {
	Alias    string
	ArgsHash string
	Owner    string
}

// AliasOf returns what a rule calls a row, or nothing if the rule needs no alias for it. If the rule has no key for the row,
// because it has none at all or reads an argument that the row lacks, the alias is made of the row's arguments, and has a shape.
func AliasOf(rule wire.KeyRule, row wire.Row) (string, Shape) {
	if row.IsUndo() || explains(rule, row) {
		return "", nil
	}
	if key, ok := businessKey(rule, row.Args); ok {
		return aliasByKey(row.Tool, rule, key), nil
	}
	shape := append(Shape{}, value.Keys(row.Args)...)
	if len(rule.Arguments) > 0 {
		shape = slices.DeleteFunc(shape, func(name string) bool { return !slices.Contains(rule.Arguments, name) })
	}
	if len(shape) == 0 && len(rule.Arguments) > 0 { // there is nothing to compare
		return "", nil
	}
	return aliasByShape(row.Tool, rule, shape, row.Args), shape
}

func businessKey(rule wire.KeyRule, args value.Object) (key string, ok bool) {
	key, err := rule.KeyOf(args)
	return key, err == nil && key != ""
}

// explains reports whether the rule could have given the row its key.
func explains(rule wire.KeyRule, row wire.Row) bool {
	if rule.Key == "" {
		return row.IsOfRun(row.Owner)
	}
	key, ok := businessKey(rule, row.Args)
	return ok && key == row.Key
}

func aliasByKey(tool string, rule wire.KeyRule, key string) string {
	return value.Hash(tool, rule, key)[:32]
}

func aliasByShape(tool string, rule wire.KeyRule, shape Shape, args value.Object) string {
	compared := value.Object{}
	for _, name := range shape {
		compared[name] = args[name]
	}
	return value.Hash(tool, rule, compared)[:32]
}

// aliases returns those that a row of the wished write could have.
func aliases(index Index, wish wire.Wish) (all []string) {
	if wish.Rule.Key != "" {
		all = append(all, aliasByKey(wish.Tool, *wish.Rule, wish.Key))
	}
	for _, shape := range index.Shapes(wish.Tool, *wish.Rule) {
		all = append(all, aliasByShape(wish.Tool, *wish.Rule, shape, wish.Args))
	}
	return all
}

// Find returns the row that stands for a wish: that of its own key, unless the very same write is under another.
func Find(index Index, wish wire.Wish) wire.Row {
	own := index.Row(wish.RowID)
	if own.State != wire.Free || wish.Rule == nil {
		return own
	}
	// Without a key, or with other vars in it, another run may well mean the same arguments for a second time.
	acrossRuns := wish.Rule.Key != "" && len(wish.Rule.Vars) == 0
	for _, alias := range aliases(index, wish) {
		query := AliasQuery{Alias: alias, ArgsHash: value.Hash(wish.Args), Owner: wish.Run}
		same := index.Aliased(query)
		if same == nil && acrossRuns {
			query.Owner = ""
			same = index.Aliased(query)
		}
		if same != nil {
			return *same
		}
	}
	own.Siblings = siblings(index, wish.RowID, wish.Args)
	return own
}

// siblings adds up the versions of the rows that the tool's other keys give a write.
func siblings(index Index, id wire.RowID, args value.Object) (versions int) {
	rules := index.Rules(id.Tool)
	if len(rules) < 2 {
		return 0
	}
	for _, rule := range rules {
		if key, ok := businessKey(rule, args); ok && key != id.Key {
			versions += index.Row(wire.RowID{Tool: id.Tool, Key: key}).Version
		}
	}
	return versions
}

// Rival returns a write under another key that may be the one wished for, which only a person can tell. It returns nil if there is none.
func Rival(index Index, wish wire.Wish) *wire.Row {
	if wish.Rule == nil || Find(index, wish).State != wire.Free {
		return nil
	}
	for _, alias := range aliases(index, wish) {
		if row := index.Aliased(AliasQuery{Alias: alias}); row != nil {
			return row
		}
	}
	for _, row := range index.SentEarlier(wish) {
		if !row.IsUndo() && !explains(*wish.Rule, row) {
			return &row
		}
	}
	return rivalByOtherRule(index, wish)
}

// rivalByOtherRule lets an earlier key go on holding for the run's own writes, and for those that today's cannot speak of.
func rivalByOtherRule(index Index, wish wire.Wish) *wire.Row {
	for _, rule := range index.Rules(wish.Tool) {
		key, ok := businessKey(rule, wish.Args)
		if !ok || key == wish.Key {
			continue
		}
		row := index.Row(wire.RowID{Tool: wish.Tool, Key: key})
		if row.State == wire.Free || explains(*wish.Rule, row) {
			continue
		}
		_, keyed := businessKey(*wish.Rule, row.Args)
		if row.Owner == wish.Run || wish.Rule.Key != "" && !keyed {
			return &row
		}
	}
	return nil
}

// MayClaim reports whether a send may take a row. It must hold in the claim's own transaction,
// or two runs could each find the write absent and send it under their own key.
func MayClaim(index Index, wish wire.Wish, id wire.RowID) bool {
	return index.Row(id).State != wire.Free || Find(index, wish).State == wire.Free
}

// MaySwap keeps a free row from taking a write that was found in the target, if a run may have sent that under another key meanwhile.
// It must hold in the swap's own transaction.
func MaySwap(index Index, row wire.Row) bool {
	found := row.State == wire.Applied && !row.IsUndo() && index.Row(row.RowID).State == wire.Free
	return !found || siblings(index, row.RowID, row.Args) == row.Siblings
}
