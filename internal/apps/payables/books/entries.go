package books

import (
	"context"

	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/identifier"
	"github.com/bridle/bridle/internal/apps/payables/invoice"
)

// Status says how far an invoice in the books has got.
type Status string

// An invoice is entered as a draft, and then posted or released. A released one counts for nothing.
const (
	Draft  Status = "draft"
	Posted Status = "posted"
)

// Entry names an invoice in the books.
type Entry struct {
	ID int `json:"id"`
}

// EntryState is an entry with its status.
type EntryState struct {
	Entry
	Status Status `json:"status"`
}

// Kind says what an entry is to other invoices.
type Kind string

// The kinds.
const (
	Ordinary     Kind = "invoice"
	Credit       Kind = "credit"
	Advance      Kind = "advance"
	Correction   Kind = "correction"
	Cancellation Kind = "cancellation"
	Reversal     Kind = "reversal" // our own, with no document of the supplier's
)

// KindOf is the kind of an invoice that reverses no other.
func KindOf(i invoice.Invoice) Kind {
	switch {
	case i.IsCredit():
		return Credit
	case i.IsAdvance():
		return Advance
	case i.TypeCode == "384":
		return Correction
	default:
		return Ordinary
	}
}

// Earlier is an invoice of the same supplier that is in the books, if only as a draft.
type Earlier struct {
	Number    string       `json:"number"`
	IssueDate field.Text   `json:"issue_date"`
	Total     field.Number `json:"total"` // negative for a credit
	Status    Status       `json:"status"`
	Run       string       `json:"run"`
	// SupplyDate is missing if the invoice or the books do not say.
	SupplyDate field.Text `json:"supply_date,omitempty"`

	// Kind is missing if the books cannot reverse an entry, nor hold a number twice. So is all below.
	Kind     Kind       `json:"kind,omitempty"`
	Currency field.Text `json:"currency,omitempty"`
	Order    field.Text `json:"order,omitempty"`
	// SupersededBy is the run whose invoice has reversed or deducted this one.
	SupersededBy field.Text `json:"superseded_by,omitempty"`
	// Reversed is set if we have reversed it ourselves, so that it may be posted again.
	Reversed bool     `json:"reversed,omitempty"`
	Bookings Bookings `json:"bookings,omitempty"`
	// A posting that has no bookings has what they follow from.
	Account    field.Text `json:"account,omitempty"`
	CostCentre field.Text `json:"cost_centre,omitempty"`
	Stated     Heading    `json:"stated,omitempty"`
}

type storedEntry struct {
	Earlier
	id                int
	credit            bool
	kind              field.Text
	order, namedOrder field.Text
}

func (e storedEntry) searchKeys() searchKeys {
	return searchKeysOf(identifier.Key(e.Number), e.namedOrder, e.Total)
}

func (e storedEntry) kindNow() Kind {
	if e.kind == "" && e.Stated != nil {
		return KindOf(e.Stated.Invoice())
	}
	return Kind(e.kind)
}

var entries = query[storedEntry]{
	`select id, status, run, number, credit, issue_date, supply_date, currency, total, order_number, named_order, kind, bookings, account, cost_centre,
		case when kind is null or bookings is null and status = 'posted' then stated end,
		(select max(s.run) from superseded s where s.target = invoices.id), ` + reversedByUs("invoices.id") + `
	from invoices`,
	func(e *storedEntry) []any {
		return []any{
			&e.id, &e.Status, &e.Run, &e.Number, &e.credit, &e.IssueDate, &e.SupplyDate, &e.Currency, &e.Total, &e.order, &e.namedOrder,
			&e.kind, &e.Bookings, &e.Account, &e.CostCentre, &e.Stated, &e.SupersededBy, &e.Reversed,
		}
	},
}

// EntryRequest names an entry by its run or by its id.
type EntryRequest struct {
	Run string `json:"run,omitempty"`
	ID  int    `json:"id,omitempty"`
}

// Entry finds an entry that has not been released.
func (b Books) Entry(ctx context.Context, request EntryRequest) (EntryState, error) {
	missing := notFound("the books have no such entry")
	entry, err := entries.where("(run = $1 or id = $2) and status <> 'released'").first(ctx, b, missing, field.Text(request.Run), request.ID)
	return EntryState{Entry{entry.id}, entry.Status}, err
}
