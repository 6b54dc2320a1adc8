package company

import (
	"slices"
	"time"
)

// A story is the course of a deal.
type story func(*deal)

// The weights are a guess at a manufacturer's mix, and not taken from any real books.
var stories = []card[story]{
	{800, func(d *deal) { d.plainInvoice() }},
	{130, (*deal).partDeliveries},
	{50, (*deal).collective},
	{50, (*deal).repeatedArticle},
	{50, (*deal).withoutOrder},
	{25, (*deal).monthlyService},
	{15, (*deal).invoiceBeforeGoods},
	{15, (*deal).returnBeforeInvoice},
	{12, (*deal).returnAfterInvoice},
	{6, (*deal).rebate},
	{8, (*deal).advances},
	{10, (*deal).partialInvoices},
	{4, (*deal).prepaid},
	{10, (*deal).correction},
	{10, func(d *deal) { d.cancellation(Cancellation, Reissue) }},
	{2, func(d *deal) { d.cancellation(Cancellation, ReusedNumber) }},
	{2, func(d *deal) { d.cancellation(FullCredit, Reissue) }},
	{4, (*deal).acrossNewYear},
	{5, (*deal).largeOrder},
	{5, (*deal).newBank},
	{5, (*deal).blockedSupplier},
	{6, (*deal).deliveryBilledTwice},
	{6, (*deal).orderCollectedTwice},
}

func (d *deal) plainInvoice() *document {
	return d.send(d.withExtras(d.bill(Plain, d.deliver(d.placeAny().all()))))
}

func (d *deal) partDeliveries() {
	o, parts := d.placeAny(), d.between(2, 3)
	for n := range parts {
		d.send(d.withExtras(d.bill(PartDelivery, d.deliver(o.part(n, parts)))))
		d.later()
	}
}

func (d *deal) collective() {
	var lots []lot
	for range d.between(2, 3) {
		lots = append(lots, d.deliver(d.placeAny().all())...)
	}
	d.send(d.bill(Collective, lots))
}

// repeatedArticle orders one article three times, at one price or at several. The lines are delivered in any order.
func (d *deal) repeatedArticle() {
	a, step := oneOf(d.dice, d.supplier.articles...), oneOf(d.dice, 0, 4)
	lines := []*orderLine{d.someLine(a), d.someLine(a), d.someLine(a)}
	for n, line := range lines {
		line.agreed = percentOf(cents(a.price), 100-n*step)
	}
	lots := d.place(lines...).all()
	d.random.Shuffle(len(lots), func(i, j int) { lots[i], lots[j] = lots[j], lots[i] })
	for delivery := range slices.Chunk(lots, d.between(1, 3)) {
		doc := d.bill(RepeatedArticle, d.deliver(delivery))
		if step == 0 && d.supplier.naming != byOrderLine { // Nothing tells its lines apart, so the supplier makes one of them.
			doc.mergeLines()
		}
		d.send(doc)
		d.later()
	}
}

func (d *deal) withoutOrder() {
	d.supplied = d.today
	d.send(d.bill(WithoutOrder, (&order{lines: d.someLines()}).all()))
}

// monthlyService has no receipts, and the same total each month.
func (d *deal) monthlyService() {
	line := d.someLine(maintenance)
	line.ordered, line.twoWay = d.between(3, 6), true
	d.place(line)
	for range line.ordered {
		d.supplied = d.today
		d.send(d.bill(Service, []lot{{line, 1}}))
		d.yield(30)
	}
}

func (d *deal) invoiceBeforeGoods() {
	lots := d.placeAny().all()
	d.supplied = d.today
	var late lists
	d.record(&late, lots, 1)
	doc := d.bill(BeforeGoods, lots)
	doc.lateReceipt = &late.files()[0]
	d.issue(doc)
}

func (d *deal) returnBeforeInvoice() {
	lots := d.deliver(d.placeAny().all())
	lots[0].quantity -= d.sendBack(lots)[0].quantity
	d.send(d.bill(AfterReturn, lots))
}

// returnAfterInvoice is credited, and the replacement is billed anew.
func (d *deal) returnAfterInvoice() {
	lots := d.deliver(d.placeAny().all())
	original := d.send(d.bill(Plain, lots))
	d.later()
	back := d.sendBack(lots)
	d.send(d.credit(ReturnCredit, original, back))
	d.later()
	d.send(d.bill(AfterReturn, d.deliver(back)))
}

// rebate frees no goods, so they cannot be billed again.
func (d *deal) rebate() {
	lots := d.deliver(d.placeAny().all())
	original := d.send(d.bill(Plain, lots))
	d.later()
	credit := d.credit(Rebate, original, lots[:1])
	credit.Lines[0].Price = percentOf(credit.Lines[0].Price, d.between(5, 20))
	d.send(credit)
	if d.chance(50) {
		d.later()
		d.issueBad(d.bill(Plain, lots[:1]), BilledTwice)
	}
}

