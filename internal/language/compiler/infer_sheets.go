package compiler

import (
	"cmp"

	"github.com/bridle/bridle/internal/language/expr"
)

// sheetType returns the type of what sheet.read gives for the columns that a step spells out.
// The rows also have the file's other columns, which an expression reaches by naming them under columns too.
func sheetType(columns *node) *expr.Type {
	row := expr.MapOf(expr.String)
	if columns != nil {
		row = expr.MapOf(expr.Any)
	}
	if columns.usable() && columns.shape == mapping && len(columns.children) > 0 {
		fields := expr.Fields{}
		for name, column := range columns.entries() {
			types := map[string]*expr.Type{"string": expr.String, "date": expr.String, "number": expr.Number, "integer": expr.Number, "boolean": expr.Bool}
			fields[name] = cmp.Or(types[cmp.Or(column.get("type"), column).text], expr.Any)
		}
		row = expr.ObjectOf(fields)
	}
	return expr.ObjectOf(expr.Fields{"rows": expr.ListOf(row), "columns": expr.ListOf(expr.String), "above": expr.ListOf(expr.String)})
}
