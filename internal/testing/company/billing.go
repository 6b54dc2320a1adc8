package company

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/shopspring/decimal"
)

// bill writes an invoice for some lots, as the supplier is in the habit of doing.
func (d *deal) bill(kind Kind, lots []lot) *document {
	s := d.supplier
	doc := &document{
		habits: s.habits, Type: "380", Seller: s.party, Buyer: us, Currency: s.currency, Supplied: d.supplied,
	}
	doc.is(kind, s.kind, s.wrapping, s.discounting, s.paying, s.rounding)
	if s.spacedVATID && s.VATID != "" {
		doc.Seller.VATID = s.VATID[:2] + " " + s.VATID[2:5] + " " + s.VATID[5:]
	}
	if s.paying == "" {
		doc.Terms, doc.IBANs = s.terms.text, slices.Clone(s.ibans[d.between(0, len(s.ibans)-1):])
		doc.is(s.terms.kind, s.banking)
	}
	for _, l := range lots {
		doc.Lines = append(doc.Lines, d.billLot(doc, l))
		if l.order != "" && !slices.Contains(doc.orders, l.order) {
			doc.orders = append(doc.orders, l.order)
		}
	}
	d.citeOrders(doc)
	return doc
}

func (d *deal) billLot(doc *document, l lot) line {
	s := d.supplier
	billed := line{
		lot: l, Name: l.name, SellerArticle: "A" + strconv.Itoa(l.price), Tax: s.taxOn(l.article),
		Quantity: whole(l.quantity), Unit: oneOf(d.dice, l.unit.codes...), Price: l.agreed, Per: whole(l.per),
	}
	switch s.naming {
	case byOrderLine:
		billed.Name, billed.OrderLine = "Artikel "+billed.SellerArticle, l.position
	case byOurArticle:
		billed.Name, billed.BuyerArticle = "Artikel "+billed.SellerArticle, l.number
	case byDescription:
	}
	switch {
	case s.measuring == UnitWords:
		billed.Unit = oneOf(d.dice, l.unit.words...)
		doc.is(UnitWords)
	case s.measuring == OtherUnit && l.unit.other != "":
		billed.Unit, billed.Quantity, billed.Per = l.unit.other, billed.Quantity.Mul(l.unit.factor), billed.Per.Mul(l.unit.factor)
		doc.is(OtherUnit)
	}
	switch s.discounting {
	case NetPrice:
		billed.Price = billed.Price.Mul(cents(100 - s.discount))
	case LineDiscount:
		billed.Discount = s.discount
	case TotalDiscount:
		doc.Discount = s.discount
	}
	return billed
}

// citeOrders names one order for the whole invoice. Several are listed there, or named on the lines.
func (d *deal) citeOrders(doc *document) {
	s, numbers := d.supplier, strings.Join(doc.orders, ", ")
	switch {
	case len(doc.orders) == 0:
	case len(doc.orders) > 1 && d.chance(70):
		for n := range doc.Lines {
			doc.citeOnLine(&doc.Lines[n])
		}
	case s.citing == OrderInSentence:
		doc.is(s.citing).Order = fmt.Sprintf(s.sentence, numbers)
	case s.citing == OrderInNote:
		doc.is(s.citing).Notes = []string{"Vielen Dank für Ihren Auftrag.", fmt.Sprintf(s.sentence, numbers)}
	default:
		doc.Order = numbers
	}
}

// citeOnLine makes do with the order line's field or a note in UBL, where EN 16931 has no place for a line's order.
func (doc *document) citeOnLine(l *line) {
	switch {
	case doc.syntax == CII:
		l.Order = l.order
	case l.OrderLine != "":
		l.OrderLine = l.order + "-" + l.position
	default:
		l.Note = fmt.Sprintf(doc.sentence, l.order)
	}
}

// withExtras adds, now and then, what a buyer lets pass: some freight, a price that is 1 percent up, or a weight that is 0.3 percent up.
func (d *deal) withExtras(doc *document) *document {
	if d.chance(15) {
		doc.is(Freight).Freight = cents(d.between(490, 4900))
	}
	switch first := &doc.Lines[0]; {
	case !d.chance(10):
	case first.unit.weighed:
		first.Quantity = first.Quantity.Mul(decimal.New(1003, -3))
		doc.is(WithinTolerance)
	default:
		first.Price = first.Price.Mul(cents(101))
		doc.is(WithinTolerance)
	}
	return doc
}

// credit gives back what some lots of an invoice have cost.
func (d *deal) credit(kind Kind, original *document, lots []lot) *document {
	doc := d.bill(kind, lots)
	doc.credit, doc.Cites = true, []*document{original}
	return doc
}

// advance asks for a part of an order's first line.
func (d *deal) advance(o *order, percent int) *document {
	doc := d.bill(Advance, o.all()[:1])
	first := doc.Lines[0]
	doc.Type, doc.Discount = oneOf(d.dice, "386", "875"), 0
	doc.Lines = []line{{Name: "Anzahlung", Quantity: whole(1), Unit: "C62", Price: percentOf(first.Net(), percent), Per: whole(1), Tax: first.Tax}}
	return doc
}

// final bills all, and deducts the earlier invoices.
func (d *deal) final(lots []lot, earlier []*document) *document {
	doc := d.bill(Final, lots)
	doc.Type, doc.deducts, doc.Cites = oneOf(d.dice, "380", "877"), earlier, earlier
	return doc
}

// again is the same invoice, to be issued anew.
func (doc *document) again(kind Kind) *document {
	next := doc.clone().undated()
	next.Number, next.takesBack, next.replaces, next.Cites = "", "", nil, slices.Clone(doc.deducts)
	next.kinds = slices.DeleteFunc(next.kinds, func(k Kind) bool { return slices.Contains(ofOneIssue, k) })
	return next.is(kind)
}

// ofOneIssue are the kinds that do not pass from an invoice to its correction, its cancellation or its reissue.
var ofOneIssue = []Kind{Plain, Correction, SameNumber, Resent, RestartedNumber}

// correct replaces an invoice by one with a lower price.
func (d *deal) correct(original *document) *document {
	doc := original.again(Correction)
	doc.Type, doc.replaces, doc.Cites = "384", original, append(doc.Cites, original)
	doc.takesBack = original.Number
	doc.Lines[0].Price = percentOf(doc.Lines[0].Price, d.between(85, 97))
	return d.perhapsUnder(original, doc)
}

func (d *deal) cancel(original *document, kind Kind) *document {
	doc := original.again(kind)
	doc.Type, doc.credit, doc.Cites = "380", true, []*document{original}
	doc.takesBack = original.Number
	if kind == FullCredit {
		return doc
	}
	if doc.negative {
		doc.Type = "384"
	} else {
		doc.Notes = append(doc.Notes, "Stornorechnung")
	}
	return d.perhapsUnder(original, doc)
}

func (d *deal) perhapsUnder(original, doc *document) *document {
	if d.chance(40) {
		doc.is(SameNumber).Number = original.Number
	}
	return doc
}
