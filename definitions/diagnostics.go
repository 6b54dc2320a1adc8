package definitions

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// Diagnostic is one fault in a project. Line and Column count characters from 1.
type Diagnostic struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Message string `json:"message"`
	Warning bool   `json:"warning,omitempty"`
	Source  string `json:"source"` // the line's text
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

func compareDiagnostics(a, b Diagnostic) int {
	return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
}

type source struct {
	name  string
	lines []string
}

func (s *source) line(number int) string {
	if number < 1 || number > len(s.lines) {
		return ""
	}
	return s.lines[number-1]
}

type position struct {
	file         *source
	line, column int
}

func (p position) String() string { return fmt.Sprintf("%s:%d", p.file.name, p.line) }

type reporter struct{ diagnostics Diagnostics }

func (r *reporter) fault(at position, format string, args ...any) {
	r.report(at, false, fmt.Sprintf(format, args...))
}

func (r *reporter) warn(at position, format string, args ...any) {
	r.report(at, true, fmt.Sprintf(format, args...))
}

// report drops a repeat, as comes from YAML that an alias uses twice.
func (r *reporter) report(at position, warning bool, message string) {
	d := Diagnostic{File: at.file.name, Line: at.line, Column: max(at.column, 1), Message: message, Warning: warning, Source: at.file.line(at.line)}
	if !slices.Contains(r.diagnostics, d) {
		r.diagnostics = append(r.diagnostics, d)
	}
}
