package pages

import (
	"encoding/json"
	"errors"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/formats/sheet"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// fill puts what was sent into the inputs, so that a form that is refused loses nothing, and returns its value.
// What was not touched stays exactly as it was. Each field that is wrong gets a problem.
func (d display) fill(in *input, form url.Values) (any, error) {
	v := d.read(in, form)
	if in.hasProblems() {
		return v, fieldsUnfit()
	}
	return v, nil
}

func fieldsUnfit() *wire.Failure {
	return wire.Fail(wire.Invalid, "fields_unfit", "please correct the fields that are marked")
}

func (in input) hasProblems() bool {
	return len(in.Problems) > 0 || slices.ContainsFunc(in.Inputs, input.hasProblems)
}

func (in *input) forgive() {
	in.Problems = nil
	for i := range in.Inputs {
		in.Inputs[i].forgive()
	}
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func (d display) read(in *input, form url.Values) any {
	if in.Kind == groupInput || in.Kind == tableInput {
		return d.readInner(in, form)
	}
	sent := lineEnds.Replace(form.Get(in.Name))
	if in.was != nil && (!form.Has(in.Name) || sent == lineEnds.Replace(in.Value)) {
		return in.was
	}
	in.Value, sent = sent, strings.TrimSpace(sent)
	switch {
	case sent == "" && in.Required && in.Kind == listInput:
		return []any{}
	case sent == "" && (!in.Required || in.Kind != textInput && in.Kind != linesInput):
		return nil
	}
	v, problem := d.parse(in, sent)
	if problem == "" {
		problem = d.misfit(in, v)
	}
	if problem != "" {
		in.Problems = append(in.Problems, problem)
	}
	return v
}

func (d display) parse(in *input, sent string) (v any, problem string) {
	switch {
	case in.Kind == numberInput:
		return d.parseNumber(sent)
	case in.Kind == listInput:
		var items []any
		for line := range strings.Lines(sent) {
			if item := strings.TrimSpace(line); item != "" {
				items = append(items, item)
			}
		}
		return items, ""
	case in.Kind != jsonInput && in.schema.Is("string"):
		return sent, ""
	case value.Parse([]byte(sent), &v) != nil:
		return sent, d.Say("This must be JSON like {sketch}.", in.schema.Sketch())
	default:
		return v, ""
	}
}

// parseNumber takes a decimal comma or a point in any language, since people copy what a document shows.
func (d display) parseNumber(sent string) (_ any, problem string) {
	readings := sheet.Readings(sent)
	switch len(readings) {
	case 0:
		return sent, d.Say("This is not a number. Write it like {example}.", d.Typed("1234.56"))
	case 1:
		return json.Number(readings[0]), ""
	default:
		digits := strings.NewReplacer(".", "", ",", "").Replace(sent)
		return sent, d.Say("This can be read in two ways. Write {whole} or {fraction}.", digits, d.Typed(strings.Replace(sent, ",", ".", 1)))
	}
}

// misfit says in plain words what the schema has against a value. The engine holds the whole to it again.
func (d display) misfit(in *input, v any) string {
	if in.schema.Check() != nil { // It refers to another part of the whole.
		return ""
	}
	_, err := in.schema.Fit(v)
	switch {
	case err == nil:
		return ""
	case v == "":
		return d.Say("Fill this in.")
	case in.schema.Is("integer") && strings.Contains(value.Text(v), "."):
		return d.Say("This must be a whole number.")
	case in.Kind == numberInput:
		return d.Say("This number is too large or too small.")
	default:
		return d.Say("This does not have the form that is needed here.")
	}
}

func (d display) readInner(in *input, form url.Values) any {
	was, _ := in.was.(value.Object)
	object, list, isEmpty := value.Merge(was, nil), []any{}, true
	if in.schema.Closed() { // A prefill may have more than the form.
		maps.DeleteFunc(object, func(name string, _ any) bool { return in.schema.Property(name) == nil })
	}
	for i := range in.Inputs {
		inner := &in.Inputs[i]
		if v := d.read(inner, form); v != nil {
			object[inner.field], list, isEmpty = v, append(list, v), false
		} else if inner.was != nil {
			object[inner.field] = nil
		}
	}
	switch {
	case isEmpty && !in.Required && (in.was == nil || in.Kind == groupInput):
		return nil
	case in.Kind == tableInput:
		return list
	}
	for i, inner := range in.Inputs {
		_, hasDefault := inner.schema["default"]
		if object[inner.field] == nil && in.schema.Requires(inner.field) && inner.Kind != fileInput && inner.Kind != filesInput && !inner.schema.Is("null") && !hasDefault {
			in.Inputs[i].Problems = append(in.Inputs[i].Problems, d.Say("Fill this in."))
		}
	}
	return object
}

// place puts the sentences of verify's rules beside their fields. It returns the error with what is left for the top of the page.
func (d display) place(form *input, err error) error {
	failure, _ := errors.AsType[*wire.Failure](err)
	if failure == nil || len(failure.Misses) == 0 {
		return err
	}
	placed := 0
	for _, miss := range failure.Misses {
		if i := slices.IndexFunc(form.Inputs, func(in input) bool { return in.field == miss.Field }); i >= 0 {
			form.Inputs[i].Problems = append(form.Inputs[i].Problems, d.Text(miss.Text))
			placed++
		}
	}
	if placed < len(failure.Misses) {
		return err
	}
	return fieldsUnfit()
}
