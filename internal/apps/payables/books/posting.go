package books

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/shopspring/decimal"

	"github.com/bridle/bridle/activities"
	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/invoice"
	"github.com/bridle/bridle/internal/language/value"
)

// NewDraft is an invoice that a run has checked.
type NewDraft struct {
	Run      string          `json:"run"`
	Supplier string          `json:"supplier"`
	Invoice  Stated          `json:"invoice"`
	File     activities.File `json:"file"`
	Order    string          `json:"order,omitempty"`
	Revision *int            `json:"revision,omitempty"`
	Billed   []Billed        `json:"billed"`
}

// Stated is an invoice as it was read. The books keep all of its JSON, also what they have no field for.
type Stated struct {
	invoice.Invoice
	Lookup invoice.Lookup `json:"lookup"`
	whole  string
}

// UnmarshalJSON implements json.Unmarshaler.
func (s *Stated) UnmarshalJSON(data []byte) error {
	type fields Stated
	s.whole = string(data)
	return json.Unmarshal(data, (*fields)(s))
}

// unmatched is what the invoice bills beside the lines of an order.
func (d NewDraft) unmatched() field.Number {
	i := d.Invoice
	if i.Lookup.Credit {
		return "0"
	}
	return field.NumberOf(cmp.Or(i.LineTotal, i.NetTotal, i.GrossTotal).Decimal().Sub(amountOf(d.Billed)).Round(2))
}

// Runs of release 1 read unmatched and received, which are floats in SQLite. So both get a copy of the exact value.
var insertDraft = query[Entry]{
	`insert into invoices (run, supplier, number, number_key, credit, issue_date, currency, total, order_number, revision,
		named_order, stated, file, rough_number, rough_order, plain_total, unmatched_exact, unmatched)
	values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $17) returning id`,
	func(e *Entry) []any { return []any{&e.ID} },
}

const insertShares = "insert into invoice_lines (invoice, order_number, line, quantity, amount, received_exact, received) values %s"

// Draft enters an invoice, which then holds its number and its quantities. The database
// reports a conflict if another holds the number, or has taken that revision of the order.
func (b Books) Draft(ctx context.Context, d NewDraft) (Entry, error) {
	if err := b.addMissingKeys(ctx); err != nil {
		return Entry{}, err
	}
	order, lines, err := b.orderByLine(ctx, field.Text(d.Order))
	if err != nil {
		return Entry{}, err
	}
	i, lookup := d.Invoice, d.Invoice.Lookup
	keys := searchKeysOf(lookup.Number, lookup.Order, lookup.Total)
	entry, err := insertDraft.first(ctx, b, nil,
		d.Run, d.Supplier, i.Number, lookup.Number, lookup.Credit, i.IssueDate, i.Currency, lookup.Total, order, d.Revision,
		lookup.Order, i.whole, value.JSON(d.File), keys.roughNumber, keys.roughOrder, keys.plainTotal, d.unmatched())
	if err != nil {
		return Entry{}, err
	}
	var shares [][]any
	for _, share := range d.Billed {
		line, known := lines[share.Line]
		if !known {
			return Entry{}, activities.Refuse("rejected", fmt.Sprintf("the invoice bills line %s of order %q, which the books do not have", share.Line, d.Order))
		}
		received := field.NumberOf(field.Sum(line.Received))
		shares = append(shares, []any{entry.ID, order, share.Line, share.Quantity, share.Amount, received, received})
	}
	return entry, b.insert(ctx, insertShares, shares)
}

// orderByLine returns an order's number as the books spell it, and its lines. Both are empty if no order is named.
func (b Books) orderByLine(ctx context.Context, number field.Text) (field.Text, map[field.Text]OrderLine, error) {
	if number == "" {
		return "", nil, nil
	}
	order, err := b.orderWithLines(ctx, OrderRequest{Number: string(number)})
	return field.Text(order.Number), indexBy(order.Lines, func(l OrderLine) field.Text { return l.Line }), err
}

// OfDraft names a draft by its id.
type OfDraft struct {
	Draft int `json:"draft"`
}

// Release gives a draft up. It leaves any other entry as it is.
func (b Books) Release(ctx context.Context, of OfDraft) error {
	return b.exec(ctx, "update invoices set status = 'released' where id = $1 and status = 'draft'", of.Draft)
}

// NewPosting repeats what the draft says, so that the policy and an approver see what is paid.
type NewPosting struct {
	Draft         int         `json:"draft"`
	Supplier      string      `json:"supplier"`
	Number        string      `json:"number"`
	Total         json.Number `json:"total"`
	Currency      string      `json:"currency"`
	Account       string      `json:"account"`
	CostCentre    string      `json:"cost_centre,omitempty"`
	GoodsReturned bool        `json:"goods_returned"`
	Note          string      `json:"note"`
}

// Post posts a draft for payment. The day of the posting is that of now, in now's time zone.
func (b Books) Post(ctx context.Context, p NewPosting, now time.Time) (Entry, error) {
	missing := notFound("the books have no draft %d of invoice %s for %s %s", p.Draft, p.Number, p.Total, p.Currency)
	draft, err := entries.where("id = $1 and status = 'draft'").first(ctx, b, missing, p.Draft)
	if err != nil {
		return Entry{}, err
	}
	if draft.Number != p.Number || draft.currency != p.Currency || !draft.Total.Decimal().Equal(field.Number(p.Total).Decimal()) {
		return Entry{}, missing
	}
	if err := b.refuseIfGoodsWentBack(ctx, draft); err != nil {
		return Entry{}, err
	}
	const statement = `update invoices set status = 'posted', posted_on = $2, posted_at = $3,
		account = $4, cost_centre = $5, goods_returned = $6, note = $7 where id = $1`
	return Entry{draft.id}, b.exec(ctx, statement,
		draft.id, now.Format(time.DateOnly), now.UTC().Format(time.RFC3339), p.Account, field.Text(p.CostCentre), p.GoodsReturned, p.Note)
}

type receivedAtDraft struct {
	line     field.Text
	quantity field.Number
}

var receivedAtDrafting = query[receivedAtDraft]{
	"select line, coalesce(received_exact, received) from invoice_lines where invoice = $1",
	func(r *receivedAtDraft) []any { return []any{&r.line, &r.quantity} },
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
	_, lines, err := b.orderByLine(ctx, draft.order)
	if err != nil {
		return err
	}
	for _, then := range before {
		line := lines[then.line]
		received := field.Sum(line.Received)
		if received.LessThan(then.quantity.Decimal()) && received.LessThan(line.BilledQuantity()) {
			return activities.Refuse("rejected", "goods have gone back since the invoice was checked; run it again")
		}
	}
	return nil
}

func amountOf(billed []Billed) decimal.Decimal {
	return field.Sum(each(billed, func(b Billed) field.Number { return b.Amount }))
}
