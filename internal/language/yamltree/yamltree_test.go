package yamltree_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/lexer"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/language/yamltree"
)

// keys makes a mapping whose values take turns at the spellings. Each has > where its further lines are indented.
func keys(count int, indent string, spellings ...string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "%sk%d:%s\n", indent, i, strings.ReplaceAll(spellings[i%len(spellings)], "\n>", "\n"+indent))
	}
	return text.String()
}

var spellings = []string{
	" 1", "", ` "a: b"`, " {a: 1, b: [2, {c: 3}]}", " [\n>  1,\n>  2]", " |\n>  a: 1\n>  - b", " one\n>  two", "\n>- a: 1\n>  b: 2\n>- 3", "\n>  a:\n>    b: 1",
	" 1 # why\n# and more", " &name\n>  a: 1", " >-\n>  folded\n>\n>  text", " 'x'",
}

func TestALongMappingIsReadAsByTheLibrary(t *testing.T) {
	for name, text := range map[string]string{
		"at the top":      keys(1000, "", spellings...),
		"in a mapping":    "first: &one 1\nlong:\n" + keys(777, "  ", append(spellings, " *one")...) + "last: 2\n",
		"in a list":       "- first: 1\n" + keys(501, "  ", spellings...) + "- 2\n",
		"in another such": keys(300, "", " 1") + "inner:\n" + keys(600, "  ", spellings...) + "last:\n" + keys(251, "  ", ""),
	} {
		t.Run(name, func(t *testing.T) {
			var want, got any
			require.NoError(t, yaml.Unmarshal([]byte(text), &want))
			file, err := yamltree.Parse(lexer.Tokenize(text))
			require.NoError(t, err)
			require.NoError(t, yaml.NodeToValue(file.Docs[0].Body, &got))
			assert.Equal(t, want, got)
		})
	}
}

func TestEveryWayToNestHasTheLimit(t *testing.T) {
	stairs := func(levels int) (text string) {
		for i := range levels {
			text += strings.Repeat(" ", i) + "a:\n"
		}
		return text
	}
	for name, nested := range map[string]func(int) string{
		"dashes":   func(levels int) string { return strings.Repeat("- ", levels) + "1" },
		"brackets": func(levels int) string { return strings.Repeat("[", levels) + strings.Repeat("]", levels) },
		"keys":     stairs,
	} {
		_, err := yamltree.Parse(lexer.Tokenize(nested(yamltree.MaxDepth)))
		require.NoError(t, err, name)
		_, err = yamltree.Parse(lexer.Tokenize(nested(2000)))
		require.ErrorContains(t, err, "it nests too deeply", name)
	}
	_, err := yamltree.Parse(lexer.Tokenize(strings.Repeat("? ", 2000) + "1"))
	require.ErrorContains(t, err, "it nests too deeply")
	_, err = yamltree.Parse(lexer.Tokenize(strings.Repeat("k", 500_000) + ": [" + strings.Repeat("1,", 1000) + "]"))
	require.ErrorContains(t, err, "its keys are too long")
}

func FuzzParse(f *testing.F) {
	for _, spelling := range spellings {
		f.Add(spelling)
	}
	f.Fuzz(func(t *testing.T, spelling string) {
		text := "long:\n" + keys(249, "  ", " 1") + "  a:" + spelling + "\n  b:" + spelling + "\n  c: 1\nlast: 1\n"
		var want, got any
		file, err := yamltree.Parse(lexer.Tokenize(text))
		if err == nil && yaml.Unmarshal([]byte(text), &want) == nil && yaml.NodeToValue(file.Docs[0].Body, &got) == nil {
			assert.Equal(t, fmt.Sprint(want), fmt.Sprint(got))
		}
	})
}

func BenchmarkLongMapping(b *testing.B) {
	seconds := func(count int) float64 {
		text, began := keys(count, "", " 1"), time.Now()
		_, err := yamltree.Parse(lexer.Tokenize(text))
		require.NoError(b, err)
		return time.Since(began).Seconds()
	}
	for b.Loop() {
		b.ReportMetric(seconds(80_000)/seconds(8000), "x/8000")
	}
}
