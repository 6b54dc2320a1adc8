package books

import (
	"github.com/shopspring/decimal"

	"github.com/bridle/bridle/internal/apps/payables/field"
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
	TwoWay   bool           `json:"two_way"`
	Received []field.Number `json:"received"`
	Billed   []Billed       `json:"billed"` // with invoices that are still in approval
}

// Billed is an invoice's share of an order line.
type Billed struct {
	Line     field.Text   `json:"line"`
	Quantity field.Number `json:"quantity"`
	Amount   field.Number `json:"amount"`
}

func (l OrderLine) per() decimal.Decimal {
	if l.Per.Decimal().IsZero() {
		return decimal.NewFromInt(1)
	}
	return l.Per.Decimal()
}

// Worth is what a quantity costs at the order's price.
func (l OrderLine) Worth(quantity decimal.Decimal) decimal.Decimal {
	return quantity.Mul(l.Price.Decimal()).Div(l.per()).Round(2)
}

// QuantityWorth is what an amount buys at the order's price.
func (l OrderLine) QuantityWorth(amount decimal.Decimal) decimal.Decimal {
	if l.Price.Decimal().IsZero() {
		return decimal.Zero
	}
	return amount.Mul(l.per()).Div(l.Price.Decimal()).RoundDown(3)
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
	return field.Sum(each(l.Billed, func(b Billed) field.Number { return b.Quantity }))
}

// BilledAmount is the net amount of all invoices for the line.
func (l OrderLine) BilledAmount() decimal.Decimal { return amountOf(l.Billed) }

func amountOf(billed []Billed) decimal.Decimal {
	return field.Sum(each(billed, func(b Billed) field.Number { return b.Amount }))
}
