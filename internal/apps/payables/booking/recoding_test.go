package booking

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bridle/bridle/internal/apps/payables/invoice"
)

func TestRecoded(t *testing.T) {
	settings := Settings{
		AccountLength: 4, TaxKeys: map[string]Code{"19": "9", "7": "8"}, Automatic: map[string]Code{"3400": "19"}, Plain: map[string]Code{"3400": "3200"},
	}
	twoRates := invoice.Invoice{Currency: "EUR", GrossTotal: "226", Taxes: []invoice.Tax{{Rate: "19", Base: "100", Amount: "19"}, {Rate: "7", Base: "100", Amount: "7"}}}
	foreignVAT := invoice.Invoice{Currency: "USD", GrossTotal: "120", Seller: invoice.Party{Country: "GB"}, Taxes: []invoice.Tax{{Rate: "20", Base: "100", Amount: "20"}}}
	rounded := []Booking{
		{Part: Supply, Amount: "119", Account: "4930", CostCentre: "1", Tax: Tax{"19", "9"}},
		{Part: Supply, Amount: "107.02", Account: "4980", CostCentre: "2", Tax: Tax{"7", "8"}},
		{Part: Deduction, Amount: "-50", Account: "1518", Tax: Tax{"19", "9"}, Of: "A"},
	}
	keyed := []Booking{{Part: Supply, Amount: "120", Account: "4930", Tax: untaxed, Rate: "1.1"}}
	for name, c := range map[string]struct {
		invoice invoice.Invoice
		before  []Booking
		change  Change
		want    []string
	}{
		"a cost centre leaves the accounts": {twoRates, rounded, Change{CostCentre: "3"}, []string{"119.00 4930/3 9 ", "107.02 4980/3 8 ", "-50.00 1518/ 9 "}},
		"an automatic account takes its own tax only": {
			twoRates, rounded, Change{Account: "3400"}, []string{"119.00 3400/1 9 ", "107.02 3200/2 8 ", "-50.00 1518/ 9 "},
		},
		"a split keeps the rounding and the deduction": {
			twoRates, rounded,
			Change{Split: []Share{{Net: "60", Rate: "19", Account: "4210"}, {Net: "40", Rate: "19"}, {Net: "100", Rate: "7"}}},
			[]string{"71.40 4210/1 9 ", "47.60 4930/1 9 ", "107.02 4930/1 8 ", "-50.00 1518/ 9 "},
		},
		"a split keeps a person's key": {foreignVAT, keyed, Change{Split: []Share{{Net: "50"}, {Net: "50", Account: "4980"}}}, []string{"60.00 4930/  1.1", "60.00 4980/  1.1"}},
		"a key and a rate":             {foreignVAT, keyed, Change{TaxKey: "94/4", ExchangeRate: "1.2"}, []string{"120.00 4930/ 94/4 1.2"}},
		"a key that needs its case":    {foreignVAT, keyed, Change{TaxKey: "94"}, []string{"120.00 4930/ 94 1.1", "tax_key_needs_case"}},
	} {
		after, gaps := settings.Recoded(c.invoice, c.before, c.change)
		var got []string
		for _, b := range after {
			got = append(got, fmt.Sprintf("%s %s/%s %s %s", b.Amount.Decimal().StringFixed(2), b.Account, b.CostCentre, b.Key, b.Rate))
		}
		for _, gap := range gaps {
			got = append(got, string(gap.Code))
		}
		assert.Equal(t, c.want, got, name)
	}
}
