// Package invoice reads electronic invoices. It keeps what they state and recomputes nothing.
package invoice

import (
	"regexp"
	"slices"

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
	IssueDate      field.Text `json:"issue_date"`
	DueDate        field.Text `json:"due_date"`
	SupplyDate     field.Text `json:"supply_date"` // BT-72, or the end of a billing period
	Currency       field.Text `json:"currency"`
	OrderReference field.Text `json:"order_reference"` // BT-13
	Corrects       field.Text `json:"corrects"`        // BT-25
	Seller         Party      `json:"seller"`
	Buyer          Party      `json:"buyer"`
	Payee          field.Text `json:"payee"` // BT-59

	LineTotal      field.Number `json:"line_total"` // BT-106
	AllowanceTotal field.Number `json:"allowance_total"`
	ChargeTotal    field.Number `json:"charge_total"`
	NetTotal       field.Number `json:"net_total"` // BT-109
	TaxTotal       field.Number `json:"tax_total"`
	GrossTotal     field.Number `json:"gross_total"`
	Prepaid        field.Number `json:"prepaid"`
	Rounding       field.Number `json:"rounding"`
	Payable        field.Number `json:"payable"` // BT-115

	// IBANs are the payee's accounts that have the shape of one, and OtherAccounts the rest.
	IBANs         []string       `json:"ibans"`
	OtherAccounts []string       `json:"other_accounts"`
	DirectDebit   bool           `json:"direct_debit"`
	CashDiscounts []CashDiscount `json:"cash_discounts"`
	Taxes         []Tax          `json:"taxes"`
	Lines         []Line         `json:"lines"`
	Notes         []string       `json:"notes"`
}

// Party is the seller or the buyer.
type Party struct {
	Name      field.Text `json:"name"`
	VATID     field.Text `json:"vat_id"`
	TaxNumber field.Text `json:"tax_number"`
	Address   field.Text `json:"address"`
}

// CashDiscount is one tier of Skonto.
type CashDiscount struct {
	Days    field.Number `json:"days"`
	Percent field.Number `json:"percent"`
}

// Tax is the VAT at one rate (BG-23).
type Tax struct {
	Category  field.Text   `json:"category"`
	Rate      field.Number `json:"rate"`
	Base      field.Number `json:"base"`
	Amount    field.Number `json:"amount"`
	Exemption field.Text   `json:"exemption"`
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
	TaxRate      field.Number `json:"tax_rate"`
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

// addAccount keeps every account that is stated, so that one which cannot be checked does not pass unseen.
func (i *Invoice) addAccount(account field.Text) {
	iban, shaped := identifier.IBAN(account)
	switch {
	case shaped && !slices.Contains(i.IBANs, iban):
		i.IBANs = append(i.IBANs, iban)
	case !shaped && iban != "" && !slices.Contains(i.OtherAccounts, string(account)):
		i.OtherAccounts = append(i.OtherAccounts, string(account))
	}
}

// XRechnung writes cash discounts into the payment terms in this form (BR-DE-18).
var skonto = regexp.MustCompile(`#SKONTO#TAGE=(\d{1,4})#PROZENT=(\d{1,3}\.\d{2})#`)

func (i *Invoice) addTerms(terms field.Text) {
	for _, tier := range skonto.FindAllStringSubmatch(string(terms), -1) {
		i.CashDiscounts = append(i.CashDiscounts, CashDiscount{field.NumberOf(field.Number(tier[1]).Decimal()), field.NumberOf(field.Number(tier[2]).Decimal())})
	}
}

func isDirectDebit(meansCode field.Text) bool { return meansCode == "49" || meansCode == "59" }
