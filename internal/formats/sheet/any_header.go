package sheet

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/bridle/bridle/internal/language/value"
)

// ownHeader finds the header of a table whose columns nobody has named.
func (f File) ownHeader() (Header, error) {
	var found []guess
	for _, g := range f.grids {
		if rows := slices.Collect(g.top()); len(rows) > 0 {
			found = append(found, guessHeader(g, rows))
		}
	}
	switch {
	case len(found) == 0:
		return Header{}, Fault("empty_table", "it is empty; a table needs at least a header")
	case len(found) > 1 && found[0].grid.sheet != "":
		var names []string
		for _, g := range found {
			names = append(names, g.grid.sheet)
		}
		return Header{}, Fault("sheet_unclear", "it has the sheets {choices}; name one with the option sheet", value.Choices(names))
	}
	slices.SortStableFunc(found, guess.compare)
	if len(found) > 1 && found[1].isTable && found[0].compare(found[1]) == 0 {
		return Header{}, Fault("separator_unclear", "its columns can be told apart in two ways; set the option separator")
	}
	if !found[0].isTable && found[0].grid.sheet == "" && len(f.grids) > 1 {
		return oneColumn(found), nil
	}
	return found[0].Header, nil
}

// oneColumn is for text that no separator cuts into a table with named columns.
func oneColumn(found []guess) Header {
	first := func(g guess) record { return slices.Collect(g.grid.top())[0] }
	widest := slices.MaxFunc(found, func(a, b guess) int { return cmp.Compare(len(first(a).cells), len(first(b).cells)) })
	if len(first(widest).cells) == 1 { // Take a separator that leaves 1,5 whole.
		widest = slices.MinFunc(found, func(a, b guess) int { return cmp.Compare(a.longest, b.longest) })
	}
	return Header{grid: widest.grid, row: first(widest)}
}

// A guess is the likeliest header of one way to cut a file.
type guess struct {
	Header
	// isTable is set if it names several columns, and most rows have several.
	isTable bool
	// cut is how many rows have several cells, and longest the most that one has.
	cut, longest int
}

func (g guess) compare(other guess) int {
	if g.isTable != other.isTable {
		return map[bool]int{true: -1, false: 1}[g.isTable]
	}
	return cmp.Or(cmp.Compare(other.cut, g.cut), cmp.Compare(g.row.number, other.row.number), cmp.Compare(len(other.row.cells), len(g.row.cells)))
}

// guessHeader takes the first row that is as wide as most are. A title is narrower.
func guessHeader(g grid, rows []record) guess {
	counts, usual, cut := map[int]int{}, 0, 0
	for _, row := range rows {
		width := len(row.cells)
		counts[width]++
		if row.isCut {
			cut++
		}
		if counts[width] > counts[usual] || counts[width] == counts[usual] && width > usual {
			usual = width
		}
	}
	header := rows[slices.IndexFunc(rows, func(r record) bool { return len(r.cells) >= usual })]
	widest := slices.MaxFunc(rows, func(a, b record) int { return cmp.Compare(len(a.cells), len(b.cells)) })
	// Where most rows leave their last cells empty, a title may be as wide as they are.
	if widest.isWords() && (!header.isWords() || len(widest.cells) > 2*len(header.cells)) {
		header = widest
	}
	return guess{Header{grid: g, row: header}, len(header.cells) > 1 && 2*cut > len(rows) && header.isWords(), cut, len(widest.cells)}
}

// isWords reports whether at least half of a row's filled cells hold a letter. A header may also name years.
func (r record) isWords() bool {
	balance := 0
	for _, c := range r.cells {
		if strings.ContainsFunc(c.text, unicode.IsLetter) {
			balance++
		} else if c.text != "" {
			balance--
		}
	}
	return balance >= 0
}

// rowNumbered returns the row as a header, cut by the separator that gives it the most cells.
func (f File) rowNumbered(number int) (best Header, _ error) {
	for _, g := range f.grids {
		for row := range g.top() {
			switch {
			case row.number != number:
			case best.grid.sheet != "":
				return only([]Header{best, {grid: g}})
			case len(row.cells) > len(best.row.cells):
				best = Header{grid: g, row: row}
			}
		}
	}
	if !best.Exists() {
		return best, Fault("header_row_empty", "row {row} is empty, or not among the first {rows}; correct the option header_row", number, maxTitleRows)
	}
	return best, nil
}
