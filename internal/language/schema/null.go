package schema

import (
	"slices"

	"github.com/bridle/bridle/internal/language/value"
)

var jsonTypes = []string{"array", "boolean", "number", "object", "string", "null"}

// StatingNull gives s a type, if only its branches or its choices say that it takes null.
// Otherwise Fit would treat a null as left out, and put the default in its place.
func (s Schema) StatingNull() Schema { return s.statingNull(s) }

func (s Schema) statingNull(document Schema) Schema {
	if s["type"] != nil {
		return s
	}
	var types []string
	namesNull, open := false, false
	for _, form := range s.forms(document) {
		choices, _ := form["enum"].([]any)
		constant, isConstant := form["const"]
		namesNull = namesNull || form.Is("null") || slices.Contains(choices, nil) || isConstant && constant == nil
		open = open || form["type"] == nil && !form.combines()
		types = append(types, form.Types()...)
	}
	if !namesNull {
		return s
	}
	if open {
		types = slices.Clone(jsonTypes)
	}
	slices.Sort(types)
	return value.Merge(s, value.Object{"type": typeKeyword(slices.Compact(types))})
}

// combines reports whether s is made of other schemas.
func (s Schema) combines() bool {
	return s["$ref"] != nil || s["allOf"] != nil || s["anyOf"] != nil || s["oneOf"] != nil
}

// orNull returns a schema that also takes null, as OpenAPI's nullable means it.
func orNull(s Schema) Schema {
	if s.combines() || s["const"] != nil || s["not"] != nil {
		inner, outer := value.Object{}, value.Object{}
		for keyword, v := range s {
			if keyword == "default" || slices.Contains(remarks, keyword) {
				outer[keyword] = v
			} else {
				inner[keyword] = v
			}
		}
		outer["anyOf"] = []any{inner, value.Object{"type": "null"}}
		return outer
	}
	s = value.Merge(s, nil)
	if choices, ok := s["enum"].([]any); ok && !slices.Contains(choices, nil) {
		s["enum"] = append(slices.Clip(choices), nil)
	}
	if s["type"] == nil {
		s["type"] = listOf(jsonTypes)
	} else if !s.Is("null") {
		s["type"] = listOf(append(s.Types(), "null"))
	}
	return s
}
