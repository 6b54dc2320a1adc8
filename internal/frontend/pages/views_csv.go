package pages

import (
	"bytes"
	"encoding/csv"
	"encoding/json"

	"github.com/bridle/bridle/internal/frontend/locale"
	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

const (
	maxCSVRows  = 200_000
	rowsPerRead = 5000
)

// viewAsCSV gives all rows that fit the filters, written as a spreadsheet in the person's language expects them.
func (v *visit) viewAsCSV(view *plan.View, filters value.Object) error {
	rows, err := v.allRowsOf(view, filters)
	if err != nil {
		return err
	}
	file := bytes.NewBufferString("\ufeff")
	out := csv.NewWriter(file)
	if v.Language == locale.German {
		out.Comma = ';'
	}
	record := make([]string, len(view.Columns))
	for i, column := range view.Columns {
		record[i] = value.Cell(v.Text(column.Title))
	}
	_ = out.Write(record) // A buffer takes anything.
	for _, row := range rows {
		env := v.env().With("row", row)
		for i, column := range view.Columns {
			content, err := expr.Render(contentOf(column), env)
			if err != nil {
				return failedExpression(err)
			}
			record[i] = v.csvCell(fieldOf(column), content)
		}
		_ = out.Write(record)
	}
	out.Flush()
	v.attach(v.id()+".csv", "text/csv; charset=utf-8", file.Bytes())
	return nil
}

func (v *visit) allRowsOf(view *plan.View, filters value.Object) (all []any, _ error) {
	limit := maxCSVRows + 1
	if view.IsPagedBy(v.project.Tools[view.Call]) {
		limit = rowsPerRead
	}
	for len(all) <= maxCSVRows {
		rows, err := v.rowsOf(view, filters, len(all), limit)
		all = append(all, rows...)
		if err != nil || len(rows) < limit {
			return all, err
		}
	}
	return nil, wire.Fail(wire.Limit, "view_too_long", "that is over {rows} rows; narrow the list with its filters", maxCSVRows)
}

func (v *visit) csvCell(field string, content any) string {
	money, _ := content.(value.Object)
	if amount, isNumber := money["amount"].(json.Number); isNumber && len(money) == 2 && money["currency"] != nil {
		return v.Typed(string(amount)) + " " + value.Cell(value.Text(money["currency"]))
	}
	if number, isNumber := content.(json.Number); isNumber {
		return v.Typed(string(number))
	}
	if file, isFile := value.AsFile(content); isFile {
		content = file.Name
	}
	if option, found := v.Option(field, value.Text(content)); found {
		content = option
	}
	if content == nil {
		return ""
	}
	return value.NoFormula(value.Text(content))
}
