package value_test

import (
	"encoding/json"
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/testing/golden"
)

func TestUnmarshalTakesOneValueAndKeepsItsDigits(t *testing.T) {
	var v any
	require.NoError(t, value.Unmarshal([]byte(" 0.10 \n"), &v))
	assert.Equal(t, json.Number("0.10"), v)
	assert.ErrorContains(t, value.Unmarshal([]byte(`{} {}`), &v), "more text follows")
}

func TestEqualGoesByMeaning(t *testing.T) {
	parse := func(text string) any { return golden.Parse[any](t, text) }
	assert.True(t, value.Equal(parse(`{"a": 1.50, "b": [1e2]}`), parse(`{"b": [100], "a": 1.5}`)))
	assert.False(t, value.Equal(parse(`1.5`), parse(`"1.5"`)))
	assert.False(t, value.Equal(parse(`[1, 2]`), parse(`[2, 1]`)))
	assert.False(t, value.Equal(parse(`{"a": null}`), parse(`{}`)))
}

func TestNoFunctionChangesItsArgument(t *testing.T) {
	const text = `{"a":[1.50],"b":{"c":2.0}}`
	v := golden.Parse[value.Object](t, text)
	assert.Equal(t, `{"a":[1.5],"b":{"c":2}}`, value.JSON(value.Canonical(v)))
	assert.Equal(t, `{"a":true,"b":{"c":2.0}}`, value.JSON(value.Merge(v, value.Object{"a": true})))
	assert.Equal(t, text, value.JSON(v))
}

func TestShortenCutsBetweenCharacters(t *testing.T) {
	assert.Equal(t, "Größe", value.Shorten("Größe", 7))
	assert.Equal(t, "Gr…", value.Shorten("Größe", 3))
}

func TestACellIsNeverAFormula(t *testing.T) {
	for text, want := range map[string]string{
		"Müller & Co":  "Müller & Co",
		"=1+1":         "'=1+1",
		"\t@SUM(A1)":   "'@SUM(A1)",
		"a;=b, +c":     "a;'=b, '+c",
		`"=quoted`:     `'"=quoted`,
		"two\r\nlines": "two lines",
	} {
		assert.Equal(t, want, value.Cell(text))
	}
}

func FuzzParseNumber(f *testing.F) {
	for _, row := range golden.Rows(f, "testdata/numbers.tsv") {
		f.Add(golden.Parse[string](f, row[0]))
	}
	f.Fuzz(func(t *testing.T, text string) {
		d, err := value.ParseNumber(text)
		if err != nil {
			return
		}
		written := value.Number(d)
		require.True(t, json.Valid([]byte(written)), written)
		// math/big is an independent reader of the same text.
		want, ok := new(big.Rat).SetString(text)
		require.True(t, ok, "%q is taken as %s", text, written)
		got, _ := new(big.Rat).SetString(string(written))
		assert.Zero(t, want.Cmp(got), "%q is taken as %s", text, written)
	})
}

func FuzzParseDuration(f *testing.F) {
	for _, row := range golden.Rows(f, "testdata/durations.tsv") {
		f.Add(golden.Parse[string](f, row[0]))
	}
	f.Fuzz(func(t *testing.T, text string) {
		d, err := value.ParseDuration(text)
		if err != nil {
			return
		}
		assert.GreaterOrEqual(t, d, value.Duration(0))
		again, err := value.ParseDuration(d.String())
		require.NoError(t, err)
		assert.Equal(t, d, again, "a plan stores a duration as its text")
	})
}
