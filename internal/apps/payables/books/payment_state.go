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
