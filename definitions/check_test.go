package definitions_test

import (
	"flag"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/goccy/go-yaml"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/bridle/bridle/definitions"
	"github.com/bridle/bridle/internal/apps/payables"
	"github.com/bridle/bridle/internal/language/compiler"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/testing/golden"
	"github.com/bridle/bridle/internal/testing/testkit"
)

var update = flag.Bool("update", false, "rewrite the file named want in each case")

// checkCase returns a case of testdata, and all that check says of its project.
func checkCase(t *testing.T, path string) (*txtar.Archive, definitions.Diagnostics) {
	t.Helper()
	archive, err := txtar.ParseFile(path)
	require.NoError(t, err)
	project, err := definitions.LoadWithTests(filesOf(archive))
	if err == nil {
		return archive, project.Warnings()
	}
	var diagnostics definitions.Diagnostics
	require.ErrorAs(t, err, &diagnostics)
	return archive, diagnostics
}

func allCases(t testing.TB) []string {
	t.Helper()
	paths, err := filepath.Glob("testdata/*.txtar")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	return paths
}

// Each case is a project, and under want, each diagnostic after its code.
func TestDiagnostics(t *testing.T) {
	for _, path := range allCases(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive, diagnostics := checkCase(t, path)
			got := ""
			for _, d := range diagnostics {
				got += "# " + d.Code + "\n" + d.String() + "\n"
			}
			want := &archive.Files[len(archive.Files)-1]
			if *update {
				want.Data = []byte(got)
				require.NoError(t, os.WriteFile(path, txtar.Format(archive), 0o600))
			}
			assert.Equal(t, string(want.Data), got)
		})
	}
}

// Release 1 made the JSON files. They pin the defaults, and all that is derived from types.
func TestProjectsCompileAsInRelease1(t *testing.T) {
	for _, name := range []string{"testdata/everything", "testdata/connected"} {
		archive, _ := checkCase(t, name+".txtar")
		project, err := definitions.LoadWithTests(filesOf(archive))
		require.NoError(t, err)
		maps.DeleteFunc(compiler.ProjectOf(project).Tools, func(_ string, tool *plan.Tool) bool { return tool.BuiltIn })
		want, err := os.ReadFile(name + ".json")
		require.NoError(t, err)
		assert.Equal(t, golden.Parse[any](t, string(want)), golden.Parse[any](t, value.JSON(project)), name)
	}
}

func builtIn(t *testing.T) *definitions.Project {
	t.Helper()
	var goTools []definitions.GoTool
	for _, tool := range payables.Tools() {
		goTools = append(goTools, tool.GoTool)
	}
	project, err := definitions.Load(definitions.BuiltIn(), goTools...)
	require.NoError(t, err)
	return project
}

func TestTheBuiltInProjectIsClean(t *testing.T) {
	assert.Empty(t, builtIn(t).Warnings())
}

func TestTheExampleHasOnlyItsUncheckedWriteToWarnOf(t *testing.T) {
	project, err := definitions.Load(os.DirFS(testkit.Shared(t, "example")))
	require.NoError(t, err)
	require.Len(t, project.Warnings(), 1)
	assert.Contains(t, project.Warnings()[0].Message, "erp.send_reminder has neither check nor idempotent")
}

func load(text string) (*definitions.Project, error) {
	return definitions.Load(fstest.MapFS{"bridle.yaml": {Data: []byte(text)}})
}

func TestScalarsKeepTheirText(t *testing.T) {
	const text = "version: 1\nvars:\n  base: &base {zip: 0047, no: no, day: 2026-01-02}\n  more: {<<: *base, price: 12.50, big: 12345678901234567890.01, hex: 0x1F}\n"
	for name, saved := range map[string]string{"plain": text, "with a mark and CRLF": "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n")} {
		project, err := load(saved)
		require.NoError(t, err, name)
		compiled := compiler.ProjectOf(project)
		assert.Equal(t, `{"big":12345678901234567890.01,"day":"2026-01-02","hex":"0x1F","no":"no","price":12.50,"zip":"0047"}`, value.JSON(compiled.Vars["more"]), name)
	}
}

func TestWhatWouldGoWrongUnseenIsRefused(t *testing.T) {
	for workflow, want := range map[string]string{
		"steps: [{id: a, set: {hours: [08:00, 17:30]}}]":                            "has a colon and stands inside",
		"steps: [{id: a, finish: 1, verify: result == 2}]":                          "ends the workflow",
		"input: {a: {type: string, enum: [19]}}\nsteps: [{id: a, set: 1}]":          "does not fit its own schema",
		"steps: [{id: a, if: 'true', set: '${[][0]}'}, {id: b, set: '${steps.a}'}]": "may be skipped",
	} {
		_, err := definitions.Load(fstest.MapFS{"bridle.yaml": {Data: []byte("version: 1")}, "workflows/a.yaml": {Data: []byte("name: a\n" + workflow)}})
		assert.ErrorContains(t, err, want, workflow)
	}
	_, err := load("version: 1\nvars: {a: [b: c, 'd': e, '08:00', {f: g}], h: 08:00}")
	assert.NoError(t, err)
}

