package expr

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/language/value"
)

// Kind is the outermost shape of a Type, in the words that messages use.
type Kind string

// The kinds. KindNever has no values: the items of [], or a block that fails.
const (
	KindAny       Kind = "any value"
	KindNever     Kind = "nothing"
	KindNull      Kind = "null"
	KindBool      Kind = "a boolean"
	KindNumber    Kind = "a number"
	KindString    Kind = "a string"
	KindDuration  Kind = "a duration"
	KindTimestamp Kind = "a timestamp"
	KindList      Kind = "a list"
	KindObject    Kind = "an object"
	KindOptional  Kind = "an optional value"
)

// Type is what is known of a value before a run.
type Type struct {
	Kind   Kind
	Elem   *Type    // of a list, an optional, or an object whose keys are not known
	Fields Fields   // of an object whose keys are known
	Enum   []string // of a string with few possible values
}

// Fields maps names to types.
type Fields map[string]*Type

// The types without parts.
var (
	Any       = &Type{Kind: KindAny}
	Never     = &Type{Kind: KindNever}
	Null      = &Type{Kind: KindNull}
	Bool      = &Type{Kind: KindBool}
	Number    = &Type{Kind: KindNumber}
	String    = &Type{Kind: KindString}
	Duration  = &Type{Kind: KindDuration}
	Timestamp = &Type{Kind: KindTimestamp}
)

// Headers is the type of HTTP's headers, whose names are in small letters.
var Headers = MapOf(String)

// ListOf returns the type of a list.
func ListOf(elem *Type) *Type { return &Type{Kind: KindList, Elem: elem} }

// MapOf returns the type of an object with any keys.
func MapOf(elem *Type) *Type { return &Type{Kind: KindObject, Elem: elem} }

// ObjectOf returns the type of an object with just these fields.
func ObjectOf(fields Fields) *Type { return &Type{Kind: KindObject, Fields: fields} }

// OneOf returns the type of a string that is one of values.
func OneOf(values ...string) *Type { return &Type{Kind: KindString, Enum: values} }

func optionalOf(elem *Type) *Type { return &Type{Kind: KindOptional, Elem: elem} }

// unwrap looks inside an optional. What is selected from one is optional again.
func (t *Type) unwrap() (inner *Type, wrap func(*Type) *Type) {
	if t.Kind == KindOptional {
		return t.Elem, optionalOf
	}
	return t, func(selected *Type) *Type { return selected }
}

// FromSchema returns the type of the values that s allows, null aside.
func FromSchema(s schema.Schema) *Type {
	names := slices.DeleteFunc(s.Types(), func(name string) bool { return name == "null" })
	if len(names) != 1 {
		return Any
	}
	switch names[0] {
	case "boolean":
		return Bool
	case "number", "integer":
		return Number
	case "string":
		return OneOf(s.Enum()...)
	case "array":
		return ListOf(FromSchema(s.Items()))
	}
	if len(s.Names()) == 0 && !s.Closed() {
		return MapOf(FromSchema(s.Others()))
	}
	fields := Fields{}
	for _, name := range s.Names() {
		fields[name] = FromSchema(s.Property(name))
	}
	if len(s.Others()) > 0 {
		return MapOf(Union(ObjectOf(fields).Element(), FromSchema(s.Others())))
	}
	return ObjectOf(fields)
}

var jsonTypes = map[Kind]string{KindBool: "boolean", KindNumber: "number", KindString: "string", KindList: "array", KindObject: "object"}

// SchemaFor returns what a value of the type must be like if the paths are read from it: null, or
// of the right kind and with each field that they select, unless the field is also probed.
func (t *Type) SchemaFor(reads, probes []Path) schema.Schema {
	if len(reads) == 0 {
		return nil
	}
	selected := value.Object{}
	for _, path := range reads {
		if len(path) == 0 || selected[path[0]] != nil {
			continue
		}
		name, field := path[0], Any
		if t.Fields != nil {
			field = t.Fields[name]
		}
		if field != nil { // or else it is read from another step with the same id
			selected[name] = value.Merge(field.SchemaFor(Below(reads, name), Below(probes, name)), nil)
		}
	}
	if len(selected) > 0 {
		required := slices.DeleteFunc(value.Keys(selected), func(name string) bool {
			return slices.ContainsFunc(probes, func(probe Path) bool { return slices.Equal(probe, Path{name}) })
		})
		return value.Merge(schema.Object(selected, required...), value.Object{"type": []any{"object", "null"}, "additionalProperties": true})
	}
	if name, known := jsonTypes[t.Kind]; known {
		return schema.Schema{"type": []any{name, "null"}}
	}
	return nil
}

