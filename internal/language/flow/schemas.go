package flow

import (
	"slices"

	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/language/value"
)

// schemaAt returns a schema that surely holds at a path, or nil.
func schemaAt(s schema.Schema, p path) schema.Schema {
	for p != "" && s != nil && !isClosedSet(s) {
		var first path
		first, p = p.cut()
		switch name, named := first.field(); {
		case named:
			s = s.Property(name)
		case isPlainList(s):
			s = s.Items()
		default:
			return nil
		}
	}
	return s
}

// openPaths lists the paths at and below p where its schema leaves room for any text or number.
func openPaths(s schema.Schema, p path) (open []path) {
	switch {
	case isClosedSet(s):
	case isPlainList(s):
		return openPaths(s.Items(), p+itemStep)
	case isOnly(s, "object") && s.Closed() && s["patternProperties"] == nil:
		for _, name := range s.Names() {
			open = append(open, openPaths(s.Property(name), p+fieldStep(name))...)
		}
	default:
		return []path{p}
	}
	return open
}

func isClosedSet(s schema.Schema) bool {
	_, constant := s["const"]
	return constant || s["enum"] != nil || isOnly(s, "boolean")
}

func isPlainList(s schema.Schema) bool { return isOnly(s, "array") && s["prefixItems"] == nil }

// isOnly reports whether s allows no type but this one and null.
func isOnly(s schema.Schema, jsonType string) bool {
	types := s.Types()
	return len(types) > 0 && !slices.ContainsFunc(types, func(t string) bool { return t != jsonType && t != "null" })
}

// Documents is a value of a schema that is untrusted wherever it has a file or a mail.
func Documents(s schema.Schema, untrusted *Value) *Value {
	if !HoldsFile(s) {
		return nil
	}
	isMail := s.Property("attachments") != nil && s.Property("in_reply_to") != nil
	if isMail || HoldsFile(value.Merge(s, value.Object{"properties": nil, "items": nil})) {
		return untrusted
	}
	fields := Object(nil)
	for _, name := range s.Names() {
		fields.Set(name, Documents(s.Property(name), untrusted))
	}
	return Either(fields, List(Documents(s.Items(), untrusted)))
}

// HoldsFile reports whether a schema has a file anywhere, as that of a mail has.
func HoldsFile(s schema.Schema) bool { return holdsFile(value.Object(s)) }

func holdsFile(v any) bool {
	switch v := v.(type) {
	case []any:
		return slices.ContainsFunc(v, holdsFile)
	case value.Object:
		return v["format"] == schema.FormatFile || slices.ContainsFunc(value.Keys(v), func(key string) bool { return holdsFile(v[key]) })
	default:
		return false
	}
}

// Namesakes is a result of a schema in which each field that is named like an argument may repeat it.
func Namesakes(s schema.Schema, names []string, args *Value) *Value {
	fields := Object(nil)
	for _, name := range s.Names() {
		fields.Set(name, Namesakes(s.Property(name), names, args))
	}
	for _, name := range names {
		if s.Property(name) != nil || !s.Closed() {
			fields.Set(name, Mix(args.Field(name)))
		}
	}
	switch {
	case s.Is("array"):
		return List(Namesakes(s.Items(), names, args))
	case len(s.Types()) == 0:
		return Either(fields, List(fields))
	case s.Is("object"):
		return fields
	default:
		return nil
	}
}
