package sheet

import (
	"cmp"
	"strings"
	"time"

	"github.com/shopspring/decimal"
	"github.com/xuri/excelize/v2"
)

// spreadsheetDigits is how many digits a spreadsheet keeps. Any further ones are the noise of binary fractions.
const spreadsheetDigits = 15

// A number outside these years is not taken for a date.
const firstYear, endYear = 1950, 2200

// styleSheet is what a workbook's styles say about numbers.
type styleSheet struct {
	Formats []struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	} `xml:"numFmts>numFmt"`
	Styles []struct {
		Format int `xml:"numFmtId,attr"`
	} `xml:"cellXfs>xf"`
}

// numberFormats shows numbers as a spreadsheet does. excelize does that only for a cell, so each passes through one.
type numberFormats struct {
	styleSheet
	countsFrom1904 bool
	scratch        *excelize.File
	scratchStyles  map[int]int // by format
}

func newNumberFormats(styles styleSheet, countsFrom1904 bool) *numberFormats {
	return &numberFormats{styleSheet: styles, countsFrom1904: countsFrom1904, scratchStyles: map[int]int{}}
}

func (f *numberFormats) cellOf(number decimal.Decimal, style int) (c cell, err error) {
	digits := len(number.Abs().Coefficient().String())
	number = number.Round(int32(spreadsheetDigits-digits) - number.Exponent())
	c.stored = number.String()
	c.text, c.shown = c.stored, c.stored
	const general = 0
	if style >= 0 && style < len(f.Styles) && f.Styles[style].Format != general {
		c.shown, err = f.show(c.stored, f.Styles[style].Format)
	}
	if strings.TrimLeft(c.shown, "0") == c.stored { // A code keeps the leading zeros of its format.
		c.text = c.shown
	}
	day, notADay := excelize.ExcelDateToTime(number.InexactFloat64(), f.countsFrom1904)
	if notADay == nil && day.Year() >= firstYear && day.Year() < endYear {
		c.day = day.Format(time.DateOnly)
	}
	return c, err
}

func (f *numberFormats) show(number string, format int) (string, error) {
	const sheet, place = "Sheet1", "A1"
	style, err := f.scratchStyle(format)
	if err := cmp.Or(err, f.scratch.SetCellDefault(sheet, place, number), f.scratch.SetCellStyle(sheet, place, place, style)); err != nil {
		return "", err
	}
	return f.scratch.GetCellValue(sheet, place)
}

func (f *numberFormats) scratchStyle(format int) (int, error) {
	if style, known := f.scratchStyles[format]; known {
		return style, nil
	}
	if f.scratch == nil {
		f.scratch = excelize.NewFile()
		_ = f.scratch.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &f.countsFrom1904}) // A new file takes them.
	}
	const maxFormats, longestCode = 1000, 255 // Excel has room for 250 of that length.
	wanted := excelize.Style{NumFmt: format}
	for _, own := range f.Formats {
		if own.ID == format && own.Code != "" && len(own.Code) <= longestCode && len(f.scratchStyles) < maxFormats {
			wanted = excelize.Style{CustomNumFmt: &own.Code}
		}
	}
	style, err := f.scratch.NewStyle(&wanted)
	f.scratchStyles[format] = style
	return style, err
}
