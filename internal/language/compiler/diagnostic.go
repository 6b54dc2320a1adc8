package compiler

import (
	"cmp"
	"slices"

	"github.com/bridle/bridle/internal/protocol/message"
)

// Diagnostic is one fault or warning. Line and Column count characters from 1.
type Diagnostic struct {
	message.Message
	File         string
	Line, Column int
	Source       string // the line's text
	Warning      bool
}

// A fault is a mistake that has been found but not yet reported.
type fault struct {
	at      position
	message message.Message
}

// A reporter collects diagnostics.
type reporter struct{ diagnostics []Diagnostic }

func (r *reporter) fault(at position, m message.Message) { r.report(at, m, false) }

func (r *reporter) warn(at position, m message.Message) { r.report(at, m, true) }

// faultIn reports a fault of a node, unless the node is known to be faulty.
func (r *reporter) faultIn(n *node, m message.Message) {
	if !n.faulty {
		r.fault(n.at, m)
	}
}

func (r *reporter) hasFaults() bool {
	return slices.ContainsFunc(r.diagnostics, func(d Diagnostic) bool { return !d.Warning })
}

func (r *reporter) faultAll(faults []fault) {
	for _, f := range faults {
		r.fault(f.at, f.message)
	}
}

// report drops a repeat, as comes from YAML that an alias uses twice.
func (r *reporter) report(at position, m message.Message, warning bool) {
	d := Diagnostic{Message: m, File: at.file.name, Line: at.line, Column: max(at.column, 1), Source: at.file.line(at.line), Warning: warning}
	repeats := func(earlier Diagnostic) bool { return comparePlaces(earlier, d) == 0 && earlier.Text == d.Text }
	if !slices.ContainsFunc(r.diagnostics, repeats) {
		r.diagnostics = append(r.diagnostics, d)
	}
}

// sorted keeps the diagnostics of one place in the order in which they were reported.
func (r *reporter) sorted() []Diagnostic {
	return slices.SortedStableFunc(slices.Values(r.diagnostics), comparePlaces)
}

func comparePlaces(a, b Diagnostic) int {
	return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
}
