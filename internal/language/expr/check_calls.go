package expr

import (
	"slices"
	"strings"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
)

var (
	onNumbers = function{params: of(Number, Number), result: Number}
	ordering  = []function{
		{params: of(Number, Number), result: Bool},
		{params: of(String, String), result: Bool},
		{params: of(Duration, Duration), result: Bool},
		{params: of(Timestamp, Timestamp), result: Bool},
	}
	operatorOverloads = map[string][]function{
		operators.Add: {
			onNumbers,
			{params: of(String, String), result: String},
			{params: of(anyList, anyList), result: eitherType},
			{params: of(Duration, Duration), result: Duration},
			{params: of(Timestamp, Duration), result: Timestamp},
		},
		operators.Subtract: {
			onNumbers,
			{params: of(Duration, Duration), result: Duration},
			{params: of(Timestamp, Duration), result: Timestamp},
			{params: of(Timestamp, Timestamp), result: Duration},
		},
		operators.Multiply:      {onNumbers},
		operators.Divide:        {onNumbers},
		operators.Modulo:        {onNumbers},
		operators.Negate:        {{params: of(Number), result: Number}},
		operators.LogicalNot:    {{params: of(Bool), result: Bool}},
		operators.Less:          ordering,
		operators.LessEquals:    ordering,
		operators.Greater:       ordering,
		operators.GreaterEquals: ordering,
	}
)

func (c *checker) call(e ast.Expr, scope Scope) *Type {
	name, args := callee(e.AsCall())
	switch name {
	case operators.LogicalAnd, operators.LogicalOr:
		// CEL lets either side decide, so either may guard the other.
		continues := name == operators.LogicalAnd
		c.expect(args[0], KindBool, "a condition", scope.Knowing(ran(args[1], continues)))
		c.expect(args[1], KindBool, "a condition", scope.Knowing(ran(args[0], continues)))
		return Bool
	case operators.Conditional:
		c.expect(args[0], KindBool, "a condition", scope)
		return Union(c.check(args[1], scope.Knowing(ran(args[0], true))), c.check(args[2], scope.Knowing(ran(args[0], false))))
	case operators.Equals, operators.NotEquals:
		left, right := c.check(args[0], scope), c.check(args[1], scope)
		c.comparable(e, left, right)
		c.possible(left, args[1])
		c.possible(right, args[0])
		return Bool
	case operators.In:
		return c.membership(e, args[0], args[1], scope)
	case operators.OptSelect:
		field, _ := stringLiteral(args[1])
		return optional(c.field(args[0], field, e, 2, scope))
	case operators.Index:
		return c.index(e, args[0], args[1], scope)
	case operators.OptIndex:
		return optional(c.index(e, args[0], args[1], scope))
	}
	given := make([]*Type, len(args))
	for i, arg := range args {
		given[i] = c.check(arg, scope)
	}
	if overloads, ok := operatorOverloads[name]; ok {
		if result := resolve(overloads, given); result != nil {
			return result
		}
		symbol, _ := operators.FindReverse(name)
		return c.fault(e, 0, message.New("wrong_type", "{operator} does not work on {found}; {advice}", symbol, list(given, " and "), conversionFor(given...)))
	}
	result := c.function(e, name, given)
	switch name {
	case IndexByCall, GroupByCall:
		return c.keyed(e, name, given[0])
	case extractFirst, extractEvery, captureNamed:
		if len(args) == 2 {
			return c.extraction(name, args[1], result)
		}
	case makeID:
		if !scope.makesIDs {
			c.fault(e, -len(name), message.New("misplaced_id", "uuid() works only in a step's set or with, where it gives the same id each time; make the id there"))
		}
	}
	return result
}

