package sheet

import (
	"encoding/xml"
	"fmt"
	"iter"
	"regexp"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/bridle/bridle/internal/formats/xmlfile"
	"github.com/bridle/bridle/internal/language/value"
)

var errTooMuchText = fmt.Errorf("%w: it has over %d MB of text", value.ErrTooLarge, maxText>>20)

// readTexts reads those that cells name by their number.
func (w *workbook) readTexts(r *xmlfile.Reader) error {
	for size := 0; size <= maxText; {
		element, err := next(r)
		if err != nil {
			return err
		}
		if element.Name.Local == "si" {
			text, err := textOf(r)
			if err != nil {
				return err
			}
			w.texts, size = append(w.texts, text), size+len(text)
		}
	}
	return errTooMuchText
}

func next(r *xmlfile.Reader) (xml.StartElement, error) {
	for {
		token, err := r.Token()
		if element, starts := token.(xml.StartElement); starts || err != nil {
			return element, err
		}
	}
}

// textOf reads to the end of a cell or a shared text. It leaves out formulas, and hints on how to pronounce.
func textOf(r *xmlfile.Reader) (string, error) {
	var text strings.Builder
	var open []string
	for text.Len() <= maxText {
		token, err := r.Token()
		switch token := token.(type) {
		case nil:
			return "", err
		case xml.StartElement:
			open = append(open, token.Name.Local)
		case xml.CharData:
			if n := len(open); n > 0 && (open[n-1] == "v" || open[n-1] == "t") && (n == 1 || open[n-2] != "rPh") {
				text.Write(token)
			}
		case xml.EndElement:
			if len(open) == 0 {
				return unescaped(text.String()), nil
			}
			open = open[:len(open)-1]
		}
	}
	return "", errTooMuchText
}

// A workbook writes a character that XML cannot hold as _x000D_.
var escape = regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`)

func unescaped(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	return escape.ReplaceAllStringFunc(text, func(found string) string {
		code, _ := strconv.ParseUint(found[2:6], 16, 16)
		return string(rune(code))
	})
}

func attribute(element xml.StartElement, name string) string {
	for _, a := range element.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

func (w *workbook) records(sheet namedPart) iter.Seq2[record, error] {
	return func(yield func(record, error) bool) {
		reader, wanted := rowReader{workbook: w}, true
		flush := func() {
			if wanted && len(reader.row.cells) > 0 {
				wanted = yield(reader.row, nil)
			}
		}
		err := w.read(sheet.part, streamed, func(r *xmlfile.Reader) error {
			for wanted {
				element, err := next(r)
				switch element.Name.Local {
				case "row":
					flush()
					reader.beginRow(element)
				case "c":
					err = reader.readCell(r, element)
				}
				if err != nil {
					return err
				}
			}
			return nil
		})
		if err == nil {
			flush()
		} else {
			yield(record{}, Fault("broken_sheet", "sheet {sheet:q} cannot be read: {cause}", sheet.name, err))
		}
	}
}

// A rowReader counts for itself where a row or a cell does not say its place.
type rowReader struct {
	*workbook
	row    record
	column int // of the last cell, from 1
	size   int // of the row's texts
}

func (r *rowReader) beginRow(element xml.StartElement) {
	number, err := strconv.Atoi(attribute(element, "r"))
	if err != nil {
		number = r.row.number + 1
	}
	r.row, r.column, r.size = record{number: number}, 0, 0
}

func (r *rowReader) readCell(from *xmlfile.Reader, element xml.StartElement) error {
	text, err := textOf(from)
	r.column++
	if place := attribute(element, "r"); place != "" && err == nil {
		r.column, _, err = excelize.CellNameToCoordinates(place)
	}
	if err != nil {
		return err
	}
	c, err := r.cellOf(strings.TrimSpace(text), element)
	r.size += len(c.text)
	switch {
	case err != nil || c.text == "":
		return err
	case r.column > excelize.MaxColumns:
		return excelize.ErrColumnNumber
	case r.size > maxLine:
		return fmt.Errorf("row %d is over %d MB long", r.row.number, maxLine>>20)
	}
	if lacking := r.column - len(r.row.cells); lacking > 0 {
		r.row.cells = append(r.row.cells, make([]cell, lacking)...)
	}
	r.row.cells[r.column-1], r.row.isCut = c, len(r.row.cells) > 1
	return nil
}

func (w *workbook) cellOf(text string, element xml.StartElement) (cell, error) {
	switch kind := attribute(element, "t"); {
	case text == "":
	case kind == "s":
		index, err := strconv.Atoi(text)
		if err != nil || index < 0 || index >= len(w.texts) {
			return cell{}, fmt.Errorf("the text of cell %s is missing", attribute(element, "r"))
		}
		text = strings.TrimSpace(w.texts[index])
	case kind == "" || kind == "n":
		if number, err := value.ParseNumber(text); err == nil {
			style, _ := strconv.Atoi(attribute(element, "s"))
			return w.formats.cellOf(number, style)
		}
	}
	return cell{text: text}, nil
}
