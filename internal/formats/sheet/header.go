package sheet

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/xuri/excelize/v2"

	"github.com/bridle/bridle/internal/language/value"
)

// A Header is a row that names columns, and how these are read.
type Header struct {
	grid    grid
	row     record
	layout  Layout
	dialect Dialect
	at      map[string]int    // by field
	twice   map[string]string // by field, a name that two columns have
}

// Exists is false for the header of a file in which none was found.
func (h Header) Exists() bool { return h.row.cells != nil }

// Layout is the name of the layout that it is read as.
func (h Header) Layout() string { return h.layout.Name }

// Dialect is the name of the program whose signs it has, if any.
func (h Header) Dialect() string { return h.dialect.Name }

// Fields is how many of its columns are read.
func (h Header) Fields() int { return len(h.at) }

// Of returns the header of a field's column, or nothing if there is none.
func (h Header) Of(field string) string { return h.cell(h.row, field).text }

// Has reports whether a column has one of the headers, which commas separate.
func (h Header) Has(headers string) bool {
	return slices.ContainsFunc(h.row.cells, func(c cell) bool { return IsOneOf(c.text, headers) })
}

// IsOneOf reports whether a text is a spelling of one of the names, which commas separate.
func IsOneOf(text, names string) bool {
	plain := normalize(text)
	return plain != "" && slices.ContainsFunc(strings.Split(names, ","), func(name string) bool { return normalize(name) == plain })
}

// Key is equal for two headers that have the same names in the same places.
func (h Header) Key() string {
	names := make([]string, len(h.row.cells))
	for i, c := range h.row.cells {
		names[i] = spellingsOf(c.text).signed
	}
	return value.Hash(names)
}

var umlauts = strings.NewReplacer("ä", "ae", "ö", "oe", "ü", "ue", "ß", "ss", "a\u0308", "ae", "o\u0308", "oe", "u\u0308", "ue", "#", "no")

// normalize leaves out the ways in which spellings of a header differ.
func normalize(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, umlauts.Replace(strings.ToLower(name)))
}

// spellings are a header without its percent or currency sign, and with it.
type spellings struct{ plain, signed string }

func spellingsOf(name string) spellings {
	plain := normalize(name)
	switch {
	case strings.Contains(name, "%"):
		return spellings{plain, plain + "%"}
	case strings.ContainsFunc(name, func(r rune) bool { return unicode.Is(unicode.Sc, r) }):
		return spellings{plain, plain + "€"}
	default:
		return spellings{plain, plain}
	}
}

// As gives each field of a layout the column that has its name.
func (h Header) As(layout Layout) Header {
	h.layout, h.dialect, h.at, h.twice = layout, Dialect{}, map[string]int{}, map[string]string{}
	if i := slices.IndexFunc(layout.Dialects, func(d Dialect) bool { return h.Has(d.Signs) }); i >= 0 {
		h.dialect = layout.Dialects[i]
	}
	places := map[string][]int{}
	for i, c := range h.row.cells {
		for _, prefix := range h.dialect.Prefixes {
			c.text = strings.TrimPrefix(c.text, prefix)
		}
		if name := spellingsOf(c.text); name.plain != "" {
			for _, spelling := range slices.Compact([]string{name.plain, name.signed}) {
				places[spelling] = append(places[spelling], i)
			}
		}
	}
	taken := map[int]bool{}
	for _, column := range layout.Columns {
		for _, name := range column.names(h.dialect) {
			free := slices.DeleteFunc(slices.Clone(places[spellingsOf(name).signed]), func(i int) bool { return taken[i] })
			if len(free) > 1 {
				h.twice[column.Field] = h.row.cells[free[0]].text
			}
			if len(free) > 0 {
				h.at[column.Field], taken[free[0]] = free[0], true
				break
			}
		}
	}
	return h
}

// Nothing is what a column holds that is not to be read.
const Nothing = "nothing"

// An Assignment says what a column holds, whatever its name.
type Assignment struct {
	Column string `json:"column"` // its header or its letter
	Holds  string `json:"holds"`  // a field, or Nothing
}

// With reads columns as they are assigned. Of two assignments that disagree, the later one holds.
func (h Header) With(assignments []Assignment) (Header, error) {
	h.at, h.twice = maps.Clone(h.at), maps.Clone(h.twice)
	var faults Faults
	for _, a := range assignments {
		place, err := h.place(a.Column)
		switch {
		case err != nil:
			faults = append(faults, err...)
			continue
		case a.Holds != Nothing && !slices.ContainsFunc(h.layout.Columns, func(c Column) bool { return c.Field == a.Holds }):
			faults.Add("unknown_field", "a list of {kind} has no field {field:q}; choose another for column {column}", h.layout.Name, a.Holds, a.Column)
			continue
		}
		maps.DeleteFunc(h.at, func(_ string, at int) bool { return at == place })
		if a.Holds != Nothing {
			h.at[a.Holds] = place
		}
		maps.DeleteFunc(h.twice, func(field, _ string) bool { return field == a.Holds || h.Of(field) == "" })
	}
	return h, faults.Err()
}

func (h Header) place(column string) (int, Faults) {
	var named []int
	for i, c := range h.row.cells {
		if c.text != "" && spellingsOf(c.text).signed == spellingsOf(column).signed {
			named = append(named, i)
		}
	}
	var faults Faults
	number, err := excelize.ColumnNameToNumber(strings.TrimSpace(column))
	switch {
	case len(named) == 1:
		return named[0], nil
	case len(named) > 1:
		faults.Add("column_ambiguous", "several columns are named {column:q}; give its letter instead", column)
	case err != nil || number > len(h.row.cells):
		faults.Add("unknown_column", "there is no column {column:q}; give its header, or a letter from A to {last}", column, letter(len(h.row.cells)-1))
	}
	return number - 1, faults
}

func letter(place int) string {
	name, err := excelize.ColumnNumberToName(place + 1)
	if err != nil { // A text file can be wider than a spreadsheet.
		return fmt.Sprint(place + 1)
	}
	return name
}

func (h Header) missing() []Column {
	return slices.DeleteFunc(slices.Clone(h.layout.Columns), func(c Column) bool {
		_, found := h.at[c.Field]
		return found || !c.Required
	})
}

// IsComplete reports whether it has every required column of its layout.
func (h Header) IsComplete() bool { return len(h.at) > 0 && len(h.missing()) == 0 }

// Fault says why no table can be read below it.
func (h Header) Fault() error {
	if len(h.at) == 0 {
		return Fault("unknown_header", "none of its first {rows} rows is a header that Bridle knows; the manual's page on imports lists the columns", maxTitleRows)
	}
	var wanted []string
	for _, column := range h.missing() {
		example, _, _ := strings.Cut(column.Headers, ",")
		wanted = append(wanted, fmt.Sprintf("%q or %q", column.Field, example))
	}
	switch {
	case len(wanted) > 0:
		return Fault("column_missing", "row {row} looks like the header of {kind}, but has no column named {columns}", h.row.number, h.layout.Name, strings.Join(wanted, ", nor "))
	case len(h.twice) > 0:
		return Fault("column_twice", "row {row} has two columns named {column:q}; rename one", h.row.number, slices.Min(slices.Collect(maps.Values(h.twice))))
	default:
		return nil
	}
}
