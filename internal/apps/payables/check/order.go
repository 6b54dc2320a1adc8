package check

import (
	"cmp"
	"slices"

	"github.com/shopspring/decimal"

	"github.com/bridle/bridle/internal/apps/payables/books"
	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/invoice"
	"github.com/bridle/bridle/internal/protocol/message"
)

func (c *checker) order() {
	i, order := c.Invoice, c.Order
	if i.IsCredit() {
		amount := field.Money(i.Signed(i.GrossTotal))
		c.note("credit_note", Person, "", amount, message.New("credit_note", "It is a credit of {amount}; a person must say what it is for.", amount))
	}
	switch named := invoice.LookupOf(i.Invoice).Order; {
	case named == "":
		c.note("order", Person, "an order number", "", message.New("no_order", "The invoice names no order, so it needs coding."))
	case order == nil:
		c.note("order", Person, "an order in the books", named, message.New("unknown_order", "The order {order} is not in the books, so the invoice needs coding.", named))
	case order.Supplier != c.Supplier.ID:
		c.note("order_supplier", Refuse, field.Text(order.Supplier), field.Text(c.Supplier.ID),
			message.New("order_of_other_supplier", "The order was placed with supplier {ordered}, not with {billed}.", order.Supplier, c.Supplier.ID))
	case order.Currency != i.Currency:
		c.note("currency", Person, order.Currency, i.Currency,
			message.New("other_currency", "The order is in {ordered}, but the invoice in {billed}.", order.Currency, i.Currency))
	case len(i.Lines) == 0:
		c.note("order_line", Person, "lines", "",
			message.New("no_invoice_lines", "The invoice has no lines to match with the order, so none of the order will count as billed."))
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
			item := cmp.Or(line.Name, line.Article)
			c.noteLine(line, "order_line", Mismatch, "a line of the order", item, message.New("item_not_ordered", "Line {line}: {item} is not in the order.", line.ID, item))
		default:
			if ordered := c.Order.Lines[at]; inOtherUnit(line, ordered) {
				quantity = ordered.QuantityWorth(amount)
			}
			tallies[at] = tally{tallies[at].quantity.Add(quantity), tallies[at].amount.Add(amount)}
			if !i.IsCredit() {
				c.price(line, c.Order.Lines[at])
			}
		}
	}
	for at, ordered := range c.Order.Lines {
		if now, billed := tallies[at]; billed {
			c.Billed = append(c.Billed, books.Billed{Line: ordered.Line, Quantity: field.NumberOf(now.quantity), Amount: field.NumberOf(now.amount)})
			if !i.IsCredit() {
				c.cumulative(ordered, now)
			}
		}
	}
}

// charges lets freight and the like pass only on an invoice that also bills goods. Otherwise they could be billed again and again.
func (c *checker) charges() {
	i, allowed := c.Invoice, decimal.Zero
	if slices.ContainsFunc(c.Billed, func(b books.Billed) bool { return b.Quantity.Decimal().IsPositive() }) {
		allowed = c.Tolerance.Charges.Decimal()
	}
	// A negative allowance is a charge.
	charges := decimal.Max(i.ChargeTotal.Decimal(), decimal.Zero).Sub(decimal.Min(i.AllowanceTotal.Decimal(), decimal.Zero))
	if !i.IsCredit() && charges.GreaterThan(allowed) {
		expected, actual := field.Money(allowed), field.Money(charges)
		c.note("charges", Mismatch, expected, actual,
			message.New("charges_over_tolerance", "Charges of {billed} are not in the order, and over the {allowed} that pass unasked.", actual, expected))
	}
}

// unmatched counts what other invoices bill on the order without a line of it, by its value.
// That happens, for example, when an invoice comes before its order is imported.
func (c *checker) unmatched() {
	others := field.Sum(c.Order.Unmatched)
	if c.Invoice.IsCredit() || !others.IsPositive() {
		return
	}
	left := decimal.Zero
	for _, ordered := range c.Order.Lines {
		left = left.Add(ordered.Worth(ordered.Delivered())).Sub(ordered.BilledAmount())
	}
	for _, now := range c.Billed {
		left = left.Sub(now.Amount.Decimal())
	}
	if others.GreaterThan(left) {
		expected, actual := field.Money(left), field.Money(others)
		c.note("unmatched", Person, expected, actual, message.New("unmatched_amounts",
			"Other invoices bill {unmatched} on this order without being matched with its lines, and this one leaves {left} of what was delivered.", actual, expected))
	}
}

