package openapi

import (
	"slices"

	"github.com/bridle/bridle/internal/language/value"
)

// both joins two schemas that a value must meet.
func (c *converter) both(a, b value.Object) value.Object {
	if len(a) == 0 || len(a) == 1 && a["description"] != nil {
		return value.Merge(b, a)
	}
	x, y := element(c.expanded(a)), element(c.expanded(b))
	s := value.Merge(y, x)
	if properties := value.Merge(x.child("properties"), y.child("properties")); len(properties) > 0 {
		s["properties"] = properties
	}
	if required := distinct(slices.Concat(x.list("required"), y.list("required"))); required != nil {
		s["required"] = required
	}
	if s["anyOf"] != nil && s["properties"] != nil {
		return c.joined(s, nil) // Each branch is closed to the others' fields.
	}
	return s
}

// either adds branches, of which a value meets at least one.
func (c *converter) either(s value.Object, given []any, dir direction, depth int) value.Object {
	var branches []any
	mayBeNull := false
	for _, branch := range given {
		if converted := c.convert(elementOf(branch), dir, depth); converted["type"] == "null" {
			mayBeNull = true
		} else {
			branches = append(branches, converted)
		}
	}
	branches = distinct(branches)
	switch {
	case len(branches) == 1:
		s = c.both(s, elementOf(branches[0]))
	case len(branches) > 1 && dir == sent && s["properties"] == nil:
		s["anyOf"] = branches
	case len(branches) > 1:
		s = c.joined(s, branches)
	}
	if mayBeNull {
		return c.orNull(s)
	}
	return s
}

// joined returns one schema that allows all that any of the branches does. A field on which they differ has no type.
func (c *converter) joined(s value.Object, branches []any) value.Object {
	own := element(s)
	branches = slices.Concat(branches, own.list("anyOf"))
	s, properties, types := value.Merge(s, nil), value.Merge(own.child("properties"), nil), typesOf(own)
	delete(s, "anyOf")
	untyped := false
	for _, branch := range branches {
		b := element(c.expanded(elementOf(branch)))
		types, untyped = append(types, typesOf(b)...), untyped || typesOf(b) == nil && own["type"] == nil
		for name, property := range b.child("properties") {
			if earlier, known := properties[name]; known && !value.Equal(earlier, property) {
				property = value.Object{}
			}
			properties[name] = property
		}
	}
	if len(properties) > 0 {
		s["properties"] = properties
	}
	setTypes(s, types)
	if untyped {
		delete(s, "type")
	}
	return s
}

func (c *converter) orNull(s value.Object) value.Object {
	whole := element(c.expanded(s))
	s = value.Merge(s, nil)
	if types := typesOf(whole); whole["type"] != nil {
		setTypes(s, append(types, "null"))
	}
	if whole["enum"] != nil {
		s["enum"] = distinct(append(slices.Clone(whole.list("enum")), nil))
	}
	if whole["anyOf"] != nil {
		s["anyOf"] = distinct(append(slices.Clone(whole.list("anyOf")), value.Object{"type": "null"}))
	}
	return s
}
