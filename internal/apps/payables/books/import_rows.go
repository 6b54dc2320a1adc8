package books

import (
	"cmp"
	"slices"

	"github.com/bridle/bridle/activities"
	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/identifier"
)

// Import is a file's rows, of one kind. Amounts are text here, also in JSON. What a row leaves out stays in the books as it is.
type Import struct {
	Kind          string        `json:"kind"`
	Suppliers     []SupplierRow `json:"suppliers"`
	Orders        []OrderRow    `json:"orders,omitzero"`
	Receipts      []ReceiptRow  `json:"receipts,omitzero"`
	UnusedColumns []string      `json:"unused_columns"`
	// File has the orders or receipts of a long list, whose field is then left out. A policy that reads the field fails, and so denies.
	File *activities.File `json:"file,omitempty"`
}

// SupplierRow is a supplier with all its accounts.
type SupplierRow struct {
	Row     int        `json:"row"`
	ID      string     `json:"id"`
	Name    string     `json:"name"`
	VATID   field.Text `json:"vat_id"`
	IBANs   []string   `json:"ibans"`
	Account field.Text `json:"account"`

	// NameInDoubt is set if Name may be that of a bank. It is then good enough only for a new supplier.
	NameInDoubt bool `json:"name_in_doubt,omitempty"`
	// FormerIBANs are no longer valid.
	FormerIBANs    []string `json:"former_ibans,omitempty"`
	Blocks         Blocks   `json:"blocks,omitempty"`
	EInvoiceExempt *bool    `json:"e_invoice_exempt,omitempty"`
}

func (row SupplierRow) name(stored Creditor) string {
	if row.NameInDoubt {
		return cmp.Or(stored.Name, row.Name)
	}
	return cmp.Or(row.Name, stored.Name)
}

// vatID keeps the stored spelling of an id, unless that lacks its country.
func (row SupplierRow) vatID(stored Creditor) field.Text {
	if row.VATID == "" || IsSameVATID(row.VATID, stored.vatID) && identifier.VATCountry(stored.vatID) != "" {
		return stored.vatID
	}
	return row.VATID
}

// IsSameVATID reports whether two texts are spellings of one id. One of them may lack its country.
func IsSameVATID(a, b field.Text) bool {
	country := field.Text(cmp.Or(identifier.VATCountry(a), identifier.VATCountry(b)))
	return identifier.VATID(a, country) == identifier.VATID(b, country)
}

// accounts returns the IBANs that the supplier has once the row is imported.
func (row SupplierRow) accounts(stored Creditor) []string {
	if len(row.IBANs) > 0 {
		return row.IBANs
	}
	return slices.DeleteFunc(append([]string{}, stored.IBANs...), func(iban string) bool { return slices.Contains(row.FormerIBANs, iban) })
}

// OrderRow is a line of an order.
type OrderRow struct {
	Row         int        `json:"row"`
	Order       string     `json:"order"`
	Line        string     `json:"line"`
	Supplier    string     `json:"supplier"`
	Currency    field.Text `json:"currency"`
	Article     field.Text `json:"article"`
	Description field.Text `json:"description"`
	Quantity    string     `json:"quantity"`
	Unit        field.Text `json:"unit"`
	Price       string     `json:"price"`
	Per         field.Text `json:"per"`
	TwoWay      *bool      `json:"two_way"`
	Deleted     *bool      `json:"deleted"`

	Discount field.Text `json:"discount,omitempty"` // in percent, off Price
	// Billed is the quantity that the ERP counts as invoiced, with or without the invoices of these books.
	Billed     field.Text `json:"billed,omitempty"`
	Blocks     Blocks     `json:"blocks,omitempty"`
	BaseUnit   field.Text `json:"base_unit,omitempty"`
	BaseUnits  field.Text `json:"base_units,omitempty"`
	Account    field.Text `json:"account,omitempty"`
	CostCentre field.Text `json:"cost_centre,omitempty"`
	Requester  field.Text `json:"requester,omitempty"`
}

func (row OrderRow) isDeleted(stored storedLine) bool { return *cmp.Or(row.Deleted, &stored.deleted) }

// ReceiptRow is what one receipt brought for one order line.
type ReceiptRow struct {
	Row      int        `json:"row"`
	Receipt  string     `json:"receipt"`
	Order    string     `json:"order"`
	Line     string     `json:"line"`
	Quantity string     `json:"quantity"`
	Date     field.Text `json:"date"`
	Unit     field.Text `json:"unit"`
	// Movement keeps a return apart from the receipt whose number it bears.
	Movement string `json:"movement"`
	// Assumed is set if the file has no movement, and the quantity's sign stands for it.
	Assumed bool `json:"assumed"`
}

// These are SAP's movement types for goods that arrive and for goods that are sent back.
const (
	PlainReceipt = "101"
	PlainReturn  = "122"
)