// TypeOf returns the type of a JSON value.
func TypeOf(v any) *Type {
	switch v := v.(type) {
	case bool:
		return Bool
	case json.Number:
		return Number
	case string:
		return String
	case []any:
		elem := Never
		for _, item := range v {
			elem = Union(elem, TypeOf(item))
		}
		return ListOf(elem)
	case value.Object:
		fields := Fields{}
		for name, field := range v {
			fields[name] = TypeOf(field)
		}
		return ObjectOf(fields)
	default:
		return Null
	}
}

// Union returns a type that covers both a and b.
func Union(a, b *Type) *Type {
	switch {
	case a == b || b.Kind == KindNever:
		return a
	case a.Kind == KindNever || a.Kind == KindNull:
		return b
	case b.Kind == KindNull:
		return a
	case a.Kind != b.Kind:
		return Any
	case a.Elem != nil || b.Elem != nil:
		return &Type{Kind: a.Kind, Elem: Union(a.Element(), b.Element())}
	case a.Kind == KindObject:
		fields := Fields{}
		maps.Copy(fields, a.Fields)
		for name, field := range b.Fields {
			if other, ok := fields[name]; ok {
				field = Union(other, field)
			}
			fields[name] = field
		}
		return ObjectOf(fields)
	default:
		return &Type{Kind: a.Kind}
	}
}

// Element returns the type of a list's items or of an object's values.
func (t *Type) Element() *Type {
	if t.Elem != nil {
		return t.Elem
	}
	if t.Kind != KindObject {
		return Any
	}
	elem := Never
	for _, name := range value.Keys(t.Fields) {
		elem = Union(elem, t.Fields[name])
	}
	return elem
}

// Stored returns the type that a value has once it has become JSON.
func (t *Type) Stored() *Type {
	switch {
	case t.Kind == KindDuration || t.Kind == KindTimestamp:
		return String
	case t.Kind == KindOptional:
		return t.Elem.Stored()
	case t.Elem != nil:
		return &Type{Kind: t.Kind, Elem: t.Elem.Stored()}
	case t.Kind == KindObject:
		fields := Fields{}
		for name, field := range t.Fields {
			fields[name] = field.Stored()
		}
		return ObjectOf(fields)
	default:
		return t
	}
}

// Misses says why no value of type t can fit s, or returns "" if one can.
func (t *Type) Misses(s schema.Schema) string {
	want := FromSchema(s)
	switch {
	case t.open() || want.open() || t.Kind == KindNull && s.Is("null"):
		return ""
	case s.IsFile() && t.Kind != KindObject:
		return fmt.Sprintf("is %s, but a file is needed", t.Kind)
	case t.Kind != want.Kind:
		return fmt.Sprintf("is %s, but %s is needed", t.Kind, want.Kind)
	case t.Kind == KindList:
		if miss := t.Elem.Misses(s.Items()); miss != "" {
			return "has an item that " + miss
		}
	case t.Kind == KindObject && t.Elem == nil:
		return t.fieldsMiss(s)
	}
	return ""
}

func (t *Type) fieldsMiss(s schema.Schema) string {
	for _, name := range s.Required() {
		if t.Fields[name] == nil {
			return fmt.Sprintf("lacks the field %q", name)
		}
	}
	for _, name := range value.Keys(t.Fields) {
		if s.Closed() && s.Property(name) == nil {
			return fmt.Sprintf("has the field %q; allowed are %s", name, value.Choices(s.Names()))
		}
		if field := t.Fields[name]; field.Kind != KindNull || s.Requires(name) {
			if miss := field.Misses(s.Property(name)); miss != "" {
				return fmt.Sprintf("has a field %q that %s", name, miss)
			}
		}
	}
	return ""
}

// May reports whether a value of type t can be of the kind.
func (t *Type) May(kind Kind) bool { return t.open() || t.Kind == kind }

func (t *Type) open() bool { return t.Kind == KindAny || t.Kind == KindNever }

func (t *Type) accepts(arg *Type) bool {
	if t.open() || arg.open() {
		return true
	}
	return t.Kind == arg.Kind && (t.Elem == nil || t.Elem.accepts(arg.Element()))
}

func (t *Type) String() string {
	if t.Kind == KindList && !t.Elem.open() && t.Elem.Kind != KindNull {
		_, noun, _ := strings.Cut(string(t.Elem.Kind), " ")
		return fmt.Sprintf("a list of %ss", noun)
	}
	return string(t.Kind)
}
