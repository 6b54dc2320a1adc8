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
	"unicode/utf8"

	"github.com/bridle/bridle/internal/formats/charset"
)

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
	if err := longLine(text); err != nil {
		return nil, err
	}
	var grids []grid
	for _, separator := range cmp.Or(options.Separator, ";,\t|") {
		grids = append(grids, grid{records: separated(text, separator)})
	}
	return grids, nil
}

// maxLine bounds a row before the library cuts it into cells.
const maxLine = 1 << 20

func longLine(text string) error {
	number := 0
	for line := range strings.Lines(text) {
		number++
		if len(line) > maxLine {
			return Fault("row_too_long", "row {row} is over {megabytes} MB long; export the list again, with a line for each row", number, maxLine>>20)
		}
	}
	return nil
}

func separated(text string, separator rune) iter.Seq2[record, error] {
	return func(yield func(record, error) bool) {
		source := &io.LimitedReader{R: strings.NewReader(text)}
		reader := csv.NewReader(source)
		reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes, reader.TrimLeadingSpace = separator, -1, true, separator != '\t'
		reader.ReuseRecord = true
		for {
			source.N = 2 * maxLine
			fields, err := reader.Read()
			switch {
			case errors.Is(err, io.EOF) && source.N == 0: // The library reads on past empty lines, and has come to the limit.
				continue
			case errors.Is(err, io.EOF):
				return
			case err != nil:
				yield(record{}, Fault("not_csv", "it cannot be read as CSV: {cause}", err))
				return
			}
			line, _ := reader.FieldPos(0)
			if source.N == 0 || swallowsRows(fields, separator) {
				err = Fault("quote_not_closed", "row {row}: a quote is not closed; close or remove it", line)
			}
			if r := recordOf(line, fields); (len(r.cells) > 0 || err != nil) && !yield(r, err) {
				return
			}
		}
	}
}

// swallowsRows tells a quote that is never closed from an inch mark, which may stand in a value.
func swallowsRows(fields []string, separator rune) bool {
	return len(fields) > 1 && slices.ContainsFunc(fields, func(field string) bool {
		_, after, _ := strings.Cut(field, "\n")
		return strings.Count(after, string(separator)) >= max(len(fields)-1, 2)
	})
}

func recordOf(number int, fields []string) record {
	r := record{number: number, isCut: len(fields) > 1}
	for len(fields) > 0 && strings.TrimSpace(fields[len(fields)-1]) == "" {
		fields = fields[:len(fields)-1]
	}
	r.cells = make([]cell, len(fields))
	for i, field := range fields {
		r.cells[i].text = strings.TrimSpace(field)
	}
	return r
}
