package expr_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/testing/golden"
)

// goldenEnv is what the expressions in testdata see. It must not change.
func goldenEnv(t testing.TB) expr.Env {
	t.Helper()
	input := golden.Parse[any](t, `{"amount": 12.50, "name": "Größe", "sneaky": "${1 + 1}", "none": null, "big": 12345678901234567890.12,
		"lines": [{"qty": 2, "price": 0.10}, {"qty": 1, "price": 0.2}], "rates": {"z": 1, "a": 2, "m": 3}}`)
	return expr.Env{
		Vars:     value.Object{"input": input, "now": time.Date(2026, 12, 23, 23, 30, 0, 0, time.UTC), "elapsed": 90 * time.Second, "attempt": 2},
		Calendar: expr.Calendar{Timezone: "Europe/Berlin", Holidays: []string{"2026-12-25", "2027-01-01"}},
		Seed:     "run",
	}
}

// The texts of errors count too, since a workflow can read them as error.message.
func TestExpressionsGiveWhatTheyDidInRelease1(t *testing.T) {
	env := goldenEnv(t)
	env.Calendar.Release1 = true
	for _, row := range golden.Rows(t, "testdata/expressions.tsv") {
		assert.Equal(t, row[1], golden.Cell(expr.Expr(row[0]).Eval(env)), row[0])
	}
}

func TestTemplatesGiveWhatTheyDidInRelease1(t *testing.T) {
	env := goldenEnv(t)
	for _, row := range golden.Rows(t, "testdata/templates.tsv") {
		assert.Equal(t, row[1], golden.Cell(expr.Render(golden.Parse[any](t, row[0]), env)), row[0])
	}
}

func TestTimeZonesGiveWhatTheyDidInRelease1(t *testing.T) {
	env := goldenEnv(t)
	for _, row := range golden.Rows(t, "testdata/zones.tsv") {
		env.Calendar.Timezone = row[0]
		assert.Equal(t, row[2], golden.Cell(expr.Expr(row[1]).Eval(env)), row[0])
	}
}

func TestEveryFunctionHasAGoldenRow(t *testing.T) {
	faults := expr.Expr("noSuchFunction()").Check(expr.Scope{}).Faults
	require.Len(t, faults, 1)
	rows := golden.Rows(t, "testdata/expressions.tsv")
	for name := range strings.SplitSeq(faults[0].Message.Params["choices"], ", ") {
		call := regexp.MustCompile(`\b` + name + `\(`)
		assert.True(t, slices.ContainsFunc(rows, func(row []string) bool { return call.MatchString(row[0]) }), "add a row for %q", name)
	}
}
