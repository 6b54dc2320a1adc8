package expr_test

import (
	"fmt"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/value"
)

// ledgers has two lists of rows. Each lacks ten of the other's, and every hundredth amount differs.
func ledgers(rows int) expr.Env {
	var ours, theirs []any
	for i := range rows {
		ours = append(ours, value.Object{"ref": "RE-" + strconv.Itoa(i), "amount": value.Whole(i), "day": "2026-03-31"})
		j := i + 10
		amount := j
		if j%100 == 0 {
			amount++
		}
		theirs = append(theirs, value.Object{"ref": "RE-" + strconv.Itoa(j), "amount": value.Whole(amount), "day": "2026-03-31"})
	}
	return expr.Env{Vars: value.Object{"ours": ours, "theirs": theirs}}
}

// joins has the ways to write a reconciliation, each as the templates of two steps.
var joins = map[string][2]value.Object{
	"indexBy": {
		{"ours": "${ours.indexBy(r, r.ref)}", "theirs": "${theirs.indexBy(r, r.ref)}"},
		{
			"missing": "${ours.filter(r, !(r.ref in first.theirs)).map(r, r.ref)}",
			"differ":  "${theirs.filter(r, first.ours[?r.ref].amount.orValue(r.amount) != r.amount).map(r, {'ref': r.ref, 'ours': first.ours[r.ref].amount})}",
		},
	},
	"groupBy": {
		{},
		{
			"missing": "${cel.bind(groups, theirs.groupBy(r, r.ref), ours.filter(r, !(r.ref in groups)))}",
			"differ":  "${cel.bind(groups, ours.groupBy(r, r.ref), theirs.filter(r, r.ref in groups && groups[r.ref].map(o, o.amount).sum() != r.amount))}",
		},
	},
	"in a list": {
		{"refs": "${theirs.map(r, r.ref)}"},
		{
			"missing": "${ours.filter(r, !(r.ref in first.refs))}",
			"differ":  "${cel.bind(amounts, theirs.map(r, r.amount * 1.0), ours.filter(r, r.amount >= 10 && !(r.amount in amounts)))}",
		},
	},
}

func join(t testing.TB, steps [2]value.Object, env expr.Env, rows int) {
	t.Helper()
	first, err := expr.Render(steps[0], env)
	require.NoError(t, err)
	result, err := expr.RenderObject(steps[1], env.With("first", first))
	require.NoError(t, err)
	assert.Len(t, result["missing"], 10)
	assert.Len(t, result["differ"], rows/100-1)
}

func TestAJoinOfLongListsFitsTheLimit(t *testing.T) {
	const rows = 50_000
	env := ledgers(rows)
	for name, steps := range joins {
		t.Run(name, func(t *testing.T) { join(t, steps, env, rows) })
	}
}

func TestALongListHoldsWhatAShortOneWould(t *testing.T) {
	got, err := expr.Expr(`cel.bind(all, range(40).map(n, n == 0 ? 'a' : n == 1 ? null : n == 2 ? [2] : n),
		[['a', 'a', 3.00, null, [2.0], 39], ['3', 'b', 40, 2, true]].map(some, some.filter(x, x in all).size()) +
		[all.slice(0, 39), all].map(part, [39, 39].filter(x, x in part).size()))`).Eval(expr.Env{})
	require.NoError(t, err)
	assert.Equal(t, "[6,0,0,2]", value.JSON(got))
}

func BenchmarkJoin(b *testing.B) {
	for _, name := range value.Keys(joins) {
		for _, rows := range []int{5_000, 50_000} {
			b.Run(fmt.Sprintf("%s/%d", name, rows), func(b *testing.B) {
				env := ledgers(rows)
				b.ReportAllocs()
				for b.Loop() {
					join(b, joins[name], env, rows)
				}
			})
		}
	}
}
