// Package sheet reads a table from a CSV or xlsx file as people and ERP systems save it.
package sheet

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/bridle/bridle/internal/language/value"
)

const (
	// MaxRows bounds a table.
	MaxRows = 100_000
	// maxTitleRows is how far down the header may be.
	maxTitleRows   = 50
	maxFaultsShown = 10
)

// Options settle what a file cannot say for itself.
type Options struct {
	Sheet    string `json:"sheet,omitempty"`
	Encoding string `json:"encoding,omitempty"`
	Decimal  string `json:"decimal,omitempty"` // comma or point
	Dates    string `json:"dates,omitempty"`   // day-first or month-first
}

// Layout is a kind of table.
type Layout struct {
	Name    string
	Columns []Column
}

// Column is a field of a Layout.
type Column struct {
	Field    string
	Type     Type
	Required bool
	// Headers are what it may be called, the most telling first. Field comes before them unless it is among them.
	Headers string
}

func (c Column) names() []string {
	names := strings.Split(c.Headers, ",")
	if !slices.Contains(names, c.Field) {
		return append([]string{c.Field}, names...)
	}
	return names
}

// Table is what was read.
type Table struct {
	Layout string
	// Fits lists every layout that the header has the required columns of.
	Fits []string
	Rows []Row
	// Unused lists the headers that name no column of the layout.
	Unused []string
}

// Row has numbers as 1234.5, dates as 2026-03-31, and flags as true or nothing. It has no field for a column that is not there.
type Row struct {
	Number int // as a spreadsheet shows it
	Fields map[string]string
	// Currency is the sign or code that stood beside a number.
	Currency string
}

// Faults names what is wrong with rows.
type Faults []string

// Add notes a fault.
func (f *Faults) Add(row int, format string, args ...any) {
	*f = append(*f, fmt.Sprintf("row %d: %s", row, fmt.Sprintf(format, args...)))
}

// Err is nil if there are none.
func (f Faults) Err() error {
	if more := len(f) - maxFaultsShown; more > 0 {
		f = append(f[:maxFaultsShown:maxFaultsShown], fmt.Sprintf("and %d more", more))
	}
	if len(f) == 0 {
		return nil
	}
	return errors.New(strings.Join(f, "; "))
}

// Read finds the header of one of the layouts, and reads all that is below it or nothing.
func Read(content []byte, layouts []Layout, options Options) (Table, error) {
	grids, err := gridsOf(content, options)
	if err != nil {
		return Table{}, err
	}
	var found []header
	nearest := header{missing: layouts[0].Columns}
	for _, g := range grids {
		h := findHeader(g, layouts)
		if len(h.missing) == 0 && h.at != nil {
			found = append(found, h)
		} else if len(h.at) > len(nearest.at) {
			nearest = h
		}
	}
	switch {
	case len(found) == 0:
		return Table{}, nearest.explain()
	case len(found) > 1 && found[0].grid.sheet != "":
		return Table{}, fmt.Errorf("the sheets %q and %q both hold such a table; name one with the option sheet", found[0].grid.sheet, found[1].grid.sheet)
	}
	table, err := found[0].read(options)
	for _, layout := range layouts {
		if len(match(found[0].row, layout).missing) == 0 {
			table.Fits = append(table.Fits, layout.Name)
		}
	}
	return table, err
}

// A header is a row that names columns of a layout.
type header struct {
	grid    grid
	layout  Layout
	row     record
	at      map[string]int // by field
	missing []Column
	twice   string // a name that two columns have
}

var umlauts = strings.NewReplacer("ä", "ae", "ö", "oe", "ü", "ue", "ß", "ss", "a\u0308", "ae", "o\u0308", "oe", "u\u0308", "ue", "#", "no")

// normalizeHeader leaves out the ways in which spellings of a header differ.
func normalizeHeader(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, umlauts.Replace(strings.ToLower(name)))
}

func findHeader(g grid, layouts []Layout) (best header) {
	count := 0
	for row, err := range g.records {
		count++
		if err != nil || count > maxTitleRows {
			break
		}
		for _, layout := range layouts {
			if h := match(row, layout); h.isBetterThan(best) {
				best = h
			}
		}
		if len(best.missing) == 0 {
			break
		}
	}
	best.grid = g
	return best
}

