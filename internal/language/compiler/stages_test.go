package compiler

import (
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
)

func built(t *testing.T, archive *txtar.Archive) *compilation {
	t.Helper()
	files, err := txtar.FS(archive)
	require.NoError(t, err)
	c := newCompilation(Input{Files: files, Extent: WithTests})
	require.True(t, c.build())
	return c
}

func TestRulesOnlyReadAndNeedNoOrder(t *testing.T) {
	cases, err := filepath.Glob("../../../definitions/testdata/*.txtar")
	require.NoError(t, err)
	require.NotEmpty(t, cases)
	for _, path := range cases {
		archive, err := txtar.ParseFile(path)
		require.NoError(t, err)
		forward, backward := built(t, archive), built(t, archive)
		before := value.JSON(forward.project)
		for i := range rules {
			rules[i](forward)
			rules[len(rules)-1-i](backward)
		}
		assert.Equal(t, before, value.JSON(forward.project), path)
		assert.ElementsMatch(t, forward.diagnostics, backward.diagnostics, path)
	}
}

func TestTheTablesKnowPlacesAndTypes(t *testing.T) {
	c := built(t, txtar.Parse([]byte(`
-- bridle.yaml --
version: 1
-- workflows/a.yaml --
name: a
input: {amount: number}
steps:
  - id: gross
    set: {sum: "${input.amount * 1.19}"}
  - id: pause
    if: steps.gross.sum > 100
    sleep: 1d
`)))
	pause := slices.Collect(c.stepsOf(plan.SleepStep))[0]
	assert.Equal(t, "workflows/a.yaml:8", c.place(&pause.Sleep.For).String(), "a short form has the place of its value")
	assert.Equal(t, "workflows/a.yaml:6", c.place(&pause.Retry).String(), "a key that is left out has the place of its step")
	assert.True(t, c.omitted(&pause.Retry))

	condition := c.typeOf(&pause.If)
	assert.Equal(t, expr.Bool, condition.Type)
	assert.Equal(t, []expr.Path{{"steps", "gross", "sum"}}, condition.Reads)

	gross := c.types.steps[0]
	assert.Equal(t, expr.ObjectOf(expr.Fields{"sum": expr.Number}), gross.result)
	assert.Equal(t, []expr.Path{{"input", "amount"}}, c.types.nodes[c.node(&gross.Set).get("sum")].Reads, "each field of a template has its own reads")

	assert.Panics(t, func() { c.node(pause.If) }, "a value has no place")
}

func TestAToolInGoWithAFaultyNameHasAPlace(t *testing.T) {
	_, diagnostics := Compile(Input{
		Files:   fstest.MapFS{ProjectFile: {Data: []byte("version: 1")}},
		GoTools: []GoTool{{Name: "two words", Declaration: "effect: read"}},
	})
	require.Len(t, diagnostics, 1)
	assert.EqualValues(t, "invalid_name", diagnostics[0].Code)
	assert.Equal(t, "built-in two words", diagnostics[0].File)
}