func TestKeysBesideARefCountInAnyOrder(t *testing.T) {
	project, err := definitions.Load(fstest.MapFS{
		"bridle.yaml":      {Data: []byte("version: 1\nschemas: {party: {type: object, maxProperties: 9, properties: {name: string}, required: [name]}}")},
		"workflows/a.yaml": {Data: []byte("name: a\ninput: {p: {maxProperties: 2, properties: {vat: string}, required: [vat], $ref: party}}\nsteps: [{id: a, set: 1}]")},
	})
	require.NoError(t, err)
	compiled := compiler.ProjectOf(project)
	assert.JSONEq(t, `{"type": "object", "maxProperties": 2, "properties": {"name": {"type": "string"}, "vat": {"type": "string"}}, "required": ["vat", "name"]}`,
		value.JSON(compiled.Workflows["a"].Input.Property("p")))
}

func TestLimitsAreRefusedByName(t *testing.T) {
	bomb := "version: 1\nvars:\n  a0: &a0 [x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 10; i++ {
		bomb += strings.NewReplacer("N", string(rune('0'+i)), "M", string(rune('0'+i-1))).Replace("  aN: &aN [*aM, *aM, *aM, *aM, *aM, *aM, *aM, *aM]\n")
	}
	for text, want := range map[string]string{
		bomb: "aliases make over",
		"version: 1\nvars: " + strings.Repeat("[", 5000): "nests too deeply",
		"#" + strings.Repeat("x", 1<<20):                 "over 1 MB",
		"version: 1\nvars: {name: M\xfcller}":            "bridle.yaml:2:1: this line is not UTF-8",
		"":                                               `needs "version"`,
	} {
		_, err := load(text)
		assert.ErrorContains(t, err, want)
	}
}

func TestAProjectThatARunCouldNotStoreIsRefused(t *testing.T) {
	const depth = 9995 // encoding/json can read this in the lock file, but not deeper inside a project.
	deep := strings.Repeat("[", depth) + strings.Repeat("]", depth)
	_, err := definitions.Load(fstest.MapFS{
		"bridle.yaml": {Data: []byte("version: 1\nconnections: {crm: {mcp: {url: a}}}")},
		"bridle.lock": {Data: []byte(`{"crm": {"find": {"input": {"default": ` + deep + `}}}}`)},
	})
	assert.ErrorContains(t, err, "a run could not store this project")
}

// Whatever is cut out of a project, check answers and does not crash.
func TestAnyLineCanBeMissingOrEmpty(t *testing.T) {
	for _, path := range []string{"testdata/everything.txtar", "testdata/connected.txtar"} {
		archive, _ := checkCase(t, path)
		for _, file := range archive.Files[:len(archive.Files)-1] {
			lines := strings.Split(string(file.Data), "\n")
			for i, line := range lines {
				key, _, _ := strings.Cut(line, ":")
				// To keep the test quick, each line gets one of the wrong values in turn.
				wrong := []string{": 7", ": [[]]", ": {x: ~}", ": {'${x}': 1, y: {}}"}
				for _, instead := range []string{"", key + ":", key + wrong[i%len(wrong)]} {
					files := filesOf(archive)
					files[file.Name].Data = []byte(strings.Join(lines[:i], "\n") + "\n" + instead + "\n" + strings.Join(lines[i+1:], "\n"))
					assert.NotPanics(t, func() { _, _ = definitions.LoadWithTests(files) }, "%s:%d as %q", file.Name, i+1, instead)
				}
			}
		}
	}
}

func filesOf(archive *txtar.Archive) fstest.MapFS {
	files := fstest.MapFS{}
	for _, file := range archive.Files {
		files[file.Name] = &fstest.MapFile{Data: file.Data}
	}
	return files
}

func TestTheEditorSchemaKnowsTheLanguage(t *testing.T) {
	data, err := definitions.EditorSchema()
	require.NoError(t, err)
	var document any
	require.NoError(t, value.Unmarshal(data, &document))
	compiler := jsonschema.NewCompiler()
	require.NoError(t, compiler.AddResource("editor.json", document))
	validator, err := compiler.Compile("editor.json")
	require.NoError(t, err)
	validate := func(text []byte) error {
		asJSON, err := yaml.YAMLToJSON(text)
		require.NoError(t, err)
		var v any
		require.NoError(t, value.Unmarshal(asJSON, &v))
		return validator.Validate(v)
	}

	names, _ := fs.Glob(definitions.BuiltIn(), "*/*.yaml")
	for _, name := range append(names, definitions.ProjectFile) {
		if strings.HasPrefix(name, "translations/") {
			continue
		}
		text, err := fs.ReadFile(definitions.BuiltIn(), name)
		require.NoError(t, err)
		assert.NoError(t, validate(text), name)
	}
	assert.ErrorContains(t, validate([]byte("name: x\nsteps: [{id: a, cal: b}]")), "cal")
}
