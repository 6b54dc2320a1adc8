package books

import (
	"cmp"
	"context"
	"slices"

	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/identifier"
)

// Order is a purchase order with what has happened to it.
type Order struct {
	Number   string      `json:"number"`
	Supplier string      `json:"supplier"`
	Currency field.Text  `json:"currency"`
	Lines    []OrderLine `json:"lines"`
	// Unmatched has what other invoices that name the order bill beside its lines.
	Unmatched []field.Number `json:"unmatched"`
}

// OrderState is an order at a revision. Each draft takes the next one, so of two
// invoices that were checked against the same state only the first gets in.
type OrderState struct {
	Order
	Revision int `json:"revision"`
}

// OrderRequest names an order.
type OrderRequest struct {
	Number string `json:"number,omitempty"`
	Run    string `json:"run,omitempty" doc:"The run whose own draft is left out."`
}

var (
	orders = query[Order]{
		"select number, supplier, currency from orders join order_keys using (number)",
		func(o *Order) []any { return []any{&o.Number, &o.Supplier, &o.Currency} },
	}
	// Runs of release 1 count the revisions in the rows of invoices, so further orders are counted on top.
	revisions = query[revision]{
		`select (select coalesce(max(revision), 0) from invoices where order_number = $1), (select count(*) from further_orders where order_number = $1)`,
		func(r *revision) []any { return []any{&r.asFirst, &r.asFurther} },
	}
)

type revision struct{ asFirst, asFurther int }

func (r revision) number() int { return r.asFirst + r.asFurther }

// Order returns an order with its receipts, and with what other runs' invoices bill.
func (b Books) Order(ctx context.Context, request OrderRequest) (OrderState, error) {
	order, err := b.orderNamed(ctx, request.Number)
	if err != nil {
		return OrderState{}, err
	}
	return b.stateOf(ctx, order, request.Run)
}

// OrdersRequest has all that may be the number of one of a supplier's orders.
type OrdersRequest struct {
	Supplier string   `json:"supplier"`
	Numbers  []string `json:"numbers"`
	Run      string   `json:"run,omitempty" doc:"The run whose own draft is left out."`
}

// Orders returns the supplier's orders that have one of the numbers, however it is spelled.
func (b Books) Orders(ctx context.Context, request OrdersRequest) ([]OrderState, error) {
	like, err := b.ordersLike(ctx, request.Numbers)
	if err != nil {
		return nil, err
	}
	states := []OrderState{}
	for _, key := range slices.Compact(slices.Sorted(slices.Values(each(request.Numbers, identifier.RoughOrder)))) {
		for _, order := range slices.DeleteFunc(like[key], func(o Order) bool { return o.Supplier != request.Supplier }) {
			state, err := b.stateOf(ctx, order, request.Run)
			if err != nil {
				return nil, err
			}
			states = append(states, state)
		}
	}
	return states, nil
}

func (b Books) stateOf(ctx context.Context, order Order, run string) (_ OrderState, err error) {
	order.Lines, err = b.linesOf(ctx, order.Number, run)
	if err != nil {
		return OrderState{}, err
	}
	order.Unmatched, err = b.unmatched(ctx, order, run)
	if err != nil {
		return OrderState{}, err
	}
	taken, err := revisions.first(ctx, b, nil, order.Number)
	return OrderState{order, taken.number()}, err
}

func (b Books) orderNamed(ctx context.Context, number string) (Order, error) {
	candidates, err := b.ordersLike(ctx, []string{number})
	if err != nil {
		return Order{}, err
	}
	order, found := candidates.named(number)
	if !found {
		return Order{}, notFound("the books have no order %q", number)
	}
	return order, nil
}

// likeOrders are orders without their lines, by the rough form of their numbers.
type likeOrders map[string][]Order

func (b Books) ordersLike(ctx context.Context, numbers []string) (likeOrders, error) {
	keyed, err := orders.withAny(ctx, b, "rough_number", each(numbers, identifier.RoughOrder))
	if err != nil {
		return nil, err
	}
	unkeyed, err := orders.where("rough_number is null").all(ctx, b)
	like := likeOrders{}
	for _, order := range slices.Concat(keyed, unkeyed) {
		key := identifier.RoughOrder(order.Number)
		like[key] = append(like[key], order)
	}
	return like, err
}

func (like likeOrders) named(number string) (Order, bool) {
	for _, order := range like[identifier.RoughOrder(number)] {
		if identifier.Order(order.Number) == identifier.Order(number) {
			return order, true
		}
	}
	return Order{}, false
}

// stillStands holds for an invoice i until another that reverses or deducts it is posted.
const stillStands = "not exists (select 1 from superseded s where s.target = i.id and s.status = 'posted')"

type storedLine struct {
	OrderLine
	order   string
	deleted bool
}

