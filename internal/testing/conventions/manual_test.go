package conventions_test

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/goccy/go-yaml"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/bridle/bridle/definitions"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/testing/testkit"
)

// pages returns the manual's, by their paths.
func pages(t *testing.T) map[string]string {
	all := map[string]string{}
	for _, pattern := range []string{"README.md", "docs/*.md", "docs/*/*.md", "examples/*/README.md"} {
		names, err := fs.Glob(os.DirFS(testkit.Root(t)), pattern)
		require.NoError(t, err)
		require.NotEmpty(t, names)
		for _, name := range names {
			all[name] = testkit.ReadPage(t, name)
		}
	}
	return all
}

var (
	link        = regexp.MustCompile(`\]\(([^)#:]*)(?:#([^)]*))?\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchor = regexp.MustCompile(`[^\pL\pN_ -]`)
	inlineCode  = regexp.MustCompile("`[^`\n]*`")
)

func anchorsOf(page string) (anchors []string) {
	for _, found := range heading.FindAllStringSubmatch(testkit.CodeBlock.ReplaceAllString(page, ""), -1) {
		anchors = append(anchors, strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(found[1]), ""), " ", "-"))
	}
	return anchors
}

func TestEachLinkLeadsSomewhereAndEachPageIsLinked(t *testing.T) {
	all, linked := pages(t), map[string]bool{"README.md": true}
	for name, page := range all {
		for _, found := range link.FindAllStringSubmatch(inlineCode.ReplaceAllString(testkit.CodeBlock.ReplaceAllString(page, ""), ""), -1) {
			target, anchor := name, found[2]
			if found[1] != "" {
				target = path.Join(path.Dir(name), found[1])
				linked[target], linked[target+"/README.md"] = true, true
			}
			_, err := fs.Stat(os.DirFS(testkit.Root(t)), target)
			assert.True(t, err == nil && (anchor == "" || slices.Contains(anchorsOf(all[target]), anchor)), "%s links to %s#%s", name, target, anchor)
		}
	}
	for name := range all {
		assert.True(t, linked[name], "nothing links to %s", name)
	}
}

// unresolved are the faults of a piece that names what stands elsewhere.
var unresolved = []string{
	"unknown_tool", "unknown_workflow", "unknown_connection", "unknown_model", "unknown_skill", "unknown_schema", "unknown_step", "unknown_field",
	"unreadable_file", "not_locked", "no_mailbox",
}

// laidOver returns a bridle.yaml with the keys of a piece. Its connections and tools join those that are there.
func laidOver(t *testing.T, project []byte, piece value.Object) string {
	var whole value.Object
	require.NoError(t, yaml.Unmarshal(project, &whole))
	for key, given := range piece {
		if key == "connections" || key == "tools" {
			given = value.Merge(whole[key].(value.Object), given.(value.Object))
		}
		whole[key] = given
	}
	return value.JSON(whole)
}

// faultsOf checks an example. It stands in the project in testdata. Only a piece of bridle.yaml or a list of steps may leave names unresolved.
func faultsOf(t *testing.T, example string) []definitions.Diagnostic {
	var shape any
	require.NoError(t, yaml.Unmarshal([]byte(example), &shape), example)
	top, _ := shape.(map[string]any)
	has := func(keys ...string) bool {
		return slices.ContainsFunc(keys, func(key string) bool { return top[key] != nil })
	}

	archive, err := txtar.ParseFile("testdata/examples.txtar")
	require.NoError(t, err)
	files, isWhole := fstest.MapFS{}, has("name") && has("steps") || has("cases")
	for _, file := range archive.Files {
		files[file.Name] = &fstest.MapFile{Data: file.Data}
	}
	put := func(name, text string) { files[name] = &fstest.MapFile{Data: []byte(text)} }
	switch {
	case has("cases"):
		put("tests/example.yaml", example)
	case isWhole:
		put("workflows/"+top["name"].(string)+".yaml", example)
	case strings.HasPrefix(strings.TrimSpace(example), "- "):
		put("workflows/example.yaml", "name: example\nsteps:\n"+example)
	case has("connections", "tools", "policy", "models", "triggers", "notify", "views", "sso", "vars", "retention"):
		put("bridle.yaml", laidOver(t, files["bridle.yaml"].Data, top))
		delete(files, "workflows/pay-order.yaml")
	default:
		return nil
	}
	_, err = definitions.LoadWithTests(files)
	faults, _ := errors.AsType[definitions.Diagnostics](err)
	return slices.DeleteFunc(faults, func(d definitions.Diagnostic) bool {
		return d.Warning || !isWhole && slices.Contains(unresolved, d.Code)
	})
}

func TestEachExampleInYAMLPassesTheCheck(t *testing.T) {
	for name, page := range pages(t) {
		if name == "docs/tutorial.md" || name == "docs/payables/erp.md" { // Other tests run these.
			continue
		}
		for _, block := range testkit.CodeBlock.FindAllStringSubmatch(page, -1) {
			if block[1] != "yaml" {
				continue
			}
			for _, fault := range faultsOf(t, block[2]) {
				t.Errorf("%s: %s: %s\n%s", name, fault.Code, fault.Message, fault.Source)
			}
		}
	}
}
