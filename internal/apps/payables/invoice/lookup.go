package invoice

import (
	"cmp"

	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/identifier"
)

// Lookup is what the books are asked about an invoice, without the ways in which spellings differ.
type Lookup struct {
	Number string       `json:"number"`
	VATID  field.Text   `json:"vat_id"`
	Order  field.Text   `json:"order"`
	Total  field.Number `json:"total"` // negative for a credit
	Credit bool         `json:"credit"`
}

// LookupOf takes the order from the first line that names one, if the invoice itself names none.
func LookupOf(i Invoice) Lookup {
	order := i.OrderReference
	for _, line := range i.Lines {
		order = cmp.Or(order, line.Order)
	}
	return Lookup{
		Number: identifier.Key(i.Number), VATID: field.Text(identifier.Bare(i.Seller.VATID)), Order: order,
		Total: field.NumberOf(i.Signed(i.GrossTotal)), Credit: i.IsCredit(),
	}
}
