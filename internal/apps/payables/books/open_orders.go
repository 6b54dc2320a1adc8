package books

import (
	"cmp"
	"context"

	"github.com/bridle/bridle/internal/apps/payables/field"
)

// OpenOrdersFilter narrows the open orders to the suppliers that have some words.
type OpenOrdersFilter struct {
	Supplier string `json:"supplier,omitempty"`
	Page
}

// OpenLine is a line of an order of which more can still be billed.
type OpenLine struct {
	Order    string       `json:"order"`
	Line     field.Text   `json:"line"`
	Supplier string       `json:"supplier"`
	Item     field.Text   `json:"item"`
	Ordered  field.Number `json:"ordered"`
	Received field.Number `json:"received"`
	Billed   field.Number `json:"billed"`
	// Open is what the rest costs at the order's price.
	Open     field.Number `json:"open"`
	Currency string       `json:"currency"`
}

// OpenOrders lists the open lines by order. The database picks them with rounded quantities, and Go gives the exact ones.
func (b Books) OpenOrders(ctx context.Context, filter OpenOrdersFilter) ([]OpenLine, error) {
	suppliers, err := b.suppliersLike(ctx, filter.Supplier)
	if err != nil {
		return nil, err
	}
	open, err := query[OpenLine]{
		`select l.order_number, l.line, s.name, o.currency
		from (select * from orders where ` + suppliers + `) o join suppliers s on s.id = o.supplier join order_lines l on l.order_number = o.number
		left join order_line_details d on d.order_number = l.order_number and d.line = l.line
		where not l.deleted and d.blocked is null and cast(l.quantity as double precision) - 0.000001 > coalesce(cast(d.billed_elsewhere as double precision), 0) + (
			select coalesce(sum(cast(x.quantity as double precision)), 0) from invoice_lines x join invoices i on i.id = x.invoice
			where x.order_number = l.order_number and x.line = l.line and i.status <> 'released'
				and (not i.credit or i.status = 'posted' and i.goods_returned) and ` + stillStands + `)
		order by l.order_number, length(l.line), l.line` + filter.sql(),
		func(l *OpenLine) []any { return []any{&l.Order, &l.Line, &l.Supplier, &l.Currency} },
	}.all(ctx, b)

	var lines map[field.Text]OrderLine
	for at := 0; at < len(open) && err == nil; at++ {
		row := &open[at]
		if at == 0 || row.Order != open[at-1].Order {
			lines, err = b.linesByNumber(ctx, row.Order)
		}
		line := lines[row.Line]
		row.Item, row.Ordered, row.Billed = cmp.Or(line.Description, line.Article), line.Quantity, field.NumberOf(line.BilledQuantity())
		row.Received, row.Open = field.NumberOf(field.Sum(line.Received)), field.NumberOf(line.Worth(line.Quantity.Decimal().Sub(line.BilledQuantity())))
	}
	return open, err
}
