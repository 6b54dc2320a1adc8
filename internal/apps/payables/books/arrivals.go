package books

import (
	"context"
	"slices"

	"github.com/bridle/bridle/activities"
	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/identifier"
	"github.com/bridle/bridle/internal/language/value"
)

// Arrival is an invoice that has no entry: not yet, or because it was turned away. One that could not be read has only its file.
type Arrival struct {
	Run      string          `json:"run"`
	State    string          `json:"state" doc:"received, rejected or duplicate."`
	Day      string          `json:"day" schema:"date"`
	File     activities.File `json:"file"`
	Supplier field.Text      `json:"supplier,omitempty"`
	Seller   field.Text      `json:"seller,omitempty"`
	Number   field.Text      `json:"number,omitempty"`
	Order    field.Text      `json:"order,omitempty"`
	Total    field.Number    `json:"total,omitempty"`
	Currency field.Text      `json:"currency,omitempty"`
	Reason   field.Text      `json:"reason,omitempty"`
}

// NoteArrival keeps an invoice in the register. A run's later note replaces its earlier one.
func (b Books) NoteArrival(ctx context.Context, a Arrival) error {
	return b.exec(ctx, `insert into arrivals (run, state, day, supplier, seller, number, number_key, named_order, total, currency, file, sha256, reason)
		values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13)
		on conflict (run) do update set state = $2, day = $3, supplier = $4, seller = $5, number = $6, number_key = $7,
			named_order = $8, total = $9, currency = $10, sha256 = $12, reason = $13`,
		a.Run, a.State, a.Day, a.Supplier, a.Seller, a.Number, field.Text(identifier.Key(a.Number)), a.Order, a.Total, a.Currency, value.JSON(a.File), a.File.SHA256, a.Reason)
}

// noteReleased keeps an invoice in the register when its draft is given up, whatever becomes of its run.
func (b Books) noteReleased(ctx context.Context, draft int) error {
	return b.exec(ctx, `insert into arrivals (run, state, day, supplier, number, named_order, total, currency, file)
		select run, 'received', issue_date, supplier, number, named_order, total, currency, file from invoices where id = $1 and status = 'draft'
		on conflict (run) do nothing`, draft)
}

// HistoryRequest names an invoice that has just come.
type HistoryRequest struct {
	Run      string          `json:"run"`
	File     activities.File `json:"file"`
	Supplier string          `json:"supplier"`
	Seller   field.Text      `json:"seller,omitempty"`
	Number   field.Text      `json:"number,omitempty"`
}

// History is what the books know beside orders and entries.
type History struct {
	Rejections     []Rejection     `json:"rejections"`
	StandingOrders []StandingState `json:"standing_orders"`
}

// Rejection is an earlier no to the same invoice.
type Rejection struct {
	Run      string     `json:"run"`
	Day      field.Text `json:"day"`
	Reason   field.Text `json:"reason"`
	SameFile bool       `json:"same_file"`
}

type rejected struct {
	Rejection
	supplier, seller field.Text
}

var rejections = query[rejected]{
	"select run, day, reason, coalesce(sha256 = $2, false), supplier, seller from arrivals where (number_key = $1 or sha256 = $2) and state = 'rejected' and run <> $3 order by day, run",
	func(r *rejected) []any { return []any{&r.Run, &r.Day, &r.Reason, &r.SameFile, &r.supplier, &r.seller} },
}

// History finds the rejections of the same file, or of the same number from the same supplier, and the supplier's standing orders.
func (b Books) History(ctx context.Context, of HistoryRequest) (History, error) {
	found, err := rejections.all(ctx, b, field.Text(identifier.Key(of.Number)), of.File.SHA256, of.Run)
	if err != nil {
		return History{}, err
	}
	found = slices.DeleteFunc(found, func(r rejected) bool {
		sameSupplier := r.supplier != "" && string(r.supplier) == of.Supplier
		sameSeller := r.seller != "" && identifier.Bare(r.seller) == identifier.Bare(of.Seller)
		return !r.SameFile && !sameSupplier && !sameSeller
	})
	standing, err := b.standingOrdersOf(ctx, of.Supplier)
	return History{each(found, func(r rejected) Rejection { return r.Rejection }), standing}, err
}
