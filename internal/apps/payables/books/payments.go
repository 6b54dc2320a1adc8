package books

import (
	"context"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/payment"
)

// The states of a payment. Once it is withdrawn or returned, its invoices are open again.
const (
	paymentInFile    = "in_file"
	paymentPaid      = "paid"
	paymentWithdrawn = "withdrawn"
	paymentReturned  = "returned"
)

type storedPayment struct {
	id                              int
	state, supplier                 string
	amount                          field.Number
	file, reference                 field.Text
	name, iban, purpose, line, from field.Text
}

var payments = query[storedPayment]{
	`select p.id, p.state, p.supplier, p.amount, p.file, p.reference, p.name, p.iban, p.purpose, p.bank_line, f.iban
	from payments p left join payment_files f on f.id = p.file`,
	func(p *storedPayment) []any {
		return []any{&p.id, &p.state, &p.supplier, &p.amount, &p.file, &p.reference, &p.name, &p.iban, &p.purpose, &p.line, &p.from}
	},
}

func sumOf(all []storedPayment) decimal.Decimal {
	return field.Sum(each(all, func(p storedPayment) field.Number { return p.amount }))
}

func (b Books) invoicesOf(ctx context.Context, p storedPayment) ([]payable, error) {
	return payables.where("i.id in (select invoice from payment_items where payment = $1) order by i.id").all(ctx, b, p.id)
}

func (b Books) insertItems(ctx context.Context, id int, shares []payment.Share) error {
	return b.insert(ctx, "insert into payment_items (payment, invoice, amount, discount, percent) values %s",
		each(shares, func(s payment.Share) []any {
			return []any{id, s.Entry, s.Amount, cents(s.Discount.Decimal()), s.Percent}
		}))
}

func (b Books) setStateOfInvoices(ctx context.Context, id int, state PaymentState) error {
	return b.exec(ctx, "update invoices set payment = $2 where id in (select invoice from payment_items where payment = $1)", id, string(state))
}

// A proof is how a payment is known of: by a line of a statement, or by a person's word.
type proof struct {
	run             string
	day, line, note field.Text
}

// confirm marks a transfer of a file as paid.
func (b Books) confirm(ctx context.Context, p storedPayment, by proof) error {
	if err := b.exec(ctx, "update payments set state = 'paid', paid_on = $2, bank_line = $3 where id = $1", p.id, by.day, by.line); err != nil {
		return err
	}
	if err := b.exec(ctx, "update payment_items set live = true where payment = $1", p.id); err != nil {
		return err
	}
	return b.setStateOfInvoices(ctx, p.id, Paid)
}

// takeBack opens a payment's invoices again.
func (b Books) takeBack(ctx context.Context, p storedPayment, state string, by proof) error {
	if err := b.exec(ctx, "update payments set state = $2, returned_on = $3, note = $4 where id = $1", p.id, state, by.day, by.note); err != nil {
		return err
	}
	if err := b.exec(ctx, "update payment_items set live = false where payment = $1", p.id); err != nil {
		return err
	}
	return b.setStateOfInvoices(ctx, p.id, Open)
}

// comeBack also blocks the invoices, so that the next run does not send the money the same way.
func (b Books) comeBack(ctx context.Context, p storedPayment, by proof) error {
	if err := b.takeBack(ctx, p, paymentReturned, by); err != nil {
		return err
	}
	return b.exec(ctx, "update invoices set payment_block = $2 where not credit and id in (select invoice from payment_items where payment = $1)",
		p.id, cameBack+string(by.note))
}

const cameBack = "The payment came back: "

// unblock also frees the other invoices that the same return has blocked.
func (b Books) unblock(ctx context.Context, p payable) error {
	return b.exec(ctx, `update invoices set payment_block = null where id = $1 or $2 and payment_block = $3 and id in (
		select other.invoice from payment_items own join payment_items other on other.payment = own.payment where own.invoice = $1)`,
		p.entry, strings.HasPrefix(string(p.block), cameBack), p.block)
}

var insertOtherPayment = oneColumn[int](
	"insert into payments (state, run, supplier, amount, currency, paid_on, bank_line, note) values ('paid', $1, $2, $3, $4, $5, $6, $7) returning id",
)

// payOutsideAFile marks one supplier's invoices as paid. It shares a cash discount out by what is owed on each.
func (b Books) payOutsideAFile(ctx context.Context, invoices []payable, discount decimal.Decimal, by proof) error {
	owed, left := owedOn(invoices), discount
	shares := make([]payment.Share, len(invoices))
	for n, p := range invoices {
		off := left
		if !discount.IsZero() {
			shares[n].Percent = field.NumberOf(discount.Shift(2).Div(owed).Round(6))
			if n < len(invoices)-1 {
				off = discount.Mul(p.owed()).Div(owed).Round(2)
			}
		}
		left = left.Sub(off)
		shares[n].Entry, shares[n].Amount, shares[n].Discount = p.entry, cents(p.owed().Sub(off)), cents(off)
	}
	id, err := insertOtherPayment.first(ctx, b, nil, by.run, invoices[0].payee.ID, cents(owed.Sub(discount)), invoices[0].currency, by.day, by.line, by.note)
	if err != nil {
		return err
	}
	if err := b.insertItems(ctx, id, shares); err != nil {
		return err
	}
	return b.setStateOfInvoices(ctx, id, Paid)
}
