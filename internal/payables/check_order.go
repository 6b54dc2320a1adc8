package payables

import (
	"cmp"
	"slices"

	"github.com/shopspring/decimal"

	"github.com/bridle/bridle/internal/invoice"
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
	}
}

// A tally is what this invoice bills for one order line, perhaps in several lines of its own.
type tally struct{ quantity, amount decimal.Decimal }

func (c *checker) lines() {
	i := c.Invoice
	// A negative allowance is a charge.
	charges := decimal.Max(i.ChargeTotal.Value(), decimal.Zero).Sub(decimal.Min(i.AllowanceTotal.Value(), decimal.Zero))
	if !i.IsCredit() && charges.GreaterThan(c.Tolerance.Charges.Value()) {
		c.note("charges", Mismatch, money(c.Tolerance.Charges.Value()), money(charges), "Charges of {actual} are not in the order, and over the {expected} that pass unasked.")
	}
	index, tallies := indexOf(c.Order), map[int]tally{}
	for _, line := range i.Lines {
		quantity, amount := i.Signed(line.Quantity), i.Signed(line.Net)
		at, found := index.find(line, tallies)
		switch {
		case line.Informative || !found && amount.IsZero():
		case !found:
			c.noteLine(line.ID, finding("order_line", Mismatch, "a line of the order", cmp.Or(line.Name, line.Article), "{actual} is not in the order."))
		default:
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

func (c *checker) noteLine(line text, f Finding) {
	f.Line, f.Text = line, "Line "+string(line)+": "+f.Text
	c.add(f)
}

// worth is what a quantity costs at the order's price.
func (l OrderLine) worth(quantity decimal.Decimal) decimal.Decimal {
	per := l.Per.Value()
	if per.IsZero() {
		per = decimal.NewFromInt(1)
	}
	return quantity.Mul(l.Price.Value()).Div(per).Round(2)
}

func (l OrderLine) billed() tally {
	var sum tally
	for _, earlier := range l.Billed {
		sum = tally{sum.quantity.Add(earlier.Quantity.Value()), sum.amount.Add(earlier.Amount.Value())}
	}
	return sum
}

// exceeds applies a tolerance. With neither limit, any excess counts.
func exceeds(actual, expected decimal.Decimal, percent, amount number) bool {
	excess := actual.Sub(expected)
	overPercent := excess.GreaterThan(expected.Abs().Mul(percent.Value()).Shift(-2))
	overAmount := excess.GreaterThan(amount.Value())
	return percent != "" && overPercent || amount != "" && overAmount || overPercent && overAmount
}

// pieces are the codes and words for "one of them".
var pieces = []string{"C62", "H87", "EA", "PCE", "XPP", "NAR", "ST", "STK", "STÜCK", "PC", "PCS"}

// units maps words from ERP exports to the codes that invoices use.
var units = map[string]string{"KG": "KGM", "M": "MTR", "M2": "MTK", "QM": "MTK", "M3": "MTQ", "L": "LTR", "H": "HUR", "STD": "HUR", "T": "TNE"}

func unitCode(unit text) string {
	if slices.Contains(pieces, bare(unit)) {
		return pieces[0]
	}
	return cmp.Or(units[bare(unit)], bare(unit))
}

// price compares the line's net amount, so its allowances, charges and base quantity all count.
func (c *checker) price(line invoice.Line, ordered OrderLine) {
	expected, actual := ordered.worth(line.Quantity.Value()), line.Net.Value()
	switch {
	case line.Unit != "" && ordered.Unit != "" && unitCode(line.Unit) != unitCode(ordered.Unit):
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
	before, received := ordered.billed(), decimal.Zero
	for _, receipt := range ordered.Received {
		received = received.Add(receipt.Value())
	}
	quantity, amount := before.quantity.Add(now.quantity), before.amount.Add(now.amount)
	if worth := ordered.worth(ordered.Quantity.Value()); exceeds(amount, worth, c.Tolerance.TotalPercent, c.Tolerance.TotalAmount) {
		note("price_total", Mismatch, money(worth), money(amount), "all invoices together bill {actual} for {expected} ordered, which is over the tolerance.")
	}
	switch {
	case quantity.GreaterThan(ordered.Quantity.Value()):
		note("quantity_ordered", Mismatch, text(ordered.Quantity), text(quantity.String()), "all invoices together bill a quantity of {actual}, but {expected} were ordered.")
	case !ordered.TwoWay && quantity.GreaterThan(received):
		note("quantity_received", Wait, text(received.String()), text(quantity.String()), "all invoices together bill a quantity of {actual}, but {expected} were received.")
	}
}

// An orderIndex finds order lines in constant time, since both documents may have thousands.
type orderIndex struct {
	order                      *Order
	byLine, byArticle, byWords map[string][]int
}

func indexOf(order *Order) orderIndex {
	index := orderIndex{order, map[string][]int{}, map[string][]int{}, map[string][]int{}}
	for at, line := range order.Lines {
		add := func(to map[string][]int, key string) {
			if key != "" {
				to[key] = append(to[key], at)
			}
		}
		add(index.byLine, numberKey(string(line.Line)))
		add(index.byArticle, bare(line.Article))
		add(index.byWords, bare(line.Description))
	}
	return index
}

// find prefers the order line that is named, then the article, then the description.
// Of several with one article it takes the first that is not used up.
func (x orderIndex) find(line invoice.Line, taken map[int]tally) (int, bool) {
	if line.Order != "" && bare(line.Order) != bare(x.order.Number) {
		return 0, false
	}
	for _, candidates := range [][]int{
		x.byLine[numberKey(string(line.OrderLine))], x.byArticle[bare(line.BuyerArticle)], x.byArticle[bare(line.Article)], x.byWords[bare(line.Name)],
	} {
		for n, at := range candidates {
			if ordered := x.order.Lines[at]; n == len(candidates)-1 || ordered.billed().quantity.Add(taken[at].quantity).LessThan(ordered.Quantity.Value()) {
				return at, true
			}
		}
	}
	return 0, false
}
