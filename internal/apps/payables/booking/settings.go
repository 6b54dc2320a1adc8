package booking

import (
	"cmp"
	"encoding/json"

	"github.com/shopspring/decimal"

	"github.com/bridle/bridle/internal/apps/payables/field"
)

// Settings are what the tax adviser has laid down.
type Settings struct {
	// Currency and Country are the company's. They are EUR and DE unless they are set.
	Currency Code `json:"currency"`
	Country  Code `json:"country"`
	// AccountLength is that of a ledger account. A supplier's has one digit more.
	AccountLength int `json:"account_length"`

	// TaxKeys are by the name of the tax, which is its rate or one of the cases in tax.go.
	TaxKeys map[string]Code `json:"tax_keys"`
	// Automatic has the tax of each account that works it out itself, and so takes no key.
	Automatic map[string]Code `json:"automatic_accounts"`
	// Plain has, for an automatic account, the account that takes what has another tax.
	Plain map[string]Code `json:"plain_accounts"`

	AdvanceAccount  Code `json:"advance_account"`
	RoundingAccount Code `json:"rounding_account"`
	// ClearingAccount takes what was paid outside the books, and what a supplier collects for others.
	ClearingAccount Code `json:"clearing_account"`
	// DiscountAccounts take cash discounts, by the name of the tax, and work that tax out themselves.
	DiscountAccounts map[string]Code `json:"discount_accounts"`

	// Rates of exchange are by currency, and then by a month like 2026-11. Each is what one of the company's currency buys.
	Rates map[string]map[string]field.Number `json:"rates"`
}

// A Code is an account, a key or the like, which YAML may give as a number or as text.
type Code string

// UnmarshalJSON implements json.Unmarshaler.
func (c *Code) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*json.Number)(c)) == nil {
		return nil
	}
	return json.Unmarshal(data, (*string)(c))
}

// HomeCurrency is the one in which the company keeps its books.
func (s Settings) HomeCurrency() field.Text { return field.Text(cmp.Or(s.Currency, "EUR")) }

// HomeCountry is the one in which the company pays VAT.
func (s Settings) HomeCountry() string { return string(cmp.Or(s.Country, "DE")) }

// IsAutomatic reports whether an account works out its tax itself.
func (s Settings) IsAutomatic(account field.Text) bool {
	_, automatic := s.Automatic[string(account)]
	return automatic
}

// Takes reports whether an amount with this tax can be booked on an account.
func (s Settings) Takes(account field.Text, tax Tax) bool {
	own, automatic := s.Automatic[string(account)]
	if rate, err := decimal.NewFromString(string(own)); err == nil {
		return rate.String() == string(tax.Name) || rate.IsZero() && tax.Key == ""
	}
	return !automatic || string(own) == string(tax.Name)
}
