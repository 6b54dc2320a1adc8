package conventions_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/language/compiler"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/testing/testkit"
)

// A shape is as much of a JSON Schema as the page of keys needs.
type shape struct {
	Ref          string `json:"$ref"`
	Description  string
	Type         json.RawMessage
	Enum         []string
	Examples     []string
	Required     []string
	AllOf, AnyOf []shape
	Items        *shape
	Properties   map[string]shape
	Values       json.RawMessage `json:"additionalProperties"`
}

// A keysPage has a section for each part of a file, in the order in which they are first named.
type keysPage struct{ named []string }

func (p *keysPage) takes(s shape) string {
	var values shape
	switch name := path.Base(s.Ref); {
	case name == "Schema":
		return "a [type](language.md#types)"
	case s.Ref != "":
		if !slices.Contains(p.named, name) {
			p.named = append(p.named, name)
		}
		return fmt.Sprintf("[%s](#%s)", name, strings.ToLower(name))
	case s.AllOf != nil:
		return p.takes(s.AllOf[0])
	case s.AnyOf != nil:
		return p.takes(s.AnyOf[0]) + ", or a list"
	case s.Enum != nil:
		return "`" + strings.Join(s.Enum, "`, `") + "`"
	case s.Examples != nil:
		return "a duration"
	case s.Items != nil:
		return "a list of " + p.takes(*s.Items)
	case json.Unmarshal(s.Values, &values) == nil:
		return "by name, " + p.takes(values)
	default:
		simple := map[string]string{"": "any value", `"boolean"`: "`true`, `false`", `"integer"`: "a whole number", `"number"`: "a number"}
		return cmp.Or(simple[string(s.Type)], "text")
	}
}

func (p *keysPage) section(name string, s shape) string {
	text := "\n## " + name + "\n\n"
	if s.AnyOf != nil {
		s, text = s.AnyOf[len(s.AnyOf)-1], text+"It has a short form, which is the value of its main key alone.\n\n"
	}
	text += "| Key | Takes | Meaning |\n|---|---|---|\n"
	for _, key := range value.Keys(s.Properties) {
		shown := "`" + key + "`"
		if slices.Contains(s.Required, key) {
			shown = "**" + shown + "**"
		}
		text += fmt.Sprintf("| %s | %s | %s |\n", shown, p.takes(s.Properties[key]), strings.NewReplacer("|", `\|`, "*", `\*`, "$", `\$`).Replace(s.Properties[key].Description))
	}
	return text
}

func TestTheManualHasEachKey(t *testing.T) {
	text, err := compiler.EditorSchema()
	require.NoError(t, err)
	var schema struct{ Definitions map[string]shape }
	require.NoError(t, json.Unmarshal(text, &schema))

	page := `# Keys

This page is made from the code. It has every key that a project's YAML can have. A key in bold is required. A duration is written like 30s, 10m, 2h or 3d.

| The file | Is a |
|---|---|
| bridle.yaml | [Project](#project) |
| workflows/NAME.yaml | [Workflow](#workflow) |
| tools/NAME.yaml | [ToolFile](#toolfile) |
| tests/NAME.yaml | [TestFile](#testfile) |
`
	p := keysPage{named: []string{"Project", "Workflow", "ToolFile", "TestFile"}}
	for next := 0; next < len(p.named); { // A section can name further ones.
		page += p.section(p.named[next], schema.Definitions[p.named[next]])
		next++
	}
	testkit.HoldPage(t, "docs/reference/keys.md", page)
}
