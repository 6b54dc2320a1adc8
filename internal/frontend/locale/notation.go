package locale

import (
	"regexp"
	"strings"
	"time"

	"golang.org/x/text/currency"
)

// A notation is how a language writes numbers, dates and quotations.
type notation struct {
	mark, group      string
	date, clock      string
	opening, closing string
}

var notations = map[Language]notation{
	English: {mark: ".", group: ",", date: "2 Jan 2006", clock: "2 Jan 15:04:05", opening: "“", closing: "”"},
	German:  {mark: ",", group: ".", date: "02.01.2006", clock: "02.01. 15:04:05", opening: "„", closing: "“"},
}

var decimalNumber = regexp.MustCompile(`^(-?)(\d+)\.(\d+)$`)

// Number writes a JSON number with all its digits. A whole number stays as it is, since it may be a year or an id.
func (l *Locale) Number(number string) string {
	parts := decimalNumber.FindStringSubmatch(number)
	if parts == nil {
		return number
	}
	whole := parts[2]
	for end := len(whole) - 3; end > 0; end -= 3 {
		whole = whole[:end] + l.notation.group + whole[end:]
	}
	return parts[1] + whole + l.notation.mark + parts[3]
}

// Typed writes a JSON number for a form, in such a way that it cannot be read as another.
func (l *Locale) Typed(number string) string {
	if parts := decimalNumber.FindStringSubmatch(number); parts != nil && len(parts[3]) == 3 && len(parts[2]) <= 3 && parts[2] != "0" {
		number += "0"
	}
	return strings.Replace(number, ".", l.notation.mark, 1)
}

// Money writes an amount with at least two decimal places.
func (l *Locale) Money(amount, currency string) string {
	if whole, places, _ := strings.Cut(amount, "."); len(places) < 2 && !strings.ContainsAny(amount, "eE") {
		amount = whole + "." + (places + "00")[:2]
	}
	return strings.TrimSuffix(l.Number(amount)+"\u00a0"+currency, "\u00a0")
}

// IsCurrency reports whether a text is a code of ISO 4217.
func IsCurrency(code string) bool {
	_, err := currency.ParseISO(code)
	return err == nil && code == strings.ToUpper(code)
}

var amountInText = regexp.MustCompile(`(^|[\s(])(-?\d+\.\d\d) ([A-Z]{3})\b`)

// withMoney writes the amounts in a text that stand before a currency.
func (l *Locale) withMoney(text string) string {
	return amountInText.ReplaceAllStringFunc(text, func(found string) string {
		parts := amountInText.FindStringSubmatch(found)
		if !IsCurrency(parts[3]) {
			return found
		}
		return parts[1] + l.Money(parts[2], parts[3])
	})
}

// Date writes a date or a time that is given as in JSON. Any other text stays as it is.
func (l *Locale) Date(text string) string {
	if day, err := time.Parse(time.DateOnly, text); err == nil {
		return day.Format(l.notation.date)
	}
	if moment, err := time.Parse(time.RFC3339, text); err == nil {
		return l.Time(moment)
	}
	return text
}

// Time writes a time in the project's zone, to the minute.
func (l *Locale) Time(t time.Time) string { return t.In(l.zone).Format(l.notation.date + ", 15:04") }

// Clock writes a time to the second, without its year.
func (l *Locale) Clock(t time.Time) string { return t.In(l.zone).Format(l.notation.clock) }

var codeName = regexp.MustCompile(`(?i)(^|[._\s])(number|id|reference|order|key|invoice)$`)

// NamesCode reports whether a field or an expression stands for a code, which is never written as a date or an amount.
func NamesCode(name string) bool { return codeName.MatchString(name) }
