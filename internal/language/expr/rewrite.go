package expr

import (
	"regexp"
	"strconv"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
)

// Names that users cannot spell.
const (
	evaluationVar = "@evaluation"
	ownPrefix     = "@bridle."
	toInt         = "@int"
	fromInt       = "@number"
	iterate       = "@iterate"
	present       = "@present"
	search        = "@search"
)

// A rewriter changes a parsed expression so that users never meet CEL's own numbers, its
// random order of maps, or an optional that holds null.
type rewriter struct {
	ast.ExprFactory
	info   *ast.SourceInfo
	source []rune
	lastID int64
}

func rewrite(tree *ast.AST, source string) {
	r := &rewriter{ast.NewExprFactory(), tree.SourceInfo(), []rune(source), ast.MaxID(tree)}
	ast.PostOrderVisit(tree.Expr(), ast.NewExprVisitor(func(e ast.Expr) {
		switch e.Kind() {
		case ast.LiteralKind:
			r.literal(e)
		case ast.CallKind:
			r.call(e)
		case ast.ComprehensionKind:
			r.wrap(e.AsComprehension().IterRange(), iterate)
		default:
		}
	}))
}

var decimalLiteral = regexp.MustCompile(`^-?\s*(\d*\.?\d+(?:[eE][-+]?\d+)?)`)

func (r *rewriter) literal(e ast.Expr) {
	var digits string
	switch v := e.AsLiteral().(type) {
	case types.Int:
		digits = strconv.FormatInt(int64(v), 10)
	case types.Uint:
		digits = strconv.FormatUint(uint64(v), 10)
	case types.Double:
		// The parser's float has lost digits that the source still has.
		at, _ := r.info.GetOffsetRange(e.ID())
		digits = decimalLiteral.FindStringSubmatch(string(r.source[at.Start:]))[1]
		if v < 0 {
			digits = "-" + digits
		}
	default:
		return
	}
	e.SetKindCase(r.own("number", r.NewLiteral(r.id(), types.String(digits))))
}

func (r *rewriter) call(e ast.Expr) {
	name, args := callee(e.AsCall())
	if name == operators.Index || name == operators.OptIndex {
		r.wrap(args[1], toInt)
	}
	if name == operators.In {
		r.wrap(args[1], search)
	}
	if name == operators.OptSelect || name == operators.OptIndex {
		r.wrap(e, present)
	}
	for _, f := range functions[name] {
		switch {
		case len(f.params) != len(args):
			continue
		case f.own != nil:
			e.SetKindCase(r.own(name, args...))
		default:
			for i, param := range f.params {
				switch param {
				case Number:
					r.wrap(args[i], toInt)
				case anyOptional: // as in a.?b.c, where c is null
					r.wrap(args[i], present)
				}
			}
			if f.result == Number {
				r.wrap(e, fromInt)
			}
		}
		return
	}
}

// callee treats x.f(y) as f(x, y).
func callee(call ast.CallExpr) (name string, args []ast.Expr) {
	if call.IsMemberFunction() {
		args = append(args, call.Target())
	}
	return call.FunctionName(), append(args, call.Args()...)
}

func (r *rewriter) wrap(e ast.Expr, function string) {
	inner := r.NewUnspecifiedExpr(r.id())
	inner.SetKindCase(e)
	e.SetKindCase(r.own(function, inner))
}

func (r *rewriter) own(function string, args ...ast.Expr) ast.Expr {
	return r.NewCall(r.id(), ownPrefix+function, append([]ast.Expr{r.NewIdent(r.id(), evaluationVar)}, args...)...)
}

func (r *rewriter) id() int64 {
	r.lastID++
	return r.lastID
}
