package sheet

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bridle/bridle/internal/language/value"
)

// maxWholeCells is lower than maxCells, since each becomes a value of the run.
const maxWholeCells = 2_000_000

// Whole is a table of any layout, of which nothing is left out.
type Whole struct {
	// Columns are the names of the rows' fields, in the file's order.
	Columns []string
	Rows    []Row
	// Above has the rows before the header, such as a title.
	Above []string
}

// ReadWhole reads every column. Those that are given are found in any spelling, and read as their
// type. The others keep their header and their text. The header's row is looked for if it is 0.
func (f File) ReadWhole(typed []Column, headerRow int, options Options) (Whole, error) {
	h, err := f.headerFor(Layout{Name: "this table", Columns: typed}, headerRow)
	if err != nil {
		return Whole{}, err
	}
	rows, err := h.below()
	if err != nil {
		return Whole{}, err
	}
	names, err := h.columnNames(rows)
	if err != nil {
		return Whole{}, err
	}
	whole := Whole{Columns: slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == "" }), Above: h.above()}
	if len(rows)*len(whole.Columns) > maxWholeCells {
		return Whole{}, Fault("too_many_values", "its {rows} rows of {columns} columns make over {cells} values; split it, or delete columns", len(rows), len(whole.Columns), maxWholeCells)
	}
	spelling := h.spelling(rows, options)
	var faults Faults
	for _, row := range rows {
		fields := h.fields(row, spelling, &faults)
		for i, name := range names {
			if _, isTyped := fields[name]; !isTyped && name != "" && fields != nil {
				fields[name] = row.written(i)
			}
		}
		whole.Rows = append(whole.Rows, Row{Number: row.number, Fields: fields})
	}
	return whole, cmp.Or(faults.Err(), h.checkSigns(rows))
}

func (f File) headerFor(layout Layout, number int) (h Header, err error) {
	if number > 0 {
		h, err = f.rowNumbered(number)
	} else if slices.ContainsFunc(layout.Columns, func(c Column) bool { return c.Required }) {
		h, err = f.Find([]Layout{layout})
	}
	if err == nil && !h.Exists() {
		h, err = f.ownHeader()
	}
	if err != nil {
		return h, err
	}
	h = h.As(layout)
	if missing := h.missing(); len(missing) > 0 {
		return h, Fault("column_not_found", "it has no column {column:q}; row {row} has {choices}",
			cmp.Or(missing[0].Headers, missing[0].Field), h.row.number, value.Shorten(value.Choices(h.row.texts()), 500))
	}
	if len(h.twice) > 0 {
		return h, h.Fault()
	}
	return h, nil
}

// columnNames has a name for each place. A column without a header gets its letter, or nothing if it is empty.
func (h Header) columnNames(rows []record) ([]string, error) {
	names := h.row.texts()
	for _, row := range rows {
		for i, c := range row.cells {
			if i == len(names) {
				names = append(names, "")
			}
			if names[i] == "" && c.text != "" {
				names[i] = letter(i)
			}
		}
	}
	for field, at := range h.at {
		names[at] = field
	}
	taken := map[string]bool{}
	for _, name := range names {
		if taken[name] && name != "" {
			return nil, Fault("column_twice", "row {row} has two columns named {column:q}; rename one", h.row.number, name)
		}
		taken[name] = true
	}
	return names, nil
}

// checkSigns refuses a column of numbers in several currencies, since reading them as numbers would lose the difference.
func (h Header) checkSigns(rows []record) error {
	first := map[string]string{}
	for _, row := range rows {
		signs := h.signs(row)
		for _, field := range slices.Sorted(maps.Keys(signs)) {
			sign := strings.Replace(signs[field], "€", "EUR", 1)
			first[field] = cmp.Or(first[field], sign)
			if sign != first[field] {
				return Fault("mixed_signs", "row {row}: {column} is in {sign}, and earlier rows are in {earlier}; read the column as text", row.number, h.Of(field), sign, first[field])
			}
		}
	}
	return nil
}

func (h Header) above() (lines []string) {
	for row := range h.grid.top() {
		if row.number >= h.row.number {
			break
		}
		lines = append(lines, strings.Join(slices.DeleteFunc(row.texts(), func(text string) bool { return text == "" }), " "))
	}
	return lines
}

func (r record) texts() []string {
	texts := make([]string, len(r.cells))
	for i := range r.cells {
		texts[i] = r.written(i)
	}
	return texts
}

// A workbook holds a date as a number, which only its format tells from an amount.
var (
	shownAsDate = regexp.MustCompile(`(?i)\d[./-]\d+[./-]\d|\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)`)
	shownAsTime = regexp.MustCompile(`\d:\d\d`)
)

// written returns the text of a cell. A workbook's number keeps the digits that its format hides, and its date is ISO's.
func (r record) written(place int) string {
	if place >= len(r.cells) {
		return ""
	}
	switch c := r.cells[place]; {
	case c.day != "" && shownAsDate.MatchString(c.shown):
		return c.day + c.timeOfDay()
	case shownAsDate.MatchString(c.shown) || shownAsTime.MatchString(c.shown):
		return c.shown
	default:
		return c.text
	}
}

func (c cell) timeOfDay() string {
	_, digits, _ := strings.Cut(c.stored, ".")
	fraction, _ := strconv.ParseFloat("0."+digits+"0", 64)
	if fraction == 0 {
		return ""
	}
	return time.Time{}.Add(time.Duration(fraction * float64(24*time.Hour))).Round(time.Second).Format("T15:04:05")
}