// withoutCard is for the stories in which something else is prepaid.
func (d *deal) withoutCard() {
	for d.supplier.paying == Card {
		d.supplier = d.someSupplier()
	}
}

func (d *deal) advances() {
	d.withoutCard()
	o := d.placeAny()
	var advances []*document
	for n := range d.between(1, 2) {
		advances = append(advances, d.send(d.advance(o, 30-10*n)))
		d.later()
	}
	final := d.final(d.deliver(o.all()), advances)
	if d.chance(30) {
		final.Cites = nil
	}
	d.perhapsRevise(d.send(final))
}

// partialInvoices are billed again by the final one, which deducts them.
func (d *deal) partialInvoices() {
	d.withoutCard()
	o, parts := d.placeAny(), d.between(2, 3)
	var partials []*document
	for n := range parts - 1 {
		doc := d.bill(Partial, d.deliver(o.part(n, parts)))
		doc.Type = "326"
		partials = append(partials, d.send(doc))
		d.later()
	}
	d.deliver(o.part(parts-1, parts))
	d.perhapsRevise(d.send(d.final(o.all(), partials)))
}

func (d *deal) perhapsRevise(final *document) {
	d.later()
	switch d.between(1, 6) {
	case 1:
		d.send(d.correct(final))
	case 2:
		d.send(d.cancel(final, Cancellation))
		d.later()
		d.send(final.again(Reissue))
	}
}

func (d *deal) prepaid() {
	d.withoutCard()
	doc := d.bill(Prepaid, d.deliver(d.placeAny().all()))
	doc.paidBefore = percentOf(doc.Sums().Gross, d.between(10, 50))
	d.send(doc)
}

func (d *deal) correction() {
	doc := d.plainInvoice()
	for range d.between(1, d.between(1, 2)) {
		d.later()
		doc = d.send(d.correct(doc))
	}
}

func (d *deal) cancellation(cancelled, reissued Kind) {
	original := d.plainInvoice()
	d.later()
	d.send(d.cancel(original, cancelled))
	d.soon()
	doc := original.again(reissued)
	if reissued == ReusedNumber {
		doc.Number = original.Number
	}
	d.send(doc)
}

// acrossNewYear has a supplier that begins each year with the number 1. Both invoices with that number are then revised under it.
func (d *deal) acrossNewYear() {
	d.supplier = d.newSupplier(d.supplier.trade)
	d.supplier.numbering = serialOfTheYear
	newYear := time.Date(firstDay.Year()+1, time.January, 1, 0, 0, 0, 0, time.UTC)
	issue := func() *document { return d.issue(d.bill(Plain, d.deliver(d.placeAny().all()))) }
	revise := func(original *document) {
		d.later()
		doc := oneOf(d.dice, d.correct(original), d.cancel(original, Cancellation))
		doc.is(SameNumber).Number = original.Number
		d.issue(doc)
	}
	first := issue()
	d.yield(max(1, int(newYear.Sub(d.today).Hours()/24)))
	if d.chance(50) {
		revise(first)
		revise(issue())
		return
	}
	revise(issue())
	revise(first)
}

func (d *deal) largeOrder() {
	line := d.someLine(machine)
	line.ordered = d.between(1, 3)
	d.send(d.bill(Plain, d.deliver(d.place(line).all())))
}

// newBank and blockedSupplier change the master data, so their suppliers have no other deals.
func (d *deal) newBank() {
	d.supplier = d.newSupplier(d.supplier.trade)
	d.supplier.paying, d.supplier.banking = "", ""
	d.plainInvoice()
	d.later()
	d.supplier.ibans = []string{d.newIBAN()}
	d.lists.addSupplier(d.supplier)
	d.send(d.bill(NewBank, d.deliver(d.placeAny().all())))
}

func (d *deal) blockedSupplier() {
	d.supplier = d.newSupplier(d.supplier.trade)
	block := func(blocked bool) {
		d.supplier.blocked = blocked
		d.lists.addSupplier(d.supplier)
	}
	doc := d.bill(Plain, d.deliver(d.placeAny().all()))
	block(true)
	d.issueBad(doc.clone(), BlockedSupplier)
	block(false)
	d.send(doc.is(Resent))
}

// deliveryBilledTwice does so when the next delivery has come, so that the quantities alone do not show it.
func (d *deal) deliveryBilledTwice() {
	o := d.placeAny()
	first := d.send(d.bill(PartDelivery, d.deliver(o.part(0, 2))))
	d.later()
	rest := d.deliver(o.part(1, 2))
	d.issueBad(first.again(PartDelivery), BilledTwiceLater)
	d.send(d.bill(PartDelivery, rest))
}

func (d *deal) orderCollectedTwice() {
	billed := d.deliver(d.placeAny().all())
	d.send(d.bill(Plain, billed))
	open := d.deliver(d.placeAny().all())
	d.issueBad(d.bill(Collective, slices.Concat(open, billed)), CollectedTwice)
	d.send(d.bill(Resent, open))
}
