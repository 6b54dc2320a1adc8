package schema

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/language/value"
)

// PlainIntegers returns the object with each whole number that s calls an integer written without
// decimals: 2299.00 becomes 2299. The value stays the same, and so do its hash and the keys made from it.
//
//workflowcheck:ignore
func (s Schema) PlainIntegers(object value.Object) value.Object {
	return s.plainIntegers(object, s.forms(s)).(value.Object)
}

// plainIntegers rewrites a value that may be held to any of the forms, which are parts of s.
func (s Schema) plainIntegers(v any, forms []Schema) any {
	if len(forms) == 0 {
		return v
	}
	switch v := v.(type) {
	case json.Number:
		if d, err := value.ParseNumber(string(v)); err == nil && d.IsInteger() && slices.ContainsFunc(forms, Schema.isInteger) {
			return json.Number(d.String())
		}
	case []any:
		list := make([]any, len(v))
		for i, item := range v {
			var inner []Schema
			for _, form := range forms {
				inner = append(inner, form.item(i).forms(s)...)
			}
			list[i] = s.plainIntegers(item, inner)
		}
		return list
	case value.Object:
		object := make(value.Object, len(v))
		for name, field := range v {
			var inner []Schema
			for _, form := range forms {
				inner = append(inner, form.field(name).forms(s)...)
			}
			object[name] = s.plainIntegers(field, inner)
		}
		return object
	}
	return v
}

// isInteger also goes by OpenAPI's formats, such as int64 and uint32.
func (s Schema) isInteger() bool {
	format, _ := s["format"].(string)
	return s.Is("integer") || strings.HasPrefix(strings.TrimPrefix(format, "u"), "int")
}

// item returns the schema of a list's item at a position.
func (s Schema) item(i int) Schema {
	if tuple, _ := s["prefixItems"].([]any); i < len(tuple) {
		item, _ := tuple[i].(value.Object)
		return item
	}
	return s.Items()
}

// field returns the schema of an object's field, declared or not.
func (s Schema) field(name string) Schema {
	if declared := s.Property(name); declared != nil {
		return declared
	}
	patterns := s.child("patternProperties")
	for _, pattern := range value.Keys(patterns) {
		if matches, _ := regexp.MatchString(pattern, name); matches { // The schema has compiled.
			return patterns.child(pattern)
		}
	}
	return s.Others()
}
