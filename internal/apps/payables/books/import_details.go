package books

import (
	"cmp"
	"context"

	"github.com/shopspring/decimal"

	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/identifier"
)

func (b Books) importSupplierDetails(ctx context.Context, rows []SupplierRow, before beforeImport) error {
	var values [][]any
	for _, row := range rows {
		stored := before.suppliers[row.ID]
		blocked, exempt := row.Blocks.Onto(stored.Blocked), *cmp.Or(row.EInvoiceExempt, &stored.EInvoiceExempt)
		if blocked != stored.Blocked || exempt != stored.EInvoiceExempt {
			values = append(values, []any{row.ID, blocked, exempt})
		}
	}
	return b.insert(ctx, `insert into supplier_details (supplier, blocked, e_invoice_exempt) values %s
		on conflict (supplier) do update set blocked = excluded.blocked, e_invoice_exempt = excluded.e_invoice_exempt`, values)
}

func (b Books) importLineDetails(ctx context.Context, rows []OrderRow, before beforeImport) error {
	posted, err := b.postedQuantities(ctx, rows, before)
	if err != nil {
		return err
	}
	var values [][]any
	for _, row := range rows {
		key := lineKeyOf(row.Order, row.Line)
		if d := row.onto(before.lines[key].OrderLine, posted[key]); d != before.lines[key].LineDetails {
			values = append(values, []any{
				before.orders.spelling(row.Order), row.Line, d.Discount, d.BilledElsewhere, d.Blocked, d.BaseUnit, d.BaseUnits, d.Account, d.CostCentre, d.Requester,
			})
		}
	}
	return b.insert(ctx, `insert into order_line_details (order_number, line, discount, billed_elsewhere, blocked, base_unit, base_units, account, cost_centre, requester)
		values %s on conflict (order_number, line) do update set discount = excluded.discount, billed_elsewhere = excluded.billed_elsewhere, blocked = excluded.blocked,
			base_unit = excluded.base_unit, base_units = excluded.base_units, account = excluded.account, cost_centre = excluded.cost_centre, requester = excluded.requester`, values)
}

// onto returns a line's details once the row is imported. Our posted invoices bill the given quantity of it.
func (row OrderRow) onto(stored OrderLine, posted decimal.Decimal) LineDetails {
	d := stored.LineDetails
	if row.changesUnitOf(stored) { // What a carton holds says nothing of a pallet.
		d.BaseUnits = ""
	}
	d.Blocked = row.Blocks.Onto(d.Blocked)
	d.BaseUnit, d.BaseUnits = cmp.Or(row.BaseUnit, d.BaseUnit), cmp.Or(field.Number(row.BaseUnits), d.BaseUnits)
	d.Account, d.CostCentre, d.Requester = cmp.Or(row.Account, d.Account), cmp.Or(row.CostCentre, d.CostCentre), cmp.Or(row.Requester, d.Requester)
	if row.Discount != "" {
		d.Discount = unlessZero(field.Number(row.Discount).Decimal())
	}
	if row.Billed != "" {
		// The ERP may or may not have our invoices yet. So what it billed without us stays counted, unless its whole figure is lower now.
		inERP := field.Number(row.Billed).Decimal()
		d.BilledElsewhere = unlessZero(decimal.Min(inERP, decimal.Max(d.BilledElsewhere.Decimal(), inERP.Sub(posted))))
	}
	return d
}

func (row OrderRow) changesUnitOf(stored OrderLine) bool {
	return row.Unit != "" && stored.Unit != "" && identifier.Unit(row.Unit) != identifier.Unit(stored.Unit)
}

func unlessZero(d decimal.Decimal) field.Number {
	if d.IsZero() {
		return ""
	}
	return field.Number(d.String())
}

type postedShare struct {
	order, line string
	quantity    field.Number
}

// A credit frees its quantity only if goods went back.
var postedShares = query[postedShare]{
	`select order_number, line, quantity from (
		select l.order_number, l.line, l.quantity from invoice_lines l join invoices i on i.id = l.invoice
		where i.status = 'posted' and (not i.credit or i.goods_returned)) posted`,
	func(s *postedShare) []any { return []any{&s.order, &s.line, &s.quantity} },
}

// postedQuantities returns what our posted invoices bill of the lines for which the ERP gives a billed quantity.
func (b Books) postedQuantities(ctx context.Context, rows []OrderRow, before beforeImport) (map[lineKey]decimal.Decimal, error) {
	var numbers []string
	for _, row := range rows {
		if row.Billed != "" {
			numbers = append(numbers, before.orders.spelling(row.Order))
		}
	}
	shares, err := postedShares.withAny(ctx, b, "order_number", numbers)
	posted := map[lineKey]decimal.Decimal{}
	for _, share := range shares {
		key := lineKeyOf(share.order, share.line)
		posted[key] = posted[key].Add(share.quantity.Decimal())
	}
	return posted, err
}
