// Package veil hides sensitive values in what a run has left behind.
//
// A Veil knows the names of the fields that a person must not see. It learns their values
// from a run, and then hides those fields and every copy of those values, also inside a text.
// It does not know a value that was computed from one.
package veil

import (
	"reflect"
	"slices"

	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/language/value"
)

// Hidden stands in the place of what is hidden.
const Hidden = "•••"

// Veil hides the values of some fields. A nil one hides nothing.
type Veil struct {
	fields  []string
	secrets secrets
	files   map[string]bool
	// opaque is set if not all of the values are known, so that any value could be a copy.
	opaque bool
}

// New returns a veil over the fields of these names, or nil if there are none. The empty name stands for every field.
func New(fields []string) *Veil {
	if len(fields) == 0 {
		return nil
	}
	return &Veil{fields: fields, secrets: newSecrets(), files: map[string]bool{}, opaque: slices.Contains(fields, "")}
}

// Learn takes the values of the sensitive fields in users' JSON.
func (v *Veil) Learn(data any) {
	switch data := data.(type) {
	case []any:
		for _, item := range data {
			v.Learn(item)
		}
	case value.Object:
		for name, field := range data {
			if slices.Contains(v.fields, name) {
				v.Add(field)
			} else {
				v.Learn(field)
			}
		}
	}
}

// Add takes all of users' JSON as sensitive.
func (v *Veil) Add(data any) {
	named := value.MapFiles(data, func(file value.File) any {
		v.files[file.SHA256] = true
		return []any{file.Name, file.SHA256}
	})
	value.VisitLeaves(named, v.secrets.add)
}

// HideAll makes the veil hide every value and text.
func (v *Veil) HideAll() { v.opaque = true }

// HidesFile reports whether the file with the hash is a sensitive value.
func (v *Veil) HidesFile(hash string) bool { return v != nil && (v.opaque || v.files[hash]) }

// Over returns a copy of a record, such as a run or a task, without what v hides. It goes through
// every field, so that one which is added to a record later is covered from the start.
func Over[T any](v *Veil, record T) T {
	if v != nil {
		v.cover(reflect.ValueOf(&record).Elem())
	}
	return record
}

// identifiers are the fields of records whose text is Bridle's or the project's, and that links and forms depend on.
var identifiers = []string{
	"ID", "Run", "Parent", "Workflow", "Version", "Step", "At", "Task", "Tool", "Event", "Execution", "Transcript", "Model",
	"Roles", "Fixed", "For", "By", "NotBy", "EscalateTo", "People", "To", "ForwardedTo", "StandsInFor", "StartedBy", "Cost", "Field",
}

// cover changes a place, but nothing that the place shares with the original.
func (v *Veil) cover(place reflect.Value) {
	if place.IsZero() {
		return
	}
	if place.Kind() == reflect.Interface {
		place.Set(reflect.ValueOf(v.data(place.Interface())))
		return
	}
	switch known := place.Interface().(type) {
	case schema.Schema:
		place.Set(reflect.ValueOf(schema.Schema(v.form(known))))
	case value.Object:
		place.Set(reflect.ValueOf(v.object(known)))
	case map[string]string:
		place.Set(reflect.ValueOf(v.labels(known)))
	default:
		v.coverByKind(place)
	}
}

func (v *Veil) coverByKind(place reflect.Value) {
	switch kind := place.Kind(); {
	case place.Type() == reflect.TypeFor[string](): // a named type is one of a few words, such as a status
		place.SetString(v.text(place.String()))
	case kind == reflect.Pointer:
		place.Set(v.copyOf(place.Elem()).Addr())
	case kind == reflect.Slice:
		items := reflect.MakeSlice(place.Type(), 0, place.Len())
		for _, item := range place.Seq2() {
			items = reflect.Append(items, v.copyOf(item))
		}
		place.Set(items)
	case kind == reflect.Map:
		entries := reflect.MakeMap(place.Type())
		for key, entry := range place.Seq2() {
			entries.SetMapIndex(key, v.copyOf(entry))
		}
		place.Set(entries)
	case kind == reflect.Struct:
		for field, inner := range place.Fields() {
			if field.IsExported() && !slices.Contains(identifiers, field.Name) {
				v.cover(inner)
			}
		}
	}
}

func (v *Veil) copyOf(original reflect.Value) reflect.Value {
	place := reflect.New(original.Type()).Elem()
	place.Set(original)
	v.cover(place)
	return place
}

func (v *Veil) text(text string) string {
	if v.opaque {
		return Hidden
	}
	return v.secrets.blot(text)
}

func (v *Veil) data(data any) any {
	switch data := data.(type) {
	case nil:
		return nil
	case []any:
		list := make([]any, len(data))
		for i, item := range data {
			list[i] = v.data(item)
		}
		return list
	case value.Object:
		if file, ok := value.AsFile(data); ok && v.HidesFile(file.SHA256) {
			return Hidden
		} else if ok {
			file.Name = v.text(file.Name)
			return file.Value()
		}
		return v.object(data)
	case string:
		return v.text(data)
	default:
		if v.opaque || v.secrets.has(data) {
			return Hidden
		}
		return data
	}
}

func (v *Veil) object(object value.Object) value.Object {
	covered := make(value.Object, len(object))
	for _, name := range value.Keys(object) {
		if slices.Contains(v.fields, name) {
			covered[name] = Hidden
		} else {
			covered[v.secrets.blot(name)] = v.data(object[name])
		}
	}
	return covered
}

// labels hides one that is named like a field, even if its text was computed.
func (v *Veil) labels(labels map[string]string) map[string]string {
	covered := make(map[string]string, len(labels))
	for name, text := range labels {
		if slices.Contains(v.fields, name) {
			covered[name] = Hidden
		} else {
			covered[name] = v.text(text)
		}
	}
	return covered
}

// form covers the values that a run may have put into a schema, and keeps its shape.
func (v *Veil) form(s value.Object) value.Object {
	covered := value.Merge(s, nil)
	for keyword, part := range s {
		switch part := part.(type) {
		case value.Object:
			covered[keyword] = v.form(part)
		case []any:
			if keyword != "required" && keyword != "type" {
				covered[keyword] = v.forms(part)
			}
		}
	}
	for _, keyword := range []string{"default", "const"} {
		if given, has := s[keyword]; has && !value.Equal(given, v.data(given)) {
			delete(covered, keyword)
		}
	}
	return covered
}

func (v *Veil) forms(list []any) []any {
	covered := make([]any, len(list))
	for i, item := range list {
		if s, ok := item.(value.Object); ok {
			covered[i] = v.form(s)
		} else {
			covered[i] = v.data(item)
		}
	}
	return covered
}
