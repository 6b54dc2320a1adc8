// Package invoice reads electronic invoices. It keeps what they state and recomputes nothing.
package invoice

import (
	"cmp"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/identifier"
)

// Invoice follows EN 16931, whose business terms the comments name.
type Invoice struct {
	Syntax         field.Text `json:"syntax"`
	Profile        field.Text `json:"profile"` // BT-24
	Number         field.Text `json:"number"`
	TypeCode       field.Text `json:"type_code"`
	Test           bool       `json:"test"` // its sender does not mean it
	IssueDate      field.Text `json:"issue_date"`
	DueDate        field.Text `json:"due_date"`
	SupplyDate     field.Text `json:"supply_date"` // BT-72, or the end of a billing period
	Currency       field.Text `json:"currency"`
	OrderReference field.Text `json:"order_reference"` // BT-13
	BuyerReference field.Text `json:"buyer_reference"` // BT-10
	Corrects       field.Text `json:"corrects"`        // the first of Cites
	Cites          []Citation `json:"cites"`
	Seller         Party      `json:"seller"`
	Buyer          Party      `json:"buyer"`
	DeliveredTo    field.Text `json:"delivered_to"` // BT-80, a country
	Payee          field.Text `json:"payee"`        // BT-59

	LineTotal      field.Number `json:"line_total"` // BT-106
	AllowanceTotal field.Number `json:"allowance_total"`
	ChargeTotal    field.Number `json:"charge_total"`
	NetTotal       field.Number `json:"net_total"` // BT-109
	TaxTotal       field.Number `json:"tax_total"`
	GrossTotal     field.Number `json:"gross_total"`
	Prepaid        field.Number `json:"prepaid"`
	Rounding       field.Number `json:"rounding"`
	ThirdParty     field.Number `json:"third_party"` // what the seller collects for others, beside its gross total
	Payable        field.Number `json:"payable"`     // BT-115

	TaxCurrency      field.Text   `json:"tax_currency"`        // BT-6
	TaxInTaxCurrency field.Number `json:"tax_in_tax_currency"` // BT-111
	TaxPoint         field.Text   `json:"tax_point"`           // BT-7
	TaxPointCode     field.Text   `json:"tax_point_code"`      // BT-8

	Payment
	Adjustments []Adjustment `json:"adjustments"`
	Taxes       []Tax        `json:"taxes"`
	Lines       []Line       `json:"lines"`
	Notes       []string     `json:"notes"`
	Unhandled   []Unhandled  `json:"unhandled"`
}

// Citation names an earlier invoice (BG-3).
type Citation struct {
	Number    field.Text `json:"number"`
	IssueDate field.Text `json:"issue_date"`
}

// Party is the seller or the buyer.
type Party struct {
	Name      field.Text `json:"name"`
	VATID     field.Text `json:"vat_id"`
	TaxNumber field.Text `json:"tax_number"`
	Address   field.Text `json:"address"`

	TradingName field.Text `json:"trading_name"`
	Country     field.Text `json:"country"`
}

// TaxCountry is the country under whose VAT the party acts on this invoice, if the invoice says.
func (p Party) TaxCountry() string {
	return cmp.Or(identifier.VATCountry(p.VATID), identifier.Bare(p.Country))
}

// Adjustment is an allowance or a charge on the whole invoice (BG-20, BG-21).
type Adjustment struct {
	Charge      bool         `json:"charge"`
	Amount      field.Number `json:"amount"`
	TaxCategory field.Text   `json:"tax_category"`
	TaxRate     field.Number `json:"tax_rate"`
}

// Signed is negative for an allowance.
func (a Adjustment) Signed() decimal.Decimal {
	if a.Charge {
		return a.Amount.Decimal()
	}
	return a.Amount.Decimal().Neg()
}

// Tax is the VAT at one rate (BG-23).
type Tax struct {
	Category  field.Text   `json:"category"`
	Rate      field.Number `json:"rate"`
	Base      field.Number `json:"base"`
	Amount    field.Number `json:"amount"`
	Exemption field.Text   `json:"exemption"`
}

// Covers reports whether a line or an adjustment belongs to this tax. A category that is not stated fits any.
func (t Tax) Covers(category field.Text, rate field.Number) bool {
	return t.Rate.Decimal().Equal(rate.Decimal()) && (t.Category == category || t.Category == "" || category == "")
}

