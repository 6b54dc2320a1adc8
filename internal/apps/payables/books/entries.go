package books

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/bridle/bridle/internal/apps/payables/field"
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

// Earlier is an invoice of the same supplier that is in the books, if only as a draft.
type Earlier struct {
	Number    string       `json:"number"`
	IssueDate field.Text   `json:"issue_date"`
	Total     field.Number `json:"total"` // negative for a credit
	Status    Status       `json:"status"`
	Run       string       `json:"run"`
}

type storedEntry struct {
	Earlier
	id                  int
	numberKey, currency string
	credit              bool
	order, namedOrder   field.Text
}

func (e storedEntry) searchKeys() searchKeys { return searchKeysOf(e.numberKey, e.namedOrder, e.Total) }

var entries = query[storedEntry]{
	"select id, status, run, number, number_key, credit, issue_date, currency, total, order_number, named_order from invoices",
	func(e *storedEntry) []any {
		return []any{&e.id, &e.Status, &e.Run, &e.Number, &e.numberKey, &e.credit, &e.IssueDate, &e.currency, &e.Total, &e.order, &e.namedOrder}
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

// Likeness is what another invoice of a supplier may share with the one that a run checks.
type Likeness struct {
	Supplier string      `json:"supplier"`
	Key      string      `json:"key"`
	Total    json.Number `json:"total"`
	Run      string      `json:"run"`
}

const maxSimilar = 100

var similarCandidates = entries.where(`status <> 'released' and run <> $4 and id in (
	select id from invoices where supplier = $1 and rough_number = $2 union
	select id from invoices where supplier = $1 and plain_total = $3 union
	select id from invoices where supplier = $1 and rough_order is null)`)

// SimilarInvoices lists the invoices with a similar number or the same total. The closest come first, and of those the newest.
func (b Books) SimilarInvoices(ctx context.Context, like Likeness) ([]Earlier, error) {
	wanted := searchKeysOf(like.Key, "", field.Number(like.Total))
	candidates, err := similarCandidates.all(ctx, b, like.Supplier, wanted.roughNumber, wanted.plainTotal, like.Run)
	const unlike = 0
	closeness := func(e storedEntry) int {
		switch keys := e.searchKeys(); {
		case e.numberKey == like.Key:
			return 3
		case keys.roughNumber == wanted.roughNumber:
			return 2
		case keys.plainTotal == wanted.plainTotal:
			return 1
		default:
			return unlike
		}
	}
	similar := slices.DeleteFunc(candidates, func(e storedEntry) bool { return closeness(e) == unlike })
	slices.SortFunc(similar, func(a, b storedEntry) int { return cmp.Or(closeness(b)-closeness(a), b.id-a.id) })
	return each(similar[:min(len(similar), maxSimilar)], func(e storedEntry) Earlier { return e.Earlier }), err
}
