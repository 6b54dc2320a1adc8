package books

import (
	"github.com/shopspring/decimal"

	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/identifier"
)

// OrderLine is one thing that was ordered.
type OrderLine struct {
	Line        field.Text   `json:"line"`
	Article     field.Text   `json:"article"`
	Description field.Text   `json:"description"`
	Quantity    field.Number `json:"quantity"`
	Unit        field.Text   `json:"unit"`
	Price       field.Number `json:"price"`
	Per         field.Number `json:"per"` // the quantity that the price is for
	// TwoWay is set where no goods receipt is expected, as for a service.
	TwoWay bool `json:"two_way"`
	LineDetails
	Received []field.Number `json:"received"`
	Billed   []Billed       `json:"billed"` // with invoices that are still in approval
}

// LineDetails is what only some orders say of a line.
type LineDetails struct {
	Discount field.Number `json:"discount,omitempty"` // in percent, off the price
	// BilledElsewhere is the quantity of invoices that the books do not have.
	BilledElsewhere field.Number `json:"billed_elsewhere,omitempty"`
	// Blocked says why no more may be billed.
	Blocked field.Text `json:"blocked,omitempty"`
	// One of the line's unit holds BaseUnits of BaseUnit, as a carton holds 12 pieces.
	BaseUnit   field.Text   `json:"base_unit,omitempty"`
	BaseUnits  field.Number `json:"base_units,omitempty"`
	Account    field.Text   `json:"account,omitempty"`
	CostCentre field.Text   `json:"cost_centre,omitempty"`
	Requester  field.Text   `json:"requester,omitempty"`
}

// Billed is an invoice's share of an order line.
type Billed struct {
	Order    field.Text   `json:"order,omitempty"`
	Line     field.Text   `json:"line"`
	Quantity field.Number `json:"quantity"`
	Amount   field.Number `json:"amount"`
	// Run is that of an invoice in the books.
	Run field.Text `json:"run,omitempty"`
}

var hundred = decimal.NewFromInt(100)

// netPrice is the price after its discount.
func (l OrderLine) netPrice() decimal.Decimal {
	return l.Price.Decimal().Mul(hundred.Sub(l.Discount.Decimal())).Shift(-2)
}

func (l OrderLine) per() decimal.Decimal {
	if l.Per.Decimal().IsZero() {
		return decimal.NewFromInt(1)
	}
	return l.Per.Decimal()
}

// Worth is what a quantity costs at the order's price.
func (l OrderLine) Worth(quantity decimal.Decimal) decimal.Decimal {
	return quantity.Mul(l.netPrice()).Div(l.per()).Round(2)
}

// QuantityWorth is what an amount buys at the order's price.
func (l OrderLine) QuantityWorth(amount decimal.Decimal) decimal.Decimal {
	if l.netPrice().IsZero() {
		return decimal.Zero
	}
	return amount.Mul(l.per()).Div(l.netPrice()).RoundDown(3)
}

// InOwnUnit converts a quantity to the line's unit, and reports whether that can be done. A unit that is not stated is taken to be the same.
func (l OrderLine) InOwnUnit(quantity decimal.Decimal, unit field.Text) (decimal.Decimal, bool) {
	if unit == "" || l.Unit == "" {
		return quantity, true
	}
	if converted, fits := identifier.Convert(quantity, unit, l.Unit); fits {
		return converted, true
	}
	if base, fits := identifier.Convert(quantity, unit, l.BaseUnit); fits && l.BaseUnits.Decimal().IsPositive() {
		return identifier.Ratio(base, l.BaseUnits.Decimal()), true
	}
	return quantity, false
}

// Delivered is what was received or, where no receipt is expected, ordered.
func (l OrderLine) Delivered() decimal.Decimal {
	if l.TwoWay {
		return l.Quantity.Decimal()
	}
	return field.Sum(l.Received)
}

// BilledQuantity is the quantity of all invoices for the line.
func (l OrderLine) BilledQuantity() decimal.Decimal {
	return field.Sum(each(l.Billed, func(b Billed) field.Number { return b.Quantity })).Add(l.BilledElsewhere.Decimal())
}

// BilledAmount is the net amount of all invoices for the line. Those that the books do not have count at the order's price.
func (l OrderLine) BilledAmount() decimal.Decimal {
	return field.Sum(each(l.Billed, func(b Billed) field.Number { return b.Amount })).Add(l.Worth(l.BilledElsewhere.Decimal()))
}
