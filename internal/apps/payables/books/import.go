package books

import (
	"cmp"
	"context"

	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/identifier"
)

// NewImport is rows to be written.
type NewImport struct {
	Rows Import `json:"rows"`
	// Currency is for a new order that names none.
	Currency     string `json:"currency"`
	KeepAccounts bool   `json:"keep_accounts,omitempty" doc:"Leave the suppliers' bank accounts to books.set_accounts."`
}

// ChangedReceipt names the order of a receipt that is new or has changed.
type ChangedReceipt struct {
	Order string `json:"order_number"`
}

// Import adds or updates rows, and deletes none.
func (b Books) Import(ctx context.Context, i NewImport) ([]ChangedReceipt, error) {
	if err := b.addMissingKeys(ctx); err != nil {
		return nil, err
	}
	before, err := b.before(ctx, i.Rows)
	if err != nil {
		return nil, err
	}
	for at := 0; i.KeepAccounts && at < len(i.Rows.Suppliers); at++ {
		i.Rows.Suppliers[at].IBANs, i.Rows.Suppliers[at].FormerIBANs = nil, nil
	}
	if err := b.importSuppliers(ctx, i.Rows.Suppliers, before); err != nil {
		return nil, err
	}
	if err := b.importSupplierDetails(ctx, i.Rows.Suppliers, before); err != nil {
		return nil, err
	}
	if err := b.importOrders(ctx, i.Rows.Orders, field.Text(i.Currency), before); err != nil {
		return nil, err
	}
	if err := b.importOrderLines(ctx, i.Rows.Orders, before); err != nil {
		return nil, err
	}
	if err := b.importLineDetails(ctx, i.Rows.Orders, before); err != nil {
		return nil, err
	}
	return b.importReceipts(ctx, i.Rows.Receipts, before)
}

func (b Books) importSuppliers(ctx context.Context, rows []SupplierRow, before beforeImport) error {
	return b.insert(ctx, `insert into suppliers (id, name, vat_id, ibans, expense_account) values %s
		on conflict (id) do update set name = excluded.name, vat_id = excluded.vat_id, ibans = excluded.ibans, expense_account = excluded.expense_account`,
		each(rows, func(row SupplierRow) []any {
			stored := before.suppliers[row.ID]
			return []any{row.ID, row.name(stored), row.vatID(stored), IBANs(row.accounts(stored)), cmp.Or(row.Account, stored.ExpenseAccount)}
		}))
}

// importOrders adds new orders to before, so that all their lines get one spelling of the number.
func (b Books) importOrders(ctx context.Context, rows []OrderRow, currency field.Text, before beforeImport) error {
	var imported []Order
	seen := map[string]bool{}
	for _, row := range rows {
		if seen[identifier.Order(row.Order)] {
			continue
		}
		seen[identifier.Order(row.Order)] = true
		key := identifier.RoughOrder(row.Order)
		order, known := before.orders.named(row.Order)
		if !known {
			order = Order{Number: row.Order, Currency: currency}
			before.orders[key] = append(before.orders[key], order)
		}
		imported = append(imported, Order{Number: order.Number, Supplier: cmp.Or(before.suppliers[row.Supplier].ID, row.Supplier), Currency: cmp.Or(row.Currency, order.Currency)})
	}
	err := b.insert(ctx, `insert into orders (number, supplier, currency) values %s
		on conflict (number) do update set supplier = excluded.supplier, currency = excluded.currency`,
		each(imported, func(order Order) []any { return []any{order.Number, order.Supplier, order.Currency} }))
	if err != nil {
		return err
	}
	return b.setOrderKeys(ctx, imported)
}

func (b Books) importOrderLines(ctx context.Context, rows []OrderRow, before beforeImport) error {
	return b.insert(ctx, `insert into order_lines (order_number, line, article, description, quantity, unit, price, per, two_way, deleted) values %s
		on conflict (order_number, line) do update set article = excluded.article, description = excluded.description, quantity = excluded.quantity,
			unit = excluded.unit, price = excluded.price, per = excluded.per, two_way = excluded.two_way, deleted = excluded.deleted`,
		each(rows, func(row OrderRow) []any {
			stored := before.lines[lineKeyOf(row.Order, row.Line)]
			return []any{
				before.orders.spelling(row.Order), row.Line, cmp.Or(row.Article, stored.Article), cmp.Or(row.Description, stored.Description),
				field.Number(row.Quantity), cmp.Or(row.Unit, stored.Unit), field.Number(row.Price), cmp.Or(field.Number(row.Per), stored.Per, "1"),
				*cmp.Or(row.TwoWay, &stored.TwoWay), row.isDeleted(stored),
			}
		}))
}

func (b Books) importReceipts(ctx context.Context, rows []ReceiptRow, before beforeImport) ([]ChangedReceipt, error) {
	var values [][]any
	changed := []ChangedReceipt{}
	for _, row := range rows {
		order, day := before.orders.spelling(row.Order), row.Date
		quantity, converts := before.quantityOf(row)
		if !converts { // The order may have changed since the rows were reviewed.
			return nil, refused("%s", before.receiptFault(row).Text)
		}
		if stored, _ := before.storedReceipt(row); stored != nil {
			day = cmp.Or(day, stored.day)
			if day == stored.day && quantity.Decimal().Equal(stored.quantity.Decimal()) {
				continue
			}
		}
		values = append(values, []any{row.Receipt, order, row.Line, row.Movement, quantity, day})
		changed = append(changed, ChangedReceipt{order})
	}
	return changed, b.insert(ctx, `insert into receipts (number, order_number, line, movement, quantity, day) values %s
		on conflict (order_number, line, number, movement) do update set quantity = excluded.quantity, day = excluded.day`, values)
}
