package sheet

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/language/value"
)

// Read reads all that is below the header, or nothing.
func (h Header) Read(options Options) (Table, error) {
	if err := h.Fault(); err != nil {
		return Table{}, err
	}
	// Only the columns that are there matter from here on.
	h.layout.Columns = slices.DeleteFunc(slices.Clone(h.layout.Columns), func(c Column) bool {
		_, present := h.at[c.Field]
		return !present
	})
	rows, err := h.below()
	if err != nil {
		return Table{}, err
	}
	var table Table
	rows, table.Totals = h.withoutTotals(rows)
	h.carry(rows)
	table.Unused = h.unused(rows)

	spelling := h.spelling(rows, options)
	var faults Faults
	for i, row := range rows {
		table.Rows = append(table.Rows, Row{row.number, h.fields(row, spelling, &faults), h.signs(row)})
		rows[i] = record{} // so that a long table is not in memory twice
	}
	return table, faults.Err()
}

func (h Header) below() (rows []record, _ error) {
	var cells, size int
	for row, err := range h.grid.records {
		cells, size = cells+max(len(row.cells), len(h.row.cells)), size+row.size()
		switch {
		case err != nil:
			return nil, err
		case cells > maxCells || size > maxText:
			return nil, Fault("table_too_large", "by row {row} it has over {cells} cells or {megabytes} MB of text; split it, or delete columns and any stray cells far to the right",
				row.number, maxCells, maxText>>20)
		case row.number <= h.row.number || slices.Equal(row.cells, h.row.cells) || row.isRule(): // A printed list repeats its header.
		case len(rows) == MaxRows:
			return nil, Fault("too_many_rows", "it has over {rows} rows; split it", MaxRows)
		default:
			rows = append(rows, row)
		}
	}
	return rows, nil
}

func (r record) size() (bytes int) {
	for _, c := range r.cells {
		bytes += len(c.text)
	}
	return bytes
}

// isRule reports whether a row is only a line drawn across a printed list.
func (r record) isRule() bool {
	return !slices.ContainsFunc(r.cells, func(c cell) bool { return strings.Trim(c.text, "-=_|+ ") != "" })
}

// carry fills in what a dialect writes only once for a group of rows.
func (h Header) carry(rows []record) {
	for i := 1; i < len(rows) && len(h.dialect.Carried) > 0; i++ {
		if h.cell(rows[i], h.dialect.Carried[0]).text != "" {
			continue
		}
		cells := slices.Concat(rows[i].cells, make([]cell, max(len(h.row.cells)-len(rows[i].cells), 0)))
		for _, field := range h.dialect.Carried {
			if at, present := h.at[field]; present && cells[at].text == "" {
				cells[at] = h.cell(rows[i-1], field)
			}
		}
		rows[i].cells = cells
	}
}

func (h Header) unused(rows []record) (columns []UnusedColumn) {
	examples, used := make([]string, len(h.row.cells)), make([]bool, len(h.row.cells))
	for _, at := range h.at {
		used[at] = true
	}
	for _, row := range rows {
		for i, c := range row.cells[:min(len(row.cells), len(examples))] {
			if !used[i] && examples[i] == "" && !SaysNothing(c.text) {
				examples[i] = value.Shorten(c.display(), 40)
			}
		}
	}
	for i, c := range h.row.cells {
		if c.text != "" && !used[i] {
			columns = append(columns, UnusedColumn{c.text, examples[i]})
		}
	}
	return columns
}

// Exports write ="0047" to keep a spreadsheet from dropping leading zeros.
var quoted = regexp.MustCompile(`^="(.*)"$`)

func (h Header) cell(row record, field string) cell {
	if i, ok := h.at[field]; ok && i < len(row.cells) {
		return row.cells[i]
	}
	return cell{}
}

func (h Header) signs(row record) (signs map[string]string) {
	for _, column := range h.layout.Columns {
		if column.Type != Number && column.Type != Percent {
			continue
		}
		c := h.cell(row, column.Field)
		sign := strings.TrimSpace(currency.FindString(c.text + " " + c.shown))
		if strings.Contains(c.text+c.shown, "%") {
			sign = "%"
		}
		if sign != "" && signs == nil {
			signs = map[string]string{}
		}
		if sign != "" {
			signs[column.Field] = sign
		}
	}
	return signs
}

func (h Header) fields(row record, spelling spelling, faults *Faults) map[string]string {
	if len(row.cells) > len(h.row.cells) && h.grid.sheet == "" {
		faults.Add("too_many_cells", "row {row}: it has more cells than the header; put quotes around a value that holds the separator", row.number)
		return nil
	}
	fields := map[string]string{}
	for _, column := range h.layout.Columns {
		c, name := h.cell(row, column.Field), cmp.Or(h.Of(column.Field), column.Field)
		if column.Type == Code {
			c.text = quoted.ReplaceAllString(c.text, "$1")
		}
		text, flaw := spelling.read(c, column.Type)
		switch {
		case c.text == "" && column.Required && !column.Sparse:
			faults.Add("cell_empty", "row {row}: {column} is empty", row.number, name)
		case flaw != sound && !column.Lenient:
			*faults = append(*faults, flaw.explain(row.number, name, value.Shorten(c.text, 40)))
		}
		fields[column.Field] = text
	}
	return fields
}
