package filetool

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/formats/sheet"
	"github.com/bridle/bridle/internal/language/value"
)

type readOptions struct {
	sheet.Options
	Columns   map[string]column `json:"columns"`
	HeaderRow int               `json:"header_row"`
}

// A column is typed by a workflow. A bare name is short for its type.
type column struct {
	Type     string `json:"type"`
	Header   string `json:"header"`
	Optional bool   `json:"optional"`
}

func (c *column) UnmarshalJSON(data []byte) error {
	type inFull column
	if json.Unmarshal(data, &c.Type) == nil {
		return nil
	}
	return json.Unmarshal(data, (*inFull)(c))
}

func (c column) named(field string) sheet.Column {
	types := map[string]sheet.Type{"string": sheet.Text, "number": sheet.Number, "integer": sheet.Number, "date": sheet.Date, "boolean": sheet.Flag}
	return sheet.Column{
		Field: field, Type: types[c.Type], Headers: strings.ReplaceAll(c.Header, ",", " "),
		Required: !c.Optional, Sparse: c.Type == "string" || c.Type == "boolean",
	}
}

// typed turns the text that the reader has made plain into a value.
func (c column) typed(text string) (any, error) {
	switch {
	case c.Type == "boolean":
		return text != "", nil
	case c.Type == "" || c.Type == "string":
		return text, nil
	case text == "":
		return nil, nil
	case c.Type == "date":
		return text, nil
	case c.Type == "integer" && strings.Contains(text, "."):
		return nil, fmt.Errorf("is %s, which is no integer", text)
	default:
		return json.Number(text), nil
	}
}

func (j job) readSheet(context.Context) (any, error) {
	var options readOptions
	if err := value.Convert(value.Canonical(j.all), &options); err != nil {
		return nil, err
	}
	var typed []sheet.Column
	for _, field := range value.Keys(options.Columns) {
		typed = append(typed, options.Columns[field].named(field))
	}
	file, err := sheet.Open(j.content, options.Options)
	if err != nil {
		return nil, err
	}
	table, err := file.ReadWhole(typed, options.HeaderRow, options.Options)
	if err != nil {
		return nil, err
	}
	rows := make([]any, len(table.Rows))
	for i, row := range table.Rows {
		fields := make(value.Object, len(row.Fields))
		for name, text := range row.Fields {
			fields[name], err = options.Columns[name].typed(text)
			if err != nil {
				return nil, fmt.Errorf("row %d: %s %w", row.Number, name, err)
			}
		}
		rows[i] = fields
	}
	return value.Object{"rows": rows, "columns": listOf(table.Columns), "above": listOf(table.Above)}, nil
}

func listOf(texts []string) []any {
	list := make([]any, len(texts))
	for i, text := range texts {
		list[i] = text
	}
	return list
}

type writeOptions struct {
	sheet.Options
	Columns []string `json:"columns"`
	BOM     bool     `json:"bom"`
}

func (j job) writeSheet(ctx context.Context) (any, error) {
	var options writeOptions
	if err := value.Convert(value.Merge(j.all, value.Object{"rows": nil}), &options); err != nil {
		return nil, err
	}
	rows, _ := j.all["rows"].([]any)
	if len(rows) > sheet.MaxRows {
		return nil, fmt.Errorf("it would have over %d rows; split it", sheet.MaxRows)
	}
	content, err := options.write(outputOf(rows, options.Columns), j.Name)
	if err != nil {
		return nil, err
	}
	return j.keep(ctx, j.Name, content)
}

// outputOf puts the columns that are named first, and then the other fields by the alphabet.
func outputOf(rows []any, named []string) sheet.Output {
	output, others := sheet.Output{Rows: make([]value.Object, len(rows))}, map[string]bool{}
	for i, row := range rows {
		output.Rows[i], _ = row.(value.Object) // The tool's input has made sure.
		for field := range output.Rows[i] {
			others[field] = true
		}
	}
	for _, name := range named {
		delete(others, name)
	}
	output.Columns = slices.Concat(named, value.Keys(others))
	return output
}

func (o writeOptions) write(output sheet.Output, name string) ([]byte, error) {
	const maxColumns = 1000
	switch ending := strings.ToLower(path.Ext(name)); {
	case len(output.Columns) > maxColumns:
		return nil, fmt.Errorf("its rows have over %d different fields; give them the same ones", maxColumns)
	case ending == ".xlsx":
		return output.Workbook(o.Options)
	case ending != ".csv" && ending != ".txt":
		return nil, errors.New("its name must end in .xlsx, .csv or .txt")
	case !o.BOM:
		return output.CSV(o.Options)
	case !strings.EqualFold(cmp.Or(o.Encoding, "utf-8"), "utf-8"):
		return nil, errors.New("a byte order mark is for UTF-8; leave out bom or encoding")
	}
	content, err := output.CSV(o.Options)
	return append([]byte("\uFEFF"), content...), err
}
