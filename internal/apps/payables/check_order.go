package payables

import (
	"cmp"
	"slices"

	"github.com/shopspring/decimal"

	"github.com/bridle/bridle/internal/apps/payables/invoice"
)

func (c *checker) order() {
	i, order := c.Invoice, c.Order
	if i.IsCredit() {
		c.note("credit_note", Person, "", money(i.Signed(i.GrossTotal)), "It is a credit of {actual}; a person must say what it is for.")
	}
	switch named := lookupOf(i.Invoice).Order; {
	case named == "":
		c.note("order", Person, "an order number", "", "The invoice names no order, so it needs coding.")
	case order == nil:
		c.note("order", Person, "an order in the books", named, "The order {actual} is not in the books, so the invoice needs coding.")
	case order.Supplier != c.Supplier.ID:
		c.note("order_supplier", Refuse, text(order.Supplier), text(c.Supplier.ID), "The order was placed with supplier {expected}, not with {actual}.")
	case order.Currency != i.Currency:
		c.note("currency", Person, order.Currency, i.Currency, "The order is in {expected}, but the invoice in {actual}.")
	case len(i.Lines) == 0:
		c.note("order_line", Person, "lines", "", "The invoice has no lines to match with the order, so none of the order will count as billed.")
	default:
		c.lines()
		c.charges()
		c.unmatched()
	}
}

// A tally is what this invoice bills for one order line, perhaps in several lines of its own.
type tally struct{ quantity, amount decimal.Decimal }

func (c *checker) lines() {
	i := c.Invoice
	index, tallies := indexOf(c.Order), map[int]tally{}
	for _, line := range i.Lines {
		quantity, amount := i.Signed(line.Quantity), i.Signed(line.Net)
		at, found := index.find(line, tallies)
		switch {
		case line.Informative || !found && amount.IsZero():
		case !found:
			c.noteLine(line.ID, finding("order_line", Mismatch, "a line of the order", cmp.Or(line.Name, line.Article), "{actual} is not in the order."))
		default:
			if ordered := c.Order.Lines[at]; inOtherUnit(line, ordered) {
				quantity = ordered.quantityWorth(amount)
			}
			tallies[at] = tally{tallies[at].quantity.Add(quantity), tallies[at].amount.Add(amount)}
			if !i.IsCredit() {
				c.price(line, c.Order.Lines[at])
			}
		}
	}
	for at, ordered := range c.Order.Lines {
		if now, billed := tallies[at]; billed {
			c.Billed = append(c.Billed, Billed{ordered.Line, invoice.NumberOf(now.quantity), invoice.NumberOf(now.amount)})
			if !i.IsCredit() {
				c.cumulative(ordered, now)
			}
		}
	}
}

// charges pass only beside goods, or they could be billed again and again.
func (c *checker) charges() {
	i, allowed := c.Invoice, decimal.Zero
	if slices.ContainsFunc(c.Billed, func(b Billed) bool { return b.Quantity.Value().IsPositive() }) {
		allowed = c.Tolerance.Charges.Value()
	}
	// A negative allowance is a charge.
	charges := decimal.Max(i.ChargeTotal.Value(), decimal.Zero).Sub(decimal.Min(i.AllowanceTotal.Value(), decimal.Zero))
	if !i.IsCredit() && charges.GreaterThan(allowed) {
		c.note("charges", Mismatch, money(allowed), money(charges), "Charges of {actual} are not in the order, and over the {expected} that pass unasked.")
	}
}

// unmatched counts by value what other invoices bill beside the order's lines, as one does that came before the order was imported.
func (c *checker) unmatched() {
	others := total(c.Order.Unmatched)
	if c.Invoice.IsCredit() || !others.IsPositive() {
		return
	}
	left := decimal.Zero
	for _, ordered := range c.Order.Lines {
		left = left.Add(ordered.worth(ordered.delivered())).Sub(ordered.billed().amount)
	}
	for _, now := range c.Billed {
		left = left.Sub(now.Amount.Value())
	}
	if others.GreaterThan(left) {
		c.note("unmatched", Person, money(left), money(others),
			"Other invoices bill {actual} on this order without being matched with its lines, and this one leaves {expected} of what was delivered.")
	}
}

func total(numbers []number) (sum decimal.Decimal) {
	for _, n := range numbers {
		sum = sum.Add(n.Value())
	}
	return sum
}

func (c *checker) noteLine(line text, f Finding) {
	f.Line, f.Text = line, "Line "+string(line)+": "+f.Text
	c.add(f)
}

// exceeds applies a tolerance. With neither limit, any excess counts.
func exceeds(actual, expected decimal.Decimal, percent, amount number) bool {
	excess := actual.Sub(expected)
	overPercent := excess.GreaterThan(expected.Abs().Mul(percent.Value()).Shift(-2))
	overAmount := excess.GreaterThan(amount.Value())
	return percent != "" && overPercent || amount != "" && overAmount || overPercent && overAmount
}

// price compares the line's net amount, so its allowances, charges and base quantity all count.
func (c *checker) price(line invoice.Line, ordered OrderLine) {
	expected, actual := ordered.worth(line.Quantity.Value()), line.Net.Value()
	switch {
	case line.BuyerArticle != "" && ordered.Article != "" && numberKey(string(line.BuyerArticle)) != numberKey(string(ordered.Article)) && bare(line.Article) != bare(ordered.Article):
		c.noteLine(line.ID, finding("order_line", Mismatch, ordered.Article, line.BuyerArticle, "it is for our article {actual}, but {expected} was ordered."))
	case inOtherUnit(line, ordered):
		c.noteLine(line.ID, finding("unit", Mismatch, ordered.Unit, line.Unit, "billed in {actual}, but ordered in {expected}."))
	case exceeds(actual, expected, c.Tolerance.PricePercent, c.Tolerance.PriceAmount):
		c.noteLine(line.ID, finding("price", Mismatch, money(expected), money(actual), "{actual} is billed where the order's price makes {expected}, which is over the tolerance."))
	case !actual.Equal(expected):
		c.noteLine(line.ID, finding("price", Post, money(expected), money(actual), "{actual} is billed where the order's price makes {expected}."))
	}
}

func (c *checker) cumulative(ordered OrderLine, now tally) {
	note := func(check string, verdict Verdict, expected, actual text, sentence string) {
		f := finding(check, verdict, expected, actual, sentence)
		f.Text = "Order line " + string(ordered.Line) + ": " + f.Text
		c.add(f)
	}
	before, received := ordered.billed(), ordered.delivered()
	quantity, amount := before.quantity.Add(now.quantity), before.amount.Add(now.amount)
	if worth := ordered.worth(ordered.Quantity.Value()); exceeds(amount, worth, c.Tolerance.TotalPercent, c.Tolerance.TotalAmount) {
		note("price_total", Mismatch, money(worth), money(amount), "all invoices together bill {actual} for {expected} ordered, which is over the tolerance.")
	}
	if quantity.GreaterThan(ordered.Quantity.Value()) {
		note("quantity_ordered", Mismatch, text(ordered.Quantity), text(quantity.String()), "all invoices together bill a quantity of {actual}, but {expected} were ordered.")
	}
	if !ordered.TwoWay && quantity.GreaterThan(received) {
		verdict := Wait
		if received.GreaterThanOrEqual(ordered.Quantity.Value()) { // no more is to come
			verdict = Mismatch
		}
		note("quantity_received", verdict, text(received.String()), text(quantity.String()), "all invoices together bill a quantity of {actual}, but {expected} were received.")
	}
}
