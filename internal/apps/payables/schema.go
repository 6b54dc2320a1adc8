package payables

import (
	"encoding/json"
	"reflect"
	"strings"
	"time"

	"github.com/bridle/bridle/activities"
	"github.com/bridle/bridle/internal/apps/payables/books"
	"github.com/bridle/bridle/internal/apps/payables/check"
	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/language/value"
)

// A direction says whether a tool takes a value or gives it.
type direction int

const (
	asArgument direction = iota
	asResult
	// asWholeResult also requires each field, which tells the pages their order.
	asWholeResult
)

// inputOf returns a tool's input, which is the fields of a struct. Those marked omitempty or omitzero are optional.
func inputOf(t reflect.Type) value.Object {
	input := value.Object{}
	for _, f := range jsonFields(t) {
		schema := f.schema(asArgument)
		if f.optional {
			schema["optional"] = true
		}
		input[f.name] = schema
	}
	return input
}

// schemaOf describes the JSON of a Go type. Inside an argument no field is required and none is
// unknown, since an ERP, or a run that an earlier release began, may give fewer or more.
func schemaOf(t reflect.Type, d direction) value.Object {
	switch t {
	case reflect.TypeFor[field.Text]():
		return typed("string", "null")
	case reflect.TypeFor[field.Number]():
		if d == asArgument {
			return typed("number", "string", "null")
		}
		return typed("number", "null")
	case reflect.TypeFor[json.Number]():
		return typed("number")
	case reflect.TypeFor[json.RawMessage]():
		return value.Object{}
	case reflect.TypeFor[time.Time]():
		return typed("string")
	case reflect.TypeFor[*bool]():
		return typed("boolean", "null")
	case reflect.TypeFor[activities.File]():
		return typed("file")
	case reflect.TypeFor[books.State]():
		return value.Object{"type": "string", "enum": books.States}
	case reflect.TypeFor[check.Verdict]():
		return value.Object{"type": "string", "enum": check.Verdicts}
	}
	switch t.Kind() {
	case reflect.Bool:
		return typed("boolean")
	case reflect.Int:
		return typed("integer")
	case reflect.String:
		return typed("string")
	case reflect.Pointer:
		return schemaOf(t.Elem(), d)
	case reflect.Slice:
		return value.Object{"type": "array", "items": schemaOf(t.Elem(), d)}
	case reflect.Map:
		return value.Object{"type": "object", "additionalProperties": schemaOf(t.Elem(), d)}
	default:
		properties, names := value.Object{}, []string{}
		for _, f := range jsonFields(t) {
			properties[f.name], names = f.schema(d), append(names, f.name)
		}
		if d == asWholeResult {
			return value.Object{"type": "object", "properties": properties, "required": names}
		}
		return value.Object{"type": "object", "properties": properties}
	}
}

func typed(types ...string) value.Object { return value.Object{"type": types} }

// A jsonField is a field of a struct that JSON has. Its tag doc is its description. Its tag schema
// is date, number, whole, or open for settings that may hold placeholders until the day that they are used.
type jsonField struct {
	reflect.StructField
	name     string
	optional bool
}

func jsonFields(t reflect.Type) (fields []jsonField) {
	for _, f := range reflect.VisibleFields(t) {
		if name, options, _ := strings.Cut(f.Tag.Get("json"), ","); name != "" {
			fields = append(fields, jsonField{f, name, options == "omitempty" || options == "omitzero"})
		}
	}
	return fields
}

func (f jsonField) schema(d direction) value.Object {
	var schema value.Object
	switch f.Tag.Get("schema") {
	case "date", "number":
		schema = typed(f.Tag.Get("schema"))
	case "whole":
		schema = schemaOf(f.Type, asWholeResult)
	case "open":
		schema = typed("object")
	default:
		schema = schemaOf(f.Type, d)
	}
	if doc := f.Tag.Get("doc"); doc != "" {
		schema["description"] = doc
	}
	return schema
}
