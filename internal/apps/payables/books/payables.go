package books

import (
	"cmp"
	"context"
	"slices"

	"github.com/shopspring/decimal"

	"github.com/bridle/bridle/internal/apps/payables/booking"
	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/payment"
)

// A payable is a posted entry, with all that bears on its payment.
type payable struct {
	entry    int
	number   string
	currency field.Text
	state    PaymentState
	due      field.Text
	block    field.Text
	payee    payment.Payee
	stated   Heading
	bookings Bookings
	// original is the invoice that it reverses, if that has no bookings.
	original Heading
}

var payables = query[payable]{
	`select i.id, i.number, i.currency, coalesce(i.payment, 'unconfirmed'), i.due, i.payment_block, s.id, s.name, s.ibans, d.blocked, i.stated, i.bookings,
		(select max(o.stated) from invoice_links l join invoices o on o.id = l.target where l.invoice = i.id and l.kind = 'reverses' and o.bookings is null)
	from invoices i join suppliers s on s.id = i.supplier left join supplier_details d on d.supplier = s.id`,
	func(p *payable) []any {
		return []any{
			&p.entry, &p.number, &p.currency, &p.state, &p.due, &p.block, &p.payee.ID, &p.payee.Name, (*IBANs)(&p.payee.IBANs), &p.payee.Blocked,
			&p.stated, &p.bookings, &p.original,
		}
	},
}

// unpaidOf is the condition for what a supplier may still get outside a file.
const unpaidOf = "i.supplier = $1 and i.status = 'posted' and coalesce(i.payment, 'open') = 'open' order by i.id"

// owed is what the bookings add up to. Release 1 made none, so there the invoice's own amount counts, also when it is reversed.
func (p payable) owed() decimal.Decimal {
	switch {
	case p.bookings == nil:
		return p.stated.Invoice().Owed().Round(2)
	case p.original == nil:
		return booking.Sum(p.bookings)
	}
	own := slices.DeleteFunc(slices.Clone(p.bookings), func(b booking.Booking) bool { return b.Part == booking.Reversal })
	return booking.Sum(own).Sub(p.original.Invoice().Owed().Round(2))
}

func (p payable) dueDay() field.Text {
	if p.due != "" {
		return p.due
	}
	return dueDay(p.stated.Invoice())
}

func owedOn(all []payable) (sum decimal.Decimal) {
	for _, p := range all {
		sum = sum.Add(p.owed())
	}
	return sum
}

// Payable is a posted invoice, as a person who pays it sees it.
type Payable struct {
	Supplier string       `json:"supplier"`
	Invoice  string       `json:"invoice"`
	Due      field.Text   `json:"due"`
	Owed     field.Number `json:"owed"`
	Currency field.Text   `json:"currency"`
	Payment  PaymentState `json:"payment"`
	Blocked  field.Text   `json:"blocked"`
	Entry    int          `json:"entry"`
}

func (p payable) shown() Payable {
	return Payable{p.payee.Name, p.number, p.dueDay(), cents(p.owed()), p.currency, p.state, p.block, p.entry}
}

func cents(d decimal.Decimal) field.Number { return field.Number(field.Money(d)) }

// A kin is the entry at the other end of a reversal, seen from an open one.
type kin struct {
	of, entry  int
	isOriginal bool
	status     Status
	state      field.Text
	percent    field.Number
}

var kinOfOpenEntries = query[kin]{
	`select k.own, k.other, k.is_original, o.status, o.payment, (select max(p.percent) from payment_items p where p.invoice = o.id and p.live)
	from (select invoice as own, target as other, true as is_original from invoice_links where kind = 'reverses'
		union all select target, invoice, false from invoice_links where kind = 'reverses') k
	join invoices i on i.id = k.own join invoices o on o.id = k.other
	where i.payment = 'open' and o.status <> 'released'`,
	func(k *kin) []any { return []any{&k.of, &k.entry, &k.isOriginal, &k.status, &k.state, &k.percent} },
}

// itemsToPay returns the open entries, in their order.
func (b Books) itemsToPay(ctx context.Context) ([]payment.Item, error) {
	open, err := payables.where("i.payment = 'open' order by i.id").all(ctx, b)
	if err != nil {
		return nil, err
	}
	related, err := kinOfOpenEntries.all(ctx, b)
	if err != nil {
		return nil, err
	}
	kinOf := map[int][]kin{}
	for _, k := range related {
		kinOf[k.of] = append(kinOf[k.of], k)
	}
	return each(open, func(p payable) payment.Item { return p.item(kinOf[p.entry]) }), nil
}

func (p payable) item(related []kin) payment.Item {
	item := payment.Item{Entry: p.entry, Payee: p.payee, Stated: p.stated.Invoice(), Due: p.dueDay(), Owed: p.owed()}
	for _, k := range related {
		item.Granted = cmp.Or(item.Granted, k.percent)
		if k.isOriginal {
			item.Reverses = k.entry
		}
		switch {
		case k.status == Draft:
			item.Held = payment.BeingCorrected
		case k.state == "":
			item.Held = payment.OriginalUnknown
		}
	}
	if p.block != "" {
		item.Held, item.Note = payment.Blocked, p.block
	}
	return item
}

// SettleUnowed closes the open entries on which nothing is owed: those that were prepaid, and those that cancel each other.
func (b Books) SettleUnowed(ctx context.Context, _ struct{}) error {
	items, err := b.itemsToPay(ctx)
	if err != nil {
		return err
	}
	return b.setPaymentStates(ctx, payment.Settles(items), Settled)
}

func (b Books) setPaymentStates(ctx context.Context, entries []int, state PaymentState) error {
	for some := range slices.Chunk(entries, parametersAtOnce) {
		parameters := append([]any{string(state)}, each(some, func(entry int) any { return entry })...)
		if err := b.exec(ctx, "update invoices set payment = $1 where id in "+placeholders(1, len(some)), parameters...); err != nil {
			return err
		}
	}
	return nil
}
