package books

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/bridle/bridle/activities"
	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/identifier"
	"github.com/bridle/bridle/internal/apps/payables/invoice"
	"github.com/bridle/bridle/internal/language/value"
)

// NewDraft is an invoice that a run has checked.
type NewDraft struct {
	Run      string          `json:"run"`
	Supplier string          `json:"supplier"`
	Invoice  Stated          `json:"invoice"`
	File     activities.File `json:"file"`
	Claim    Claim           `json:"claim"`
	Billed   []Billed        `json:"billed"`
}

// Claim is what an invoice was checked against. Its draft gets in only if none of that has changed. Entries are named by their runs.
type Claim struct {
	Kind     Kind         `json:"kind"`
	Orders   []OrderClaim `json:"orders"`
	Reverses field.Text   `json:"reverses"`
	Deducts  []string     `json:"deducts"`
	// Besides has the entries with the same number of which it is no duplicate.
	Besides  []string      `json:"besides"`
	Standing *StandingBill `json:"standing,omitempty"`
}

// OrderClaim is an order that an invoice names.
type OrderClaim struct {
	Number field.Text `json:"number"`
	// Revision is the one that the draft takes. It is missing if the books do not have the order.
	Revision *int `json:"revision,omitempty"`
	// Unmatched is what the invoice bills on the order beside its lines.
	Unmatched field.Number `json:"unmatched"`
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

// Runs of release 1 read unmatched and received, which are floats in SQLite. So both get a copy of the exact value.
var insertDraft = query[Entry]{
	`insert into invoices (run, supplier, number, number_key, credit, issue_date, currency, total, order_number, revision,
		named_order, stated, file, rough_number, rough_order, plain_total, kind, unmatched_exact, unmatched, supply_date)
	values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $18, $19) returning id`,
	func(e *Entry) []any { return []any{&e.ID} },
}

// Draft enters an invoice, which then holds its number, its quantities, and the entries that it reverses or deducts.
// It is a conflict if another invoice has got to one of these since the check.
func (b Books) Draft(ctx context.Context, d NewDraft) (Entry, error) {
	if err := b.addMissingKeys(ctx); err != nil {
		return Entry{}, err
	}
	numberKey, err := b.freeNumberKey(ctx, d)
	if err != nil {
		return Entry{}, err
	}
	links, err := b.linksOf(ctx, d)
	if err != nil {
		return Entry{}, err
	}
	claimed, err := b.claimOrders(ctx, d.Claim.Orders)
	if err != nil {
		return Entry{}, err
	}
	first, further := claimedOrder{OrderClaim: OrderClaim{Unmatched: "0"}}, claimed
	if len(claimed) > 0 {
		first, further = claimed[0], claimed[1:]
	}

	i, lookup := d.Invoice, d.Invoice.Lookup
	keys := searchKeysOf(lookup.Number, first.Number, lookup.Total)
	entry, err := insertDraft.first(ctx, b, nil,
		d.Run, d.Supplier, i.Number, numberKey, lookup.Credit, i.IssueDate, i.Currency, lookup.Total, first.inBooks, first.revisionAsFirst,
		first.Number, i.whole, value.JSON(d.File), keys.roughNumber, keys.roughOrder, keys.plainTotal, string(cmp.Or(d.Claim.Kind, KindOf(i.Invoice))),
		first.Unmatched, i.SupplyDate)
	if err != nil {
		return Entry{}, err
	}
	if err := b.setDue(ctx, entry.ID, i.Invoice); err != nil {
		return Entry{}, err
	}
	err = b.insert(ctx, "insert into further_orders (invoice, order_number, named_order, rough_order, unmatched) values %s",
		each(further, func(o claimedOrder) []any {
			return []any{entry.ID, o.inBooks, o.Number, identifier.RoughOrder(o.Number), o.Unmatched}
		}))
	if err != nil {
		return Entry{}, err
	}
	err = b.insert(ctx, "insert into invoice_links (invoice, target, kind) values %s", each(links, func(l link) []any { return []any{entry.ID, l.target, l.kind} }))
	if err != nil {
		return Entry{}, err
	}
	if err := b.claimPeriod(ctx, entry, d.Claim); err != nil {
		return Entry{}, err
	}
	if err := b.exec(ctx, "delete from arrivals where run = $1", d.Run); err != nil {
		return Entry{}, err
	}
	return entry, b.insertShares(ctx, entry, d.Billed, claimed)
}

// freeNumberKey sets a number that is rightly used again apart, since the table holds each key once.
func (b Books) freeNumberKey(ctx context.Context, d NewDraft) (string, error) {
	lookup := d.Invoice.Lookup
	holders, err := numbered.all(ctx, b, d.Supplier, identifier.RoughKey(lookup.Number), d.Run)
	if err != nil {
		return "", err
	}
	key := lookup.Number
	for _, holder := range holders {
		switch {
		case holder.credit != lookup.Credit || identifier.Key(holder.Number) != lookup.Number:
		case slices.Contains(d.Claim.Besides, holder.Run):
			key = lookup.Number + " " + d.Run
		default:
			return "", conflict("run %s holds the number %s", holder.Run, holder.Number)
		}
	}
	return key, nil
}

type link struct {
	target int
	kind   string
}

func (b Books) linksOf(ctx context.Context, d NewDraft) (links []link, _ error) {
	add := func(kind, run string) error {
		taken := conflict("the invoice of run %s is not posted, or another has reversed or deducted it", run)
		target, err := entries.where("run = $1 and supplier = $2 and status = 'posted'").first(ctx, b, taken, run, d.Supplier)
		if err == nil && target.SupersededBy != "" && target.SupersededBy != d.Claim.Reverses {
			return taken
		}
		links = append(links, link{target.id, kind})
		return err
	}
	if d.Claim.Reverses != "" {
		if err := add("reverses", string(d.Claim.Reverses)); err != nil {
			return nil, err
		}
	}
	for _, run := range d.Claim.Deducts {
		if err := add("deducts", run); err != nil {
			return nil, err
		}
	}
	return links, nil
}

type claimedOrder struct {
	OrderClaim
	// The rest is missing if the books do not have the order.
	inBooks         field.Text
	revisionAsFirst *int
	lines           map[field.Text]OrderLine
}

func (b Books) claimOrders(ctx context.Context, claims []OrderClaim) ([]claimedOrder, error) {
	claimed := each(claims, func(c OrderClaim) claimedOrder { return claimedOrder{OrderClaim: c} })
	for at, claim := range claims {
		if claim.Revision == nil {
			continue
		}
		order, err := b.orderNamed(ctx, string(claim.Number))
		if err != nil {
			return nil, err
		}
		taken, err := revisions.first(ctx, b, nil, order.Number)
		if err != nil {
			return nil, err
		}
		if taken.number()+1 != *claim.Revision {
			return nil, conflict("another invoice has billed order %s since this one was checked", order.Number)
		}
		claimed[at].inBooks, claimed[at].revisionAsFirst = field.Text(order.Number), new(taken.asFirst+1)
		claimed[at].lines, err = b.linesByNumber(ctx, order.Number)
		if err != nil {
			return nil, err
		}
	}
	return claimed, nil
}

func (b Books) linesByNumber(ctx context.Context, order string) (map[field.Text]OrderLine, error) {
	lines, err := b.linesOf(ctx, order, "")
	return indexBy(lines, func(l OrderLine) field.Text { return l.Line }), err
}

func (b Books) insertShares(ctx context.Context, entry Entry, billed []Billed, claimed []claimedOrder) error {
	byNumber := indexBy(claimed, func(o claimedOrder) field.Text { return o.Number })
	var shares [][]any
	for _, share := range billed {
		order := byNumber[share.Order]
		line, known := order.lines[share.Line]
		if !known {
			return refused("the invoice bills line %s of order %q, which the books do not have", share.Line, share.Order)
		}
		received := field.NumberOf(field.Sum(line.Received))
		shares = append(shares, []any{entry.ID, order.inBooks, share.Line, share.Quantity, share.Amount, received, received})
	}
	return b.insert(ctx, "insert into invoice_lines (invoice, order_number, line, quantity, amount, received_exact, received) values %s", shares)
}

// OfDraft names a draft by its id.
type OfDraft struct {
	Draft int `json:"draft"`
}

// Release gives a draft up. It leaves any other entry as it is.
func (b Books) Release(ctx context.Context, of OfDraft) error {
	if err := b.noteReleased(ctx, of.Draft); err != nil {
		return err
	}
	return b.exec(ctx, "update invoices set status = 'released' where id = $1 and status = 'draft'", of.Draft)
}
