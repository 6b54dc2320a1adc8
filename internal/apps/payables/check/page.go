package check

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/identifier"
	"github.com/bridle/bridle/internal/protocol/message"
)

// hybrid compares an electronic invoice with its page, which is what people look at.
func (c *checker) hybrid(page string) {
	i := c.Invoice
	if !printedAmount.MatchString(page) {
		c.note("printed_page", Post, "", "", message.New("page_not_compared", "Its page has no text that could be compared with its XML."))
		return
	}
	for _, total := range slices.Compact([]field.Text{field.Money(i.GrossTotal.Decimal()), field.Money(cmp.Or(i.Payable, i.GrossTotal).Decimal())}) {
		if !field.Number(total).Decimal().IsZero() && !amountOccurs(page, field.Number(total)) {
			c.note("printed_total", Person, "to be on the page", total, message.New("page_has_other_total", "Its XML states {total}, which its page does not show.", total))
		}
	}
	printed := identifier.IBANsIn(page)
	if len(i.IBANs) > 0 && len(printed) > 0 && !slices.ContainsFunc(i.IBANs, func(iban string) bool { return slices.Contains(printed, iban) }) {
		stated, shown := field.Text(strings.Join(i.IBANs, ", ")), field.Text(strings.Join(printed, ", "))
		c.note("printed_iban", Person, stated, shown, message.New("page_has_other_iban", "Its XML states the account {stated}, but its page shows {printed}.", stated, shown))
	}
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
