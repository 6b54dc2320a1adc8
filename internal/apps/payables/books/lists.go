package books

import (
	"context"

	"github.com/bridle/bridle/internal/apps/payables/field"
)

// The lists that are imported whole.
const (
	Accounts       = "accounts"
	CostCentres    = "cost_centres"
	TaxKeys        = "tax_keys"
	StandingOrders = "standing_orders"
)

// Item is an account, a cost centre or a tax key.
type Item struct {
	Code string     `json:"code"`
	Name field.Text `json:"name"`
	// The Owner of a cost centre is a person, whose word is enough up to the Limit, if there is one.
	Owner field.Text   `json:"owner"`
	Limit field.Number `json:"limit"`
}

// OfList names a list.
type OfList struct {
	List string `json:"list" doc:"accounts, cost_centres or tax_keys."`
}

var items = query[Item]{
	"select code, name, owner, amount_limit from list_items where list = $1 order by length(code), code",
	func(i *Item) []any { return []any{&i.Code, &i.Name, &i.Owner, &i.Limit} },
}

// List returns a list, which is empty until it is imported.
func (b Books) List(ctx context.Context, of OfList) ([]Item, error) {
	return items.all(ctx, b, of.List)
}

// NewList has items, or standing orders.
type NewList struct {
	List           string          `json:"list"`
	Items          []Item          `json:"items,omitempty"`
	StandingOrders []StandingOrder `json:"standing_orders,omitempty"`
}

// SetList puts a list in place of the one that the books have.
func (b Books) SetList(ctx context.Context, list NewList) error {
	if list.List == StandingOrders {
		return b.setStandingOrders(ctx, list.StandingOrders)
	}
	if err := b.exec(ctx, "delete from list_items where list = $1", list.List); err != nil {
		return err
	}
	return b.insert(ctx, "insert into list_items (list, code, name, owner, amount_limit) values %s",
		each(list.Items, func(i Item) []any { return []any{list.List, i.Code, i.Name, i.Owner, i.Limit} }))
}

func (b Books) setStandingOrders(ctx context.Context, all []StandingOrder) error {
	known, err := creditors.withAny(ctx, b, "id", each(all, func(s StandingOrder) string { return s.Supplier }))
	if err != nil {
		return err
	}
	byID := indexBy(known, func(c Creditor) string { return c.ID })
	for _, s := range all {
		if byID[s.Supplier].ID == "" {
			return refused("standing order %s is with supplier %s, which the books do not have; import the suppliers first", s.Number, s.Supplier)
		}
	}
	if err := b.exec(ctx, "delete from standing_orders"); err != nil {
		return err
	}
	return b.insert(ctx, "insert into standing_orders (number, supplier, description, amount, currency, months, first_day, last_day, account, cost_centre) values %s",
		each(all, func(s StandingOrder) []any {
			return []any{s.Number, s.Supplier, s.Description, s.Amount, s.Currency, s.Months, s.From, s.Until, s.Account, s.CostCentre}
		}))
}