func (c *checker) noteLine(line invoice.Line, check string, verdict Verdict, expected, actual field.Text, m message.Message) {
	finding := newFinding(check, verdict, expected, actual, m)
	finding.Line = line.ID
	c.add(finding)
}

// exceeds applies a tolerance. With neither limit, any excess counts.
func exceeds(actual, expected decimal.Decimal, percent, amount field.Number) bool {
	excess := actual.Sub(expected)
	overPercent := excess.GreaterThan(expected.Abs().Mul(percent.Decimal()).Shift(-2))
	overAmount := excess.GreaterThan(amount.Decimal())
	return percent != "" && overPercent || amount != "" && overAmount || overPercent && overAmount
}

// price compares the line's net amount, so its allowances, charges and base quantity all count.
func (c *checker) price(line invoice.Line, ordered books.OrderLine) {
	worth, net := ordered.Worth(line.Quantity.Decimal()), line.Net.Decimal()
	expected, actual := field.Money(worth), field.Money(net)
	switch {
	case forOtherArticle(line, ordered):
		c.noteLine(line, "order_line", Mismatch, ordered.Article, line.BuyerArticle,
			message.New("other_article", "Line {line}: it is for our article {billed}, but {ordered} was ordered.", line.ID, line.BuyerArticle, ordered.Article))
	case inOtherUnit(line, ordered):
		c.noteLine(line, "unit", Mismatch, ordered.Unit, line.Unit,
			message.New("other_unit", "Line {line}: billed in {billed}, but ordered in {ordered}.", line.ID, line.Unit, ordered.Unit))
	case exceeds(net, worth, c.Tolerance.PricePercent, c.Tolerance.PriceAmount):
		c.noteLine(line, "price", Mismatch, expected, actual, message.New("price_over_tolerance",
			"Line {line}: {billed} is billed where the order's price makes {ordered}, which is over the tolerance.", line.ID, actual, expected))
	case !net.Equal(worth):
		c.noteLine(line, "price", Post, expected, actual,
			message.New("price_differs", "Line {line}: {billed} is billed where the order's price makes {ordered}.", line.ID, actual, expected))
	}
}

// cumulative compares all that is billed for an order line, this invoice included, with what was ordered and received.
func (c *checker) cumulative(ordered books.OrderLine, now tally) {
	quantity, amount := ordered.BilledQuantity().Add(now.quantity), ordered.BilledAmount().Add(now.amount)
	worth, received := ordered.Worth(ordered.Quantity.Decimal()), ordered.Delivered()
	if exceeds(amount, worth, c.Tolerance.TotalPercent, c.Tolerance.TotalAmount) {
		expected, actual := field.Money(worth), field.Money(amount)
		c.note("price_total", Mismatch, expected, actual, message.New("total_over_tolerance",
			"Order line {order_line}: all invoices together bill {billed} for {ordered} ordered, which is over the tolerance.", ordered.Line, actual, expected))
	}
	if quantity.GreaterThan(ordered.Quantity.Decimal()) {
		c.note("quantity_ordered", Mismatch, field.Text(ordered.Quantity), field.Text(quantity.String()), message.New("more_than_ordered",
			"Order line {order_line}: all invoices together bill a quantity of {billed}, but {ordered} were ordered.", ordered.Line, quantity, ordered.Quantity))
	}
	if !ordered.TwoWay && quantity.GreaterThan(received) {
		verdict := Wait
		if received.GreaterThanOrEqual(ordered.Quantity.Decimal()) { // No more goods are to come.
			verdict = Mismatch
		}
		c.note("quantity_received", verdict, field.Text(received.String()), field.Text(quantity.String()), message.New("more_than_received",
			"Order line {order_line}: all invoices together bill a quantity of {billed}, but {received} were received.", ordered.Line, quantity, received))
	}
}
