// Package sheet reads a table from a CSV or xlsx file as people and ERP systems save it, and writes one.
//
// [Open] cuts a file into rows, a [File] finds its [Header], and the header reads the [Table] below it.
package sheet

import (
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/protocol/message"
)

const (
	// MaxRows bounds a table.
	MaxRows = 100_000
	// maxCells counts the empty ones before the last of a row too.
	maxCells = 5_000_000
	maxText  = 100 << 20
	// maxTitleRows is how far down the header may be.
	maxTitleRows   = 50
	maxFaultsShown = 10
)

// Options settle what a file cannot say for itself.
type Options struct {
	Sheet     string `json:"sheet,omitempty"`
	Encoding  string `json:"encoding,omitempty"`
	Separator string `json:"separator,omitempty"`
	Decimal   string `json:"decimal,omitempty"` // comma or point
	Dates     string `json:"dates,omitempty"`   // day-first or month-first
}

// Layout is a kind of table.
type Layout struct {
	Name     string
	Columns  []Column
	Dialects []Dialect
}

// Column is a field of a Layout.
type Column struct {
	Field string
	Type  Type
	// A Required column must be there and, unless it is Sparse, have a value in each row.
	Required, Sparse bool
	// In a Lenient column, a cell that cannot be read counts as empty.
	Lenient bool
	// Headers are what it may be called, the most telling first. Field comes before them unless it is among them.
	// Only their letters and digits count, but one with % or € fits only a header with a percent or a currency sign.
	Headers string
}

// A Dialect has the headers of one program that would mean something else in another's file, such as "No.".
type Dialect struct {
	Name string
	// Signs are headers that only this program writes. One of them must be there.
	Signs string
	// Headers are by field, and come before the column's own.
	Headers map[string]string
	// Prefixes stand before a header, and do not change its meaning.
	Prefixes []string
	// Carried fields are written only in the first row of a group. The first of them is never empty there.
	Carried []string
}

func (c Column) names(d Dialect) []string {
	names := strings.Split(c.Headers, ",")
	if !slices.Contains(names, c.Field) {
		names = append([]string{c.Field}, names...)
	}
	return append(strings.Split(d.Headers[c.Field], ","), names...)
}

// Table is what was read.
type Table struct {
	Rows []Row
	// Totals has the numbers of the rows that were left out because they sum up others.
	Totals []int
	// Unused has the columns that are no field of the layout.
	Unused []UnusedColumn
}

// UnusedColumn is a column that was not read.
type UnusedColumn struct {
	Header string
	// Example is its first cell that says more than zero or no.
	Example string
}

// Row has numbers as 1234.5, dates as 2026-03-31, and flags as true or nothing. It has no field for a column that is not there.
type Row struct {
	Number int // as a spreadsheet shows it
	Fields map[string]string
	// Signs has, by field, the currency or the percent sign that stood beside a number.
	Signs map[string]string
}

// Faults say what is wrong with a file. Every error of this package is of this type.
type Faults []message.Message

// Fault returns the error for one thing that is wrong.
func Fault(code message.Code, template string, values ...any) error {
	return Faults{message.New(code, template, values...)}
}

// Add notes a fault.
func (f *Faults) Add(code message.Code, template string, values ...any) {
	*f = append(*f, message.New(code, template, values...))
}

// Err is nil if there are none.
func (f Faults) Err() error {
	if len(f) == 0 {
		return nil
	}
	return f
}

// First returns as many as a person will read, and then how many are left.
func (f Faults) First() Faults {
	if more := len(f) - maxFaultsShown; more > 0 {
		return append(f[:maxFaultsShown:maxFaultsShown], message.New("more_faults", "and {count} more", more))
	}
	return f
}

func (f Faults) Error() string {
	var texts []string
	for _, fault := range f.First() {
		texts = append(texts, fault.Text)
	}
	return strings.Join(texts, "; ")
}
