package books

import (
	"context"
	"fmt"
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
	suppliers map[string]Creditor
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
	holders, err := creditors.withAny(ctx, b, "vat_id", each(rows.Suppliers, func(r SupplierRow) string { return string(r.VATID) }))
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
	return before, nil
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

// ImportFault says why a row does not fit the books.
type ImportFault struct {
	Fault string `json:"fault"`
}

const maxImportFaults = 10

// ImportFaults lists the first rows that do not fit the books.
func (b Books) ImportFaults(ctx context.Context, of OfImport) ([]ImportFault, error) {
	before, err := b.before(ctx, of.Rows)
	if err != nil {
		return nil, err
	}
	faults := []ImportFault{}
	add := func(row int, fault string) {
		if fault != "" && len(faults) < maxImportFaults {
			faults = append(faults, ImportFault{fmt.Sprintf("row %d: %s", row, fault)})
		}
	}
	for _, row := range of.Rows.Suppliers {
		add(row.Row, before.supplierFault(row))
	}
	for _, row := range of.Rows.Orders {
		add(row.Row, before.orderFault(row))
	}
	for _, row := range of.Rows.Receipts {
		add(row.Row, before.receiptFault(row))
	}
	return faults, nil
}

func (before beforeImport) supplierFault(row SupplierRow) string {
	if holder, taken := before.byVATID[row.VATID]; taken && row.VATID != "" && holder.ID != row.ID {
		return "the VAT id is that of supplier " + holder.ID
	}
	return ""
}

func (before beforeImport) orderFault(row OrderRow) string {
	if _, known := before.suppliers[row.Supplier]; !known {
		return fmt.Sprintf("there is no supplier %s; import the suppliers first", row.Supplier)
	}
	for _, order := range before.orders[identifier.RoughOrder(row.Order)] {
		if identifier.DifferInZeros(order.Number, row.Order) {
			return fmt.Sprintf("order %s is in the books as %s; export its number as text, with its zeros", row.Order, order.Number)
		}
	}
	return ""
}

func (before beforeImport) receiptFault(row ReceiptRow) string {
	line, known := before.lines[lineKeyOf(row.Order, row.Line)]
	same, all := before.storedReceipt(row)
	switch {
	case !known:
		return fmt.Sprintf("order %s has no line %s; import the orders first", row.Order, row.Line)
	case line.Unit != "" && row.Unit != "" && identifier.Unit(line.Unit) != identifier.Unit(row.Unit):
		return fmt.Sprintf("it is in %s, but the order is in %s", row.Unit, line.Unit)
	// Under the assumed movement, the same goods would be counted a second time.
	case row.Assumed && same == nil && slices.ContainsFunc(all, func(r storedReceipt) bool { return r.movement != PlainReceipt }):
		return "its receipt is in the books with a movement type; export that column too"
	default:
		return ""
	}
}

// AccountChange is a change to where a supplier's money goes.
type AccountChange struct {
	Supplier string   `json:"supplier"`
	Before   []string `json:"before"`
	Now      []string `json:"now"`
}

// ChangingAccounts lists the suppliers whose IBANs an import would replace.
func (b Books) ChangingAccounts(ctx context.Context, of OfImport) ([]AccountChange, error) {
	before, err := b.before(ctx, Import{Suppliers: of.Rows.Suppliers})
	changes := []AccountChange{}
	for _, row := range of.Rows.Suppliers {
		stored, known := before.suppliers[row.ID]
		if known && len(row.IBANs) > 0 && !slices.Equal(stored.IBANs, row.IBANs) {
			changes = append(changes, AccountChange{stored.Name, stored.IBANs, row.IBANs})
		}
	}
	return changes, err
}
