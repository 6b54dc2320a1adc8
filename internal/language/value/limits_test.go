package value_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/language/value"
)

func nested(levels int) string { return strings.Repeat("[", levels) + strings.Repeat("]", levels) }

func listOf(item string, count int) string {
	return "[" + strings.Repeat(item+",", count-1) + item + "]"
}

func TestJSONMeetsItsLimitsBeforeItIsRead(t *testing.T) {
	for name, c := range map[string]struct{ within, past string }{
		"levels":  {nested(value.MaxDepth), nested(value.MaxDepth + 1)},
		"values":  {listOf("0", value.MaxValues), listOf("0", value.MaxValues+1)},
		"objects": {listOf("{}", value.MaxObjects-1), listOf("{}", value.MaxObjects)},
		"in text": {`["\"` + nested(9999) + `"]`, `["\\",` + nested(100_000) + `]`},
		"no JSON": {"[INFO] " + nested(9999), " " + nested(9999)},
	} {
		require.NoError(t, value.CheckJSON([]byte(c.within)), name)
		require.ErrorIs(t, value.Parse([]byte(c.past), new(any)), value.ErrTooLarge, name)
	}
}

func TestAValueThatHoldsItselfTwiceOverIsTooLarge(t *testing.T) {
	var doubled, deep any
	for range 20 {
		doubled = []any{doubled, value.Object{"again": doubled}}
	}
	require.NoError(t, value.Check(doubled))
	for range 100 {
		doubled = []any{doubled, doubled}
	}
	require.ErrorContains(t, value.Check(doubled), "over 10000000 values")

	for range value.MaxDepth {
		deep = value.Object{"a": deep}
	}
	require.NoError(t, value.Check(deep))
	assert.ErrorContains(t, value.Check([]any{deep}), "nests over 500 levels")
}

func FuzzParse(f *testing.F) {
	f.Add(`{"a": ["\\", "\"]"]}`, 498)
	f.Fuzz(func(t *testing.T, inner string, levels int) {
		levels = max(levels%(2*value.MaxDepth), 0)
		text := []byte(strings.Repeat("[", levels) + inner + strings.Repeat("]", levels))
		var parsed any
		if value.Parse(text, &parsed) == nil {
			require.NoError(t, value.Check(parsed))
		}
	})
}
