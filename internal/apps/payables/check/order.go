package check

import (
	"cmp"
	"slices"

	"github.com/bridle/bridle/internal/apps/payables/booking"
	"github.com/bridle/bridle/internal/apps/payables/books"
	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/identifier"
	"github.com/bridle/bridle/internal/apps/payables/invoice"
	"github.com/bridle/bridle/internal/protocol/message"
)

// order matches the invoice with its orders, line by line, and claims what it bills of them.
func (c *checker) order() {
	i := c.Invoice
	if c.Claim.Kind == books.Credit {
		amount := field.Money(i.Signed(i.GrossTotal))
		c.note("credit_note", Person, "", amount, message.New("credit_note", "It is a credit of {amount}; a person must say what it is for.", amount))
	}
	if c.Claim.Kind != books.Cancellation {
		c.references()
	}
	// An advance bills no goods yet, and a cancellation frees those of its original.
	if c.Claim.Kind != books.Cancellation && !i.IsAdvance() {
		c.lines()
		c.totals()
		c.charges()
	}
	for _, o := range c.orders.claimed {
		claim := books.OrderClaim{Number: field.Text(o.Number), Unmatched: field.NumberOf(o.unmatched.Round(2))}
		if o.inBooks {
			claim.Revision = new(o.Revision + 1)
		}
		c.Claim.Orders = append(c.Claim.Orders, claim)
	}
	c.WithoutOrder = i.Total().IsPositive() && !slices.ContainsFunc(c.orders.claimed, func(o *order) bool { return o.inBooks })
}

// references notes what names no order that the invoice can be matched with.
func (c *checker) references() {
	i, seen := c.Invoice, map[field.Text]bool{}
	used := []reference{c.orders.whole}
	if len(i.Lines) > 0 {
		used = nil
	}
	for n, line := range i.Lines {
		if !line.Informative {
			used = append(used, c.orders.lines[n])
		}
	}
	for _, r := range used {
		switch {
		case len(r.orders) > 0 || seen[r.text]:
		case r.text == "":
			c.note("order", c.unlessWithoutOrder(), "an order number", "", message.New("no_order", "The invoice names no order, so it needs coding."))
		default:
			c.note("order", Person, "an order in the books", r.text,
				message.New("unknown_order", "The order {order} is not in the books, or not this supplier's, so the invoice needs coding.", r.text))
		}
		seen[r.text] = seen[r.text] || len(r.orders) == 0
	}
	for _, o := range c.orders.claimed {
		switch {
		case !o.inBooks:
		case o.Supplier != c.Supplier.ID:
			c.note("order_supplier", Refuse, field.Text(o.Supplier), field.Text(c.Supplier.ID),
				message.New("order_of_other_supplier", "The order was placed with supplier {ordered}, not with {billed}.", o.Supplier, c.Supplier.ID))
		case o.Currency != i.Currency:
			c.note("currency", Person, o.Currency, i.Currency,
				message.New("other_currency", "The order is in {ordered}, but the invoice in {billed}.", o.Currency, i.Currency))
		}
	}
	c.ties()
}

// unlessWithoutOrder does not ask about the order of an invoice of which a person has said that it has none.
func (c *checker) unlessWithoutOrder() Verdict {
	if c.Coding.Order == booking.None {
		return Post
	}
	return Person
}

// ties notes a person's tie that leads nowhere, so that it is not passed over.
func (c *checker) ties() {
	if told := c.Coding.Order; told != "" && told != booking.None && len(c.orders.whole.orders) == 0 {
		c.need("order", "order", message.New("tied_order_unknown", "The supplier has no order {order} in the books.", told))
	}
	for _, tie := range c.Coding.Lines {
		n := slices.IndexFunc(c.Invoice.Lines, func(l invoice.Line) bool { return identifier.Key(l.ID) == identifier.Key(tie.Line) })
		if n < 0 || len(c.candidates(invoice.Line{}, tie.OrderLine, c.matchable(c.orders.lines[n]))) != 1 {
			c.need("order_line", "lines", message.New("tied_line_unknown",
				"Line {line} cannot be tied to order line {order_line}: one of them does not exist, or several orders have it.", tie.Line, tie.OrderLine))
		}
	}
}

