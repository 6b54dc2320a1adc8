// Package payment works out what is paid to whom, and writes that as a SEPA file. It reaches no database.
package payment

import (
	"slices"

	"github.com/shopspring/decimal"

	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/invoice"
)

// Payee is a supplier as the master data has it.
type Payee struct {
	ID, Name string
	IBANs    []string
	Blocked  field.Text
}

// Item is a posted entry that is not yet paid.
type Item struct {
	Entry  int
	Payee  Payee
	Stated invoice.Invoice
	Due    field.Text
	// Owed is what its bookings add up to.
	Owed decimal.Decimal
	// Reverses is the entry that it corrects or cancels, or 0.
	Reverses int
	// Granted is the cash discount, in percent, that was taken on an entry which it reverses, or which reverses it.
	Granted field.Number
	// Held is why the books do not let it be paid, with a person's words in Note.
	Held Reason
	Note field.Text
}

// Reason says why an invoice is left out.
type Reason string

// The reasons.
const (
	Blocked          Reason = "blocked"
	SupplierBlocked  Reason = "supplier_blocked"
	BeingCorrected   Reason = "being_corrected"
	OriginalUnknown  Reason = "original_unconfirmed"
	Prepaid          Reason = "prepaid"
	Cancelled        Reason = "cancelled"
	Collected        Reason = "direct_debit"
	OtherMeans       Reason = "other_means"
	OtherPayee       Reason = "other_payee"
	OtherCurrency    Reason = "other_currency"
	NoAccount        Reason = "no_account"
	CoveredByCredits Reason = "credits_exceed"
)

// A claim is an invoice with its unpaid corrections and cancellations, the newest last. They are paid together or not at all.
type claim []Item

// claimsOf wants the items in the order of their entries.
func claimsOf(items []Item) (claims []claim) {
	places := map[int]int{}
	for _, item := range items {
		at, joins := places[item.Reverses]
		if !joins {
			at, claims = len(claims), append(claims, nil)
		}
		places[item.Entry], claims[at] = at, append(claims[at], item)
	}
	return claims
}

func (c claim) newest() Item { return c[len(c)-1] }

func (c claim) owed() (sum decimal.Decimal) {
	for _, item := range c {
		sum = sum.Add(item.Owed)
	}
	return sum
}

// obstacle returns why the claim is not paid by a transfer, or nothing.
func (c claim) obstacle() (Reason, field.Text) {
	if at := slices.IndexFunc(c, func(item Item) bool { return item.Held != "" }); at >= 0 {
		return c[at].Held, c[at].Note
	}
	switch {
	case c.owed().IsZero() && c.newest().Reverses != 0:
		return Cancelled, ""
	case c.owed().IsZero():
		return Prepaid, ""
	}
	for _, item := range c {
		switch i := item.Stated; {
		case i.IsCollected():
			return Collected, ""
		case i.Currency != Currency:
			return OtherCurrency, ""
		case i.HasOtherPayee() && !i.IsCredit():
			return OtherPayee, i.Payee
		case len(i.Means) > 0 && !slices.Contains(i.Means, invoice.Transfer) && !i.IsCredit():
			return OtherMeans, ""
		}
	}
	switch payee := c.newest().Payee; {
	case payee.Blocked != "":
		return SupplierBlocked, payee.Blocked
	case !slices.ContainsFunc(payee.IBANs, isReachable):
		return NoAccount, ""
	}
	return "", ""
}

// A discount is a cash discount. One that follows from an earlier payment has no last day.
type discount struct {
	percent field.Number
	lastDay field.Text
}

// discountOn returns the best that can be had on a day. What takes back an invoice that was paid with a discount gives that back too.
func (c claim) discountOn(day field.Text) (best discount) {
	if at := slices.IndexFunc(c, func(item Item) bool { return item.Granted != "" }); at >= 0 {
		return discount{percent: c[at].Granted}
	}
	i := c.newest().Stated
	if !c.owed().IsPositive() || i.IsCredit() {
		return discount{}
	}
	for _, tier := range i.CashDiscounts {
		percent, lastDay := tier.Percent.Decimal(), i.DaysAfterIssue(tier.Days)
		if tier.Days != "" && lastDay >= day && percent.GreaterThan(best.percent.Decimal()) && percent.LessThan(decimal.New(100, 0)) {
			best = discount{tier.Percent, lastDay}
		}
	}
	return best
}

// isWanted reports whether a run up to a day takes the claim up. A credit does not wait for its due date.
func (c claim) isWanted(d discount, until field.Text) bool {
	return !c.owed().IsPositive() || c.newest().Due <= until || d.lastDay != "" && d.lastDay <= until
}

// shares rounds the discount once, on the whole claim.
func (c claim) shares(d discount) []Share {
	shares, left := make([]Share, len(c)), field.Percent(c.owed(), d.percent.Decimal())
	for n, item := range c {
		off := field.Percent(item.Owed, d.percent.Decimal())
		if n == len(c)-1 {
			off = left
		}
		left = left.Sub(off)
		shares[n] = Share{
			Supplier: item.Payee.Name, Invoice: item.Stated.Number, Due: item.Due, Owed: cents(item.Owed),
			Amount: cents(item.Owed.Sub(off)), Entry: item.Entry,
		}
		if d.percent != "" {
			shares[n].Percent, shares[n].Discount, shares[n].DiscountUntil = d.percent, cents(off), d.lastDay
		}
	}
	return shares
}

func cents(d decimal.Decimal) field.Number { return field.Number(d.StringFixed(2)) }

// Settles lists the entries on which nothing is owed, alone or together.
func Settles(items []Item) (entries []int) {
	for _, c := range claimsOf(items) {
		if reason, _ := c.obstacle(); reason == Prepaid || reason == Cancelled {
			for _, item := range c {
				entries = append(entries, item.Entry)
			}
		}
	}
	return entries
}
