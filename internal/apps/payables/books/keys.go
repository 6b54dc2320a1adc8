package books

import (
	"context"

	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/identifier"
)

// searchKeys are the spellings by which an invoice is found. They only narrow a search: a row
// that another writer has left without them is always a candidate, and Go has the last word.
type searchKeys struct{ roughNumber, roughOrder, plainTotal string }

func searchKeysOf(numberKey string, namedOrder field.Text, total field.Number) searchKeys {
	return searchKeys{identifier.RoughKey(numberKey), identifier.RoughOrder(namedOrder), total.Decimal().String()}
}

// keysAtOnce bounds the work that one write spends on other writers' rows.
const keysAtOnce = 500

// addMissingKeys keeps searches fast in books that others have written to.
func (b Books) addMissingKeys(ctx context.Context) error {
	unkeyedOrders, err := orders.where("rough_number is null limit $1").all(ctx, b, keysAtOnce)
	if err != nil {
		return err
	}
	if err := b.setOrderKeys(ctx, unkeyedOrders); err != nil {
		return err
	}
	unkeyedInvoices, err := entries.where("rough_order is null limit $1").all(ctx, b, keysAtOnce)
	if err != nil {
		return err
	}
	for _, entry := range unkeyedInvoices {
		const statement = "update invoices set rough_number = $1, rough_order = $2, plain_total = $3, kind = $4, due = coalesce(due, $6) where id = $5"
		keys := entry.searchKeys()
		if err := b.exec(ctx, statement, keys.roughNumber, keys.roughOrder, keys.plainTotal, string(entry.kindNow()), entry.id, dueDay(entry.Stated.Invoice())); err != nil {
			return err
		}
	}
	return nil
}

func (b Books) setOrderKeys(ctx context.Context, of []Order) error {
	return b.insert(ctx, "insert into order_keys (number, rough_number) values %s on conflict (number) do update set rough_number = excluded.rough_number",
		each(of, func(order Order) []any { return []any{order.Number, identifier.RoughOrder(order.Number)} }))
}
