package expr_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bridle/bridle/internal/language/expr"
)

func TestTotalsAreSplitOff(t *testing.T) {
	for x, want := range map[expr.Expr]expr.Split{
		"writes.filter(w, w.tool == 'a)').map(w, w.args.amount * 1.10).sum() + args.amount > 25000": {
			Totals: []expr.Expr{"writes.filter(w, w.tool == 'a)').map(w, w.args.amount * 1.10).sum()"}, Rest: "totals[0] + args.amount > 25000",
		},
		"size(writes) > 3 && writes.filter(w, w.tool in vars.costly).size() > 1": {
			Totals: []expr.Expr{"size(writes)", "writes.filter(w, w.tool in vars.costly).size()"}, Rest: "totals[0] > 3 && totals[1] > 1",
		},
		"!writes.exists(w, w.tool == 'a')": {Totals: []expr.Expr{"size(writes.filter(w, w.tool == 'a'))"}, Rest: "!(totals[0] > 0)"},
		"args.writes > 1":                  {Rest: "args.writes > 1"},
	} {
		assert.Equal(t, want, x.TotalsOver("writes"), x)
	}
}

func TestWhatDoesNotAddUpIsNotSplit(t *testing.T) {
	for _, x := range []expr.Expr{
		"writes.filter(w, w.args.iban == args.iban).size() > 0",
		"writes.map(w, w.args.iban).distinct().size() > 1",
		"writes.map(w, size(writes)).sum() > 1",
		"args.lines.exists(l, writes.exists(w, w.args.id == l))",
		"args.lists.exists(writes, size(writes) > 0)",
		"cel.bind(vars, args, writes.exists(w, w.tool == vars.tool))",
		"args.text == 'size(writes)' || size(writes) > 0",
		"size(writes + args.more) > 0",
		"writes[0].tool == 'a'",
		"writes.filter(w, ",
	} {
		assert.Zero(t, x.TotalsOver("writes"), x)
	}
}
