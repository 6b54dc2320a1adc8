package check

import (
	"regexp"
	"strings"

	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/identifier"
	"github.com/bridle/bridle/internal/apps/payables/invoice"
	"github.com/bridle/bridle/internal/protocol/message"
)

// Keyed is what a model or a person has read off a PDF, and the PDF's text if it has any.
type Keyed struct {
	Form      invoice.Form `json:"entry"`
	Text      string       `json:"text,omitempty"`
	Tolerance Tolerance    `json:"tolerance"`
}

// Document makes an invoice of what was keyed in. Its doubts say where that disagrees with itself or with the text.
func (k Keyed) Document() Document {
	d := DocumentOf(k.Form.Invoice())
	c := checker{Case: Case{Invoice: d, Tolerance: k.Tolerance}}
	c.sums()
	c.accounts()
	if k.Text != "" {
		c.printed(k.Text)
	}
	for _, finding := range c.Findings {
		if finding.Verdict != Post {
			d.Doubts = append(d.Doubts, finding)
		}
	}
	return d
}

// printed checks that the number, the total and the IBAN occur in the PDF's text, and so were not made up.
func (c *checker) printed(page string) {
	i := c.Invoice
	require := func(check string, what field.Text, found bool) {
		if !found {
			c.note(check, Person, "to be in the PDF's text", what, message.New("not_printed", "{value} is not in the PDF's text.", what))
		}
	}
	require("printed_number", i.Number, numberOccurs(page, i.Number))
	require("printed_total", field.Text(i.GrossTotal), amountOccurs(page, i.GrossTotal))
	for _, iban := range i.IBANs {
		require("printed_iban", field.Text(iban), strings.Contains(identifier.Bare(page), iban))
	}
}

// numberOccurs allows other separators, but no further letter or digit on either side.
func numberOccurs(page string, number field.Text) bool {
	characters := strings.Split(identifier.Bare(number), "")
	pattern, err := regexp.Compile(`(?i)(^|[^\pL\d])` + strings.Join(characters, `[^\pL\d\n]{0,3}`) + `($|[^\pL\d])`)
	return len(characters) > 0 && err == nil && pattern.MatchString(page)
}

var printedAmount = regexp.MustCompile(`\d{1,3}(?:[.,'’ \x{A0}\x{202F}]\d{3})+(?:[.,]\d{1,2})?\b|\d+(?:[.,]\d{1,2})?\b`)

// amountOccurs reads every amount of the page, however its digits are grouped.
func amountOccurs(page string, amount field.Number) bool {
	// A blank may group digits, or part a quantity from a price.
	for _, printed := range printedAmount.FindAllString(page+"\n"+strings.ReplaceAll(page, " ", "\n"), -1) {
		digits := field.Number(identifier.Bare(printed)).Decimal()
		if mark := strings.LastIndexAny(printed, ".,"); mark >= 0 && len(printed)-mark <= 3 {
			digits = digits.Shift(int32(mark + 1 - len(printed)))
		}
		if digits.Equal(amount.Decimal().Abs()) {
			return true
		}
	}
	return false
}
