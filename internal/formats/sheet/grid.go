package sheet

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"io"
	"iter"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/shopspring/decimal"
	"github.com/xuri/excelize/v2"

	"github.com/bridle/bridle/internal/formats/charset"
	"github.com/bridle/bridle/internal/language/value"
)

const maxUnzipped = 500 << 20

// A grid is one way to see a file as rows: a sheet, or text cut at one separator.
type grid struct {
	sheet   string
	records iter.Seq2[record, error]
}

// A record is a row that is not empty, without the empty cells at its end.
type record struct {
	number int
	cells  []cell
	// isCut is set if the row has several cells, counting the empty ones.
	isCut bool
}

type cell struct {
	text string // as it is shown
	// stored is set if a workbook holds a number here. day is set if that number can be a date.
	stored, day string
	// shown is that number in its format.
	shown string
}

func newRecord(number int, cells []cell) (r record, isEmpty bool) {
	isCut := len(cells) > 1
	for len(cells) > 0 && cells[len(cells)-1].text == "" {
		cells = cells[:len(cells)-1]
	}
	return record{number, cells, isCut}, len(cells) == 0
}

func (c cell) display() string { return cmp.Or(c.shown, c.text) }

// A File is the ways in which a file can be seen as rows.
type File struct{ grids []grid }

var (
	workbookStart    = []byte("PK\x03\x04")
	oldWorkbookStart = []byte("\xD0\xCF\x11\xE0")
)

// NeedsEncoding reports whether a file is text that is not UTF-8, and does not say what else it is.
func NeedsEncoding(content []byte) bool {
	saysSo := func(start []byte) bool { return bytes.HasPrefix(content, start) }
	return !utf8.Valid(content) && !slices.ContainsFunc([][]byte{workbookStart, oldWorkbookStart, {0xFF, 0xFE}, {0xFE, 0xFF}}, saysSo)
}

// Open takes a workbook, or text in the encoding of the options.
func Open(content []byte, options Options) (File, error) {
	grids, err := gridsOf(content, options)
	return File{grids}, err
}

func gridsOf(content []byte, options Options) ([]grid, error) {
	switch {
	case bytes.HasPrefix(content, workbookStart):
		return sheets(content, options.Sheet)
	case bytes.HasPrefix(content, oldWorkbookStart):
		return nil, Fault("old_workbook", "it is an old or encrypted Excel file; save it as xlsx without a password, or as CSV")
	case bytes.HasPrefix(content, []byte("%PDF")):
		return nil, Fault("not_a_table", "it is a PDF; export the list as CSV or xlsx")
	}
	text, err := charset.Decode(content, options.Encoding)
	if mismatch, ok := errors.AsType[charset.Mismatch](err); ok {
		return nil, Fault("wrong_encoding", "row {row} is not {encoding}; set the option encoding, for Excel's CSV to windows-1252", mismatch.Line, mismatch.Encoding)
	} else if err != nil {
		return nil, Fault("unknown_encoding", "there is no encoding {encoding:q}; name one such as utf-8 or windows-1252", options.Encoding)
	}
	if at := strings.IndexRune(text, utf8.RuneError); at >= 0 {
		return nil, Fault("lost_character", "row {row} has a character that an earlier program could not read; export the file again", 1+strings.Count(text[:at], "\n"))
	}
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	var grids []grid
	for _, separator := range cmp.Or(options.Separator, ";,\t|") {
		grids = append(grids, grid{records: separated(text, separator)})
	}
	return grids, nil
}

