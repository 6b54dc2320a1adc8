package company

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/shopspring/decimal"
)

// A deal is one piece of business with a supplier, from its order to its last invoice.
type deal struct {
	*company
	supplier *supplier
	yield    func(days int) bool
	// supplied is the day of the last delivery.
	supplied time.Time
}

type order struct {
	number string
	lines  []*orderLine
}

type orderLine struct {
	article
	order, position     string
	agreed              decimal.Decimal // the price before the discount
	account, costCentre string
	twoWay              bool
	ordered             int
}

// A lot is a quantity of an order line.
type lot struct {
	*orderLine
	quantity int
}

// soon may still be in the same week, whose lists all come before its invoices.
func (d *deal) soon() { d.yield(d.between(1, 5)) }

// later is in another week.
func (d *deal) later() { d.yield(d.between(7, 16)) }

// someLine is worth up to some 1,200, and has enough units to be delivered in parts.
func (d *deal) someLine(a article) *orderLine {
	return &orderLine{
		article: a, agreed: percentOf(cents(a.price), d.between(90, 110)), ordered: max(6, d.between(40, 1200)*100*a.per/a.price),
		account: oneOf(d.dice, "", "", "", "3300", "4980"), costCentre: oneOf(d.dice, "", "K100", "K200"),
	}
}

// someLines are for different articles.
func (d *deal) someLines() (lines []*orderLine) {
	articles := d.supplier.articles
	for _, at := range d.random.Perm(len(articles))[:d.between(1, d.between(1, 4))] {
		lines = append(lines, d.someLine(articles[at]))
	}
	return lines
}

func (d *deal) place(lines ...*orderLine) *order {
	d.serials.order++
	o := &order{number: strconv.Itoa(4500000000 + d.serials.order), lines: lines}
	for n, line := range lines {
		line.order, line.position = o.number, strconv.Itoa(10*(n+1))
		if line.account == "3300" && !line.reduced { // That account is for goods at 7 percent.
			line.account = ""
		}
	}
	d.lists.addOrder(d.supplier, o)
	d.soon()
	return o
}

func (d *deal) placeAny() *order { return d.place(d.someLines()...) }

func (o *order) all() []lot { return o.part(0, 1) }

// part is the nth of some deliveries, which together bring all that was ordered.
func (o *order) part(n, of int) (lots []lot) {
	for _, line := range o.lines {
		lots = append(lots, lot{line, line.ordered*(n+1)/of - line.ordered*n/of})
	}
	return lots
}

func (d *deal) deliver(lots []lot) []lot {
	d.supplied = d.today
	d.record(&d.lists, lots, 1)
	d.soon()
	return lots
}

// sendBack returns up to half of the first lot.
func (d *deal) sendBack(lots []lot) []lot {
	back := []lot{{lots[0].orderLine, d.between(1, lots[0].quantity/2)}}
	d.record(&d.lists, back, -1)
	d.soon()
	return back
}

func (d *deal) record(to *lists, lots []lot, sign int) {
	d.serials.receipt++
	for _, l := range lots {
		to.addReceipt(d.serials.receipt, d.today, l.orderLine, sign*l.quantity)
	}
}

// errorRate is the percentage of invoices that an error comes before or after.
const errorRate = 9

// send issues a good invoice. An error may be planted in a version that comes before it, or in a copy that follows.
func (d *deal) send(good *document) *document {
	fits := func(p plant) bool { return p.fits(good) }
	if d.errors.nextUndealt(fits) < 0 && !d.chance(errorRate) {
		return d.issue(good)
	}
	p := d.errors.drawIf(fits)
	if p.follows {
		d.issue(good)
		d.later()
	}
	bad := good.clone()
	p.spoil(d, bad)
	d.issueBad(bad, p.kind)
	if p.follows {
		return good
	}
	if d.chance(50) {
		good.Number = bad.Number
	}
	return d.issue(good.is(Resent))
}

func (d *deal) issue(doc *document) *document {
	invoice := d.file(doc)
	invoice.Owed = doc.owed()
	if doc.replaces != nil {
		invoice.Owed.subtract(doc.replaces.owed())
	}
	d.invoices = append(d.invoices, invoice)
	return doc
}

// issueBad lets a week pass, so that no later delivery makes the error good.
func (d *deal) issueBad(doc *document, planted Kind) {
	invoice := d.file(doc)
	invoice.Error = planted
	d.invoices = append(d.invoices, invoice)
	d.later()
}

// file gives a document a date and a number, unless it has them.
func (d *deal) file(doc *document) Invoice {
	if doc.Issued.IsZero() {
		doc.Issued = d.today
	}
	if doc.Number == "" {
		number, usedBefore := d.supplier.nextNumber(d.today.Year())
		doc.Number = number
		if usedBefore {
			doc.is(RestartedNumber)
		}
	}
	kinds := append(slices.Clone(doc.kinds), doc.syntax)
	if doc.Sums().Gross.GreaterThan(whole(10_000)) {
		kinds = append(kinds, Large)
	}
	d.serials.file++
	return Invoice{
		File:     File{fmt.Sprintf("%05d.xml", d.serials.file), doc.xml()},
		Supplier: d.supplier.id, Number: doc.Number, Currency: doc.Currency, Issued: doc.Issued, Due: doc.Due(),
		Kinds: kinds, HasOrder: len(doc.orders) > 0, Collected: doc.paying != "", IBANs: doc.IBANs,
		DiscountPercent: doc.terms.percent, DiscountUntil: doc.Issued.AddDate(0, 0, doc.terms.days), TakesBack: doc.takesBack,
		TaxKey: doc.Lines[0].Tax.key, GoodsReturned: doc.has(ReturnCredit), LateReceipt: doc.lateReceipt,
	}
}
