package openapi

import (
	"cmp"
	"slices"

	"github.com/bridle/bridle/internal/language/value"
)

func (c *converter) sizeOf(v any) int {
	size := 2
	switch v := v.(type) {
	case value.Object:
		name, _ := v["$ref"].(string)
		size += c.named[name].size
		for key, child := range v {
			size += len(key) + 4 + c.sizeOf(child)
		}
	case []any:
		for _, item := range v {
			size += 1 + c.sizeOf(item)
		}
	default:
		size = len(value.Text(v)) + 2
	}
	return size
}

// withinSize takes the inside off the largest fields until the schema is small enough. Their values still pass whole.
func (c *converter) withinSize(s value.Object) value.Object {
	excess := c.sizeOf(s) - maxSchemaSize
	if excess <= 0 || s["$ref"] != nil {
		return s
	}
	s, properties := value.Merge(s, nil), value.Merge(element(s).child("properties"), nil)
	sizes := map[string]int{}
	for name, property := range properties {
		sizes[name] = c.sizeOf(property)
	}
	for _, name := range slices.SortedStableFunc(slices.Values(value.Keys(sizes)), func(a, b string) int { return cmp.Compare(sizes[b], sizes[a]) }) {
		outside := value.Object{}
		setTypes(outside, typesOf(c.expanded(elementOf(properties[name]))))
		if excess > 0 && c.sizeOf(outside) < sizes[name] {
			c.report.untyped("its schema would be too large", "the field "+name)
			properties[name], s["properties"], excess = outside, properties, excess-sizes[name]+c.sizeOf(outside)
		}
	}
	if excess > 0 && s["anyOf"] != nil {
		return c.withinSize(c.joined(s, nil))
	}
	return s
}
