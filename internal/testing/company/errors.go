package company

import (
	"fmt"
	"slices"
	"strings"
)

// A plant puts an error into a copy of a good invoice. Each can be seen from the files alone, and is beyond any tolerance.
type plant struct {
	kind  Kind
	fits  func(*document) bool
	spoil func(*deal, *document)
	// follows is set if the copy comes after the good invoice. Otherwise the good one is sent once the copy is rejected.
	follows bool
}

var plants = []card[plant]{
	{6, plant{kind: HighPrice, fits: billsOrder, spoil: raisePrice}},
	{8, plant{kind: NoDiscount, fits: hasDiscount, spoil: dropDiscount}},
	{5, plant{kind: HighQuantity, fits: billsReceipt, spoil: raiseQuantity}},
	{6, plant{kind: WrongUnit, fits: billsKilograms, spoil: billTonnes}},
	{2, plant{kind: NotOrdered, fits: billsOrder, spoil: addItem}},
	{2, plant{kind: HighFreight, fits: billsOrder, spoil: func(d *deal, doc *document) { doc.Freight = cents(d.between(5001, 30000)) }}},
	{4, plant{kind: WrongSum, fits: always, spoil: miscount}},
	{1, plant{kind: WrongCurrency, fits: billsOrder, spoil: func(_ *deal, doc *document) { doc.Currency = "GBP" }}},
	{2, plant{kind: WrongBuyer, fits: always, spoil: readdress}},
	{2, plant{kind: UnknownOrder, fits: namesOneOrder, spoil: inventOrder}},
	{2, plant{kind: Impostor, fits: hasVATID, spoil: impersonate}},
	{3, plant{kind: ChangedIBAN, fits: asksForTransfer, spoil: func(d *deal, doc *document) { doc.IBANs = []string{d.newIBAN()} }}},
	{2, plant{kind: AddedIBAN, fits: asksForTransfer, spoil: func(d *deal, doc *document) { doc.IBANs = slices.Insert(doc.IBANs, d.between(0, 1), d.newIBAN()) }}},
	{2, plant{kind: IBANInNote, fits: asksForTransfer, spoil: announceBank}},
	{1, plant{kind: OtherPayee, fits: asksForTransfer, spoil: assign}},
	{60, plant{kind: ForgottenAdvance, fits: deducts, spoil: func(_ *deal, doc *document) { doc.deducts, doc.Cites = nil, nil }}},
	{4, plant{kind: Copy, fits: always, spoil: resend, follows: true}},
	{6, plant{kind: Respelled, fits: always, spoil: respell, follows: true}},
	{5, plant{kind: BilledTwice, fits: billsAnew, spoil: func(_ *deal, doc *document) { doc.undated().Number = "" }, follows: true}},
}

func always(*document) bool { return true }

func billsOrder(doc *document) bool {
	return len(doc.orders) > 0 && !doc.credit && !doc.has(Advance)
}

func billsAnew(doc *document) bool       { return billsOrder(doc) && doc.replaces == nil }
func billsReceipt(doc *document) bool    { return billsOrder(doc) && !doc.has(Service) }
func billsKilograms(doc *document) bool  { return billsOrder(doc) && doc.Lines[0].Unit == "KGM" }
func hasDiscount(doc *document) bool     { return billsAnew(doc) && doc.discount > 0 }
func namesOneOrder(doc *document) bool   { return billsOrder(doc) && len(doc.orders) == 1 }
func deducts(doc *document) bool         { return billsAnew(doc) && len(doc.deducts) > 0 }
func hasVATID(doc *document) bool        { return doc.Seller.VATID != "" }
func asksForTransfer(doc *document) bool { return len(doc.IBANs) > 0 }

// raisePrice stays just over the tolerance of 2 percent at times, but not where another order line or a correction has moved the price.
func raisePrice(d *deal, doc *document) {
	percent := d.between(103, 130)
	if doc.has(RepeatedArticle) || doc.has(Collective) || doc.has(Correction) {
		percent += 40
	}
	l := &doc.Lines[d.between(0, len(doc.Lines)-1)]
	l.Price = l.Price.Mul(cents(percent))
}

func dropDiscount(_ *deal, doc *document) {
	doc.Discount = 0
	for n := range doc.Lines {
		l := &doc.Lines[n]
		l.Price, l.Discount = l.agreed, 0
	}
}

func raiseQuantity(d *deal, doc *document) {
	l := &doc.Lines[d.between(0, len(doc.Lines)-1)]
	l.Quantity = l.Quantity.Mul(cents(d.between(102, 150))).Ceil()
}

func billTonnes(_ *deal, doc *document) {
	l := &doc.Lines[0]
	l.Unit, l.Per = "TNE", l.Per.Shift(-3)
}

func addItem(d *deal, doc *document) {
	doc.Lines = append(doc.Lines, line{Name: "Servicepauschale", Quantity: whole(1), Unit: "C62", Price: cents(d.between(500, 20000)), Per: whole(1), Tax: doc.Lines[0].Tax})
}

// miscount raises one sum, and carries that through those that follow from it.
func miscount(d *deal, doc *document) {
	doc.slip = slip{at: oneOf(d.dice, inLineTotal, inNet, inTax, inGross, inPayable), amount: cents(oneOf(d.dice, 9, 90, 1000, 27000))}
}

func readdress(_ *deal, doc *document) {
	doc.Buyer.Name, doc.Buyer.VATID = "Sitzwerk Immobilien GmbH", "DE999111333"
}

func inventOrder(d *deal, doc *document) {
	doc.Order, doc.Notes = fmt.Sprint(4600000000+d.between(1, 9999)), nil
}

// impersonate keeps the supplier's name.
func impersonate(d *deal, doc *document) {
	doc.Seller.VATID = fmt.Sprintf(d.supplier.vatID, 900000+d.between(1, 9999))
}

func announceBank(d *deal, doc *document) {
	var groups []string
	for group := range slices.Chunk([]byte(d.newIBAN()), oneOf(d.dice, 4, 22)) {
		groups = append(groups, string(group))
	}
	doc.Notes = append(doc.Notes, "Bitte zahlen Sie ab sofort auf "+strings.Join(groups, " ")+" bei unserer neuen Bank.")
}

func assign(d *deal, doc *document) {
	doc.Payee, doc.IBANs = "Inkasso Direkt Ltd", []string{d.newIBAN()}
}

// resend may use the other syntax.
func resend(d *deal, doc *document) {
	if len(doc.orders) < 2 {
		doc.syntax = oneOf(d.dice, UBL, CII)
	}
}

// respell may also give the copy a new date.
func respell(d *deal, doc *document) {
	number := doc.Number
	spellings := []string{
		strings.ToLower(strings.NewReplacer("-", " ", "/", "-").Replace(number)), strings.NewReplacer("-", "", "/", "").Replace(number),
		strings.ReplaceAll(number, "-00", "-"), "0" + number, "." + number, number + "A", number + " Kopie", number + "-1",
	}
	doc.Number = oneOf(d.dice, slices.DeleteFunc(spellings, func(s string) bool { return s == number })...)
	if d.chance(50) {
		doc.undated()
	}
}
