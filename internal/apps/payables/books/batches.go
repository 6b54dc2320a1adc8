package books

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/bridle/bridle/activities"
	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/invoice"
	"github.com/bridle/bridle/internal/language/value"
)

// OfBatch names what is handed over to accounting at once.
type OfBatch struct {
	Batch string `json:"batch"`
}

const maxBatch = 10_000

// Selection says what an export takes of all that none has taken.
type Selection struct {
	Period    string `json:"period,omitempty" doc:"Only what is booked in this month, such as 2026-11."`
	Discounts bool   `json:"discounts,omitempty" doc:"Also the cash discounts that were taken."`
}

// holds reports whether a day of booking is in the period.
func (s Selection) holds(day field.Text) bool { return strings.HasPrefix(string(day), s.Period) }

// selected is the query for the ids of the entries, and its parameter $1 is the period.
var selected = fmt.Sprintf(`select id from invoices where export is null and status = 'posted' and ($1 = '' or $1 = substr(
	case when cast(issue_date as text) < %[1]s then %[1]s else cast(issue_date as text) end, 1, 7)) order by id limit %[2]d`, firstOpenDay, maxBatch)

// NewBatch is a batch with what it takes.
type NewBatch struct {
	OfBatch
	Selection
}

var sizeOfBatch = oneColumn[int]("select (select count(*) from invoices where export = $1) + (select count(*) from exported_discounts where export = $1)")

// BeginExport puts posted invoices that no batch has taken into this one. A batch that has begun gets no more.
func (b Books) BeginExport(ctx context.Context, batch NewBatch) error {
	size, err := sizeOfBatch.first(ctx, b, nil, batch.Batch)
	if err != nil || size > 0 {
		return err
	}
	discounts, err := b.selectedDiscounts(ctx, batch.Selection)
	if err != nil {
		return err
	}
	err = b.insert(ctx, "insert into exported_discounts (export, payment, invoice, times, day, open_from) values %s",
		each(discounts, func(d storedDiscount) []any {
			return []any{batch.Batch, d.payment, d.entry, d.times, d.day, d.openFrom}
		}))
	if err != nil {
		return err
	}
	return b.exec(ctx, "update invoices set export = $2, open_from = "+firstOpenDay+" where id in ("+selected+")", batch.Period, batch.Batch)
}

// CancelExport leaves a batch's invoices and discounts to the next one.
func (b Books) CancelExport(ctx context.Context, of OfBatch) error {
	if err := b.exec(ctx, "delete from exported_discounts where export = $1", of.Batch); err != nil {
		return err
	}
	return b.exec(ctx, "update invoices set export = null, open_from = null where export = $1", of.Batch)
}

// Posting is how an invoice was posted.
type Posting struct {
	Entry        int        `json:"entry"`
	Supplier     string     `json:"supplier"`
	SupplierName string     `json:"supplier_name"`
	Order        field.Text `json:"order_number"`
	Account      string     `json:"account"`
	CostCentre   field.Text `json:"cost_centre"`
	Note         field.Text `json:"note"`
	Run          string     `json:"run"`
	Bookings     Bookings   `json:"bookings,omitempty"`
	// OpenFrom is the first day that is not in a closed month, if there is one.
	OpenFrom field.Text `json:"open_from,omitempty"`
	// Discount is set if the batch has not the invoice, but a cash discount on it.
	Discount *TakenDiscount `json:"discount,omitempty"`
	// File is the original, if that was asked for.
	File activities.File `json:"file,omitzero"`
}

// Exported is an invoice of a batch.
type Exported struct {
	Posting
	Stated Heading `json:"stated"`
	// Replaces is the invoice that a correction has reversed.
	Replaces Heading `json:"replaces,omitempty"`
}

// Heading is an invoice as it was read, without the long lists that accounting does not need.
type Heading map[string]json.RawMessage

// Scan implements sql.Scanner.
func (h *Heading) Scan(cell any) error {
	if cell == nil {
		return nil
	}
	err := json.Unmarshal(fmt.Appendf(nil, "%s", cell), h)
	for _, list := range []string{"lines", "notes", "doubts"} {
		delete(*h, list)
	}
	return err
}

// Invoice leaves empty what does not fit, which only a foreign writer can have stored.
func (h Heading) Invoice() (i invoice.Invoice) {
	_ = value.Convert(h, &i)
	return i
}

var exportedInvoices = query[Exported]{
	`select i.id, i.supplier, s.name, i.order_number, i.account, i.cost_centre, i.note, i.run, i.bookings, i.stated, original.stated, i.file, ` + openFromOfEntry + `
	from invoices i join suppliers s on s.id = i.supplier
	left join invoice_links l on l.invoice = i.id and l.kind = 'reverses' and not i.credit and coalesce(i.kind, '') <> 'reversal'
	left join invoices original on original.id = l.target`,
	func(e *Exported) []any {
		return []any{
			&e.Entry, &e.Supplier, &e.SupplierName, &e.Order, &e.Account, &e.CostCentre, &e.Note, &e.Run, &e.Bookings, &e.Stated, &e.Replaces,
			fileCell{&e.File},
			&e.OpenFrom,
		}
	},
}

// BatchRequest names a batch.
type BatchRequest struct {
	OfBatch
	Originals bool `json:"originals,omitempty" doc:"Give each invoice's file."`
}

// Exported lists the invoices of a batch, and then its discounts.
func (b Books) Exported(ctx context.Context, request BatchRequest) ([]Exported, error) {
	invoices, err := exportedInvoices.where("i.export = $1 order by i.id").all(ctx, b, request.Batch)
	if err != nil {
		return nil, err
	}
	discounts, err := discountsOfBatch.all(ctx, b, request.Batch)
	if err != nil {
		return nil, err
	}
	if !request.Originals {
		invoices = each(invoices, Exported.withoutFile)
	}
	return b.withDiscounts(ctx, invoices, discounts)
}

// PreviewExport lists what a batch would have that began now.
func (b Books) PreviewExport(ctx context.Context, s Selection) ([]Exported, error) {
	invoices, err := exportedInvoices.where("i.id in ("+selected+") order by i.id").all(ctx, b, s.Period)
	if err != nil {
		return nil, err
	}
	discounts, err := b.selectedDiscounts(ctx, s)
	if err != nil {
		return nil, err
	}
	return b.withDiscounts(ctx, each(invoices, Exported.withoutFile), discounts)
}

func (e Exported) withoutFile() Exported {
	e.File = activities.File{}
	return e
}
