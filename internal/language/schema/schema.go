// Package schema holds users' JSON Schemas and fits values to them.
package schema

import (
	"slices"

	"github.com/bridle/bridle/internal/language/value"
)

// Schema is a JSON Schema with every $ref to the project's schemas written out. Nil accepts anything.
type Schema value.Object

// The formats that the language offers as types.
const (
	FormatDate = "date"
	FormatFile = "file"
)

// File returns the schema of a handle to a stored file.
func File() Schema {
	return Schema{
		"type":   "object",
		"format": FormatFile,
		"properties": value.Object{
			"name":   value.Object{"type": "string"},
			"size":   value.Object{"type": "integer"},
			"sha256": value.Object{"type": "string"},
		},
		"required": []any{"name", "size", "sha256"},
	}
}

// Object returns the schema of an object with just these properties.
func Object(properties value.Object, required ...string) Schema {
	names := []any{}
	for _, name := range required {
		names = append(names, name)
	}
	return Schema{"type": "object", "properties": value.Merge(properties, nil), "required": names, "additionalProperties": false}
}

// Without returns the schema of an object that lacks some of the properties of s.
func (s Schema) Without(names []string) Schema {
	if len(names) == 0 {
		return s
	}
	dropped := func(name string) bool { return slices.Contains(names, name) }
	properties := value.Object{}
	for _, name := range slices.DeleteFunc(s.Names(), dropped) {
		properties[name] = s.child("properties")[name]
	}
	rest := Object(properties, slices.DeleteFunc(s.Required(), dropped)...)
	return value.Merge(s, rest) // The other keywords stay, since a $ref may point into them.
}

// Types lists the JSON types that s allows; none means any.
func (s Schema) Types() []string {
	if name, ok := s["type"].(string); ok {
		return []string{name}
	}
	return stringsIn(s["type"])
}

// Is reports whether s names the JSON type.
func (s Schema) Is(jsonType string) bool { return slices.Contains(s.Types(), jsonType) }

// IsFile reports whether s describes a file handle.
func (s Schema) IsFile() bool { return s["format"] == FormatFile && s.Is("object") }

// Names lists the declared properties in order.
func (s Schema) Names() []string { return value.Keys(s.child("properties")) }

// Property returns the schema of a property, or nil.
func (s Schema) Property(name string) Schema { return s.child("properties").child(name) }

// Required lists the properties that must be present.
func (s Schema) Required() []string { return stringsIn(s["required"]) }

// Requires reports whether the property must be present.
func (s Schema) Requires(name string) bool { return slices.Contains(s.Required(), name) }

// Items returns the schema of a list's items, or nil.
func (s Schema) Items() Schema { return s.child("items") }

// Others returns the schema of properties that are not declared, or nil.
func (s Schema) Others() Schema { return s.child("additionalProperties") }

// Closed reports whether only the declared properties are allowed.
func (s Schema) Closed() bool { return s["additionalProperties"] == false }

// Closing returns the schema of an object that has no properties but those that s names, also in its branches.
func (s Schema) Closing() Schema {
	closed := value.Merge(s, value.Object{"additionalProperties": false})
	for _, form := range s.forms(s)[1:] {
		if slices.ContainsFunc(form.Names(), func(name string) bool { return !slices.Contains(s.Names(), name) }) {
			delete(closed, "additionalProperties")
			closed["unevaluatedProperties"] = false
		}
	}
	return closed
}

// Enum lists the strings that s is limited to.
func (s Schema) Enum() []string { return stringsIn(s["enum"]) }

func (s Schema) child(key string) Schema {
	child, _ := s[key].(value.Object)
	return child
}

func stringsIn(v any) []string {
	list, _ := v.([]any)
	var names []string
	for _, item := range list {
		if name, ok := item.(string); ok {
			names = append(names, name)
		}
	}
	return names
}

// MapPaths returns a copy of v with each text replaced that stands where a file is wanted.
func (s Schema) MapPaths(v any, handle func(path string) (any, error)) (_ any, err error) {
	switch v := v.(type) {
	case string:
		if s.IsFile() {
			return handle(v)
		}
	case []any:
		list := slices.Clone(v)
		for i := 0; i < len(v) && err == nil; i++ {
			list[i], err = s.Items().MapPaths(v[i], handle)
		}
		return list, err
	case value.Object:
		object := value.Object{}
		for _, name := range value.Keys(v) {
			object[name], err = s.Property(name).MapPaths(v[name], handle)
			if err != nil {
				return nil, err
			}
		}
		return object, nil
	}
	return v, nil
}
