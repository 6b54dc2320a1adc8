package books

import (
	"context"

	"github.com/bridle/bridle/activities"
	"github.com/bridle/bridle/internal/apps/payables/booking"
	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
)

// reversedByUs is a condition on an entry's id.
func reversedByUs(id string) string {
	return "exists (select 1 from invoice_links ours join invoices reversal on reversal.id = ours.invoice where ours.target = " + id + " and reversal.kind = 'reversal')"
}

// A correctable is a posted entry, with all that bears on recoding and reversing it.
type correctable struct {
	storedEntry
	stated   Heading
	supplier string
	export   field.Text
	payment  PaymentState
	file     activities.File
	// corrects is set if it has itself reversed an invoice.
	corrects bool
}

var correctables = query[correctable]{
	`select s.name, i.stated, i.export, coalesce(i.payment, 'unconfirmed'), i.file, exists (select 1 from invoice_links where invoice = i.id and kind = 'reverses')
	from invoices i join suppliers s on s.id = i.supplier where i.id = $1`,
	func(c *correctable) []any {
		return []any{&c.supplier, &c.stated, &c.export, &c.payment, fileCell{&c.file}, &c.corrects}
	},
}

func (b Books) correctable(ctx context.Context, id int) (correctable, error) {
	missing := notFound("the books have no posted entry %d", id)
	entry, err := entries.where("id = $1 and status = 'posted'").first(ctx, b, missing, id)
	if err != nil {
		return correctable{}, err
	}
	c, err := correctables.first(ctx, b, missing, id)
	c.storedEntry = entry
	return c, err
}

func (b Books) correctableNamed(ctx context.Context, of OfPayable) (correctable, error) {
	found, err := b.Payable(ctx, of)
	if err != nil {
		return correctable{}, err
	}
	return b.correctable(ctx, found.Entry)
}

// obstacles says why the entry can be neither recoded nor reversed.
func (c correctable) obstacles() []message.Message {
	switch kind := c.kindNow(); {
	case kind == Reversal || kind == Cancellation:
		return []message.Message{message.New("only_takes_back", "It only takes another invoice back. To have that one in the books, check it again.")}
	case c.SupersededBy != "":
		return []message.Message{message.New("taken_back_before", "Another entry reverses or deducts it, or waits for a decision to do so (run {run}).", c.SupersededBy)}
	}
	return nil
}

// booked gives a posting that has no bookings those that the export writes for it.
func (c correctable) booked(settings booking.Settings) Bookings {
	if c.Bookings != nil {
		return c.Bookings
	}
	bookings, _ := settings.Afterwards(c.stated.Invoice(), c.Account, c.CostCentre)
	return append(Bookings{}, bookings...)
}

// Subject is the posting that a correction is about.
type Subject struct {
	Entry    int             `json:"entry"`
	Supplier string          `json:"supplier"`
	Invoice  string          `json:"invoice"`
	Date     field.Text      `json:"date"`
	Net      field.Number    `json:"net"`
	Total    field.Number    `json:"total"`
	Currency field.Text      `json:"currency"`
	Export   field.Text      `json:"export"`
	Payment  PaymentState    `json:"payment"`
	File     activities.File `json:"file"`
	// Obstacles say why it cannot be corrected in this way.
	Obstacles []Remark `json:"obstacles"`
}

func (c correctable) subject(obstacles []message.Message) Subject {
	i := c.stated.Invoice()
	return Subject{c.id, c.supplier, c.Number, c.IssueDate, cents(i.Signed(i.NetTotal)), cents(c.Total.Decimal()), c.Currency, c.export, c.payment, c.file, Remarks(obstacles)}
}

func sameBookings(a, b []booking.Booking) bool {
	return len(a)+len(b) == 0 || value.Equal(asJSON(a), asJSON(b))
}