type storedReceipt struct {
	number, order, line, movement string
	quantity                      field.Number
	day                           field.Text
}

type storedShare struct {
	Billed
	status                Status
	credit, goodsReturned bool
}

var (
	orderLines = query[storedLine]{
		`select order_number, line, article, description, quantity, unit, price, per, two_way, deleted,
			discount, billed_elsewhere, blocked, base_unit, base_units, account, cost_centre, requester
		from order_lines left join order_line_details using (order_number, line)`,
		func(l *storedLine) []any {
			return []any{
				&l.order, &l.Line, &l.Article, &l.Description, &l.Quantity, &l.Unit, &l.Price, &l.Per, &l.TwoWay, &l.deleted,
				&l.Discount, &l.BilledElsewhere, &l.Blocked, &l.BaseUnit, &l.BaseUnits, &l.Account, &l.CostCentre, &l.Requester,
			}
		},
	}
	receipts = query[storedReceipt]{
		"select number, order_number, line, movement, quantity, day from receipts",
		func(r *storedReceipt) []any {
			return []any{&r.number, &r.order, &r.line, &r.movement, &r.quantity, &r.day}
		},
	}
	sharesOfOtherRuns = query[storedShare]{
		`select l.line, l.quantity, l.amount, i.run, i.status, i.credit, i.goods_returned
		from invoice_lines l join invoices i on i.id = l.invoice
		where l.order_number = $1 and i.run <> $2 and ` + stillStands + ` order by l.invoice`,
		func(s *storedShare) []any {
			return []any{&s.Line, &s.Quantity, &s.Amount, &s.Run, &s.status, &s.credit, &s.goodsReturned}
		},
	}
)

func (b Books) linesOf(ctx context.Context, order, run string) ([]OrderLine, error) {
	stored, err := orderLines.where("order_number = $1").all(ctx, b, order)
	if err != nil {
		return nil, err
	}
	arrivals, err := receipts.where("order_number = $1 order by line, number, movement").all(ctx, b, order)
	if err != nil {
		return nil, err
	}
	shares, err := sharesOfOtherRuns.all(ctx, b, order, run)
	if err != nil {
		return nil, err
	}

	received, billed := map[field.Text][]field.Number{}, map[field.Text][]Billed{}
	for _, receipt := range arrivals {
		line := field.Text(receipt.line)
		received[line] = append(received[line], receipt.quantity)
	}
	for _, share := range shares {
		if counted, counts := share.counted(); counts {
			billed[share.Line] = append(billed[share.Line], counted)
		}
	}
	lines := each(stored, func(l storedLine) OrderLine {
		l.Received, l.Billed = append([]field.Number{}, received[l.Line]...), append([]Billed{}, billed[l.Line]...)
		if l.deleted {
			l.Quantity = "0"
		}
		return l.OrderLine
	})
	// The order of the lines decides which one an invoice is matched with, so it must not depend on a database's collation.
	slices.SortFunc(lines, func(a, b OrderLine) int { return cmp.Compare(a.Line, b.Line) })
	return lines, nil
}

// counted says how a share counts as billed. An invoice counts from its draft on. A credit
// counts once it is posted, and frees its quantity only if goods went back.
func (s storedShare) counted() (Billed, bool) {
	if s.credit && !s.goodsReturned {
		s.Quantity = "0"
	}
	return s.Billed, s.status == Posted || s.status == Draft && !s.credit
}

type unmatchedAmount struct {
	namedOrder field.Text
	amount     field.Number
}

var unmatchedCandidates = query[unmatchedAmount]{
	`select named_order, cast(coalesce(unmatched_exact, unmatched) as text), id from invoices i
	where status <> 'released' and run <> $3 and ` + stillStands + ` and id in (
		select id from invoices where supplier = $1 and rough_order = $2 union
		select id from invoices where supplier = $1 and rough_order is null)
	union all
	select f.named_order, cast(f.unmatched as text), i.id from further_orders f join invoices i on i.id = f.invoice
	where f.rough_order = $2 and supplier = $1 and status <> 'released' and run <> $3 and ` + stillStands + `
	order by 3`,
	func(u *unmatchedAmount) []any { return []any{&u.namedOrder, &u.amount, new(int)} },
}

func (b Books) unmatched(ctx context.Context, order Order, run string) ([]field.Number, error) {
	key := identifier.RoughOrder(order.Number)
	candidates, err := unmatchedCandidates.all(ctx, b, order.Supplier, key, run)
	amounts := []field.Number{}
	for _, candidate := range candidates {
		if candidate.namedOrder != "" && identifier.RoughOrder(candidate.namedOrder) == key && candidate.amount.Decimal().IsPositive() {
			amounts = append(amounts, candidate.amount)
		}
	}
	return amounts, err
}
