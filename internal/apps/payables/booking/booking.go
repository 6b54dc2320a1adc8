// Package booking works out how an invoice is booked: the amounts, their accounts and their tax keys.
// That is settled before the posting, so that the export only writes it down.
package booking

import (
	"cmp"
	"slices"

	"github.com/shopspring/decimal"

	"github.com/bridle/bridle/internal/apps/payables/field"
)

// Booking is a gross amount on an account, against the supplier's. Those of an invoice add up to what it adds to our debt.
type Booking struct {
	Part   Part         `json:"part"`
	Amount field.Number `json:"amount"`
	// Account is missing where that of the posting applies. A cost centre of the posting overrides the order's.
	Account    field.Text `json:"account"`
	CostCentre field.Text `json:"cost_centre"`
	Tax
	// Rate is what one of the company's currency buys, if the invoice is in another.
	Rate field.Number `json:"exchange_rate,omitempty"`
	// Of is the number of the invoice that a reversal or a deduction takes back.
	Of field.Text `json:"of,omitempty"`
}

// Part says what a booking is for.
type Part string

// The parts.
const (
	Supply     Part = "supply"
	Rounding   Part = "rounding"
	ThirdParty Part = "third_party"
	Prepaid    Part = "prepaid"   // was paid outside the books
	Deduction  Part = "deduction" // takes back an advance
	Reversal   Part = "reversal"  // takes back an invoice that is corrected or cancelled
	Discount   Part = "discount"  // a cash discount, which only an export has
)

// Booked is an earlier invoice.
type Booked struct {
	Number   field.Text
	Bookings []Booking
}

// Deductible is what a final invoice takes back of an advance.
func (b Booked) Deductible() decimal.Decimal { return Sum(b.deductions()).Neg() }

// Reversed takes the invoice back. What it has reversed in its turn stays reversed.
func (b Booked) Reversed() []Booking {
	return b.negated(Reversal, Supply, Rounding, ThirdParty, Prepaid, Deduction)
}

func (b Booked) deductions() []Booking { return b.negated(Deduction, Supply, Rounding) }

func (b Booked) negated(as Part, parts ...Part) (opposite []Booking) {
	for _, booking := range b.Bookings {
		if slices.Contains(parts, booking.Part) {
			booking.Part, booking.Of, booking.Amount = as, b.Number, field.NumberOf(booking.Amount.Decimal().Neg())
			opposite = append(opposite, booking)
		}
	}
	return opposite
}

// Sum adds bookings up.
func Sum(bookings []Booking) (sum decimal.Decimal) {
	for _, booking := range bookings {
		sum = sum.Add(booking.Amount.Decimal())
	}
	return sum
}

// Completed gives bookings the account and the cost centre of their posting, where they have none.
func Completed(bookings []Booking, account, costCentre field.Text) []Booking {
	completed := slices.Clone(bookings)
	for at, b := range completed {
		completed[at].Account = cmp.Or(b.Account, account)
		if b.Part == Supply {
			completed[at].CostCentre = cmp.Or(costCentre, b.CostCentre)
		}
	}
	return completed
}
