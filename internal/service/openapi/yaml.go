package openapi

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/language/value"
)

const lineWidth, commentWidth = 140, 130

// fields are a mapping whose keys keep their order.
type fields []field

type field struct {
	name  string
	value any // fields, or users' JSON
}

func (f fields) get(name string) any {
	if i := slices.IndexFunc(f, func(other field) bool { return other.name == name }); i >= 0 {
		return f[i].value
	}
	return nil
}

// add leaves a key that is there already.
func (f *fields) add(name string, v any) {
	if f.get(name) == nil {
		*f = append(*f, field{name, v})
	}
}

func (f *fields) addIfAny(name string, v fields) {
	if len(v) > 0 {
		f.add(name, v)
	}
}

var keywordOrder = []string{"$ref", "type", "optional", "description", "enum", "required", "additionalProperties", "items", "properties"}

// schemaYAML writes a schema as a person would: a lone type is its name.
func schemaYAML(s value.Object) any {
	if name, isOne := s["type"].(string); isOne && len(s) == 1 && name != "null" {
		return name
	}
	keys := value.Keys(s)
	place := func(key string) int {
		return cmp.Or(slices.Index(keywordOrder, key)+1, slices.Index(keywordOrder, "required"))
	}
	slices.SortStableFunc(keys, func(a, b string) int { return cmp.Compare(place(a), place(b)) })
	written := fields{}
	for _, key := range keys {
		written = append(written, field{key, keywordYAML(key, s[key])})
	}
	return written
}

func keywordYAML(key string, v any) any {
	inner, isObject := v.(value.Object)
	switch {
	case key == "properties":
		properties := fields{}
		for _, name := range value.Keys(inner) {
			properties = append(properties, field{name, schemaYAML(elementOf(inner[name]))})
		}
		return properties
	case key == "anyOf":
		var branches []any
		for _, branch := range (element{key: v}).list(key) {
			branches = append(branches, schemaYAML(elementOf(branch)))
		}
		return branches
	case isObject:
		return schemaYAML(inner)
	default:
		return v
	}
}

// block writes a key on each line. A value stays on its key's line if it fits.
func (f fields) block(indent, width int) string {
	var text strings.Builder
	for _, entry := range f {
		start := strings.Repeat(" ", indent) + flow(entry.name) + ":"
		text.WriteString(start + below(entry.value, indent+2, width-len(start), width))
	}
	return text.String()
}

func below(v any, indent, room, width int) string {
	line := flow(v)
	if text, isText := v.(string); isText && plainOnALine.MatchString(text) && !looksTyped.MatchString(text) {
		line = text
	}
	mapping, _ := v.(fields)
	list, _ := v.([]any)
	switch {
	case len(line) < room || len(mapping)+len(list) == 0:
		return " " + line + "\n"
	case mapping != nil:
		return "\n" + mapping.block(indent, width)
	}
	text := "\n"
	for _, item := range list {
		written := below(item, indent+2, width-indent-2, width)
		text += strings.Repeat(" ", indent) + "- " + strings.TrimLeft(written, " \n")
	}
	return text
}

var (
	plainAnywhere = regexp.MustCompile(`^[A-Za-z_$/]([\w./ -]*[\w./])?$`)
	plainOnALine  = regexp.MustCompile(`^[A-Za-z_$/]([\w./ ,'(){}$=?-]*[\w./})])?$`)
	looksTyped    = regexp.MustCompile(`(?i)^(true|false|null|yes|no|on|off|y|n)$`)
)

func flow(v any) string {
	var parts []string
	switch v := v.(type) {
	case fields:
		for _, entry := range v {
			parts = append(parts, flow(entry.name)+": "+flow(entry.value))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case []any:
		for _, item := range v {
			parts = append(parts, flow(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case string:
		if plainAnywhere.MatchString(v) && !looksTyped.MatchString(v) {
			return v
		}
	}
	return value.JSON(v)
}
