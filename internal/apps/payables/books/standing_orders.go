package books

import (
	"context"
	"time"

	"github.com/bridle/bridle/internal/apps/payables/field"
)

// StandingOrder lets a supplier bill one amount in each period, as for rent.
type StandingOrder struct {
	Number      string       `json:"number"`
	Supplier    string       `json:"supplier"`
	Description field.Text   `json:"description"`
	Amount      field.Number `json:"amount"` // gross
	Currency    field.Text   `json:"currency"`
	// The periods have so many Months each, counted from the first of the month in which it begins.
	Months     int        `json:"months"`
	From       field.Text `json:"from"`
	Until      field.Text `json:"until"`
	Account    field.Text `json:"account"`
	CostCentre field.Text `json:"cost_centre"`
}

// PeriodOf returns the first day of the period that has a day, or nothing if the order does not hold then.
func (s StandingOrder) PeriodOf(day field.Text) field.Text {
	if day < s.From || s.Until != "" && day > s.Until || s.Months < 1 {
		return ""
	}
	first, then := s.From.Day(), day.Day()
	months := (then.Year()-first.Year())*12 + int(then.Month()-first.Month())
	return field.Text(first.AddDate(0, months-months%s.Months, 1-first.Day()).Format(time.DateOnly))
}

// StandingState is a standing order with the periods that are billed.
type StandingState struct {
	StandingOrder
	Billed []StandingBill `json:"billed"`
}

// StandingBill is the period of a standing order that an invoice bills.
type StandingBill struct {
	Order  string     `json:"order"`
	Period field.Text `json:"period"`
	Run    field.Text `json:"run,omitempty"`
}

var (
	standingOrders = query[StandingOrder]{
		"select number, supplier, description, amount, currency, months, first_day, last_day, account, cost_centre from standing_orders",
		func(s *StandingOrder) []any {
			return []any{&s.Number, &s.Supplier, &s.Description, &s.Amount, &s.Currency, &s.Months, &s.From, &s.Until, &s.Account, &s.CostCentre}
		},
	}
	standingBills = query[StandingBill]{
		`select standing_order, period, run from standing_bills join invoices i on i.id = invoice
		where standing_order = $1 and status <> 'released' and ` + stillStands,
		func(s *StandingBill) []any { return []any{&s.Order, &s.Period, &s.Run} },
	}
)

func (b Books) standingOrdersOf(ctx context.Context, supplier string) ([]StandingState, error) {
	all, err := standingOrders.where("supplier = $1 order by number").all(ctx, b, supplier)
	states := make([]StandingState, len(all))
	for i := 0; i < len(all) && err == nil; i++ {
		states[i].StandingOrder = all[i]
		states[i].Billed, err = standingBills.all(ctx, b, all[i].Number)
	}
	return states, err
}

// claimPeriod is a conflict if another invoice has got there first, unless that is the one which this one reverses.
func (b Books) claimPeriod(ctx context.Context, entry Entry, claim Claim) error {
	if claim.Standing == nil {
		return nil
	}
	billed, err := standingBills.all(ctx, b, claim.Standing.Order)
	if err != nil {
		return err
	}
	for _, other := range billed {
		if other.Period == claim.Standing.Period && other.Run != claim.Reverses {
			return conflict("run %s has billed the period of %s on standing order %s", other.Run, other.Period, other.Order)
		}
	}
	return b.exec(ctx, "insert into standing_bills (invoice, standing_order, period) values ($1, $2, $3)", entry.ID, claim.Standing.Order, claim.Standing.Period)
}