func (c *checker) matchable(r reference) []*order {
	return slices.DeleteFunc(slices.Clone(r.orders), func(o *order) bool { return o.Supplier != c.Supplier.ID || o.Currency != c.Invoice.Currency })
}

func (c *checker) lines() {
	i := c.Invoice
	c.booking.Uses, c.matched = map[int]booking.Use{}, map[int]*slot{}
	for n, line := range i.Lines {
		if line.Informative {
			continue
		}
		line.Net = c.afterAllowances(line.Net)
		named := c.orders.lines[n]
		orders := c.matchable(named)
		if slots := c.candidates(line, named.line, orders); len(slots) > 0 {
			taken := c.match(line, slots)
			c.booking.Uses[n], c.matched[n] = booking.Use{Account: taken.Account, CostCentre: taken.CostCentre}, taken
			continue
		}
		c.billBeside(named, line.Net)
		if item := cmp.Or(line.Name, line.Article); len(orders) > 0 && !line.Net.Decimal().IsZero() {
			c.noteLine(line, "order_line", Mismatch, "a line of the order", item, message.New("item_not_ordered", "Line {line}: {item} is not in the order.", line.ID, item))
		}
	}
	if len(i.Lines) == 0 {
		c.billBeside(c.orders.whole, cmp.Or(i.LineTotal, i.NetTotal, i.GrossTotal))
		if len(c.matchable(c.orders.whole)) > 0 && c.Coding.Order == "" {
			c.note("order_line", Person, "lines", "",
				message.New("no_invoice_lines", "The invoice has no lines to match with the order, so it will count as billed by its value alone."))
		}
	}
}

// afterAllowances takes a line's share of the invoice's own allowances off it, since many sellers give the order's discount on the total.
func (c *checker) afterAllowances(net field.Number) field.Number {
	allowances, lines := c.Invoice.AllowanceTotal.Decimal(), c.Invoice.LineTotal.Decimal()
	if allowances.Sign()*lines.Sign() <= 0 || allowances.Abs().GreaterThan(lines.Abs()) {
		return net
	}
	return field.NumberOf(net.Decimal().Mul(lines.Sub(allowances)).Div(lines).Round(2))
}

func (c *checker) billBeside(named reference, amount field.Number) {
	for _, o := range c.orders.billedOn(named) {
		if !c.Invoice.IsCredit() {
			o.unmatched = o.unmatched.Add(amount.Decimal())
		}
	}
}

// match bills a line on order lines that fit it equally well. In a unit that cannot be converted, it holds what its amount buys.
func (c *checker) match(line invoice.Line, slots []*slot) *slot {
	i, ordered := c.Invoice, slots[0]
	amount := i.Signed(line.Net)
	quantity, converted := ordered.InOwnUnit(i.Signed(line.Quantity), line.Unit)
	if !converted {
		quantity = ordered.QuantityWorth(amount)
	}
	tied := slices.ContainsFunc(c.Coding.Lines, func(tie Tie) bool { return identifier.Key(tie.Line) == identifier.Key(line.ID) })
	switch {
	case i.IsCredit():
	case ordered.isForOtherArticle(line) && !tied:
		c.noteLine(line, "order_line", Mismatch, ordered.Article, line.BuyerArticle,
			message.New("other_article", "Line {line}: it is for our article {billed}, but {ordered} was ordered.", line.ID, line.BuyerArticle, ordered.Article))
	case !converted:
		c.noteLine(line, "unit", Mismatch, ordered.Unit, line.Unit,
			message.New("other_unit", "Line {line}: billed in {billed}, but ordered in {ordered}.", line.ID, line.Unit, ordered.Unit))
	default:
		c.price(line, ordered.Worth(quantity))
	}
	return spread(tally{quantity, amount}, slots)
}

func (c *checker) noteLine(line invoice.Line, check string, verdict Verdict, expected, actual field.Text, m message.Message) {
	finding := newFinding(check, verdict, expected, actual, m)
	finding.Line = line.ID
	c.add(finding)
}
