package books

import (
	"context"
	"slices"

	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/identifier"
)

// OfImport holds the rows of an import.
type OfImport struct {
	Rows Import `json:"rows"`
}

// lineKey names an order line, however its order's number is spelled.
type lineKey struct{ order, line string }

func lineKeyOf(order, line string) lineKey { return lineKey{identifier.Order(order), line} }

// receiptKey names what one receipt brought for an order line, in any movement.
type receiptKey struct {
	lineKey
	number string
}

// beforeImport is what the books already hold of all that an import speaks of.
type beforeImport struct {
	suppliers map[string]Creditor // by what the rows call them
	byVATID   map[field.Text]Creditor
	orders    likeOrders
	lines     map[lineKey]storedLine
	receipts  map[receiptKey][]storedReceipt
}

func (b Books) before(ctx context.Context, rows Import) (beforeImport, error) {
	ids := slices.Concat(each(rows.Suppliers, func(r SupplierRow) string { return r.ID }), each(rows.Orders, func(r OrderRow) string { return r.Supplier }))
	suppliers, err := creditors.withAny(ctx, b, "id", ids)
	if err != nil {
		return beforeImport{}, err
	}
	holders, err := creditors.withAny(ctx, b, "vat_id", slices.Concat(each(rows.Suppliers, func(r SupplierRow) []string { return identifier.VATSpellings(r.VATID, "") })...))
	if err != nil {
		return beforeImport{}, err
	}
	numbers := slices.Concat(each(rows.Orders, func(r OrderRow) string { return r.Order }), each(rows.Receipts, func(r ReceiptRow) string { return r.Order }))
	like, err := b.ordersLike(ctx, numbers)
	if err != nil {
		return beforeImport{}, err
	}
	numbers = each(numbers, like.spelling)
	lines, err := orderLines.withAny(ctx, b, "order_number", numbers)
	if err != nil {
		return beforeImport{}, err
	}
	arrivals, err := receipts.withAny(ctx, b, "order_number", each(rows.Receipts, func(r ReceiptRow) string { return like.spelling(r.Order) }))
	if err != nil {
		return beforeImport{}, err
	}

	before := beforeImport{
		suppliers: indexBy(suppliers, func(c Creditor) string { return c.ID }),
		byVATID:   indexBy(holders, func(c Creditor) field.Text { return c.vatID }),
		orders:    like,
		lines:     indexBy(lines, func(l storedLine) lineKey { return lineKeyOf(l.order, string(l.Line)) }),
		receipts:  map[receiptKey][]storedReceipt{},
	}
	for _, receipt := range arrivals {
		key := receiptKey{lineKeyOf(receipt.order, receipt.line), receipt.number}
		before.receipts[key] = append(before.receipts[key], receipt)
	}
	return before, b.addSuppliersByName(ctx, rows.Orders, before.suppliers)
}

// spelling returns an order's number as the books have it, or as it is given if the order is new.
func (like likeOrders) spelling(number string) string {
	if order, found := like.named(number); found {
		return order.Number
	}
	return number
}

// storedReceipt returns the receipt with the row's movement, and all that have the row's number.
func (before beforeImport) storedReceipt(row ReceiptRow) (same *storedReceipt, all []storedReceipt) {
	all = before.receipts[receiptKey{lineKeyOf(row.Order, row.Line), row.Receipt}]
	if at := slices.IndexFunc(all, func(r storedReceipt) bool { return r.movement == row.Movement }); at >= 0 {
		same = &all[at]
	}
	return same, all
}

// quantityOf returns a receipt's quantity in the unit of its order line, and reports whether that can be done.
func (before beforeImport) quantityOf(row ReceiptRow) (field.Number, bool) {
	stated := field.Number(row.Quantity)
	quantity, converts := before.lines[lineKeyOf(row.Order, row.Line)].InOwnUnit(stated.Decimal(), row.Unit)
	if quantity.Equal(stated.Decimal()) {
		return stated, converts
	}
	return field.NumberOf(quantity), converts
}

// addSuppliersByName is for orders that name their supplier, as Odoo's do. It takes a name that exactly one supplier has.
func (b Books) addSuppliersByName(ctx context.Context, rows []OrderRow, known map[string]Creditor) error {
	if !slices.ContainsFunc(rows, func(row OrderRow) bool { return known[row.Supplier].ID == "" }) {
		return nil
	}
	all, err := creditors.all(ctx, b)
	named := map[string][]Creditor{}
	for _, c := range all {
		named[identifier.Bare(c.Name)] = append(named[identifier.Bare(c.Name)], c)
	}
	for _, row := range rows {
		if found := named[identifier.Bare(row.Supplier)]; known[row.Supplier].ID == "" && len(found) == 1 {
			known[row.Supplier] = found[0]
		}
	}
	return err
}
