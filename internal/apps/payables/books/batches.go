package books

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/invoice"
	"github.com/bridle/bridle/internal/language/value"
)

// OfBatch names what is handed over to accounting at once.
type OfBatch struct {
	Batch string `json:"batch"`
}

const maxBatch = 10_000

// BeginExport puts posted invoices that no batch has taken into this one. A batch that has begun gets no more.
func (b Books) BeginExport(ctx context.Context, of OfBatch) error {
	return b.exec(ctx, `update invoices set export = $1
		where id in (select id from invoices where export is null and status = 'posted' order by id limit $2)
		and not exists (select 1 from invoices where export = $1)`, of.Batch, maxBatch)
}

// CancelExport leaves a batch's invoices to the next one.
func (b Books) CancelExport(ctx context.Context, of OfBatch) error {
	return b.exec(ctx, "update invoices set export = null where export = $1", of.Batch)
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

var invoicesOfBatch = query[Exported]{
	`select i.id, i.supplier, s.name, i.order_number, i.account, i.cost_centre, i.note, i.run, i.bookings, i.stated, original.stated
	from invoices i join suppliers s on s.id = i.supplier
	left join invoice_links l on l.invoice = i.id and l.kind = 'reverses' and not i.credit
	left join invoices original on original.id = l.target
	where i.export = $1 order by i.id`,
	func(e *Exported) []any {
		return []any{&e.Entry, &e.Supplier, &e.SupplierName, &e.Order, &e.Account, &e.CostCentre, &e.Note, &e.Run, &e.Bookings, &e.Stated, &e.Replaces}
	},
}

// Exported lists the invoices of a batch.
func (b Books) Exported(ctx context.Context, of OfBatch) ([]Exported, error) {
	return invoicesOfBatch.all(ctx, b, of.Batch)
}
