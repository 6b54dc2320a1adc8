package books

import (
	"cmp"
	"context"
	"slices"

	"github.com/shopspring/decimal"

	"github.com/bridle/bridle/internal/apps/payables/booking"
	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/identifier"
)

// UnbilledRequest asks how things stood at the end of a day, or without one how they stand.
type UnbilledRequest struct {
	Day        field.Text       `json:"day,omitempty" schema:"date"`
	Accounting booking.Settings `json:"accounting,omitzero" schema:"open"`
}

// UnbilledLine is a line of an order of which more was received than billed.
type UnbilledLine struct {
	Supplier string       `json:"supplier"`
	Order    string       `json:"order"`
	Line     field.Text   `json:"line"`
	Item     field.Text   `json:"item"`
	Received field.Number `json:"received"`
	Billed   field.Number `json:"billed"`
	// Net is what the difference costs at the order's price.
	Net      field.Number `json:"net"`
	Currency field.Text   `json:"currency"`
	// InOurCurrency is missing if the settings have no rate for the day's month.
	InOurCurrency field.Number `json:"in_our_currency"`
	Account       field.Text   `json:"account"`
	CostCentre    field.Text   `json:"cost_centre"`
	// Unmatched is what invoices bill on the order beside its lines, whenever they came. Only an order's first row has it.
	Unmatched field.Number `json:"billed_without_line"`
}

type orderHeading struct {
	Order
	supplierName string
	account      field.Text
}

// bookedBy holds for a posted entry i whose day of booking is not after $1.
const bookedBy = "i.status = 'posted' and cast(i.issue_date as text) <= $1 and coalesce(" + openFromOfEntry + ", '') <= $1"

var (
	sharesBookedBy = query[storedShare]{
		`select l.order_number, l.line, l.quantity, i.status, i.credit, i.goods_returned from invoice_lines l join invoices i on i.id = l.invoice
		where ` + bookedBy + ` and l.invoice not in (
			select s.target from superseded s join invoices i on i.run = s.run and i.status <> 'released' where ` + bookedBy + `)`,
		func(s *storedShare) []any {
			return []any{&s.Order, &s.Line, &s.Quantity, &s.status, &s.credit, &s.goodsReturned}
		},
	}
	orderHeadings = query[orderHeading]{
		"select o.number, o.supplier, o.currency, s.name, s.expense_account from orders o join suppliers s on s.id = o.supplier",
		func(o *orderHeading) []any {
			return []any{&o.Number, &o.Supplier, &o.Currency, &o.supplierName, &o.account}
		},
	}
)

// Unbilled lists what was received by a day, and is on no invoice that is booked by then. A receipt without a day always counts.
func (b Books) Unbilled(ctx context.Context, request UnbilledRequest) ([]UnbilledLine, error) {
	received, billed, err := b.quantitiesBy(ctx, cmp.Or(request.Day, "9999-12-31"))
	if err != nil {
		return nil, err
	}
	isAhead := map[string]bool{}
	for of, quantity := range received {
		isAhead[of.order] = isAhead[of.order] || quantity.GreaterThan(billed[of])
	}
	headings, err := orderHeadings.all(ctx, b)
	if err != nil {
		return nil, err
	}
	headings = slices.DeleteFunc(headings, func(o orderHeading) bool { return !isAhead[identifier.Order(o.Number)] })
	slices.SortFunc(headings, func(a, b orderHeading) int {
		return cmp.Or(cmp.Compare(a.supplierName, b.supplierName), cmp.Compare(a.Number, b.Number))
	})
	rows := []UnbilledLine{}
	for _, o := range headings {
		state, err := b.stateOf(ctx, o.Order, "")
		if err != nil {
			return nil, err
		}
		for _, l := range state.Lines {
			of := lineKeyOf(o.Number, string(l.Line))
			onInvoices := billed[of].Add(l.BilledElsewhere.Decimal())
			if !received[of].GreaterThan(onInvoices) {
				continue
			}
			net := l.Worth(received[of].Sub(onInvoices))
			row := UnbilledLine{
				Supplier: o.supplierName, Order: o.Number, Line: l.Line, Item: cmp.Or(l.Description, l.Article),
				Received: field.NumberOf(received[of]), Billed: field.NumberOf(onInvoices), Net: cents(net), Currency: o.Currency,
				InOurCurrency: request.inOurCurrency(net, o.Currency), Account: cmp.Or(l.Account, o.account), CostCentre: l.CostCentre,
			}
			if len(state.Unmatched) > 0 {
				row.Unmatched, state.Unmatched = cents(field.Sum(state.Unmatched)), nil
			}
			rows = append(rows, row)
		}
	}
	return rows, nil
}

func (b Books) quantitiesBy(ctx context.Context, day field.Text) (received, billed map[lineKey]decimal.Decimal, _ error) {
	arrived, err := receipts.where("day is null or cast(day as text) <= $1").all(ctx, b, day)
	if err != nil {
		return nil, nil, err
	}
	shares, err := sharesBookedBy.all(ctx, b, day)
	received, billed = map[lineKey]decimal.Decimal{}, map[lineKey]decimal.Decimal{}
	for _, r := range arrived {
		of := lineKeyOf(r.order, r.line)
		received[of] = received[of].Add(r.quantity.Decimal())
	}
	for _, share := range shares {
		counted, _ := share.counted()
		of := lineKeyOf(string(share.Order), string(share.Line))
		billed[of] = billed[of].Add(counted.Quantity.Decimal())
	}
	return received, billed, err
}

func (r UnbilledRequest) inOurCurrency(net decimal.Decimal, currency field.Text) field.Number {
	if currency == r.Accounting.HomeCurrency() {
		return cents(net)
	}
	if rate := r.Accounting.Rates[string(currency)][r.Day.Day().Format(monthLayout)].Decimal(); rate.IsPositive() {
		return cents(net.Div(rate).Round(2))
	}
	return ""
}
