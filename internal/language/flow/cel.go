package flow

import (
	"maps"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"

	"github.com/bridle/bridle/internal/language/expr"
)

// Scope has the variables that an expression sees.
type Scope map[string]*Value

// With returns a copy of s with one more variable.
func (s Scope) With(name string, v *Value) Scope {
	wider := maps.Clone(s)
	wider[name] = v
	return wider
}

// Expressions reads CEL, and parses each text once.
type Expressions map[expr.Expr]ast.Expr

// Value returns what x is made of. Unknown stands for any part that this package does not understand.
func (trees Expressions) Value(x expr.Expr, scope Scope, unknown *Value) *Value {
	if trees[x] == nil {
		trees[x] = x.Tree()
	}
	if trees[x] == nil {
		return unknown
	}
	return reading{scope, unknown}.value(trees[x])
}

type reading struct {
	scope   Scope
	unknown *Value
}

func (r reading) with(name string, v *Value) reading {
	return reading{r.scope.With(name, v), r.unknown}
}

func (r reading) value(e ast.Expr) *Value {
	switch e.Kind() {
	case ast.LiteralKind:
		return nil
	case ast.IdentKind:
		if v, known := r.scope[e.AsIdent()]; known {
			return v
		}
		return r.unknown
	case ast.SelectKind:
		if e.AsSelect().IsTestOnly() {
			return nil
		}
		return r.value(e.AsSelect().Operand()).Field(e.AsSelect().FieldName())
	case ast.ListKind:
		return List(Either(r.values(e.AsList().Elements())...))
	case ast.MapKind:
		return r.object(e.AsMap())
	case ast.ComprehensionKind:
		return r.macro(e.AsComprehension())
	case ast.CallKind:
		return r.call(e.AsCall())
	default:
		return r.unknown
	}
}

func (r reading) values(all []ast.Expr) []*Value {
	values := make([]*Value, len(all))
	for i, e := range all {
		values[i] = r.value(e)
	}
	return values
}

func (r reading) object(m ast.MapExpr) *Value {
	named := Object(nil)
	all := []*Value{named}
	for _, e := range m.Entries() {
		entry := e.AsMapEntry()
		if name, ok := entry.Key().AsLiteral().(types.String); ok {
			named.Set(string(name), Either(named.Field(string(name)), r.value(entry.Value())))
		} else {
			all = append(all, Table(r.value(entry.Key()), r.value(entry.Value())))
		}
	}
	return Either(all...)
}

// macro follows the loop that map, filter, cel.bind and the others stand for.
func (r reading) macro(loop ast.ComprehensionExpr) *Value {
	if loop.HasIterVar2() {
		return r.unknown
	}
	gathered := Open()
	gathered.Add(r.value(loop.AccuInit()))
	after := r.with(loop.AccuVar(), gathered)
	gathered.Add(after.with(loop.IterVar(), r.value(loop.IterRange()).selecting(loopStep)).value(loop.LoopStep()))
	return after.value(loop.Result())
}

func (r reading) call(call ast.CallExpr) *Value {
	written := call.Args()
	if call.IsMemberFunction() {
		written = append([]ast.Expr{call.Target()}, written...)
	}
	args := r.values(written)
	switch name := call.FunctionName(); name {
	case operators.Equals, operators.NotEquals, operators.Less, operators.LessEquals, operators.Greater, operators.GreaterEquals,
		operators.LogicalAnd, operators.LogicalOr, operators.LogicalNot, operators.In,
		"contains", "startsWith", "endsWith", "matches", "isIBAN", "isWorkday", "hasValue":
		return nil // True and false are a closed set.
	case operators.Conditional:
		return Either(args[1:]...)
	case operators.Add, "orValue", "or", "value", "dyn":
		return Either(args...)
	case operators.Index, operators.OptIndex, operators.OptSelect:
		return indexed(args[0], written[1])
	case "distinct", "reverse", "slice", "sort", "@sortByAssociatedKeys":
		return args[0]
	case "min", "max":
		return args[0].Item()
	case "flatten":
		return List(Either(args[0].Item().Item(), args[0].Item())) // An item that is no list stays.
	case expr.IndexByCall, expr.GroupByCall:
		entry := args[0].Item().Field(expr.ItemField)
		if name == expr.GroupByCall {
			entry = List(entry)
		}
		return Table(args[0].Item().Field(expr.KeyField), entry)
	default:
		return Mix(args...)
	}
}

// indexed leaves the key out, since it only chooses among what is there.
func indexed(v *Value, key ast.Expr) *Value {
	switch key := key.AsLiteral().(type) {
	case types.String:
		return v.Field(string(key))
	case types.Int:
		return v.Item()
	default:
		return v.selecting(entryStep)
	}
}