func (c *checker) function(e ast.Expr, name string, given []*Type) *Type {
	overloads, ok := functions[name]
	if !ok {
		return c.fault(e, -len(name), message.New("unknown_function", "unknown function {function:q}; there are {choices}", name, strings.Join(functionNames(), ", ")))
	}
	if overloads[0].own == nil && !e.AsCall().IsMemberFunction() && name != "size" && name != "matches" {
		return c.fault(e, -len(name), message.New("wrong_call", "write {function} after its value, as in x.{function}(…)", name))
	}
	if result := resolve(overloads, given); result != nil {
		return result
	}
	var forms []string
	for _, f := range overloads {
		forms = append(forms, "("+list(f.params, ", ")+")")
	}
	return c.fault(e, -len(name), message.New("wrong_call", "{function} does not take ({found}); it takes {wanted}", name, list(given, ", "), strings.Join(forms, " or ")))
}

// resolve returns what the matching overloads give, or nil if none matches.
func resolve(overloads []function, given []*Type) *Type {
	var result *Type
	for _, f := range overloads {
		if !slices.EqualFunc(f.params, given, (*Type).accepts) {
			continue
		}
		t := f.result
		switch t {
		case sameType:
			t = given[0]
		case itemType:
			t = given[0].Element()
		case eitherType:
			t = Union(given[0], given[1])
		case itemOrFallback:
			t = Union(given[0].Element(), given[1])
		}
		if result != nil {
			t = Union(result, t)
		}
		result = t
	}
	return result
}

func (c *checker) membership(e, needle, haystack ast.Expr, scope Scope) *Type {
	item, in := c.check(needle, scope), c.check(haystack, scope)
	switch {
	case in.Kind == KindObject:
		c.comparable(e, item, String)
	case in.May(KindList):
		c.comparable(e, item, in.Element())
	default:
		c.fault(e, 0, message.New("wrong_type", "in needs a list or an object, but this is {found}; for text use contains()", in))
	}
	if haystack.Kind() == ast.ListKind {
		for _, candidate := range haystack.AsList().Elements() {
			c.possible(item, candidate)
		}
	}
	return Bool
}

func (c *checker) comparable(e ast.Expr, a, b *Type) {
	if (a.Kind == KindOptional) != (b.Kind == KindOptional) || a.Kind != KindNull && b.Kind != KindNull && !a.open() && !b.May(a.Kind) {
		c.fault(e, 0, message.New("never_equal", "{left} never equals {right}; {advice}", a, b, conversionFor(a, b)))
	}
}

func conversionFor(operands ...*Type) string {
	for _, t := range operands {
		switch t.Kind {
		case KindOptional:
			return "use hasValue() or orValue(…)"
		case KindTimestamp, KindDuration:
			return "convert with timestamp() or duration()"
		default:
		}
	}
	return "convert with number() or string()"
}

// possible catches a misspelt value of an enum.
func (c *checker) possible(t *Type, candidate ast.Expr) {
	if text, ok := stringLiteral(candidate); ok && len(t.Enum) > 0 && !slices.Contains(t.Enum, text) {
		c.fault(candidate, 1, message.New("never_equal", "{value:q} is not a possible value; there are {choices}", text, value.Choices(t.Enum)))
	}
}

func (c *checker) index(e, operand, key ast.Expr, scope Scope) *Type {
	if name, ok := stringLiteral(key); ok {
		return c.field(operand, name, key, 1, scope)
	}
	t, wrap := c.check(operand, scope).unwrap()
	switch {
	case t.Kind == KindList:
		c.expect(key, KindNumber, "a list index", scope)
	case t.Kind == KindObject:
		c.expect(key, KindString, "a key", scope)
	case t.open():
		c.check(key, scope)
	default:
		return c.fault(e, 0, message.New("wrong_type", "{value} is {found} and cannot be indexed", describe(operand), t))
	}
	return wrap(t.Element())
}

func optional(t *Type) *Type {
	if t.Kind == KindOptional {
		return t
	}
	return optionalOf(t)
}

func list(all []*Type, separator string) string {
	words := make([]string, len(all))
	for i, t := range all {
		words[i] = t.String()
	}
	return strings.Join(words, separator)
}
