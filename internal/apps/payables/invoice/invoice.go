// Package invoice reads electronic invoices. It keeps what they state and recomputes nothing.
package invoice

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/bridle/bridle/internal/language/value"
)

// Text is null in JSON if the invoice does not state it.
type Text string

// Number keeps the digits that the invoice states, and is null if it states none.
type Number string

// MarshalJSON implements json.Marshaler.
func (t Text) MarshalJSON() ([]byte, error) {
	if t == "" {
		return []byte("null"), nil
	}
	return json.Marshal(string(t))
}

// MarshalJSON implements json.Marshaler.
func (n Number) MarshalJSON() ([]byte, error) {
	if n == "" {
		return []byte("null"), nil
	}
	return []byte(n), nil
}

// UnmarshalJSON implements json.Unmarshaler.
func (n *Number) UnmarshalJSON(data []byte) error {
	return json.Unmarshal(data, (*json.Number)(n))
}

// Value is zero for a number that is not stated.
func (n Number) Value() decimal.Decimal {
	d, _ := value.ParseNumber(string(n))
	return d
}

// NumberOf writes d with the decimal places that it carries.
func NumberOf(d decimal.Decimal) Number { return Number(value.Number(d)) }

// Invoice follows EN 16931, whose business terms the comments name.
type Invoice struct {
	Syntax         Text  `json:"syntax"`
	Profile        Text  `json:"profile"` // BT-24
	Number         Text  `json:"number"`
	TypeCode       Text  `json:"type_code"`
	IssueDate      Text  `json:"issue_date"`
	DueDate        Text  `json:"due_date"`
	SupplyDate     Text  `json:"supply_date"` // BT-72, or the end of a billing period
	Currency       Text  `json:"currency"`
	OrderReference Text  `json:"order_reference"` // BT-13
	Corrects       Text  `json:"corrects"`        // BT-25
	Seller         Party `json:"seller"`
	Buyer          Party `json:"buyer"`
	Payee          Text  `json:"payee"` // BT-59

	LineTotal      Number `json:"line_total"` // BT-106
	AllowanceTotal Number `json:"allowance_total"`
	ChargeTotal    Number `json:"charge_total"`
	NetTotal       Number `json:"net_total"` // BT-109
	TaxTotal       Number `json:"tax_total"`
	GrossTotal     Number `json:"gross_total"`
	Prepaid        Number `json:"prepaid"`
	Rounding       Number `json:"rounding"`
	Payable        Number `json:"payable"` // BT-115

	IBANs         []string       `json:"ibans"` // the payee's
	DirectDebit   bool           `json:"direct_debit"`
	CashDiscounts []CashDiscount `json:"cash_discounts"`
	Taxes         []Tax          `json:"taxes"`
	Lines         []Line         `json:"lines"`
	Notes         []string       `json:"notes"`
}

// Party is the seller or the buyer.
type Party struct {
	Name      Text `json:"name"`
	VATID     Text `json:"vat_id"`
	TaxNumber Text `json:"tax_number"`
	Address   Text `json:"address"`
}

// CashDiscount is one tier of Skonto.
type CashDiscount struct {
	Days    Number `json:"days"`
	Percent Number `json:"percent"`
}

// Tax is the VAT at one rate (BG-23).
type Tax struct {
	Category  Text   `json:"category"`
	Rate      Number `json:"rate"`
	Base      Number `json:"base"`
	Amount    Number `json:"amount"`
	Exemption Text   `json:"exemption"`
}

// Line is an invoice line (BG-25).
type Line struct {
	ID           Text   `json:"id"`
	Name         Text   `json:"name"`
	Article      Text   `json:"article"` // the seller's number
	BuyerArticle Text   `json:"buyer_article"`
	Order        Text   `json:"order"`
	OrderLine    Text   `json:"order_line"`
	Quantity     Number `json:"quantity"`
	Unit         Text   `json:"unit"`
	Price        Number `json:"price"`
	BaseQuantity Number `json:"base_quantity"` // what the price is for
	Net          Number `json:"net"`           // after the line's allowances and charges
	TaxRate      Number `json:"tax_rate"`
	// Informative is set for a heading, a subtotal or a remark, which bills nothing itself.
	Informative bool `json:"informative"`
}

// IsCredit reports whether the seller owes the money: by its type, or by a negative total.
func (i Invoice) IsCredit() bool {
	return i.statesCreditsPositive() || i.GrossTotal.Value().IsNegative()
}

func (i Invoice) statesCreditsPositive() bool {
	switch i.TypeCode {
	case "381", "261", "262", "296", "308", "396", "420", "458", "532", "81", "83":
		return !i.GrossTotal.Value().IsNegative()
	default:
		return false
	}
}

// Signed returns an amount or quantity as the books want it: negative for a credit, whichever way that is written.
func (i Invoice) Signed(n Number) decimal.Decimal {
	if i.statesCreditsPositive() {
		return n.Value().Neg()
	}
	return n.Value()
}

var (
	separators = regexp.MustCompile(`[^\pL\d]`)
	ibanShape  = regexp.MustCompile(`^[A-Z]{2}\d{2}[A-Z0-9]{11,30}$`)
	// XRechnung writes cash discounts into the payment terms so (BR-DE-18).
	skonto = regexp.MustCompile(`#SKONTO#TAGE=(\d{1,4})#PROZENT=(\d{1,3}\.\d{2})#`)
)

// IBAN returns an account in capitals, without its label and separators, and reports whether it has the shape of one.
func IBAN(account string) (string, bool) {
	iban := strings.TrimPrefix(separators.ReplaceAllString(strings.ToUpper(account), ""), "IBAN")
	return iban, ibanShape.MatchString(iban)
}

func (i *Invoice) addAccount(account Text) {
	if iban, ok := IBAN(string(account)); ok && !slices.Contains(i.IBANs, iban) {
		i.IBANs = append(i.IBANs, iban)
	}
}

func (i *Invoice) addTerms(terms Text) {
	for _, tier := range skonto.FindAllStringSubmatch(string(terms), -1) {
		i.CashDiscounts = append(i.CashDiscounts, CashDiscount{NumberOf(Number(tier[1]).Value()), NumberOf(Number(tier[2]).Value())})
	}
}

func isDirectDebit(meansCode Text) bool { return meansCode == "49" || meansCode == "59" }