// isBetterThan prefers a header that has every required column, and then the one that names more.
func (h header) isBetterThan(other header) bool {
	complete, otherComplete := len(h.missing) == 0, len(other.missing) == 0
	switch {
	case other.at == nil:
		return true
	case complete != otherComplete:
		return complete
	default:
		return len(h.at) > len(other.at)
	}
}

func match(row record, layout Layout) header {
	h := header{layout: layout, row: row, at: map[string]int{}}
	names := make([]string, len(row.cells))
	for i, c := range row.cells {
		names[i] = normalizeHeader(c.text)
	}
	for _, column := range layout.Columns {
		for _, name := range column.names() {
			if i := slices.Index(names, normalizeHeader(name)); i >= 0 && normalizeHeader(name) != "" {
				h.at[column.Field], names[i] = i, ""
				if slices.Contains(names, normalizeHeader(name)) {
					h.twice = row.cells[i].text
				}
				break
			}
		}
		if _, found := h.at[column.Field]; !found && column.Required {
			h.missing = append(h.missing, column)
		}
	}
	return h
}

func (h header) explain() error {
	if len(h.at) == 0 {
		return fmt.Errorf("none of its first %d rows is a header that Bridle knows; the manual's page on invoices lists the columns", maxTitleRows)
	}
	var wanted []string
	for _, column := range h.missing {
		example, _, _ := strings.Cut(column.Headers, ",")
		wanted = append(wanted, fmt.Sprintf("%q or %q", column.Field, example))
	}
	return fmt.Errorf("row %d looks like the header of %s, but has no column named %s; add or rename it", h.row.number, h.layout.Name, strings.Join(wanted, ", nor "))
}

func (h header) read(options Options) (Table, error) {
	if h.twice != "" {
		return Table{}, fmt.Errorf("row %d has two columns named %q; rename one", h.row.number, h.twice)
	}
	table, used := Table{Layout: h.layout.Name, Unused: []string{}}, slices.Collect(maps.Values(h.at))
	for i, c := range h.row.cells {
		if c.text != "" && !slices.Contains(used, i) {
			table.Unused = append(table.Unused, c.text)
		}
	}

	var rows []record
	for row, err := range h.grid.records {
		switch {
		case err != nil:
			return Table{}, err
		case len(rows) == MaxRows:
			return Table{}, fmt.Errorf("it has over %d rows; split it", MaxRows)
		case row.number > h.row.number && !slices.Equal(row.cells, h.row.cells): // A printed list repeats its header.
			rows = append(rows, row)
		}
	}

	spelling := h.spelling(rows, options)
	var faults Faults
	for _, row := range rows {
		table.Rows = append(table.Rows, Row{row.number, h.fields(row, spelling, &faults), h.currency(row)})
	}
	return table, faults.Err()
}

// Exports write ="0047" to keep a spreadsheet from dropping leading zeros.
var quoted = regexp.MustCompile(`^="(.*)"$`)

func (h header) cell(row record, column Column) cell {
	if i, ok := h.at[column.Field]; ok && i < len(row.cells) {
		c := row.cells[i]
		if column.Type == Code {
			c.text = quoted.ReplaceAllString(c.text, "$1")
		}
		return c
	}
	return cell{}
}

func (h header) currency(row record) string {
	for _, column := range h.layout.Columns {
		if column.Type != Number {
			continue
		}
		c := h.cell(row, column)
		if sign := currency.FindString(c.text + " " + c.shown); sign != "" {
			return strings.TrimSpace(sign)
		}
	}
	return ""
}

func (h header) fields(row record, spelling spelling, faults *Faults) map[string]string {
	if len(row.cells) > len(h.row.cells) && h.grid.sheet == "" {
		faults.Add(row.number, "it has more cells than the header; put quotes around a value that holds the separator")
		return nil
	}
	fields := map[string]string{}
	for _, column := range h.layout.Columns {
		c := h.cell(row, column)
		name := func() string { return cmp.Or(h.cell(h.row, column).text, column.Field) }
		switch _, present := h.at[column.Field]; {
		case c.text == "" && column.Required:
			faults.Add(row.number, "%s is empty", name())
		case c.text == "" && present:
			fields[column.Field] = ""
		case present:
			text, err := spelling.read(c, column.Type)
			if err != nil {
				faults.Add(row.number, "%s is %q, which %v", name(), value.Shorten(c.text, 40), err)
			}
			fields[column.Field] = text
		}
	}
	return fields
}
