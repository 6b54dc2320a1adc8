package sheet

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"

	"github.com/bridle/bridle/internal/formats/charset"
	"github.com/bridle/bridle/internal/language/value"
)

// Output is a table to be written. Its cells are users' JSON.
type Output struct {
	Columns []string
	Rows    []value.Object
}

// CSV writes the table as text. The separator is a comma by default, or a semicolon beside a decimal comma.
func (o Output) CSV(options Options) ([]byte, error) {
	var text strings.Builder
	w := csv.NewWriter(&text)
	w.UseCRLF = true
	w.Comma, _ = utf8.DecodeRuneInString(cmp.Or(options.Separator, map[bool]string{true: ";", false: ","}[options.Decimal == "comma"]))
	cells := make([]string, len(o.Columns))
	for y := range len(o.Rows) + 1 {
		for x := range cells {
			cells[x] = csvCell(o.at(x, y), options)
		}
		if err := w.Write(cells); err != nil {
			return nil, err
		}
	}
	w.Flush()
	return charset.Encode(text.String(), options.Encoding)
}

// at counts the header as row 0.
func (o Output) at(x, y int) any {
	if y == 0 {
		return o.Columns[x]
	}
	return o.Rows[y-1][o.Columns[x]]
}

var signedNumber = regexp.MustCompile(`^-[\d.,]*$`)

func csvCell(v any, options Options) string {
	text := value.Text(v)
	_, isNumber := v.(json.Number)
	switch {
	case v == nil:
		return ""
	case isNumber && options.Decimal == "comma":
		return strings.Replace(text, ".", ",", 1)
	case isNumber || signedNumber.MatchString(text):
		return text
	default:
		return value.NoFormula(text)
	}
}

// Workbook writes the table as xlsx. Text is stored as text, which a spreadsheet never evaluates.
func (o Output) Workbook(options Options) ([]byte, error) {
	const firstSheet, shortDate = "Sheet1", 14
	workbook := excelize.NewFile()
	defer workbook.Close()
	name := cmp.Or(options.Sheet, firstSheet)
	if err := workbook.SetSheetName(firstSheet, name); err != nil {
		return nil, err
	}
	bold, boldErr := workbook.NewStyle(&excelize.Style{Font: &excelize.Font{Bold: true}})
	date, dateErr := workbook.NewStyle(&excelize.Style{NumFmt: shortDate})
	w, err := workbook.NewStreamWriter(name)
	if err := cmp.Or(boldErr, dateErr, err); err != nil {
		return nil, err
	}
	if err := o.layOut(w); err != nil {
		return nil, err
	}
	cells := make([]any, len(o.Columns))
	for y := range len(o.Rows) + 1 {
		for x, column := range o.Columns {
			cell, err := workbookCell(o.at(x, y), date)
			if err != nil {
				return nil, fmt.Errorf("row %d: %s %w", y+1, column, err)
			}
			if y == 0 {
				cell = excelize.Cell{StyleID: bold, Value: column}
			}
			cells[x] = cell
		}
		if err := w.SetRow(fmt.Sprint("A", y+1), cells); err != nil {
			return nil, err
		}
	}
	if err := w.Flush(); err != nil {
		return nil, err
	}
	var content bytes.Buffer
	err = workbook.Write(&content)
	return content.Bytes(), err
}

// layOut keeps the header in view, and makes each column as wide as its first cells.
func (o Output) layOut(w *excelize.StreamWriter) error {
	const sample, narrowest, widest = 100, 10, 60
	for x := range o.Columns {
		width := narrowest
		for y := range min(len(o.Rows), sample) + 1 {
			width = max(width, utf8.RuneCountInString(value.Text(o.at(x, y))))
		}
		if err := w.SetColWidth(x+1, x+1, float64(min(width, widest)+2)); err != nil {
			return err
		}
	}
	return w.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"})
}

var notInXML = regexp.MustCompile("[\x00-\x08\x0B\x0C\x0E-\x1F]")

func workbookCell(v any, dateStyle int) (excelize.Cell, error) {
	switch v := v.(type) {
	case nil, bool:
		return excelize.Cell{Value: v}, nil
	case json.Number:
		// A longer number is written as text, since a spreadsheet would round it.
		if number, err := value.ParseNumber(string(v)); err == nil && len(strings.Trim(number.Abs().String(), "0.")) <= spreadsheetDigits {
			return excelize.Cell{Value: number.InexactFloat64()}, nil
		}
	}
	text := value.Text(v)
	day, err := time.Parse(time.DateOnly, text)
	switch {
	case err == nil && day.Year() >= firstYear && day.Year() < endYear:
		return excelize.Cell{StyleID: dateStyle, Value: day}, nil
	case utf8.RuneCountInString(text) > excelize.TotalCellChars:
		return excelize.Cell{}, fmt.Errorf("has over %d characters, the most that a cell holds; shorten it, or write CSV", excelize.TotalCellChars)
	case notInXML.MatchString(text):
		return excelize.Cell{}, fmt.Errorf("holds the character %q, which a workbook cannot; remove it, or write CSV", notInXML.FindString(text))
	default:
		return excelize.Cell{Value: text}, nil
	}
}
