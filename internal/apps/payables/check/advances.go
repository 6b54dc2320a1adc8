package check

import (
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/bridle/bridle/internal/apps/payables/booking"
	"github.com/bridle/bridle/internal/apps/payables/books"
	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/invoice"
	"github.com/bridle/bridle/internal/protocol/message"
)

// advances accounts for what is paid ahead: by this invoice, or before it.
func (c *checker) advances() {
	i := c.Invoice
	if c.Claim.Kind == books.Cancellation {
		return
	}
	if i.IsAdvance() {
		amount := field.Money(i.Owed())
		c.note("advance", Person, "", amount, message.New("advance_invoice", "It asks for {amount} in advance, which no receipt can vouch for.", amount))
	}
	if !i.IsCredit() {
		c.deduct()
	}
	if paid := field.Money(i.Paid()); !i.Paid().IsZero() && len(c.Claim.Deducts) == 0 {
		if slices.Contains(i.Means, invoice.Card) && i.Owed().IsZero() {
			c.note("prepaid", Post, "", paid, message.New("paid_by_card", "Its {amount} were paid by card.", paid))
		} else {
			c.note("prepaid", Person, "", paid, message.New("prepaid_unknown",
				"It says that {amount} were paid before, and no advance in the books comes to that; see that they are not booked twice.", paid))
		}
	}
	if !i.IsCredit() && c.Claim.Kind != books.Correction {
		c.otherCitations()
	}
	if !i.IsCredit() && !i.IsAdvance() {
		c.leftOpen()
	}
}

// openAdvances are those for one of the invoice's orders, or for none.
func (c *checker) openAdvances() []books.Earlier {
	return slices.DeleteFunc(slices.Clone(c.Earlier), func(e books.Earlier) bool {
		forOtherOrder := e.Order != "" && len(c.orders.claimed) > 0 && !c.orders.isClaimed(e.Order)
		return e.Kind != books.Advance || c.supersedes(e.Run) || forOtherOrder || e.SupersededBy != "" && e.SupersededBy != c.Claim.Reverses
	})
}

// deduct looks for the earlier invoices that come to the prepaid amount.
func (c *checker) deduct() {
	paid := c.Invoice.Paid()
	if told := c.Coding.Deducts; len(told) > 0 {
		c.deductAsTold(told)
		return
	}
	open := c.openAdvances()
	onOrder := slices.DeleteFunc(slices.Clone(open), func(e books.Earlier) bool { return e.Order == "" })
	guesses := slices.Concat([][]books.Earlier{c.allCited(c.Invoice.Cites), onOrder, open}, slices.Collect(slices.Chunk(onOrder, 1)), slices.Collect(slices.Chunk(open, 1)))
	for _, guess := range guesses {
		standing := slices.DeleteFunc(slices.Clone(guess), func(e books.Earlier) bool { return !c.stands(e) || c.supersedes(e.Run) })
		if paid.IsPositive() && c.deductible(standing).Equal(paid) {
			c.deductAll(standing)
			return
		}
	}
}

// deductAsTold also takes advances that the seller has taken off its lines, and so states no prepaid amount for.
func (c *checker) deductAsTold(numbers []string) {
	if slices.Equal(numbers, []string{booking.None}) {
		return
	}
	var citations []invoice.Citation
	for _, number := range numbers {
		citations = append(citations, invoice.Citation{Number: field.Text(number)})
	}
	named := slices.DeleteFunc(c.allCited(citations), func(e books.Earlier) bool { return !c.stands(e) || c.supersedes(e.Run) })
	paid := c.Invoice.Paid()
	offTheLines := paid.IsZero() && !slices.ContainsFunc(named, func(e books.Earlier) bool { return e.Kind != books.Advance })
	if len(named) < len(numbers) || !offTheLines && !c.deductible(named).Equal(paid) {
		c.need("prepaid", "deducts", message.New("cannot_deduct",
			"Not all of {numbers} are posted and still open, or they do not come to the prepaid {amount}.", strings.Join(numbers, ", "), field.Money(paid)))
		return
	}
	c.deductAll(named)
}

func (c *checker) allCited(citations []invoice.Citation) (all []books.Earlier) {
	for _, citation := range citations {
		earlier, found := c.cited(citation)
		if found && !slices.ContainsFunc(all, func(e books.Earlier) bool { return e.Run == earlier.Run }) {
			all = append(all, earlier)
		}
	}
	return all
}

func (c *checker) deductible(advances []books.Earlier) (sum decimal.Decimal) {
	for _, advance := range advances {
		sum = sum.Add(c.booked(advance).Deductible())
	}
	return sum
}

func (c *checker) deductAll(advances []books.Earlier) {
	for _, advance := range advances {
		c.Claim.Deducts, c.booking.Deducts = append(c.Claim.Deducts, advance.Run), append(c.booking.Deducts, c.booked(advance))
		total := field.Money(advance.Total.Decimal())
		c.note("prepaid", Post, "", field.Text(advance.Number), message.New("deducts_advance", "It deducts invoice {number} over {total}.", advance.Number, total))
	}
}

// otherCitations notes an invoice that is cited, and neither deducted now nor taken back before.
func (c *checker) otherCitations() {
	for _, citation := range c.Invoice.Cites {
		if earlier, found := c.cited(citation); !found || earlier.SupersededBy == "" && (earlier.Run == "" || !c.supersedes(earlier.Run)) {
			c.note("correction", Person, "", citation.Number,
				message.New("corrects_invoice", "It refers to invoice {number}; see that the two are not both paid.", citation.Number))
		}
	}
}

// leftOpen notes an advance that this invoice may have to deduct. Of one that release 1 has posted, the books do not know whether it is open.
func (c *checker) leftOpen() {
	for _, advance := range c.openAdvances() {
		onItsOrder := advance.Order != "" && c.orders.isClaimed(advance.Order)
		if total := field.Money(advance.Total.Decimal()); onItsOrder || advance.Stated == nil {
			c.note("advance", Person, total, field.Text(advance.Number),
				message.New("advance_not_deducted", "The advance {number} over {total} is open, and this invoice does not deduct it.", advance.Number, total))
		}
	}
}
