package check

import (
	"cmp"
	"slices"

	"github.com/shopspring/decimal"

	"github.com/bridle/bridle/internal/apps/payables/books"
	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/identifier"
	"github.com/bridle/bridle/internal/apps/payables/invoice"
	"github.com/bridle/bridle/internal/protocol/message"
)

// exceeds applies a tolerance. With neither limit, any excess counts.
func exceeds(actual, expected decimal.Decimal, percent, amount field.Number) bool {
	excess := actual.Sub(expected)
	overPercent := excess.GreaterThan(expected.Abs().Mul(percent.Decimal()).Shift(-2))
	overAmount := excess.GreaterThan(amount.Decimal())
	return percent != "" && overPercent || amount != "" && overAmount || overPercent && overAmount
}

// price compares the line's net amount, so its allowances, charges and base quantity all count.
func (c *checker) price(line invoice.Line, worth decimal.Decimal) {
	net := line.Net.Decimal()
	expected, actual := field.Money(worth), field.Money(net)
	switch {
	case exceeds(net, worth, c.Tolerance.PricePercent, c.Tolerance.PriceAmount):
		c.noteLine(line, "price", Mismatch, expected, actual, message.New("price_over_tolerance",
			"Line {line}: {billed} is billed where the order's price makes {ordered}, which is over the tolerance.", line.ID, actual, expected))
	case !net.Equal(worth):
		c.noteLine(line, "price", Post, expected, actual,
			message.New("price_differs", "Line {line}: {billed} is billed where the order's price makes {ordered}.", line.ID, actual, expected))
	}
}

// totals lists what the invoice bills of each order line, and checks that together with all other invoices.
func (c *checker) totals() {
	for _, o := range c.matchable(reference{orders: c.orders.claimed}) {
		for _, s := range c.indexOf(o).slots {
			if !s.used {
				continue
			}
			c.Billed = append(c.Billed, books.Billed{Order: field.Text(o.Number), Line: s.Line, Quantity: field.NumberOf(s.now.quantity), Amount: field.NumberOf(s.now.amount)})
			if !c.Invoice.IsCredit() {
				c.cumulative(s)
			}
		}
		if !c.Invoice.IsCredit() {
			c.unmatched(o)
		}
	}
}

// cumulative compares all that is billed for an order line, this invoice included, with what was ordered and received.
func (c *checker) cumulative(s *slot) {
	quantity, amount, ordered, name := s.billed().quantity, s.billed().amount, s.Quantity.Decimal(), s.Line
	if len(c.orders.claimed) > 1 {
		name += " of " + field.Text(s.order.Number)
	}
	overOrdered := quantity.GreaterThan(ordered) && (s.TwoWay || exceeds(quantity, ordered, c.Tolerance.QuantityPercent, ""))
	worth := s.Worth(ordered)
	if !overOrdered {
		worth = s.Worth(decimal.Max(ordered, quantity))
	}
	if s.Blocked != "" {
		c.note("blocked", Person, name, s.Blocked, message.New("order_line_blocked", "Order line {order_line} is closed to invoices ({block}).", name, s.Blocked))
	}
	if exceeds(amount, worth, c.Tolerance.TotalPercent, c.Tolerance.TotalAmount) {
		expected, actual := field.Money(worth), field.Money(amount)
		c.note("price_total", Mismatch, expected, actual, message.New("total_over_tolerance",
			"Order line {order_line}: all invoices together bill {billed} for {ordered} ordered, which is over the tolerance.", name, actual, expected))
	}
	if overOrdered {
		c.note("quantity_ordered", Mismatch, field.Text(s.Quantity), field.Text(quantity.String()), message.New("more_than_ordered",
			"Order line {order_line}: all invoices together bill a quantity of {billed}, but {ordered} were ordered.", name, quantity, s.Quantity))
	}
	var scales field.Number
	if identifier.IsWeighed(s.Unit) {
		scales = c.Tolerance.WeightPercent
	}
	if !s.TwoWay && exceeds(quantity, s.delivered, scales, "") {
		verdict := Mismatch
		if s.delivered.LessThan(ordered) { // More goods are to come.
			verdict, c.WaitsFor = Wait, cmp.Or(c.WaitsFor, field.Text(s.order.Number))
		}
		c.note("quantity_received", verdict, field.Text(s.delivered.String()), field.Text(quantity.String()), message.New("more_than_received",
			"Order line {order_line}: all invoices together bill a quantity of {billed}, but {received} were received.", name, quantity, s.delivered))
	}
}

// unmatched counts what is billed on an order without a line of it, by its value.
// That happens, for example, when an invoice comes before its order is imported.
func (c *checker) unmatched(o *order) {
	left := decimal.Zero
	for _, s := range c.indexOf(o).slots {
		left = left.Add(s.Worth(s.delivered)).Sub(s.billed().amount)
	}
	others := field.Sum(o.Unmatched)
	if others.IsPositive() && others.GreaterThan(left) {
		expected, actual := field.Money(left), field.Money(others)
		c.note("unmatched", Person, expected, actual, message.New("unmatched_amounts",
			"Other invoices bill {unmatched} on this order without being matched with its lines, and this one leaves {left} of what was delivered.", actual, expected))
	} else if len(c.Invoice.Lines) == 0 && o.unmatched.Add(others).GreaterThan(left) {
		expected, actual := field.Money(left.Sub(others)), field.Money(o.unmatched)
		c.note("unmatched", Person, expected, actual, message.New("more_than_delivered", "It bills {billed} on order {order}, of which {left} are delivered and not yet billed.", actual, o.Number, expected))
	}
}

// charges lets freight and the like pass only on an invoice that also bills goods. Otherwise they could be billed again and again.
func (c *checker) charges() {
	i, allowed := c.Invoice, decimal.Zero
	if i.IsCredit() || len(i.Lines) == 0 || len(c.matchable(reference{orders: c.orders.claimed})) == 0 {
		return
	}
	if slices.ContainsFunc(c.Billed, func(b books.Billed) bool { return b.Quantity.Decimal().IsPositive() }) {
		allowed = c.Tolerance.Charges.Decimal()
	}
	// A negative allowance is a charge.
	charges := decimal.Max(i.ChargeTotal.Decimal(), decimal.Zero).Sub(decimal.Min(i.AllowanceTotal.Decimal(), decimal.Zero))
	if charges.GreaterThan(allowed) {
		expected, actual := field.Money(allowed), field.Money(charges)
		c.note("charges", Mismatch, expected, actual,
			message.New("charges_over_tolerance", "Charges of {billed} are not in the order, and over the {allowed} that pass unasked.", actual, expected))
	}
}
