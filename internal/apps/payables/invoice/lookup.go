package invoice

import (
	"cmp"
	"slices"
	"strings"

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
	// Orders has all in the invoice that may be an order's number, and Cites the numbers of the invoices that it cites.
	Orders []string `json:"orders"`
	Cites  []string `json:"cites"`
}

// LookupOf takes the order from the first line that names one, if the invoice itself names none.
func LookupOf(i Invoice) Lookup {
	order := i.OrderReference
	numbers := identifier.NumbersIn(order)
	for _, line := range i.Lines {
		order = cmp.Or(order, line.Order)
		numbers = append(numbers, identifier.NumbersIn(line.Order)...)
	}
	remarked := identifier.NumbersInProse(i.Remarks())
	for _, line := range i.Lines {
		remarked = append(remarked, identifier.NumbersInProse(line.Remarks())...)
	}
	remarked = distinct(remarked)
	cites := []string{}
	for _, cited := range i.Cites {
		cites = append(cites, string(cited.Number))
	}
	return Lookup{
		Number: identifier.Key(i.Number), VATID: field.Text(identifier.Bare(i.Seller.VATID)), Order: order,
		Total: field.NumberOf(i.Total()), Credit: i.IsCredit(),
		Orders: distinct(append(numbers, remarked[:min(len(remarked), maxRemarked)]...)), Cites: cites,
	}
}

// maxRemarked bounds the numbers from free text that the books are asked about.
const maxRemarked = 1000

// Remarks is the free text in which an invoice may name its order.
func (i Invoice) Remarks() string {
	return string(i.BuyerReference) + "\n" + strings.Join(i.Notes, "\n")
}

// Remarks is the free text in which a line may name its order. UBL has no other place for that, within EN 16931.
func (l Line) Remarks() string {
	if strings.Trim(string(l.OrderLine), "0123456789") == "" { // It is the line's number alone.
		return string(l.Note)
	}
	return string(l.OrderLine + "\n" + l.Note)
}

func distinct(all []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(append([]string{}, all...), func(s string) bool {
		repeated := seen[s]
		seen[s] = true
		return repeated
	})
}
