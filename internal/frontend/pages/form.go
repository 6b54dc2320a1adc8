package pages

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/language/value"
)

// A table of inputs offers empty rows, most of them folded away.
const spareRows, spareRowsShown = 100, 4

type inputKind string

const (
	textInput   inputKind = "text"
	linesInput  inputKind = "lines" // one text
	listInput   inputKind = "list"  // a text on each line
	numberInput inputKind = "number"
	dateInput   inputKind = "date"
	choiceInput inputKind = "choice"
	fileInput   inputKind = "file"
	filesInput  inputKind = "files" // for one run
	keptInput   inputKind = "kept"  // a file that is there already
	jsonInput   inputKind = "json"
	groupInput  inputKind = "group"
	tableInput  inputKind = "table"
)

// An input is one field of a form that is made from a schema.
type input struct {
	Name, Label, Help string
	Kind              inputKind
	Required          bool
	Value             string
	Choices           []choice
	// Offers names the list from which a text can be picked.
	Offers   string
	Inputs   []input // of a group, or the rows of a table
	Problems []string

	field  string
	schema schema.Schema
	was    any
}

type choice struct{ Value, Label string }

// form makes the inputs for a value, filled with what it is now.
func (d display) form(name, field string, s schema.Schema, now any, required bool) input {
	help, _ := s["description"].(string)
	in := input{Name: name, Label: d.Name(field), Help: d.Text(help), Required: required, Kind: kindOf(s, now), field: field, schema: s, was: now}
	if title, titled := s["title"].(string); titled {
		in.Label = d.Text(title)
	}
	if now == nil {
		now = s["default"]
	}
	switch in.Kind {
	case groupInput:
		object, _ := now.(value.Object)
		for _, field := range d.order.sorted(s.RequiredFirst()) {
			in.Inputs = append(in.Inputs, d.form(name+"."+field, field, s.Property(field), object[field], required && s.Requires(field)))
		}
	case tableInput:
		rows, _ := now.([]any)
		for i, row := range slices.Concat(rows, make([]any, spareRows)) {
			in.Inputs = append(in.Inputs, d.form(fmt.Sprint(name, ".", i), "", s.Items(), row, false))
			in.Inputs[i].Label = d.Say("Row {number}", i+1)
		}
	case choiceInput:
		in.Choices = d.choices(field, s)
		fallthrough
	default:
		in.Value = d.typed(in.Kind, now)
	}
	return in
}

func (d display) choices(field string, s schema.Schema) (choices []choice) {
	if s.Is("boolean") {
		return []choice{{"true", d.Say("Yes")}, {"false", d.Say("No")}}
	}
	for _, option := range s.Enum() {
		label, found := d.Option(field, option)
		if !found {
			label = d.Name(option)
		}
		choices = append(choices, choice{option, label})
	}
	return choices
}

// typed writes a value as a person would have typed it.
func (d display) typed(kind inputKind, v any) string {
	number, isNumber := v.(json.Number)
	items, isList := v.([]any)
	file, isFile := value.AsFile(v)
	switch {
	case v == nil:
		return ""
	case kind == jsonInput:
		return value.JSON(v)
	case kind == keptInput && isFile:
		return file.Name
	case kind == numberInput && isNumber:
		return d.Typed(string(number))
	case kind == listInput && isList:
		lines := make([]string, len(items))
		for i, item := range items {
			lines[i] = value.Text(item)
		}
		return strings.Join(lines, "\n")
	default:
		return value.Text(v)
	}
}

func kindOf(s schema.Schema, now any) inputKind {
	text, _ := now.(string)
	switch {
	case s.IsFile() && now == nil:
		return fileInput
	case s.Is("array") && s.Items().IsFile() && now == nil:
		return filesInput
	case s.IsFile():
		return keptInput
	case s.Is("boolean") || len(s.Enum()) > 0:
		return choiceInput
	case s["format"] == schema.FormatDate:
		return dateInput
	case s.Is("string") && (len(text) > 80 || strings.ContainsAny(text, "\r\n")):
		return linesInput
	case s.Is("string"):
		return textInput
	case s.Is("number") || s.Is("integer"):
		return numberInput
	case s.Is("object") && (len(s.Names()) > 0 || s.Closed()):
		return groupInput
	case s.Is("array") && isFlat(s.Items()):
		return tableInput
	case s.Is("array") && s.Items().Is("string") && !strings.Contains(value.JSON(now), `\n`):
		return listInput
	default:
		return jsonInput
	}
}

func isFlat(s schema.Schema) bool {
	return len(s.Names()) > 0 && !s.IsFile() && !slices.ContainsFunc(s.Names(), func(name string) bool {
		return slices.Contains([]inputKind{jsonInput, groupInput, tableInput, fileInput, filesInput}, kindOf(s.Property(name), nil))
	})
}

// without leaves out fields of a group.
func (in input) without(fields ...string) input {
	in.Inputs = slices.DeleteFunc(in.Inputs, func(inner input) bool { return slices.Contains(fields, inner.field) })
	return in
}

// each visits the inputs that are for a field, in groups and tables too.
func (in *input) each(field string, visit func(*input)) {
	for i := range in.Inputs {
		if in.Inputs[i].field == field {
			visit(&in.Inputs[i])
		}
		in.Inputs[i].each(field, visit)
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
