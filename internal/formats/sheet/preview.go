package sheet

import (
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/language/value"
)

// ColumnPreview shows a person one column.
type ColumnPreview struct {
	Letter string `json:"column"`
	Header string `json:"header"`
	// Holds is the field that it is read as.
	Holds  string `json:"holds"`
	Values string `json:"values"`
}

// examples are the first few values of a column that differ.
type examples []string

func (e *examples) add(text string) {
	const shown, width = 3, 40
	text = value.Shorten(text, width)
	if text != "" && len(*e) < shown && !slices.Contains(*e, text) {
		*e = append(*e, text)
	}
}

func (e examples) String() string { return strings.Join(e, " | ") }

// Preview lists the columns with the values of the first rows, as the file has them.
func (h Header) Preview() []ColumnPreview {
	values := make([]examples, len(h.row.cells))
	for row := range h.grid.top() {
		for i := 0; i < min(len(row.cells), len(values)) && row.number > h.row.number; i++ {
			values[i].add(row.cells[i].display())
		}
	}
	columns := make([]ColumnPreview, len(values))
	for i, c := range h.row.cells {
		columns[i] = ColumnPreview{Letter: letter(i), Header: c.text, Values: values[i].String()}
	}
	for field, at := range h.at {
		columns[at].Holds = field
	}
	return slices.DeleteFunc(columns, func(c ColumnPreview) bool { return c.Header == "" && c.Values == "" })
}

// FirstValues shows a field's values in the first rows, as they were read.
func (t Table) FirstValues(field string) string {
	var values examples
	for _, row := range t.Rows[:min(len(t.Rows), maxTitleRows)] {
		values.add(row.Fields[field])
	}
	return values.String()
}
