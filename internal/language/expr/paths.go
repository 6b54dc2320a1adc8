package expr

import (
	"regexp"
	"slices"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"

	"github.com/bridle/bridle/internal/language/value"
)

// A Path is a variable and the fields selected from it.
type Path []string

// Below returns how the paths that begin with a name go on.
func Below(paths []Path, name string) (below []Path) {
	for _, path := range paths {
		if len(path) > 0 && path[0] == name {
			below = append(below, path[1:])
		}
	}
	return below
}

// Prune returns the parts of vars that the paths lead to.
func Prune(vars value.Object, paths []Path) value.Object {
	pruned := value.Object{}
	for _, name := range value.Keys(vars) {
		below := Below(paths, name)
		object, isObject := vars[name].(value.Object)
		switch {
		case len(below) == 0:
		case isObject && !slices.ContainsFunc(below, func(path Path) bool { return len(path) == 0 }):
			pruned[name] = Prune(object, below)
		default:
			pruned[name] = vars[name]
		}
	}
	return pruned
}

// A connection's settings are asked for their paths at each call.
var pathsOf, _ = lru.New[Text, []Path](1024)

// Reads lists the paths that t uses. The caller must not change them.
func (t Text) Reads() []Path {
	paths, known := pathsOf.Get(t)
	if known {
		return paths
	}
	pieces, _ := t.Pieces()
	for _, piece := range pieces {
		paths = append(paths, piece.Expr.Reads()...)
	}
	pathsOf.Add(t, slices.Clip(paths))
	return paths
}

// TemplateReads lists the paths that the texts of a template use.
func TemplateReads(t Template) (paths []Path) {
	value.VisitLeaves(t, func(leaf any) {
		if text, ok := leaf.(string); ok {
			paths = append(paths, Text(text).Reads()...)
		}
	})
	return paths
}

// Reads lists the paths that x uses.
//
//workflowcheck:ignore
func (x Expr) Reads() []Path {
	if x == "" {
		return nil
	}
	return x.Check(Scope{}).Reads
}

// reads lists the longest paths in root.
func reads(root ast.Expr) []Path {
	var paths []Path
	covered := map[int64]bool{}
	ast.PreOrderVisit(root, ast.NewExprVisitor(func(e ast.Expr) {
		path, ok := pathOf(e)
		if !ok {
			return
		}
		if !covered[e.ID()] {
			paths = append(paths, path)
		}
		if operand, _, ok := selected(e); ok {
			covered[operand.ID()] = true
		}
	}))
	return paths
}

func probes(root ast.Expr) (paths []Path) {
	ast.PreOrderVisit(root, ast.NewExprVisitor(func(e ast.Expr) {
		if path, ok := pathOf(e); ok && isProbe(e) {
			paths = append(paths, path)
		}
	}))
	return paths
}

// isProbe reports whether a selection is has(a.b) or a.?b, or follows the latter.
func isProbe(e ast.Expr) bool {
	operand, _, ok := selected(e)
	return ok && (e.Kind() == ast.CallKind || e.AsSelect().IsTestOnly() || isProbe(operand))
}

func pathOf(e ast.Expr) (Path, bool) {
	if e.Kind() == ast.IdentKind {
		return Path{e.AsIdent()}, true
	}
	operand, field, ok := selected(e)
	if !ok {
		return nil, false
	}
	path, ok := pathOf(operand)
	return append(path, field), ok
}

// selected takes apart a.b and a.?b.
func selected(e ast.Expr) (operand ast.Expr, field string, ok bool) {
	switch {
	case e.Kind() == ast.SelectKind:
		return e.AsSelect().Operand(), e.AsSelect().FieldName(), true
	case e.Kind() == ast.CallKind && e.AsCall().FunctionName() == operators.OptSelect:
		field, ok = stringLiteral(e.AsCall().Args()[1])
		return e.AsCall().Args()[0], field, ok
	default:
		return nil, "", false
	}
}

// ran lists the steps that must have run for a condition to have the outcome.
func ran(condition ast.Expr, outcome bool) []string {
	if condition.Kind() == ast.SelectKind {
		if test := condition.AsSelect(); outcome && test.IsTestOnly() && isSteps(test.Operand()) {
			return []string{test.FieldName()}
		}
	}
	if condition.Kind() != ast.CallKind {
		return nil
	}
	switch name, args := callee(condition.AsCall()); name {
	case operators.LogicalNot:
		return ran(args[0], !outcome)
	case operators.LogicalAnd, operators.LogicalOr:
		left, right := ran(args[0], outcome), ran(args[1], outcome)
		if bothSidesDo := outcome == (name == operators.LogicalAnd); bothSidesDo {
			return append(left, right...)
		}
		return slices.DeleteFunc(left, func(id string) bool { return !slices.Contains(right, id) })
	default:
		return nil
	}
}

func isSteps(e ast.Expr) bool { return e.Kind() == ast.IdentKind && e.AsIdent() == StepsVar }

var identifier = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// Keywords cannot be names.
var Keywords = []string{"in", "true", "false", "null"}

// Select writes the expression for a field of another.
func Select(of, field string) string {
	if identifier.MatchString(field) && !slices.Contains(Keywords, field) {
		return of + "." + field
	}
	return of + "[" + value.JSON(field) + "]"
}
