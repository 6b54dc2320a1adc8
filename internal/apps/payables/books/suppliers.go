package books

import (
	"context"
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/identifier"
)

// Supplier is master data, which is never learned from an invoice.
type Supplier struct {
	ID    string `json:"id"`
	Name  string `json:"name"`
	IBANs IBANs  `json:"ibans"`
	// ExpenseAccount is where its invoices are usually booked.
	ExpenseAccount field.Text `json:"expense_account,omitempty"`
	// Blocked says why nothing may be paid to it.
	Blocked field.Text `json:"blocked,omitempty"`
	// EInvoiceExempt is set for one that need not send electronic invoices, such as a small business.
	EInvoiceExempt bool `json:"e_invoice_exempt,omitempty"`
}

// Creditor is a supplier with what only the books need to know of it.
type Creditor struct {
	Supplier
	vatID field.Text
}

// IBANs are stored as a JSON list.
type IBANs []string

// Value implements driver.Valuer.
func (list IBANs) Value() (driver.Value, error) {
	text, err := json.Marshal(append([]string{}, list...))
	return string(text), err
}

// Scan implements sql.Scanner.
func (list *IBANs) Scan(cell any) error {
	if err := json.Unmarshal(fmt.Appendf(nil, "%s", cell), list); err != nil {
		return fmt.Errorf("a supplier's IBANs are %s, which is not a JSON list of texts", cell)
	}
	return nil
}

var creditors = query[Creditor]{
	`select id, name, ibans, expense_account, vat_id, blocked, coalesce(e_invoice_exempt, false)
	from suppliers left join supplier_details on supplier = id`,
	func(c *Creditor) []any {
		return []any{&c.ID, &c.Name, &c.IBANs, &c.ExpenseAccount, &c.vatID, &c.Blocked, &c.EInvoiceExempt}
	},
}

// Seller is how an invoice names its supplier.
type Seller struct {
	ID          string `json:"id,omitempty" doc:"The supplier that a person has picked."`
	VATID       string `json:"vat_id,omitempty"`
	Name        string `json:"name,omitempty"`
	TradingName string `json:"trading_name,omitempty"`
	Country     string `json:"country,omitempty"`
}

func (s Seller) isNamed(name string) bool {
	bare := identifier.Bare(name)
	return bare != "" && (bare == identifier.Bare(s.Name) || bare == identifier.Bare(s.TradingName))
}

// Supplier finds a supplier by VAT id. Where the invoice or the books have none, it takes a name that no other supplier has.
func (b Books) Supplier(ctx context.Context, seller Seller) (Creditor, error) {
	if seller.ID != "" {
		return creditors.where("id = $1").first(ctx, b, notFound("the books have no supplier %q", seller.ID), seller.ID)
	}
	spellings := identifier.VATSpellings(seller.VATID, seller.Country)
	found, err := creditors.withAny(ctx, b, "vat_id", spellings)
	if err != nil {
		return Creditor{}, err
	}
	if len(found) > 0 {
		return slices.MinFunc(found, func(a, b Creditor) int {
			return slices.Index(spellings, string(a.vatID)) - slices.Index(spellings, string(b.vatID))
		}), nil
	}
	found, err = creditors.where("vat_id is null or $1").all(ctx, b, seller.VATID == "")
	if err != nil {
		return Creditor{}, err
	}
	found = slices.DeleteFunc(found, func(c Creditor) bool { return !seller.isNamed(c.Name) })
	if len(found) != 1 {
		return Creditor{}, notFound("the books have no supplier with the VAT id %q, nor exactly one named %q", seller.VATID, seller.Name)
	}
	return found[0], nil
}

// Note is what purchasing has written down about a supplier.
type Note struct {
	Day   field.Text `json:"day"`
	Order field.Text `json:"order_number"`
	Note  string     `json:"note"`
}

// OfSupplier names a supplier by its id.
type OfSupplier struct {
	Supplier string `json:"supplier"`
}

var newestNotes = query[Note]{
	"select day, order_number, note from correspondence where supplier = $1 order by day desc limit 50",
	func(n *Note) []any { return []any{&n.Day, &n.Order, &n.Note} },
}

// Correspondence returns the newest notes.
func (b Books) Correspondence(ctx context.Context, of OfSupplier) ([]Note, error) {
	return newestNotes.all(ctx, b, of.Supplier)
}

// Search has words that must all be in a row, in any letter case.
type Search struct {
	Search string `json:"search,omitempty"`
}

func (s Search) finds(texts ...string) bool {
	row := strings.ToLower(strings.Join(texts, " "))
	return !slices.ContainsFunc(strings.Fields(strings.ToLower(s.Search)), func(word string) bool { return !strings.Contains(row, word) })
}

// Listed is a supplier in a list.
type Listed struct {
	Supplier
	VATID field.Text `json:"vat_id"`
}

// Suppliers lists suppliers by name.
func (b Books) Suppliers(ctx context.Context, search Search) ([]Listed, error) {
	all, err := creditors.where("true order by name, id").all(ctx, b)
	all = slices.DeleteFunc(all, func(c Creditor) bool { return !search.finds(c.ID, c.Name, string(c.vatID), strings.Join(c.IBANs, " ")) })
	return each(all, func(c Creditor) Listed { return Listed{c.Supplier, c.vatID} }), err
}
