package expr

import (
	"maps"
	"slices"
	"strings"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/types"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
)

// StepsVar is the variable that holds the values of earlier steps.
const StepsVar = "steps"

// A Fault is a mistake at an offset, counted in characters.
type Fault struct {
	Offset  int
	Message message.Message
}

func (f *Fault) Error() string { return f.Message.Text }

// Scope is what an expression may use.
type Scope struct {
	Vars      Fields
	Skippable []string // steps that may be absent
	makesIDs  bool
}

// With returns a copy of s with one more variable.
func (s Scope) With(name string, t *Type) Scope {
	vars := make(Fields, len(s.Vars)+1)
	maps.Copy(vars, s.Vars)
	vars[name] = t
	s.Vars = vars
	return s
}

// Knowing returns a copy of s in which the steps are known to have run.
func (s Scope) Knowing(steps []string) Scope {
	s.Skippable = slices.DeleteFunc(slices.Clone(s.Skippable), func(id string) bool { return slices.Contains(steps, id) })
	return s
}

// Analysis is what Check found out.
type Analysis struct {
	Type   *Type
	Faults []Fault
	Reads  []Path
	// Probes are the paths that may be missing, since has() or .? asks for them.
	Probes []Path
	// The steps that have run if the expression is true, and if it is false.
	RanIfTrue, RanIfFalse []string
}

// Check types x. A faulty part counts as Any, so each fault shows once.
//
// CEL's own checker is not used: it knows objects only by name, cannot follow
// has() guards, and does not say what the valid choices are.
func (x Expr) Check(scope Scope) Analysis {
	parsed, issues := celEnv().Parse(string(x))
	if issues.Err() != nil {
		issue := issues.Errors()[0]
		return Analysis{Type: Any, Faults: []Fault{{x.offset(issue.Location.Line(), issue.Location.Column()), syntaxAdvice(issue.Message)}}}
	}
	root := parsed.NativeRep().Expr()
	c := checker{info: parsed.NativeRep().SourceInfo()}
	t := c.check(root, scope)
	return Analysis{Type: t, Faults: c.faults, Reads: reads(root), Probes: probes(root), RanIfTrue: ran(root, true), RanIfFalse: ran(root, false)}
}

func (x Expr) offset(line, column int) int {
	for _, earlier := range strings.SplitAfter(string(x), "\n")[:max(line-1, 0)] {
		column += len([]rune(earlier))
	}
	return max(column, 0)
}

// syntaxAdvice rewords an error of CEL's parser, which offers nothing but its text to tell the causes apart.
func syntaxAdvice(cause string) message.Message {
	cause = strings.TrimPrefix(cause, "Syntax error: ")
	switch {
	case strings.Contains(cause, "<EOF>") && !strings.Contains(cause, "expecting <EOF>"):
		return message.New("invalid_expression", "the expression ends too early")
	case strings.Contains(cause, "invalid int literal"):
		return message.New("invalid_expression", "write a whole number of this size with .0 at its end")
	case strings.Contains(cause, "at: '= "), strings.Contains(cause, "at: '='"):
		return message.New("invalid_expression", "compare with ==, not =")
	}
	cause, _, _ = strings.Cut(cause, " expecting ")
	return message.New("invalid_expression", "not valid CEL: {cause}", cause)
}

type checker struct {
	info   *ast.SourceInfo
	faults []Fault
}

// fault notes a mistake, shift characters after the place that CEL gives for at.
func (c *checker) fault(at ast.Expr, shift int, m message.Message) *Type {
	span, _ := c.info.GetOffsetRange(at.ID())
	c.faults = append(c.faults, Fault{max(int(span.Start)+shift, 0), m})
	return Any
}

func (c *checker) check(e ast.Expr, scope Scope) *Type {
	switch e.Kind() {
	case ast.LiteralKind:
		return c.literal(e)
	case ast.IdentKind:
		if t, ok := scope.Vars[e.AsIdent()]; ok {
			return t
		}
		return c.unknownName(e, scope)
	case ast.SelectKind:
		return c.selection(e, scope)
	case ast.ListKind:
		elem := Never
		for _, item := range e.AsList().Elements() {
			elem = Union(elem, c.check(item, scope))
		}
		return ListOf(elem)
	case ast.MapKind:
		return c.object(e, scope)
	case ast.ComprehensionKind:
		return c.comprehension(e.AsComprehension(), scope)
	case ast.CallKind:
		return c.call(e, scope)
	default:
		return c.fault(e, 0, message.New("invalid_expression", "there are no message types; write an object as {'name': value}"))
	}
}

