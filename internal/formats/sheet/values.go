package sheet

import (
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
)

// Type is what a column holds.
type Type int

// The types.
const (
	Text Type = iota
	// Code is text that a spreadsheet may have taken for a number.
	Code
	Number
	// Percent is a number that may have a percent sign.
	Percent
	Date
	Flag
)

// A notation is one way to write numbers or dates. It reports false for text that is not written so.
type notation func(text string) (string, bool)

// A spelling has, for numbers and for dates, the notations that a file may be using.
type spelling map[Type][]notation

var (
	notations = map[string]notation{
		"comma": withComma, "point": withPoint,
		"day-first": dateWith("2/1/2006", "2/1/06", "2-1-2006"), "month-first": dateWith("1/2/2006", "1/2/06", "1-2-2006"),
	}
	choices = map[Type][]string{Number: {"comma", "point"}, Date: {"day-first", "month-first"}}
)

// A flaw is why a cell cannot be read.
type flaw int

const (
	sound flaw = iota
	roundedCode
	noFlag
	noNumber
	noDate
	unclearNumber
	unclearDate
)

func (f flaw) explain(row int, column, text string) message.Message {
	switch f {
	case roundedCode:
		return message.New("rounded_code", "row {row}: {column} is {value:q}, which a spreadsheet has rounded; export it again, with the column as text", row, column, text)
	case noFlag:
		return message.New("not_a_flag", "row {row}: {column} is {value:q}, which is neither yes nor no", row, column, text)
	case noNumber:
		return message.New("not_a_number", "row {row}: {column} is {value:q}, which is not a number as this file writes them", row, column, text)
	case noDate:
		return message.New("not_a_date", "row {row}: {column} is {value:q}, which is not a date as this file writes them", row, column, text)
	case unclearNumber:
		return message.New("unclear_number", "row {row}: {column} is {value:q}, which can be read in two ways; set the option decimal to comma or point", row, column, text)
	default:
		return message.New("unclear_date", "row {row}: {column} is {value:q}, which can be read in two ways; set the option dates to day-first or month-first", row, column, text)
	}
}

// bare returns the type whose notations a cell is written in, and its text in that notation.
func (t Type) bare(text string) (Type, string) {
	if t == Percent {
		return Number, strings.TrimSpace(strings.Trim(text, "%"))
	}
	return t, text
}

// spelling takes the notation that an option names. Without one, it drops a notation
// if some cells can only be read in the other, and none only in this one.
func (h Header) spelling(rows []record, options Options) spelling {
	s := spelling{}
	for t, given := range map[Type]string{Number: options.Decimal, Date: options.Dates} {
		first, second := notations[choices[t][0]], notations[choices[t][1]]
		onlyFirst, onlySecond := 0, 0
		for _, row := range rows {
			for _, column := range h.layout.Columns {
				c := h.cell(row, column.Field)
				if written, text := column.Type.bare(c.text); written == t && c.stored == "" && text != "" {
					_, a := first(text)
					if _, b := second(text); a && !b {
						onlyFirst++
					} else if b && !a {
						onlySecond++
					}
				}
			}
		}
		switch {
		case slices.Contains(choices[t], given):
			s[t] = []notation{notations[given]}
		case onlyFirst > 0 && onlySecond == 0:
			s[t] = []notation{first}
		case onlySecond > 0 && onlyFirst == 0:
			s[t] = []notation{second}
		default:
			s[t] = []notation{first, second}
		}
	}
	return s
}

var rounded = regexp.MustCompile(`^\d[.,]\d+E\+\d+$`)

// ERPs write these where a date was never set.
var emptyDate = regexp.MustCompile(`^([0./-]+|0001-01-01.*|01[./]01[./]0001|1753-01-01.*)$`)

func (s spelling) read(c cell, t Type) (string, flaw) {
	switch {
	case c.text == "" || t == Date && emptyDate.MatchString(c.text):
		return "", sound
	case t == Code && rounded.MatchString(c.text):
		return "", roundedCode
	case t == Code:
		return norm.NFKC.String(c.text), sound
	case t == Text:
		return norm.NFC.String(c.text), sound
	case t == Flag:
		return flag(c.text)
	case t == Percent && c.stored != "" && strings.Contains(c.shown, "%"): // A workbook holds 0.2 and shows 20%.
		fraction, _ := value.ParseNumber(c.stored)
		return fraction.Shift(2).String(), sound
	case (t == Number || t == Percent) && c.stored != "":
		return c.stored, sound
	case t == Date && c.day != "":
		return c.day, sound
	}
	t, text := t.bare(c.text)
	var readings []string
	for _, read := range s[t] {
		if reading, ok := read(text); ok {
			readings = append(readings, reading)
		}
	}
	readings = slices.Compact(readings)
	switch len(readings) {
	case 0:
		return "", map[Type]flaw{Number: noNumber, Date: noDate}[t]
	case 1:
		return readings[0], sound
	default:
		return "", map[Type]flaw{Number: unclearNumber, Date: unclearDate}[t]
	}
}

