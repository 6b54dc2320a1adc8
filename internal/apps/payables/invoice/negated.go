package invoice

import (
	"slices"

	"github.com/bridle/bridle/internal/apps/payables/field"
)

// Negated is the heading of an invoice that takes this one back. It has no lines, and grants no cash discount.
func (i Invoice) Negated() Invoice {
	opposite := i
	opposite.TypeCode, opposite.Lines, opposite.CashDiscounts, opposite.Taxes = "380", nil, nil, slices.Clone(i.Taxes)
	amounts := []*field.Number{
		&opposite.NetTotal, &opposite.TaxTotal, &opposite.GrossTotal, &opposite.Prepaid, &opposite.Rounding,
		&opposite.ThirdParty, &opposite.Payable, &opposite.TaxInTaxCurrency,
	}
	for at := range opposite.Taxes {
		amounts = append(amounts, &opposite.Taxes[at].Base, &opposite.Taxes[at].Amount)
	}
	for _, amount := range amounts {
		if *amount != "" {
			*amount = field.NumberOf(i.Signed(*amount).Neg())
		}
	}
	return opposite
}
