package invoice

import (
	"fmt"
	"regexp"
	"strconv"
	"time"

	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/language/value"
)

// A reader keeps the first value that could not be read.
type reader struct{ err error }

func (r *reader) refuse(e *element, what string) {
	if r.err == nil {
		r.err = fmt.Errorf("<%s> in line %d is %q, which is not %s; ask the supplier for a valid file", e.name.Local, e.line, shorten(e.content()), what)
	}
}

func shorten(text field.Text) string { return value.Shorten(string(text), 60) }

var xmlDecimal = regexp.MustCompile(`^[+-]?(\d{1,30}(\.\d{0,30})?|\.\d{1,30})$`)

func (r *reader) number(e *element) field.Number {
	text := string(e.content())
	if text == "" {
		return ""
	} else if !xmlDecimal.MatchString(text) {
		r.refuse(e, "a number with a decimal point")
		return ""
	}
	return field.NumberOf(field.Number(text).Decimal())
}

// dayLayouts are those of XML Schema, and the formats 102, 203, 204, 205 and 303 of UNTDID 2379.
var dayLayouts = []string{
	time.DateOnly, "2006-01-02Z07:00", "2006-01-02T15:04:05", time.RFC3339,
	"20060102", "200601021504", "20060102150405", "200601021504-0700", "200601021504-07", "200601021504MST",
}

var yearAndPart = regexp.MustCompile(`^([12]\d{3})-?(\d\d)$`)

// date gives the last day of a month (format 610) or a week (616).
func (r *reader) date(e *element) field.Text {
	text := string(e.content())
	for _, layout := range dayLayouts {
		if day, err := time.Parse(layout, text); err == nil && day.Year() > 0 {
			return field.Text(day.Format(time.DateOnly))
		}
	}
	if parts := yearAndPart.FindStringSubmatch(text); parts != nil {
		year, _ := strconv.Atoi(parts[1]) // Both are digits.
		part, _ := strconv.Atoi(parts[2])
		switch format := e.attr("format"); {
		case format == "616" && part >= 1 && part <= 53:
			inFirstWeek := time.Date(year, time.January, 4, 0, 0, 0, 0, time.UTC)
			return field.Text(inFirstWeek.AddDate(0, 0, (7-int(inFirstWeek.Weekday()))%7+7*(part-1)).Format(time.DateOnly))
		case (format == "610" || format == "") && part >= 1 && part <= 12:
			return field.Text(time.Date(year, time.Month(part+1), 0, 0, 0, 0, 0, time.UTC).Format(time.DateOnly))
		}
	}
	if text != "" {
		r.refuse(e, "a date like 2026-03-31 or 20260331")
	}
	return ""
}

// latest returns the latest date at the first of the paths that has any.
func (r *reader) latest(e *element, paths ...string) (last field.Text) {
	for _, path := range paths {
		for _, stated := range e.all(path) {
			last = max(last, r.date(stated))
		}
		if last != "" {
			break
		}
	}
	return last
}

// sum is missing if there are no amounts.
func (r *reader) sum(amounts []*element) (sum field.Number) {
	for _, amount := range amounts {
		sum = field.NumberOf(sum.Decimal().Add(r.number(amount).Decimal()))
	}
	return sum
}

func isTrue(indicator field.Text) bool { return indicator == "true" || indicator == "1" }

// inCurrency picks the amount in the invoice's currency, as opposed to that of the tax return.
func inCurrency(amounts []*element, currency field.Text) *element {
	for _, amount := range amounts {
		if stated := amount.attr("currencyID"); stated == currency || stated == "" {
			return amount
		}
	}
	return nil
}

// taxInTaxCurrency is missing unless the tax return has a currency of its own.
func (r *reader) taxInTaxCurrency(amounts []*element, i *Invoice) field.Number {
	for _, amount := range amounts {
		if stated := amount.attr("currencyID"); stated == i.TaxCurrency && stated != i.Currency && stated != "" {
			return r.number(amount)
		}
	}
	return ""
}
