package compiler

import (
	"encoding/json"
	"reflect"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/language/value"
)

// EditorSchema returns one JSON Schema for every file of a project, but for its translations. It is made from the tags of the plan's structs.
func EditorSchema() ([]byte, error) {
	e := editorSchema{"Schema": schemaOfSchemas()}
	having := func(name string) value.Object { return value.Object{"required": []string{name}} }
	return json.MarshalIndent(value.Object{
		"$schema": "http://json-schema.org/draft-07/schema#",
		"title":   "Bridle",
		"if":      having("version"),
		"then":    e.of(reflect.TypeFor[plan.Project]()),
		"else": value.Object{
			"if":   having("tools"),
			"then": e.of(reflect.TypeFor[plan.ToolFile]()),
			"else": value.Object{"if": having("cases"), "then": e.of(reflect.TypeFor[plan.TestFile]()), "else": e.of(reflect.TypeFor[plan.Workflow]())},
		},
		"definitions": e,
	}, "", "  ")
}

// editorSchema holds the definitions made so far.
type editorSchema value.Object

func definition(name string) value.Object { return value.Object{"$ref": "#/definitions/" + name} }

func either(choices ...value.Object) value.Object { return value.Object{"anyOf": choices} }

func mapOf(values value.Object) value.Object {
	return value.Object{"type": "object", "additionalProperties": values}
}

func anyScalar() value.Object { return value.Object{"type": []string{"string", "number", "boolean"}} }

func schemaOfSchemas() value.Object {
	properties := value.Object{optional: value.Object{"type": "boolean"}}
	for _, keyword := range keywords {
		properties[keyword] = value.Object{}
	}
	name := value.Object{"enum": typeNames}
	properties["type"] = either(name, value.Object{"type": "array"})
	properties["items"], properties["properties"] = definition("Schema"), mapOf(definition("Schema"))
	return either(name, value.Object{"type": "object", "properties": properties, "additionalProperties": false})
}

func (e editorSchema) of(t reflect.Type) value.Object {
	switch t {
	case reflect.TypeFor[schema.Schema]():
		return definition("Schema")
	case reflect.TypeFor[expr.Template](), reflect.TypeFor[any]():
		return value.Object{}
	case reflect.TypeFor[value.Duration]():
		return value.Object{"type": "string", "examples": []string{"30s", "10m", "3d"}}
	case reflect.TypeFor[json.Number]():
		return value.Object{"type": "number", "minimum": 0}
	case reflect.TypeFor[[]string](), reflect.TypeFor[[]expr.Text]():
		return either(anyScalar(), value.Object{"type": "array", "items": anyScalar()})
	}
	switch t.Kind() {
	case reflect.Pointer:
		return e.of(t.Elem())
	case reflect.Struct:
		return e.define(t)
	case reflect.Slice:
		return value.Object{"type": "array", "items": e.of(t.Elem())}
	case reflect.Map:
		return mapOf(e.of(t.Elem()))
	case reflect.Bool:
		return value.Object{"type": "boolean"}
	case reflect.Int:
		return value.Object{"type": "integer", "minimum": 1}
	default:
		return anyScalar()
	}
}

func (e editorSchema) define(t reflect.Type) value.Object {
	if e[t.Name()] != nil {
		return definition(t.Name())
	}
	properties, required := value.Object{}, []string{}
	object := value.Object{"type": "object", "properties": properties, "additionalProperties": false}
	e[t.Name()] = object
	for _, k := range keysOf(t) {
		property := e.of(k.field.Type)
		switch {
		case k.is("fields"):
			property = mapOf(definition("Schema"))
		case len(k.choices()) > 0 && k.field.Type.Kind() == reflect.Slice:
			choice := value.Object{"enum": k.choices()}
			property = either(choice, value.Object{"type": "array", "items": choice})
		case len(k.choices()) > 0 && k.field.Type.Kind() == reflect.Map:
			property = mapOf(value.Object{"enum": k.choices()})
		case len(k.choices()) > 0:
			property = value.Object{"enum": k.choices()}
		}
		if k.is("short") && k.takesLists() {
			e[t.Name()] = either(anyScalar(), value.Object{"type": "array"}, object)
		} else if k.is("short") {
			e[t.Name()] = either(anyScalar(), object)
		}
		// Draft 7 ignores what stands beside a $ref.
		properties[k.name] = value.Object{"description": k.field.Tag.Get("doc"), "allOf": []value.Object{property}}
		if k.is("required") {
			required = append(required, k.name)
		}
	}
	object["required"] = required
	return definition(t.Name())
}
