package books

import (
	"context"
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/apps/payables/field"
)

// Supplier is master data, which is never learned from an invoice.
type Supplier struct {
	ID    string `json:"id"`
	Name  string `json:"name"`
	IBANs IBANs  `json:"ibans"`
}

// Creditor is a supplier with what only the books need to know of it.
type Creditor struct {
	Supplier
	ExpenseAccount field.Text `json:"expense_account,omitempty"`
	vatID          field.Text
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
	"select id, name, ibans, expense_account, vat_id from suppliers",
	func(c *Creditor) []any { return []any{&c.ID, &c.Name, &c.IBANs, &c.ExpenseAccount, &c.vatID} },
}

// Seller is how an invoice names its supplier.
type Seller struct {
	VATID string `json:"vat_id,omitempty"`
	Name  string `json:"name,omitempty"`
}

// Supplier finds a supplier by VAT id. Where the invoice or the books have none, it takes a name that no other supplier has.
func (b Books) Supplier(ctx context.Context, seller Seller) (Creditor, error) {
	found, err := creditors.where("vat_id = $1").all(ctx, b, field.Text(seller.VATID))
	if err == nil && len(found) == 0 {
		found, err = creditors.where("vat_id is null or $1").all(ctx, b, seller.VATID == "")
		found = slices.DeleteFunc(found, func(c Creditor) bool { return !strings.EqualFold(c.Name, seller.Name) })
	}
	if err != nil {
		return Creditor{}, err
	}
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
