package definitions

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/bridle/bridle/internal/language/compiler"
	"github.com/bridle/bridle/internal/language/value"
)

// Diagnostic is one fault in a project. Line and Column count characters from 1.
type Diagnostic struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Message string `json:"message"`
	Warning bool   `json:"warning,omitempty"`
	Source  string `json:"source"` // the line's text

	// Code says what kind of fault this is. It keeps its meaning, while Message may be reworded.
	Code string `json:"code"`
	// Params are the parts of Message that vary.
	Params Params `json:"params,omitzero"`
}

// Params are texts by name. They are not a map, so that diagnostics can be compared with ==.
type Params struct {
	encoded string // a JSON object with its keys in order, or empty
}

func paramsOf(texts map[string]string) Params {
	if len(texts) == 0 {
		return Params{}
	}
	return Params{value.JSON(texts)}
}

// Map returns the texts in a new map.
func (p Params) Map() map[string]string {
	texts := map[string]string{}
	_ = json.Unmarshal([]byte(p.encoded), &texts) // It fails only if there are none.
	return texts
}

// MarshalJSON writes an object.
func (p Params) MarshalJSON() ([]byte, error) { return value.Marshal(p.Map()) }

// UnmarshalJSON reads what MarshalJSON has written.
func (p *Params) UnmarshalJSON(data []byte) error {
	var texts map[string]string
	err := json.Unmarshal(data, &texts)
	*p = paramsOf(texts)
	return err
}

var word = regexp.MustCompile(`^[\pL\d_-]+`)

// String gives the place and the message, then the line with the place marked.
func (d Diagnostic) String() string {
	message := d.Message
	if d.Warning {
		message = "warning: " + message
	}
	text := fmt.Sprintf("%s:%d:%d: %s", d.File, d.Line, d.Column, message)
	line := []rune(strings.ReplaceAll(d.Source, "\t", " "))
	if len(line) == 0 {
		return text
	}
	before := min(d.Column-1, len(line))
	width := utf8.RuneCountInString(word.FindString(string(line[before:])))
	caret := strings.Repeat(" ", before) + "^" + strings.Repeat("~", max(width-1, 0))
	return fmt.Sprintf("%s\n%4d | %s\n     | %s", text, d.Line, string(line), caret)
}

// Diagnostics are in the order of their places.
type Diagnostics []Diagnostic

func (ds Diagnostics) Error() string {
	texts := make([]string, len(ds))
	for i, d := range ds {
		texts[i] = d.String()
	}
	return strings.Join(texts, "\n")
}

func diagnosticsOf(found []compiler.Diagnostic) Diagnostics {
	var ds Diagnostics
	for _, d := range found {
		ds = append(ds, Diagnostic{
			File: d.File, Line: d.Line, Column: d.Column, Source: d.Source, Warning: d.Warning,
			Message: d.Text, Code: string(d.Code), Params: paramsOf(d.Params),
		})
	}
	return ds
}
