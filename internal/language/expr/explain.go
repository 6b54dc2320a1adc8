package expr

import (
	"fmt"
	"slices"
	"strings"

	"github.com/google/cel-go/common/operators"

	"github.com/bridle/bridle/internal/language/value"
)

var comparisons = map[string]string{
	operators.Equals: "==", operators.NotEquals: "!=", operators.In: "in",
	operators.Less: "<", operators.LessEquals: "<=", operators.Greater: ">", operators.GreaterEquals: ">=",
}

// Explain says what a condition wanted, and what it found instead.
func (x Expr) Explain(env Env) (expected, actual string) {
	if left, right, ok := x.split(operators.LogicalAnd, "&&"); ok {
		if holds, _ := left.Holds(env); holds {
			return right.Explain(env)
		}
		return left.Explain(env)
	}
	for _, name := range value.Keys(comparisons) {
		if left, right, ok := x.split(name, comparisons[name]); ok {
			return strings.TrimPrefix(comparisons[name]+" "+right.shown(env), "== "), left.shown(env)
		}
	}

	var found []string
	for _, path := range x.Check(Scope{}).Reads {
		if _, known := env.Vars[path[0]]; known {
			read := Expr(strings.Join(path, "."))
			found = append(found, fmt.Sprintf("%s is %s", read, read.shown(env)))
		}
	}
	return "true", strings.Join(append([]string{"false"}, slices.Compact(found)...), "; ")
}

// split returns the sides of x, if the operator is its outermost.
func (x Expr) split(operator, symbol string) (left, right Expr, ok bool) {
	parsed, issues := celEnv().Parse(string(x))
	if issues.Err() != nil || parsed.NativeRep().Expr().AsCall().FunctionName() != operator {
		return "", "", false
	}
	at, _ := parsed.NativeRep().SourceInfo().GetOffsetRange(parsed.NativeRep().Expr().ID())
	source := []rune(string(x))
	left, right = Expr(source[:at.Start]), Expr(source[int(at.Start)+len(symbol):])
	_, err := left.program() // This fails if all of x stands in brackets.
	return left, right, err == nil
}

func (x Expr) shown(env Env) string {
	v, err := x.eval(env)
	if err != nil {
		return err.Error()
	}
	return value.Shorten(value.JSON(v), 2000)
}
