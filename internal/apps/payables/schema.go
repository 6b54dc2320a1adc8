package payables

import (
	"reflect"
	"strings"

	"github.com/bridle/bridle/activities"
	"github.com/bridle/bridle/internal/apps/payables/invoice"
	"github.com/bridle/bridle/internal/language/value"
)

// schemaOf describes the JSON of a Go type, so that check knows a tool's fields.
func schemaOf(t reflect.Type) value.Object {
	switch {
	case t == reflect.TypeFor[invoice.Text]():
		return value.Object{"type": []string{"string", "null"}}
	case t == reflect.TypeFor[invoice.Number]():
		return value.Object{"type": []string{"number", "null"}}
	case t == reflect.TypeFor[Verdict]():
		return value.Object{"type": "string", "enum": verdicts}
	case t == reflect.TypeFor[activities.File]():
		return value.Object{"type": "file"}
	case t == reflect.TypeFor[*bool]():
		return value.Object{"type": []string{"boolean", "null"}}
	case t.Kind() == reflect.Bool:
		return value.Object{"type": "boolean"}
	case t.Kind() == reflect.Int:
		return value.Object{"type": "integer"}
	case t.Kind() == reflect.String:
		return value.Object{"type": "string"}
	case t.Kind() == reflect.Slice:
		return value.Object{"type": "array", "items": schemaOf(t.Elem())}
	}
	properties := value.Object{}
	for _, field := range reflect.VisibleFields(t) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); !field.Anonymous {
			properties[name] = schemaOf(field.Type)
		}
	}
	return value.Object{"type": "object", "properties": properties}
}
