package expr_test

import (
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/testing/golden"
)

func FuzzExpression(f *testing.F) {
	for _, row := range golden.Rows(f, "testdata/expressions.tsv") {
		f.Add(row[0])
	}
	env := goldenEnv(f)
	scope := expr.Scope{Vars: expr.Fields{"input": expr.TypeOf(env.Vars["input"]), "now": expr.Timestamp, "elapsed": expr.Duration, "attempt": expr.Number}}
	f.Fuzz(func(t *testing.T, source string) {
		x := expr.Expr(source)
		for _, fault := range x.Check(scope).Faults {
			assert.NotEmpty(t, fault.Message.Code)
			assert.GreaterOrEqual(t, fault.Offset, 0)
		}
		result := golden.Cell(x.Eval(env))
		assert.Equal(t, result, golden.Cell(x.Eval(env)), "a replay must get the same")
		assert.NotPanics(t, func() { x.Explain(env) })
	})
}

func FuzzTemplate(f *testing.F) {
	for _, row := range golden.Rows(f, "testdata/templates.tsv") {
		f.Add(value.Text(golden.Parse[any](f, row[0])))
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			return
		}
		characters := []rune(text)
		pieces, fault := expr.Text(text).Pieces()
		if fault != nil {
			assert.Equal(t, "${", string(characters[fault.Offset:fault.Offset+2]))
		}
		for _, piece := range pieces {
			length := utf8.RuneCountInString(string(piece.Expr))
			assert.Equal(t, string(piece.Expr), string(characters[piece.Offset:piece.Offset+length]))
		}
		rendered, err := expr.Render(expr.Literal(text), expr.Env{})
		require.NoError(t, err)
		assert.Equal(t, text, rendered, "no text may be evaluated once it is escaped")
	})
}

func FuzzDate(f *testing.F) {
	for _, text := range []string{"2026-03-31", "2028-02-29", "2026-02-30", "2026-03-29T02:30", "2026-10-25T02:30:00", "2026-01-01T08:00:00.25+09:00", "31.03.2026", ""} {
		f.Add(text, int16(40))
	}
	calendar := expr.Calendar{Timezone: "Europe/Berlin"}
	f.Fuzz(func(t *testing.T, text string, days int16) {
		moment, err := calendar.Moment(text)
		// Before 1900 a zone's offset has seconds, which the text of a time leaves out.
		if err != nil || moment.Year() < 1900 || moment.Year() > 9900 {
			return
		}
		again, err := calendar.Moment(moment.Format(time.RFC3339Nano))
		require.NoError(t, err)
		assert.True(t, moment.Equal(again), "a step's value stores a time as its text")

		env := expr.Env{Vars: value.Object{"text": text, "days": int(days)}, Calendar: calendar}
		counted, err := expr.Expr("date(text).daysUntil(date(text).addDays(days))").Eval(env)
		require.NoError(t, err)
		assert.Equal(t, value.Whole(int(days)), counted)
	})
}
