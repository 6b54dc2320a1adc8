package books

import "github.com/bridle/bridle/internal/apps/payables/field"

// Import is a file's rows, of one kind. Amounts are text here, also in JSON. What a row leaves out stays in the books as it is.
type Import struct {
	Kind          string        `json:"kind"`
	Suppliers     []SupplierRow `json:"suppliers"`
	Orders        []OrderRow    `json:"orders"`
	Receipts      []ReceiptRow  `json:"receipts"`
	UnusedColumns []string      `json:"unused_columns"`
}

// SupplierRow is a supplier with all its accounts.
type SupplierRow struct {
	Row     int        `json:"row"`
	ID      string     `json:"id"`
	Name    string     `json:"name"`
	VATID   field.Text `json:"vat_id"`
	IBANs   []string   `json:"ibans"`
	Account field.Text `json:"account"`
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
}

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
