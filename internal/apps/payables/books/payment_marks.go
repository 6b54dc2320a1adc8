package books

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/identifier"
)

// OfPayable names a posted invoice by its number, or by its entry.
type OfPayable struct {
	Invoice  string `json:"invoice,omitempty"`
	Supplier string `json:"supplier,omitempty" doc:"Its number or its name."`
	Entry    int    `json:"entry,omitempty"`
}

// Payable finds exactly one posted invoice.
func (b Books) Payable(ctx context.Context, of OfPayable) (Payable, error) {
	found, err := b.payablesNamed(ctx, of)
	switch {
	case err != nil:
		return Payable{}, err
	case len(found) == 0:
		return Payable{}, notFound("the books have no such posted invoice; check its number and its supplier")
	case len(found) > 1:
		choices := each(found, func(p payable) string {
			return fmt.Sprintf("entry %d of %s, for %s", p.entry, p.payee.Name, cents(p.owed()))
		})
		return Payable{}, refused("several invoices have the number %s; give the supplier or the entry: %s", of.Invoice, strings.Join(choices, "; "))
	}
	return found[0].shown(), nil
}

func (b Books) payablesNamed(ctx context.Context, of OfPayable) ([]payable, error) {
	key := identifier.Key(of.Invoice)
	named := payables.where("i.status = 'posted' and (i.rough_number = $1 or i.rough_number is null) order by i.id")
	var parameter any = identifier.RoughKey(key)
	if of.Entry != 0 {
		named, parameter = payables.where("i.status = 'posted' and i.id = $1"), of.Entry
	}
	found, err := named.all(ctx, b, parameter)
	return slices.DeleteFunc(found, func(p payable) bool {
		otherNumber := identifier.Key(p.number) != key && (of.Entry == 0 || of.Invoice != "")
		return otherNumber || of.Supplier != "" && of.Supplier != p.payee.ID && identifier.Bare(of.Supplier) != identifier.Bare(p.payee.Name)
	}), err
}

// PaymentMark is what a person says of one invoice. It repeats what they have seen of it.
type PaymentMark struct {
	Mark     string       `json:"mark" doc:"blocked, unblocked, paid or unpaid."`
	Supplier string       `json:"supplier"`
	Invoice  string       `json:"invoice"`
	Payment  PaymentState `json:"payment"`
	Day      field.Text   `json:"day" schema:"date"`
	Reason   field.Text   `json:"reason"`
	Entry    int          `json:"entry"`
	Run      string       `json:"run"`
}

// MarkPayment blocks or frees an invoice, or says that it was paid elsewhere or not at all. To say it again changes nothing.
func (b Books) MarkPayment(ctx context.Context, m PaymentMark) error {
	missing := notFound("the books have no posted entry %d with the number %s", m.Entry, m.Invoice)
	p, err := payables.where("i.id = $1 and i.number = $2 and i.status = 'posted'").first(ctx, b, missing, m.Entry, m.Invoice)
	by := proof{run: m.Run, day: m.Day, note: m.Reason}
	switch {
	case err != nil:
		return err
	case m.Reason == "":
		return refused("invoice %s is marked only with a reason", p.number)
	case m.Mark == "unblocked":
		return b.unblock(ctx, p)
	case m.Mark == "paid" && p.state == Paid, m.Mark == "unpaid" && p.state == Open:
		return nil
	case p.state != m.Payment:
		return stale("the payment of invoice %s has changed meanwhile; look at it again", p.number)
	case m.Mark == "unpaid":
		return b.markUnpaid(ctx, p, by)
	case p.state == InFile:
		return refused("invoice %s is in a payment file; withdraw that first or, if the bank has got it, import the statement", p.number)
	case p.state == Paid || p.state == Settled:
		return refused("nothing is left to pay on invoice %s", p.number)
	case m.Mark == "blocked":
		return b.exec(ctx, "update invoices set payment_block = $2 where id = $1", p.entry, m.Reason)
	case m.Mark == "paid":
		return b.payOutsideAFile(ctx, []payable{p}, decimal.Zero, by)
	}
	return refused("%q is no mark; give blocked, unblocked, paid or unpaid", m.Mark)
}

var paymentOfInvoice = payments.where("p.id in (select payment from payment_items where invoice = $1 and live)")

// markUnpaid takes the whole payment back, with the other invoices that it has.
func (b Books) markUnpaid(ctx context.Context, p payable, by proof) error {
	made, err := paymentOfInvoice.all(ctx, b, p.entry)
	switch {
	case err != nil:
		return err
	case p.state == Settled:
		return refused("nothing is owed on invoice %s", p.number)
	case len(made) == 0:
		return b.openForPayment(ctx, p.entry)
	case made[0].line != "" && made[0].file != "":
		return refused("a statement shows invoice %s as paid; import the one on which the money comes back", p.number)
	}
	return b.takeBack(ctx, made[0], paymentWithdrawn, by)
}

// Cutover divides the invoices from the time before payment runs.
type Cutover struct {
	PaidUntil field.Text `json:"paid_until" schema:"date"`
	// Paid counts the invoices that were due by then.
	Paid int `json:"paid_invoices"`
	// Unpaid has the unconfirmed ones that are due later, or blocked.
	Unpaid []Payable `json:"unpaid_invoices" schema:"whole"`
}

// CutoverDay is the last due date up to which all was paid elsewhere.
type CutoverDay struct {
	PaidUntil field.Text `json:"paid_until" schema:"date"`
}

func (b Books) cutover(ctx context.Context, day field.Text) (c Cutover, paid []int, _ error) {
	// A reversal is made here, so no other system has netted it.
	all, err := payables.where("i.status = 'posted' and coalesce(i.payment, 'open') = 'open' and coalesce(i.kind, '') <> 'reversal' order by i.id").all(ctx, b)
	c = Cutover{PaidUntil: day, Unpaid: []Payable{}}
	for _, p := range all {
		if p.dueDay() <= day && p.block == "" {
			paid = append(paid, p.entry)
		} else if p.state == Unconfirmed {
			c.Unpaid = append(c.Unpaid, p.shown())
		}
	}
	c.Paid = len(paid)
	return c, paid, err
}

// ReviewCutover says what CutOver would do.
func (b Books) ReviewCutover(ctx context.Context, day CutoverDay) (Cutover, error) {
	c, _, err := b.cutover(ctx, day.PaidUntil)
	return c, err
}

// CutOver marks what was due by a day as paid, and opens the unconfirmed rest for payment.
func (b Books) CutOver(ctx context.Context, approved Cutover) error {
	now, paid, err := b.cutover(ctx, approved.PaidUntil)
	entryOf := func(p Payable) int { return p.Entry }
	switch {
	case err != nil || now.Paid+len(now.Unpaid) == 0:
		return err
	case now.Paid != approved.Paid || !slices.Equal(each(now.Unpaid, entryOf), each(approved.Unpaid, entryOf)):
		return stale("invoices were posted or paid since this was proposed; run it again")
	}
	if err := b.setPaymentStates(ctx, paid, Paid); err != nil {
		return err
	}
	return b.setPaymentStates(ctx, each(now.Unpaid, entryOf), Open)
}
