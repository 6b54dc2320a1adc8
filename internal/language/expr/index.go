package expr

import (
	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
	"github.com/google/cel-go/parser"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
)

// In a tree, indexBy and groupBy are calls with one argument: a list of objects that have these two fields.
const (
	IndexByCall = "@indexBy"
	GroupByCall = "@groupBy"
	KeyField    = "key"
	ItemField   = "item"
)

// keyedMacro turns list.name(x, key) into function(list.map(x, {'key': key, 'item': x})).
func keyedMacro(name, function string) cel.Macro {
	return cel.ReceiverMacro(name, 2, func(f cel.MacroExprFactory, list ast.Expr, args []ast.Expr) (ast.Expr, *cel.Error) {
		keyed := f.NewMap(
			f.NewMapEntry(f.NewLiteral(types.String(KeyField)), args[1], false),
			f.NewMapEntry(f.NewLiteral(types.String(ItemField)), f.NewIdent(args[0].AsIdent()), false),
		)
		mapped, err := parser.MakeMap(f, list, []ast.Expr{args[0], keyed})
		if err != nil {
			return nil, err
		}
		return f.NewCall(function, mapped), nil
	})
}

// keyed types a call that keyedMacro has made.
func (c *checker) keyed(e ast.Expr, function string, list *Type) *Type {
	fields := list.Element().Fields
	if key := fields[KeyField]; !key.May(KindString) {
		c.fault(e, 1-len(function), message.New("wrong_type", "the key of {function} must be a string, but this is {found}; {advice}", function[1:], key, keyAdvice(key)))
	}
	if function == GroupByCall {
		return MapOf(ListOf(fields[ItemField]))
	}
	return MapOf(fields[ItemField])
}

func keyAdvice(key *Type) string {
	if key.Kind == KindOptional {
		return "use orValue(…)"
	}
	return "convert with string()"
}

func indexBy(_ *evaluation, args []ref.Val) ref.Val {
	keyed := items(args[0].(traits.Lister))
	index := make(map[ref.Val]ref.Val, len(keyed))
	for i, entry := range keyed {
		key, item := keyAndItem(entry, i)
		if types.IsError(key) {
			return key
		}
		if _, taken := index[key]; taken {
			return types.NewErr("item %d has the key %q, as an earlier one does; use groupBy to keep both", i, value.Shorten(stringOf(key), 60))
		}
		index[key] = item
	}
	return types.NewRefValMap(adapter{}, index)
}

func groupBy(_ *evaluation, args []ref.Val) ref.Val {
	members := map[ref.Val][]ref.Val{}
	for i, entry := range items(args[0].(traits.Lister)) {
		key, item := keyAndItem(entry, i)
		if types.IsError(key) {
			return key
		}
		members[key] = append(members[key], item)
	}
	groups := make(map[ref.Val]ref.Val, len(members))
	for key, group := range members {
		groups[key] = types.NewRefValList(adapter{}, group)
	}
	return types.NewRefValMap(adapter{}, groups)
}

// keyAndItem gives an error in place of a key that is not text.
func keyAndItem(entry ref.Val, position int) (key, item ref.Val) {
	fields := entry.(traits.Mapper)
	key, item = fields.Get(types.String(KeyField)), fields.Get(types.String(ItemField))
	switch key.(type) {
	case types.String:
		return key, item
	case types.Null:
		return types.NewErr("the key of item %d is null; filter such items out first", position), nil
	default:
		return types.NewErr("the key of item %d is not a string; convert it with string(), also where it is looked up", position), nil
	}
}