func separated(text string, separator rune) iter.Seq2[record, error] {
	return func(yield func(record, error) bool) {
		reader := csv.NewReader(strings.NewReader(text))
		reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes, reader.TrimLeadingSpace = separator, -1, true, separator != '\t'
		for {
			fields, err := reader.Read()
			if errors.Is(err, io.EOF) {
				return
			} else if err != nil {
				yield(record{}, Fault("not_csv", "it cannot be read as CSV: {cause}", err))
				return
			}
			line, _ := reader.FieldPos(0)
			cells := make([]cell, len(fields))
			for i, field := range fields {
				cells[i].text = strings.TrimSpace(field)
				// An inch mark may stand in a value, but a quote that is never closed would swallow the rows after it.
				if _, after, _ := strings.Cut(field, "\n"); len(fields) > 1 && strings.Count(after, string(separator)) >= max(len(fields)-1, 2) {
					err = Fault("quote_not_closed", "row {row}: a quote is not closed; close or remove it", line)
				}
			}
			if r, isEmpty := newRecord(line, cells); !isEmpty && !yield(r, err) {
				return
			}
		}
	}
}

func sheets(content []byte, wanted string) (grids []grid, _ error) {
	workbook, err := excelize.OpenReader(bytes.NewReader(content), excelize.Options{UnzipSizeLimit: maxUnzipped})
	if err != nil {
		return nil, Fault("broken_workbook", "it is not a workbook that can be read ({cause}); save it as xlsx again", err)
	}
	defer workbook.Close()
	names := workbook.GetSheetList()
	if i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, wanted) }); i >= 0 {
		names = names[i : i+1]
	} else if wanted != "" {
		return nil, Fault("unknown_sheet", "it has no sheet {sheet:q}; it has {choices}", wanted, value.Choices(names))
	}
	for _, name := range names {
		records, err := recordsOf(workbook, name)
		if err != nil {
			return nil, Fault("broken_sheet", "sheet {sheet:q} cannot be read: {cause}", name, err)
		}
		grids = append(grids, grid{name, func(yield func(record, error) bool) {
			for _, r := range records {
				if !yield(r, nil) {
					return
				}
			}
		}})
	}
	return grids, nil
}

func recordsOf(workbook *excelize.File, sheet string) (records []record, _ error) {
	shown, err := workbook.GetRows(sheet)
	if err != nil {
		return nil, err
	}
	raw, err := workbook.GetRows(sheet, excelize.Options{RawCellValue: true})
	if err != nil {
		return nil, err
	}
	properties, _ := workbook.GetWorkbookProps()
	countsFrom1904 := properties.Date1904 != nil && *properties.Date1904
	for y, row := range raw {
		cells := make([]cell, len(row))
		for x, text := range row {
			cells[x].text = strings.TrimSpace(text)
			number, err := value.ParseNumber(text)
			if err != nil {
				continue
			}
			name, _ := excelize.CoordinatesToCellName(x+1, y+1)
			if kind, _ := workbook.GetCellType(sheet, name); kind != excelize.CellTypeUnset && kind != excelize.CellTypeNumber {
				continue
			}
			formatted := ""
			if y < len(shown) && x < len(shown[y]) {
				formatted = shown[y][x]
			}
			cells[x] = numberCell(number, formatted, countsFrom1904)
		}
		if r, isEmpty := newRecord(y+1, cells); !isEmpty {
			records = append(records, r)
		}
	}
	return records, nil
}

// spreadsheetDigits is how many digits a spreadsheet keeps. Any further ones are the noise of binary fractions.
const spreadsheetDigits = 15

// A number outside these years is not taken for a date.
const firstYear, endYear = 1950, 2200

func numberCell(number decimal.Decimal, shown string, countsFrom1904 bool) cell {
	digits := len(number.Abs().Coefficient().String())
	number = number.Round(int32(spreadsheetDigits-digits) - number.Exponent())
	c := cell{text: number.String(), stored: number.String(), shown: shown}
	if strings.TrimLeft(shown, "0") == c.stored { // A code keeps the leading zeros of its format.
		c.text = shown
	}
	day, err := excelize.ExcelDateToTime(number.InexactFloat64(), countsFrom1904)
	if err == nil && day.Year() >= firstYear && day.Year() < endYear {
		c.day = day.Format(time.DateOnly)
	}
	return c
}
