package books

import (
	"cmp"
	"context"

	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/invoice"
)

// PaymentState says how far a posted invoice is paid.
type PaymentState string

// The states. The books have null for Unconfirmed.
const (
	Unconfirmed PaymentState = "unconfirmed" // It was posted before Bridle kept payments, so it may have been paid elsewhere.
	Open        PaymentState = "open"
	InFile      PaymentState = "in_file"
	Paid        PaymentState = "paid"
	Settled     PaymentState = "settled" // Nothing was owed: it was prepaid, or cancelled before it was paid.
)

// dueDay takes an invoice without terms as due at once.
func dueDay(i invoice.Invoice) field.Text { return cmp.Or(i.Due(), i.IssueDate) }

func (b Books) setDue(ctx context.Context, entry int, i invoice.Invoice) error {
	return b.exec(ctx, "update invoices set due = $2 where id = $1", entry, dueDay(i))
}

// openForPayment must follow each posting. An entry that it has not seen is never paid, nor is one that it reverses.
func (b Books) openForPayment(ctx context.Context, entry int) error {
	return b.exec(ctx, "update invoices set payment = 'open', due = coalesce(due, cast(issue_date as text)) where id = $1", entry)
}

var paymentStates = query[PaymentState]{
	"select coalesce(payment, 'unconfirmed') from invoices where id = $1 and status = 'posted'",
	func(s *PaymentState) []any { return []any{s} },
}

// PaymentState says how far a posted entry is paid.
func (b Books) PaymentState(ctx context.Context, of Entry) (PaymentState, error) {
	return paymentStates.first(ctx, b, notFound("the books have no posted entry %d", of.ID), of.ID)
}

// PaidItem is what the bank has paid on one invoice. Amount and Discount add up to its bookings, and are negative for a credit.
type PaidItem struct {
	Payment  int          `json:"payment"`
	Entry    int          `json:"entry"`
	Amount   field.Number `json:"amount"`
	Discount field.Number `json:"discount"`
	PaidOn   field.Text   `json:"paid_on"`
	// ReturnedOn is set if the money came back, which also takes the discount back.
	ReturnedOn field.Text `json:"returned_on"`
}

// PaidBetween has a first and a last day.
type PaidBetween struct {
	From  string `json:"from" schema:"date"`
	Until string `json:"until" schema:"date"`
}

var paidItems = query[PaidItem]{
	`select p.id, i.invoice, i.amount, i.discount, p.paid_on, p.returned_on from payments p join payment_items i on i.payment = p.id
	where p.paid_on between $1 and $2 or p.paid_on is not null and p.returned_on between $1 and $2 order by p.id, i.invoice`,
	func(i *PaidItem) []any {
		return []any{&i.Payment, &i.Entry, &i.Amount, &i.Discount, &i.PaidOn, &i.ReturnedOn}
	},
}

// PaidItems lists what was paid, or came back, within some days.
func (b Books) PaidItems(ctx context.Context, days PaidBetween) ([]PaidItem, error) {
	return paidItems.all(ctx, b, days.From, days.Until)
}
