package booking

import (
	"slices"

	"github.com/shopspring/decimal"

	"github.com/bridle/bridle/internal/apps/payables/field"
)

// Discounted books a cash discount on an invoice that has these bookings. Each tax gets its share, which corrects the input tax.
// A share whose tax has no discount account lowers the account that the invoice is booked on.
func (s Settings) Discounted(bookings []Booking, discount decimal.Decimal) (discounts []Booking) {
	base := slices.DeleteFunc(slices.Clone(bookings), func(b Booking) bool { return b.Tax == untaxed && b.Part != Supply })
	if len(base) == 0 {
		base = bookings
	}
	if len(base) == 0 {
		return nil
	}
	var parts []part
	for _, b := range base {
		next := part{Use{b.Account, b.CostCentre}, b.Tax, b.Amount.Decimal()}
		if account := s.DiscountAccounts[string(b.Name)]; account != "" {
			next.Account, next.tax.Key = field.Text(account), ""
		}
		if at := slices.IndexFunc(parts, func(p part) bool { return p.Use == next.Use && p.tax == next.tax }); at >= 0 {
			parts[at].amount = parts[at].amount.Add(next.amount)
		} else {
			parts = append(parts, next)
		}
	}
	if Sum(base).IsZero() { // There is no proportion to go by.
		parts = []part{{parts[0].Use, parts[0].tax, discount}}
	}
	for _, p := range sharedOut(discount.Neg(), parts) {
		if !p.amount.IsZero() {
			discounts = append(discounts, Booking{
				Part: Discount, Amount: field.NumberOf(p.amount), Account: p.Account, CostCentre: p.CostCentre, Tax: p.tax, Rate: base[len(base)-1].Rate,
			})
		}
	}
	return discounts
}