// Line is an invoice line (BG-25).
type Line struct {
	ID           field.Text   `json:"id"`
	Name         field.Text   `json:"name"`
	Article      field.Text   `json:"article"` // the seller's number
	BuyerArticle field.Text   `json:"buyer_article"`
	Order        field.Text   `json:"order"`
	OrderLine    field.Text   `json:"order_line"`
	Quantity     field.Number `json:"quantity"`
	Unit         field.Text   `json:"unit"`
	Price        field.Number `json:"price"`
	BaseQuantity field.Number `json:"base_quantity"` // what the price is for
	Net          field.Number `json:"net"`           // after the line's allowances and charges
	TaxCategory  field.Text   `json:"tax_category"`
	TaxRate      field.Number `json:"tax_rate"`
	Note         field.Text   `json:"note"`
	// Informative is set for a heading, a subtotal or a remark, which bills nothing itself.
	Informative bool `json:"informative"`
}

// IsCredit reports whether the seller owes the money: by its type, or by a negative total.
func (i Invoice) IsCredit() bool {
	return i.statesCreditsPositive() || i.GrossTotal.Decimal().IsNegative()
}

func (i Invoice) statesCreditsPositive() bool {
	switch i.TypeCode {
	case "381", "261", "262", "296", "308", "396", "420", "458", "532", "81", "83":
		return !i.GrossTotal.Decimal().IsNegative()
	default:
		return false
	}
}

// Signed returns an amount or quantity as the books want it: negative for a credit, whichever way that is written.
func (i Invoice) Signed(n field.Number) decimal.Decimal {
	if i.statesCreditsPositive() {
		return n.Decimal().Neg()
	}
	return n.Decimal()
}

// HasOtherPayee reports whether the money is to go to someone who is not the seller.
func (i Invoice) HasOtherPayee() bool {
	return i.Payee != "" && identifier.Bare(i.Payee) != identifier.Bare(i.Seller.Name)
}

// IsAdvance reports whether it asks for money ahead of the supply, which a final invoice will deduct.
func (i Invoice) IsAdvance() bool {
	return !i.IsCredit() && (i.TypeCode == "386" || i.TypeCode == "875")
}

// Total is what the invoice adds to the seller's claims before anything prepaid is deducted. It is negative for a credit.
func (i Invoice) Total() decimal.Decimal { return i.Signed(i.GrossTotal).Add(i.Signed(i.ThirdParty)) }

// IsEInvoice reports whether it is an electronic invoice in German law, which leaves out the profiles MINIMUM and BASIC WL,
// and ZUGFeRD before 2.0.1. The XML of 2.0 and 2.0.1 looks the same, so neither counts.
func (i Invoice) IsEInvoice() bool {
	profile := strings.ToLower(string(i.Profile))
	return (strings.Contains(profile, "en16931") || strings.Contains(profile, "xrechnung")) && !strings.Contains(profile, "zugferd.de:2p0")
}

func (i *Invoice) addCitation(number, issued field.Text) {
	if number != "" || issued != "" {
		i.Corrects, i.Cites = cmp.Or(i.Corrects, number), append(i.Cites, Citation{number, issued})
	}
}

// addTax keeps a tax that is not VAT from being taken for it.
func (i *Invoice) addTax(scheme field.Text, tax Tax) {
	if scheme != "" && !strings.EqualFold(string(scheme), "VAT") {
		tax.Category = scheme + "/" + tax.Category
	}
	i.Taxes = append(i.Taxes, tax)
}

// Paid is what the invoice says was paid before. The profile MINIMUM has no field for that, and only asks for less.
func (i Invoice) Paid() decimal.Decimal {
	if i.Prepaid == "" && len(i.Taxes) == 0 && i.Payable != "" {
		return i.Total().Add(i.Signed(i.Rounding)).Sub(i.Signed(i.Payable))
	}
	return i.Signed(i.Prepaid)
}

// Owed is the amount due, negative for a credit. It is worked out only if it is not stated.
func (i Invoice) Owed() decimal.Decimal {
	if i.Payable != "" {
		return i.Signed(i.Payable)
	}
	return i.Total().Sub(i.Paid()).Add(i.Signed(i.Rounding))
}
