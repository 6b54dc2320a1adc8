package books

import (
	"cmp"
	"context"
	"slices"

	"github.com/shopspring/decimal"

	"github.com/bridle/bridle/internal/apps/payables/field"
)

// TakenDiscount is a cash discount on the day of its payment. It is negative if it is given back.
type TakenDiscount struct {
	Amount field.Number `json:"amount"`
	Day    field.Text   `json:"day"`
}

type storedDiscount struct {
	payment, entry, times     int
	amount                    field.Number
	day, returnedOn, openFrom field.Text
}

func discountCells(d *storedDiscount) []any {
	return []any{&d.payment, &d.entry, &d.times, &d.amount, &d.day, &d.returnedOn, &d.openFrom}
}

var (
	// Accounting should have a discount once while its payment holds, and otherwise not at all. It never gets one before the invoice.
	unexportedDiscounts = query[storedDiscount]{
		`select * from (
			select x.payment, x.invoice, case when x.live and p.state = 'paid' then 1 else 0 end
				- (select coalesce(sum(e.times), 0) from exported_discounts e where e.payment = x.payment and e.invoice = x.invoice) as times,
				x.discount, p.paid_on, p.returned_on, ` + firstOpenDay + `
			from payment_items x join payments p on p.id = x.payment join invoices i on i.id = x.invoice
			where p.paid_on is not null and cast(x.discount as double precision) <> 0 and (i.export is not null or i.id in (` + selected + `))
		) as discounts where times <> 0 order by 1, 2`, discountCells,
	}
	discountsOfBatch = query[storedDiscount]{
		`select e.payment, e.invoice, e.times, x.discount, e.day, null, e.open_from
		from exported_discounts e join payment_items x on x.payment = e.payment and x.invoice = e.invoice where e.export = $1 order by 1, 2`, discountCells,
	}
)

func (b Books) selectedDiscounts(ctx context.Context, s Selection) ([]storedDiscount, error) {
	if !s.Discounts {
		return nil, nil
	}
	all, err := unexportedDiscounts.all(ctx, b, s.Period)
	for at, d := range all {
		if d.times < 0 {
			all[at].day = cmp.Or(d.returnedOn, d.day)
		}
	}
	all = slices.DeleteFunc(all, func(d storedDiscount) bool { return !s.holds(max(d.day, d.openFrom)) })
	return all[:min(len(all), maxBatch)], err
}

func (b Books) withDiscounts(ctx context.Context, invoices []Exported, discounts []storedDiscount) ([]Exported, error) {
	for _, d := range discounts {
		e, err := exportedInvoices.where("i.id = $1").first(ctx, b, nil, d.entry)
		if err != nil {
			return nil, err
		}
		e.Replaces, e.OpenFrom, e.Discount = nil, d.openFrom, &TakenDiscount{cents(d.amount.Decimal().Mul(decimal.NewFromInt(int64(d.times)))), d.day}
		invoices = append(invoices, e.withoutFile())
	}
	return invoices, nil
}
