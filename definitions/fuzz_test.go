package definitions_test

import (
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/bridle/bridle/definitions"
	"github.com/bridle/bridle/internal/language/compiler"
)

// mustAnswer loads a project, and returns nil if it has faults, each of which must have a code and a place.
func mustAnswer(t *testing.T, files fstest.MapFS) *definitions.Project {
	t.Helper()
	project, err := definitions.LoadWithTests(files)
	if err == nil {
		return project
	}
	var diagnostics definitions.Diagnostics
	require.ErrorAs(t, err, &diagnostics)
	for _, d := range diagnostics {
		assert.NotEmpty(t, d.Code, d.String())
		assert.NotEmpty(t, d.File, d.String())
		assert.Positive(t, d.Line, d.String())
	}
	return nil
}

// The input is a whole project, in the format of the cases in testdata.
func FuzzLoad(f *testing.F) {
	for _, path := range allCases(f) {
		archive, err := txtar.ParseFile(path)
		require.NoError(f, err)
		archive.Comment, archive.Files = nil, archive.Files[:len(archive.Files)-1]
		f.Add(txtar.Format(archive))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		project := mustAnswer(t, filesOf(txtar.Parse(data)))
		if project == nil {
			return
		}
		compiled := compiler.ProjectOf(project)
		for name, workflow := range compiled.Workflows {
			assert.Len(t, compiled.Plan(name).Outline(name), len(workflow.Steps))
		}
	})
}

func FuzzSchemaShorthand(f *testing.F) {
	for _, seed := range []string{
		"string", "file", "{type: [date, ~], optional: true}", "{type: array, items: number, default: [1.50]}",
		"{$ref: party, properties: {vat: string}, required: [vat]}", "{anyOf: [string, {enum: [1, a]}], not: boolean}",
		"{type: object, additionalProperties: integer}", "{type: string, pattern: '('}", "{$ref: nobody}",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		project := mustAnswer(t, fstest.MapFS{
			"bridle.yaml":      {Data: []byte("version: 1\nschemas: {party: {type: object, properties: {name: string}}}")},
			"workflows/a.yaml": {Data: []byte("name: a\nsteps: [{id: a, set: '${input}'}]\ninput:\n  field: " + text)},
		})
		if project != nil {
			assert.NoError(t, compiler.ProjectOf(project).Workflows["a"].Input.Check(), "what check accepts, a run must be able to use")
		}
	})
}

func FuzzSkill(f *testing.F) {
	for _, seed := range []string{
		"---\nname: sync\ndescription: How the sync works.\n---\nText.",
		"\uFEFF---\r\nname: sync\r\ndescription: >\r\n  Folded.\r\nlicense: [a, b]\r\n--- \r\n",
		"---\nname: other\n---", "---\n- a\n---\n", "Text.",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		project := mustAnswer(t, fstest.MapFS{
			"bridle.yaml":          {Data: []byte("version: 1")},
			"workflows/a.yaml":     {Data: []byte("name: a\nsteps: [{id: a, agent: {goal: g, skills: [sync], output: {}}}]")},
			"skills/sync/SKILL.md": {Data: []byte(text)},
		})
		if project == nil {
			return
		}
		skill := compiler.ProjectOf(project).Workflows["a"].Steps[0].Agent.Library["sync"]
		assert.NotEmpty(t, skill.Description)
		if utf8.ValidString(text) {
			assert.True(t, strings.HasSuffix(strings.TrimSpace(text), skill.Body))
		}
	})
}
