package payables

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"

	"github.com/bridle/bridle/internal/apps/payables/invoice"
)

type (
	text   = invoice.Text
	number = invoice.Number
)

// Supplier is master data, which is never learned from an invoice.
type Supplier struct {
	ID    string   `json:"id"`
	Name  string   `json:"name"`
	IBANs []string `json:"ibans"`
}

// Earlier is an invoice of the same supplier that is in the books, if only as a draft.
type Earlier struct {
	Number    string `json:"number"`
	IssueDate text   `json:"issue_date"`
	Total     number `json:"total"` // negative for a credit
	Status    string `json:"status"`
	Run       string `json:"run"`
}

// Order is a purchase order with what has happened to it.
type Order struct {
	Number   string      `json:"number"`
	Supplier string      `json:"supplier"`
	Currency text        `json:"currency"`
	Lines    []OrderLine `json:"lines"`
	// Unmatched has what other invoices that name the order bill beside its lines.
	Unmatched []number `json:"unmatched"`
}

// OrderLine is one thing that was ordered.
type OrderLine struct {
	Line        text   `json:"line"`
	Article     text   `json:"article"`
	Description text   `json:"description"`
	Quantity    number `json:"quantity"`
	Unit        text   `json:"unit"`
	Price       number `json:"price"`
	Per         number `json:"per"` // the quantity that the price is for
	// TwoWay is set where no goods receipt is expected, as for a service.
	TwoWay   bool     `json:"two_way"`
	Received []number `json:"received"`
	Billed   []Billed `json:"billed"` // with invoices that are still in approval
}

// Billed is an invoice's share of an order line.
type Billed struct {
	Line     text   `json:"line"`
	Quantity number `json:"quantity"`
	Amount   number `json:"amount"`
}

// Lookup is an invoice's identifiers without the ways in which spellings differ.
type Lookup struct {
	Number string `json:"number"`
	VATID  text   `json:"vat_id"`
	Order  text   `json:"order"`
	Total  number `json:"total"` // negative for a credit
	Credit bool   `json:"credit"`
}

func lookupOf(i invoice.Invoice) Lookup {
	order := i.OrderReference
	for _, line := range i.Lines {
		order = cmp.Or(order, line.Order)
	}
	return Lookup{
		Number: numberKey(string(i.Number)), VATID: text(bare(string(i.Seller.VATID))), Order: order,
		Total: invoice.NumberOf(i.Signed(i.GrossTotal)), Credit: i.IsCredit(),
	}
}

// bare keeps letters and digits, in capitals.
func bare[S ~string](s S) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToUpper(r)
		}
		return -1
	}, string(s))
}

var numberParts = regexp.MustCompile(`\pL+|\d+`)

// numberKey makes "RE-2026/0042" and "re 2026-42" equal, and keeps 1-23 apart from 12-3.
func numberKey(s string) string {
	parts := numberParts.FindAllString(strings.ToUpper(s), -1)
	for i, part := range parts {
		parts[i] = cmp.Or(strings.TrimLeft(part, "0"), "0")
	}
	return cmp.Or(strings.Join(parts, "-"), s)
}
