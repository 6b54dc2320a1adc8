package books

import (
	"context"
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"time"

	"github.com/bridle/bridle/internal/apps/payables/booking"
	"github.com/bridle/bridle/internal/apps/payables/field"
)

// NewPosting repeats what the draft says, so that the policy and an approver see what is paid.
type NewPosting struct {
	Draft         int         `json:"draft"`
	Supplier      string      `json:"supplier"`
	Number        string      `json:"number"`
	Total         json.Number `json:"total"`
	Currency      string      `json:"currency"`
	Account       string      `json:"account"`
	CostCentre    string      `json:"cost_centre,omitempty"`
	Bookings      Bookings    `json:"bookings,omitempty"`
	GoodsReturned bool        `json:"goods_returned"`
	Note          string      `json:"note"`
}

// Bookings are stored as a JSON list. They are nil for a posting that leaves them to the export.
type Bookings []booking.Booking

// Value implements driver.Valuer.
func (list Bookings) Value() (driver.Value, error) {
	if list == nil {
		return nil, nil
	}
	text, err := json.Marshal(list)
	return string(text), err
}

// Scan implements sql.Scanner.
func (list *Bookings) Scan(cell any) error {
	if cell == nil {
		return nil
	}
	return json.Unmarshal(fmt.Appendf(nil, "%s", cell), list)
}

// Post posts a draft for payment. The day of the posting is that of now, in now's time zone.
func (b Books) Post(ctx context.Context, p NewPosting, now time.Time) (Entry, error) {
	missing := notFound("the books have no draft %d of invoice %s for %s %s", p.Draft, p.Number, p.Total, p.Currency)
	draft, err := entries.where("id = $1 and status = 'draft'").first(ctx, b, missing, p.Draft)
	if err != nil {
		return Entry{}, err
	}
	if draft.Number != p.Number || string(draft.Currency) != p.Currency || !draft.Total.Decimal().Equal(field.Number(p.Total).Decimal()) {
		return Entry{}, missing
	}
	const statement = `update invoices set status = 'posted', posted_on = $2, posted_at = $3,
		account = $4, cost_centre = $5, bookings = $6, goods_returned = $7, note = $8 where id = $1`
	bookings := Bookings(booking.Completed(p.Bookings, field.Text(p.Account), field.Text(p.CostCentre)))
	err = b.exec(ctx, statement,
		draft.id, now.Format(time.DateOnly), now.UTC().Format(time.RFC3339), p.Account, field.Text(p.CostCentre), bookings, p.GoodsReturned, p.Note)
	if err != nil {
		return Entry{}, err
	}
	if err := b.openForPayment(ctx, draft.id); err != nil {
		return Entry{}, err
	}
	// Only now does an invoice that this one replaces no longer count as billed. A refusal rolls the posting back.
	return Entry{draft.id}, b.refuseIfGoodsWentBack(ctx, draft)
}

type receivedAtDraft struct {
	order    string
	line     field.Text
	quantity field.Number
}

var receivedAtDrafting = query[receivedAtDraft]{
	"select order_number, line, coalesce(received_exact, received) from invoice_lines where invoice = $1",
	func(r *receivedAtDraft) []any { return []any{&r.order, &r.line, &r.quantity} },
}

// refuseIfGoodsWentBack lets a return pass if what is left still covers all that is billed.
func (b Books) refuseIfGoodsWentBack(ctx context.Context, draft storedEntry) error {
	if draft.credit {
		return nil
	}
	before, err := receivedAtDrafting.all(ctx, b, draft.id)
	if err != nil {
		return err
	}
	linesOf := map[string]map[field.Text]OrderLine{}
	for _, then := range before {
		if linesOf[then.order] == nil {
			linesOf[then.order], err = b.linesByNumber(ctx, then.order)
			if err != nil {
				return err
			}
		}
		line := linesOf[then.order][then.line]
		received := field.Sum(line.Received)
		if received.LessThan(then.quantity.Decimal()) && received.LessThan(line.BilledQuantity()) {
			return stale("goods have gone back since the invoice was checked; run it again")
		}
	}
	return nil
}
