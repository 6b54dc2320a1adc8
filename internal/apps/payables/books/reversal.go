package books

import (
	"context"
	"encoding/json"
	"maps"
	"time"

	"github.com/bridle/bridle/internal/apps/payables/booking"
	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/identifier"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
)

// ReversalRequest names a posting.
type ReversalRequest struct {
	OfPayable
	Accounting booking.Settings `json:"accounting" schema:"open"`
}

// ReversalReview is what reversing a posting would do.
type ReversalReview struct {
	Subject
	Bookings     Bookings `json:"bookings"`
	Consequences []Remark `json:"consequences"`
	// Orders has those whose quantities it frees.
	Orders []string `json:"orders"`
}

func (c correctable) obstaclesToReversal() []message.Message {
	if obstacles := c.obstacles(); obstacles != nil || c.payment != Unconfirmed {
		return obstacles
	}
	return []message.Message{message.New("payment_unconfirmed", "The books do not know whether it is paid. Say that first, with the workflow {workflow:q}.", "payment-cutover")}
}

func (c correctable) reversed(bookings Bookings) Bookings {
	return append(Bookings{}, booking.Booked{Number: field.Text(c.Number), Bookings: bookings}.Reversed()...)
}

var billedOrders = oneColumn[string]("select distinct order_number from invoice_lines where invoice = $1 order by 1")

// ReviewReversal says what Reverse would do.
func (b Books) ReviewReversal(ctx context.Context, request ReversalRequest) (ReversalReview, error) {
	c, err := b.correctableNamed(ctx, request.OfPayable)
	if err != nil {
		return ReversalReview{}, err
	}
	openFrom, err := b.openFrom(ctx)
	if err != nil {
		return ReversalReview{}, err
	}
	orders, err := billedOrders.all(ctx, b, c.id)
	return ReversalReview{c.subject(c.obstaclesToReversal()), c.reversed(c.booked(request.Accounting)), Remarks(c.consequences(openFrom)), orders}, err
}

func (c correctable) consequences(openFrom field.Text) (all []message.Message) {
	switch c.payment {
	case Open:
		all = append(all, message.New("reversed_unpaid", "It is unpaid, and no payment run will take it."))
	case InFile:
		all = append(all, message.New("reversed_in_file",
			"It is in a payment file, and the bank will pay it unless that is withdrawn. What is paid is netted with the supplier's next invoices."))
	case Paid:
		all = append(all, message.New("reversed_paid", "It is paid. That is netted with the supplier's next invoices, or the supplier refunds it."))
	}
	if c.corrects {
		all = append(all, message.New("original_stays_reversed", "It has replaced another invoice, which stays reversed."))
	}
	if c.IssueDate < openFrom {
		all = append(all, message.New("reversed_in_open_period", "Its month is closed, so the reversal is booked on {day}.", openFrom))
	}
	return all
}

// NewReversal is a reversal as it was approved. It repeats what the approver has seen of the payment.
type NewReversal struct {
	Reason   field.Text   `json:"reason"`
	Payment  PaymentState `json:"payment"`
	Bookings Bookings     `json:"bookings"`
	Entry    int          `json:"entry"`
	Run      string       `json:"run"`
}

// The reversal has its invoice's date, so both fall into one month unless that is closed.
var insertReversal = query[Entry]{
	`insert into invoices (status, kind, run, supplier, number, number_key, credit, issue_date, supply_date, due, currency, total, order_number, named_order,
		stated, file, account, cost_centre, rough_number, rough_order, plain_total, bookings, note)
	select 'posted', 'reversal', $2, supplier, number, $3, not credit, issue_date, supply_date, due, currency, 0, order_number, named_order,
		$4, file, account, cost_centre, $5, $6, $7, $8, $9
	from invoices where id = $1 returning id`,
	func(e *Entry) []any { return []any{&e.ID} },
}

// Reverse posts an entry that takes another back. It is stale if that was corrected meanwhile, or its payment has moved on.
// An export may come between, since accounting gets both entries either way.
func (b Books) Reverse(ctx context.Context, r NewReversal, now time.Time) (Entry, error) {
	c, err := b.correctable(ctx, r.Entry)
	switch {
	case err != nil:
		return Entry{}, err
	case c.obstaclesToReversal() != nil || c.payment != r.Payment || c.Bookings != nil && !sameBookings(c.reversed(c.Bookings), r.Bookings):
		return Entry{}, stale("invoice %s was corrected meanwhile, or its payment has changed; look at it again", c.Number)
	case r.Reason == "":
		return Entry{}, refused("invoice %s is reversed only with a reason", c.Number)
	}
	total, key := field.NumberOf(c.Total.Decimal().Neg()), identifier.Key(c.Number)
	keys := searchKeysOf(key, c.namedOrder, total)
	entry, err := insertReversal.first(ctx, b, nil,
		c.id, r.Run, key+" "+r.Run, value.JSON(c.stated.negated()), keys.roughNumber, keys.roughOrder, keys.plainTotal, append(Bookings{}, r.Bookings...), r.Reason)
	if err != nil {
		return Entry{}, err
	}
	err = b.exec(ctx, "update invoices set total = $2, posted_on = $3, posted_at = $4 where id = $1", entry.ID, total, now.Format(time.DateOnly), now.UTC().Format(time.RFC3339))
	if err != nil {
		return Entry{}, err
	}
	if err := b.exec(ctx, "insert into invoice_links (invoice, target, kind) values ($1, $2, 'reverses')", entry.ID, c.id); err != nil {
		return Entry{}, err
	}
	if c.payment == Open && !c.corrects {
		return entry, b.setPaymentStates(ctx, []int{c.id, entry.ID}, Settled)
	}
	return entry, b.openForPayment(ctx, entry.ID)
}

// negated lets a reader that knows nothing of reversals, such as an export of release 1, take the entry for a credit.
func (h Heading) negated() (opposite Heading) {
	_ = json.Unmarshal([]byte(value.JSON(h.Invoice().Negated())), &opposite) // An invoice is an object.
	maps.DeleteFunc(opposite, func(name string, content json.RawMessage) bool {
		return string(content) == "null" && string(h[name]) != "null"
	})
	return opposite
}
