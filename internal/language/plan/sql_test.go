package plan

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func namesIn(query string) (names []string) {
	for _, p := range Parameters(query) {
		names = append(names, p.Name)
	}
	return names
}

func TestParameters(t *testing.T) {
	for query, want := range map[string][]string{
		"select :a, :b_1::text, x::int, :a":                {"a", "b_1", "a"},
		`select ':no', 'it''s :no', ":no", :yes`:           {"yes"},
		"select 1 -- it's :no\n, :yes /* :no\n:no */":      {"yes"},
		"select $$ it's :no $$, 'ä:no', :yes":              {"yes"},
		"select $body$ it's $$ :no $body$, :yes, 'a'":      {"yes"},
		`select E'it\'s :no', :yes, 'ends in \', :too, ''`: {"yes", "too"},
		"select `it's :no`, :yes, a$b$c, :too, d$b$e":      {"yes", "too"},
		`select x like'\', :yes, ''`:                       {"yes"},
	} {
		assert.Equal(t, want, namesIn(query), query)
	}
}

// Each parameter is where its offset says, and renaming them changes nothing else.
func FuzzParameters(f *testing.F) {
	for _, query := range []string{"select :a::text, ':b' -- :c\n/* :d */ $$:e$$", `":a" E'\':b' $x$:c$x$ :::d :é`, "':a", "/* :a", ":a:b"} {
		f.Add(query)
	}
	f.Fuzz(func(t *testing.T, query string) {
		end := 0
		for _, p := range Parameters(query) {
			require.GreaterOrEqual(t, p.Offset, end)
			end = p.End()
			require.Equal(t, ":"+p.Name, query[p.Offset:end])
		}
		assert.Equal(t, query, ReplaceParameters(query, func(p Parameter) string { return ":" + p.Name }))
		assert.Len(t, SQLCode(query), len(query))
	})
}