func flag(text string) (string, flaw) {
	// SAP marks a deleted line with L, and a locked one with S. Databases of Microsoft's write true as -1.
	if slices.Contains([]string{"1", "-1", "x", "y", "yes", "true", "j", "ja", "wahr", "l", "s"}, strings.ToLower(text)) {
		return "true", sound
	}
	if SaysNothing(text) {
		return "", sound
	}
	return "", noFlag
}

// SaysNothing reports whether a cell is empty, zero or no.
func SaysNothing(text string) bool {
	return strings.Trim(text, "0.,-–%€ ") == "" || slices.Contains([]string{"n", "no", "false", "nein", "falsch", "none", "null", "keine"}, strings.ToLower(text))
}

var (
	currency = regexp.MustCompile(`\s*(\p{Sc}|EUR|USD|CHF|GBP)\s*`)
	// A currency stands before or after a number. Inside one, as in 12€50, leaving it out would change the value.
	outerCurrency = regexp.MustCompile(`^([-−+(]?)` + currency.String() + `|` + currency.String() + `([-)]?)$`)
	negative      = regexp.MustCompile(`^(?:[-−](.*)|(.*)-|\((.*)\))$`)
	blanks        = strings.NewReplacer("\u00A0", " ", "\u202F", " ", "’", "'")
)

// Readings returns the numbers that a text can stand for, with a decimal comma or a point: none, one or two.
func Readings(text string) (numbers []string) {
	for _, read := range []notation{withComma, withPoint} {
		if number, ok := read(text); ok && !slices.Contains(numbers, number) {
			numbers = append(numbers, number)
		}
	}
	return numbers
}

var withComma, withPoint = numberWith(",", "."), numberWith(".", ",")

func numberWith(mark, group string) notation {
	shape := regexp.MustCompile(`^(\d{0,30}|[1-9]\d{0,2}(?:[` + group + ` ']\d{3}){1,9})(?:[` + mark + `](\d{1,30}))?$`)
	// From 1E+11 on, an exponent is the sign of digits that a spreadsheet has dropped.
	scientific := regexp.MustCompile(`^-?\d(?:[` + mark + `]\d{1,20})?[eE](?:-0?[12]?\d|\+?0?(?:\d|10))$`)
	return func(text string) (string, bool) {
		if scientific.MatchString(text) {
			number, err := value.ParseNumber(strings.Replace(text, mark, ".", 1))
			return number.String(), err == nil
		}
		text, sign := strings.TrimPrefix(outerCurrency.ReplaceAllString(blanks.Replace(text), "$1$4"), "+"), ""
		if negative.MatchString(text) {
			text, sign = negative.ReplaceAllString(text, "$1$2$3"), "-"
		}
		parts := shape.FindStringSubmatch(text)
		if parts == nil || text == "" {
			return "", false
		}
		number, err := value.ParseNumber(sign + "0" + normalize(parts[1]) + "." + parts[2] + "0")
		return number.String(), err == nil
	}
}

var (
	clearDates = []string{"2006-1-2", "2.1.2006", "2.1.06", "20060102", "2006/1/2", "2006.1.2"}
	namedDates = []string{"2 Jan 2006", "2 Jan 06", "Jan 2 2006"}
	timeOfDay  = regexp.MustCompile(`(?i)[ T]\d{1,2}:\d{2}.*$`)
	// DATEV writes 31032026. No year comes first in that, since it would have a 20th month.
	dayFirstDigits = regexp.MustCompile(`^\d{4}(19|20)\d\d$`)
	words          = regexp.MustCompile(`\pL+|\d+`)
	months         = strings.NewReplacer("mär", "mar", "mrz", "mar", "mai", "may", "okt", "oct", "dez", "dec")
)

func dateWith(own ...string) notation {
	return func(text string) (string, bool) {
		text, layouts := timeOfDay.ReplaceAllString(text, ""), slices.Concat(clearDates, own)
		if parts := words.FindAllString(strings.ToLower(text), -1); strings.ContainsFunc(text, unicode.IsLetter) {
			for i, part := range parts {
				if letters := []rune(part); unicode.IsLetter(letters[0]) {
					parts[i] = months.Replace(string(letters[:min(3, len(letters))]))
				}
			}
			text, layouts = strings.Join(parts, " "), namedDates
		}
		if dayFirstDigits.MatchString(text) {
			layouts = []string{"02012006"}
		}
		for _, layout := range layouts {
			if day, err := time.Parse(layout, text); err == nil && day.Year() > 0 {
				return day.Format(time.DateOnly), true
			}
		}
		return "", false
	}
}
