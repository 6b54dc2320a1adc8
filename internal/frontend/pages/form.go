package pages

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// A table of inputs offers empty rows, most of them folded away.
const spareRows, spareRowsShown = 100, 8

// An input is one field of a form that is made from a schema.
type input struct {
	Name, Label, Help string
	// Kind is text, lines, number, date, choice, file, json, group or table.
	Kind     string
	Required bool
	Value    string
	Choices  []choice
	Inputs   []input // of a group, or the rows of a table

	field  string
	schema schema.Schema
	was    any
}

type choice struct{ Value, Label string }

// formOf makes the inputs for a value, filled with what it is now.
func formOf(name, field string, s schema.Schema, now any, required bool) input {
	help, _ := s["description"].(string)
	in := input{Name: name, Label: words(field), Help: help, Required: required, Kind: kindOf(s, now), field: field, schema: s, was: now}
	if now == nil {
		now = s["default"]
	}
	switch in.Kind {
	case "group":
		object, _ := now.(value.Object)
		for _, field := range s.RequiredFirst() {
			in.Inputs = append(in.Inputs, formOf(name+"."+field, field, s.Property(field), object[field], required && s.Requires(field)))
		}
	case "table":
		rows, _ := now.([]any)
		for i, row := range slices.Concat(rows, make([]any, spareRows)) {
			in.Inputs = append(in.Inputs, formOf(fmt.Sprint(name, ".", i), fmt.Sprint("row ", i+1), s.Items(), row, false))
		}
	case "choice":
		for _, text := range s.Enum() {
			in.Choices = append(in.Choices, choice{text, words(text)})
		}
		if s.Is("boolean") {
			in.Choices = []choice{{"true", "Yes"}, {"false", "No"}}
		}
	}
	if now != nil && in.Inputs == nil {
		in.Value = value.Text(now)
		if in.Kind == "json" {
			in.Value = value.JSON(now)
		}
	}
	return in
}

func kindOf(s schema.Schema, now any) string {
	text, _ := now.(string)
	isFlat := func(s schema.Schema) bool {
		return len(s.Names()) > 0 && !s.IsFile() && !slices.ContainsFunc(s.Names(), func(name string) bool {
			return slices.Contains([]string{"json", "group", "table", "file"}, kindOf(s.Property(name), nil))
		})
	}
	switch {
	case s.IsFile() && now == nil:
		return "file"
	case s.Is("boolean") || len(s.Enum()) > 0:
		return "choice"
	case s["format"] == schema.FormatDate:
		return "date"
	case s.Is("string") && (len(text) > 80 || strings.ContainsAny(text, "\r\n")):
		return "lines"
	case s.Is("string"):
		return "text"
	case s.Is("number") || s.Is("integer"):
		return "number"
	case s.Is("object") && !s.IsFile() && (len(s.Names()) > 0 || s.Closed()):
		return "group"
	case s.Is("array") && isFlat(s.Items()):
		return "table"
	default:
		return "json"
	}
}

// without leaves out fields of a group.
func (in input) without(fields ...string) input {
	in.Inputs = slices.DeleteFunc(in.Inputs, func(inner input) bool { return slices.Contains(fields, inner.field) })
	return in
}

// fill puts what was sent into the inputs, so that a form that is refused loses nothing, and returns its value.
// What was not touched stays exactly as it was.
func (in *input) fill(form url.Values) (any, error) {
	if in.Kind == "group" || in.Kind == "table" {
		return in.fillInner(form)
	}
	lines := strings.NewReplacer("\r\n", "\n", "\r", "\n")
	sent := lines.Replace(form.Get(in.Name))
	if in.was != nil && (!form.Has(in.Name) || sent == lines.Replace(in.Value)) {
		return in.was, nil
	}
	in.Value = sent
	var v any
	sent = strings.TrimSpace(sent)
	switch {
	case sent == "" && in.Required && in.schema.Is("string") && in.Kind != "choice":
		return "", nil
	case sent == "":
		return nil, nil
	case in.schema.Is("string") && in.Kind != "json":
		return sent, nil
	case in.Kind == "number":
		number, err := value.ParseNumber(sent)
		if err != nil {
			return nil, wire.Fail(wire.Invalid, "field_not_a_number", "{field}: {cause}", in.Label, err)
		}
		return value.Number(number), nil
	case value.Unmarshal([]byte(sent), &v) != nil:
		return nil, wire.Fail(wire.Invalid, "field_not_json", "{field} must be JSON like {sketch}", in.Label, in.schema.Sketch())
	default:
		return v, nil
	}
}

func (in *input) fillInner(form url.Values) (_ any, failure error) {
	was, _ := in.was.(value.Object)
	object, list, isEmpty := value.Merge(was, nil), []any{}, true
	for i := range in.Inputs {
		inner := &in.Inputs[i]
		v, err := inner.fill(form)
		failure = cmp.Or(failure, err)
		if v != nil {
			object[inner.field], list, isEmpty = v, append(list, v), false
		} else if inner.was != nil {
			object[inner.field] = nil
		}
	}
	switch {
	case isEmpty && !in.Required && (in.was == nil || in.Kind == "group"):
		return nil, failure
	case in.Kind == "table":
		return list, failure
	default:
		return object, failure
	}
}

// Parts splits a table's rows into those that show and those that are folded away.
func (in input) Parts() [2][]input {
	shown := spareRowsShown
	for i, row := range in.Inputs {
		if slices.ContainsFunc(row.Inputs, func(cell input) bool { return cell.Value != "" && cell.Value != value.Text(cell.schema["default"]) }) {
			shown = min(i+1+spareRowsShown, len(in.Inputs))
		}
	}
	return [2][]input{in.Inputs[:shown], in.Inputs[shown:]}
}

// Insists reports whether the browser should refuse the field empty. A text that was empty may stay so.
func (in input) Insists() bool { return in.Required && in.was != "" }
