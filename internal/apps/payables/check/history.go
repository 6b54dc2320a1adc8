package check

import (
	"cmp"
	"slices"

	"github.com/bridle/bridle/internal/apps/payables/booking"
	"github.com/bridle/bridle/internal/apps/payables/books"
	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/identifier"
	"github.com/bridle/bridle/internal/protocol/message"
)

// rejections are settled once the books have an invoice with that number.
func (c *checker) rejections() {
	if slices.ContainsFunc(c.Earlier, func(e books.Earlier) bool { return identifier.Key(e.Number) == identifier.Key(c.Invoice.Number) }) {
		return
	}
	for _, earlier := range c.History.Rejections {
		verdict := Post // The supplier may have mended it. If not, what brought it to a person does so again.
		if earlier.SameFile {
			verdict = Person
		}
		c.note("rejected_before", verdict, "", field.Text(earlier.Run),
			message.New("rejected_before", "An invoice like this came before, and on {date} was {decision}.", earlier.Day, cmp.Or(earlier.Reason, "rejected")))
	}
}

// standingOrder reports whether the invoice bills a period of a standing order, with its very amount, and then claims that period.
// The day of supply says which period that is or, without one, the invoice's date.
func (c *checker) standingOrder() bool {
	i := c.Invoice
	billsOrder := slices.ContainsFunc(c.orders.claimed, func(o *order) bool { return o.inBooks })
	if billsOrder || c.Coding.Order != "" || i.IsCredit() || i.IsAdvance() {
		return false
	}
	day, total := cmp.Or(i.SupplyDate, i.IssueDate), field.Money(i.Total())
	var misfits []message.Message
	for _, standing := range c.standingCandidates() {
		period := standing.PeriodOf(day)
		billed := slices.IndexFunc(standing.Billed, func(b books.StandingBill) bool { return b.Period == period && !c.supersedes(string(b.Run)) })
		switch {
		case period == "":
			misfits = append(misfits, message.New("standing_order_not_valid", "The standing order {order} does not hold on {date}.", standing.Number, day))
		case standing.Currency != i.Currency || field.Money(standing.Amount.Decimal()) != total:
			misfits = append(misfits, message.New("standing_order_differs", "The standing order {order} is for {amount} {currency}, not for {total}.",
				standing.Number, field.Money(standing.Amount.Decimal()), standing.Currency, total))
		case billed >= 0:
			misfits = append(misfits, message.New("period_billed", "The period from {date} of the standing order {order} is billed already (run {run}).",
				period, standing.Number, standing.Billed[billed].Run))
		default:
			c.Claim.Standing, c.booking.Use = &books.StandingBill{Order: standing.Number, Period: period}, booking.Use{Account: standing.Account, CostCentre: standing.CostCentre}
			c.note("standing_order", Post, "", "", message.New("standing_order_billed", "It bills the period from {date} of the standing order {order}.", period, standing.Number))
			return true
		}
	}
	for _, misfit := range misfits {
		c.note("standing_order", Person, field.Text(misfit.Params["order"]), field.Text(misfit.Code), misfit)
	}
	return false
}

// standingCandidates are the standing order that the invoice names or, if it names no order at all, all of its supplier's.
func (c *checker) standingCandidates() []books.StandingState {
	named := identifier.NumbersIn(c.Invoice.Lookup.Order)
	return slices.DeleteFunc(slices.Clone(c.History.StandingOrders), func(s books.StandingState) bool {
		isIt := func(number string) bool { return identifier.RoughOrder(number) == identifier.RoughOrder(s.Number) }
		return len(named) > 0 && !slices.ContainsFunc(named, isIt)
	})
}
