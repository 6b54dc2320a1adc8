package sheet

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/bridle/bridle/internal/language/value"
)

// Type is what a column holds.
type Type int

// The types.
const (
	Text Type = iota
	// Code is text that a spreadsheet may have taken for a number.
	Code
	Number
	Date
	Flag
)

// A notation is one way to write numbers or dates. It reports false for text that is not written so.
type notation func(text string) (string, bool)

// A spelling has, for numbers and for dates, the notations that a file may be using.
type spelling map[Type][]notation

var (
	notations = map[string]notation{
		"comma": numberWith(",", "."), "point": numberWith(".", ","),
		"day-first": dateWith("2/1/2006", "2/1/06", "2-1-2006"), "month-first": dateWith("1/2/2006", "1/2/06", "1-2-2006"),
	}
	choices = map[Type][]string{Number: {"comma", "point"}, Date: {"day-first", "month-first"}}
	unclear = map[Type]error{
		Number: errors.New("can be read in two ways; set the option decimal to comma or point"),
		Date:   errors.New("can be read in two ways; set the option dates to day-first or month-first"),
	}
	wrong = map[Type]error{
		Number: errors.New("is not a number as this file writes them"),
		Date:   errors.New("is not a date as this file writes them"),
	}
)

// spelling takes the notation that an option names. Without one, it drops a notation
// if some cells can only be read in the other, and none only in this one.
func (h header) spelling(rows []record, options Options) spelling {
	s := spelling{}
	for t, given := range map[Type]string{Number: options.Decimal, Date: options.Dates} {
		first, second := notations[choices[t][0]], notations[choices[t][1]]
		onlyFirst, onlySecond := 0, 0
		for _, row := range rows {
			for _, column := range h.layout.Columns {
				if c := h.cell(row, column); column.Type == t && c.stored == "" && c.text != "" {
					_, a := first(c.text)
					if _, b := second(c.text); a && !b {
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

func (s spelling) read(c cell, t Type) (string, error) {
	switch {
	case t == Code && rounded.MatchString(c.text):
		return "", errors.New("a spreadsheet has rounded; export it again, with the column as text")
	case t == Code:
		return norm.NFKC.String(c.text), nil
	case t == Text:
		return norm.NFC.String(c.text), nil
	case t == Flag:
		return flag(c.text)
	case t == Number && c.stored != "":
		return c.stored, nil
	case t == Date && c.day != "":
		return c.day, nil
	}
	var readings []string
	for _, read := range s[t] {
		if reading, ok := read(c.text); ok {
			readings = append(readings, reading)
		}
	}
	readings = slices.Compact(readings)
	switch len(readings) {
	case 0:
		return "", wrong[t]
	case 1:
		return readings[0], nil
	default:
		return "", unclear[t]
	}
}

func flag(text string) (string, error) {
	switch strings.ToLower(text) {
	case "1", "x", "y", "yes", "true", "j", "ja", "wahr", "l", "s": // SAP marks a deleted line with L, and a locked one with S.
		return "true", nil
	case "", "0", "-", "n", "no", "false", "nein", "falsch":
		return "", nil
	default:
		return "", errors.New("is neither yes nor no")
	}
}

var (
	currency = regexp.MustCompile(`\s*(\p{Sc}|EUR|USD|CHF|GBP)\s*`)
	// A currency stands before or after a number. Inside one, as in 12€50, leaving it out would change the value.
	outerCurrency = regexp.MustCompile(`^([-−+(]?)` + currency.String() + `|` + currency.String() + `([-)]?)$`)
	negative      = regexp.MustCompile(`^(?:[-−](.*)|(.*)-|\((.*)\))$`)
	blanks        = strings.NewReplacer("\u00A0", " ", "\u202F", " ", "’", "'")
)

func numberWith(mark, group string) notation {
	shape := regexp.MustCompile(`^(\d{0,30}|[1-9]\d{0,2}(?:[` + group + ` ']\d{3}){1,9})(?:[` + mark + `](\d{1,30}))?$`)
	return func(text string) (string, bool) {
		text, sign := strings.TrimPrefix(outerCurrency.ReplaceAllString(blanks.Replace(text), "$1$4"), "+"), ""
		if negative.MatchString(text) {
			text, sign = negative.ReplaceAllString(text, "$1$2$3"), "-"
		}
		parts := shape.FindStringSubmatch(text)
		if parts == nil || text == "" {
			return "", false
		}
		number, err := value.ParseNumber(sign + "0" + normalizeHeader(parts[1]) + "." + parts[2] + "0")
		return number.String(), err == nil
	}
}

var (
	clearDates = []string{"2006-1-2", "2.1.2006", "2.1.06", "20060102", "2006/1/2", "2006.1.2"}
	namedDates = []string{"2 Jan 2006", "2 Jan 06", "Jan 2 2006"}
	timeOfDay  = regexp.MustCompile(`(?i)[ T]\d{1,2}:\d{2}.*$`)
	words      = regexp.MustCompile(`\pL+|\d+`)
	months     = strings.NewReplacer("mär", "mar", "mrz", "mar", "mai", "may", "okt", "oct", "dez", "dec")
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
		for _, layout := range layouts {
			if day, err := time.Parse(layout, text); err == nil && day.Year() > 0 {
				return day.Format(time.DateOnly), true
			}
		}
		return "", false
	}
}