func (c *checker) literal(e ast.Expr) *Type {
	switch e.AsLiteral().(type) {
	case types.Bool:
		return Bool
	case types.String:
		return String
	case types.Null:
		return Null
	case types.Bytes:
		return c.fault(e, 0, message.New("invalid_expression", "there are no bytes; use a string"))
	default:
		return Number
	}
}

func (c *checker) unknownName(e ast.Expr, scope Scope) *Type {
	name := e.AsIdent()
	if name == "env" {
		return c.fault(e, 0, message.New("misplaced_env", "env exists only under models, connections and notify, and in a webhook's secret, so that secrets stay out of runs; use vars or input"))
	}
	if steps := scope.Vars[StepsVar]; steps != nil && steps.Fields[name] != nil {
		return c.fault(e, 0, message.New("unknown_name", "unknown name {name:q}; write steps.{name}", name))
	}
	names := slices.DeleteFunc(value.Keys(scope.Vars), func(name string) bool { return strings.HasPrefix(name, "@") })
	return c.fault(e, 0, message.New("unknown_name", "unknown name {name:q}; here there are {choices}", name, value.Choices(names)))
}

func (c *checker) selection(e ast.Expr, scope Scope) *Type {
	selection := e.AsSelect()
	operand, name := selection.Operand(), selection.FieldName()
	if selection.IsTestOnly() {
		c.field(operand, name, operand, 0, scope)
		return Bool
	}
	if isSteps(operand) && slices.Contains(scope.Skippable, name) {
		c.fault(e, 1, message.New("skipped_step", "step {step:q} may be skipped; test has(steps.{step}) first", name))
	}
	return c.field(operand, name, e, 1, scope)
}

func (c *checker) field(operand ast.Expr, name string, at ast.Expr, shift int, scope Scope) *Type {
	t, wrap := c.check(operand, scope).unwrap()
	switch {
	case t.open():
		return wrap(Any)
	case t.Kind != KindObject:
		return c.fault(at, shift, message.New("unknown_field", "{value} is {type} and has no field {field:q}", describe(operand), t, name))
	case t == Headers && name != strings.ToLower(name):
		return c.fault(at, shift, message.New("unknown_field", "{value} has its names in small letters; write {field:q}", describe(operand), strings.ToLower(name)))
	case t.Elem != nil:
		return wrap(t.Elem)
	case t.Fields[name] != nil:
		return wrap(t.Fields[name])
	case isSteps(operand):
		return c.fault(at, shift, message.New("unknown_step", "no step {step:q} comes before this place; there are {choices}", name, value.Choices(value.Keys(t.Fields))))
	default:
		return c.fault(at, shift, message.New("unknown_field", "{value} has no field {field:q}; it has {choices}", describe(operand), name, value.Choices(value.Keys(t.Fields))))
	}
}

func (c *checker) object(e ast.Expr, scope Scope) *Type {
	fields, computed, elem := Fields{}, false, Never
	for _, entry := range e.AsMap().Entries() {
		key, field := entry.AsMapEntry().Key(), c.check(entry.AsMapEntry().Value(), scope)
		c.expect(key, KindString, "a key", scope)
		if name, ok := stringLiteral(key); ok {
			fields[name] = field
		} else {
			computed = true
		}
		elem = Union(elem, field)
	}
	if computed {
		return MapOf(elem)
	}
	return ObjectOf(fields)
}

func (c *checker) comprehension(loop ast.ComprehensionExpr, scope Scope) *Type {
	item := Any
	switch over := c.check(loop.IterRange(), scope); {
	case over.Kind == KindObject:
		item = String
	case over.May(KindList):
		item = over.Element()
	default:
		c.fault(loop.IterRange(), 0, message.New("wrong_type", "{value} is {found}, not a list", describe(loop.IterRange()), over))
	}
	total := c.check(loop.AccuInit(), scope)
	total = Union(total, c.check(loop.LoopStep(), scope.With(loop.AccuVar(), total).With(loop.IterVar(), item)))
	return c.check(loop.Result(), scope.With(loop.AccuVar(), total))
}

func (c *checker) expect(e ast.Expr, kind Kind, role string, scope Scope) {
	if t := c.check(e, scope); !t.May(kind) {
		c.fault(e, 0, message.New("wrong_type", "{what} must be {wanted}, but this is {found}", role, kind, t))
	}
}

func stringLiteral(e ast.Expr) (string, bool) {
	if e.Kind() != ast.LiteralKind {
		return "", false
	}
	text, ok := e.AsLiteral().(types.String)
	return string(text), ok
}

func describe(e ast.Expr) string {
	if path, ok := pathOf(e); ok {
		return strings.Join(path, ".")
	}
	return "this value"
}
