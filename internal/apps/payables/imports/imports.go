// Package imports reads suppliers, order lines and goods receipts from the tables that an ERP exports.
// It finds what is wrong with a file in itself; package books finds what does not fit the books.
package imports

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/bridle/bridle/internal/apps/payables/books"
	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/identifier"
	"github.com/bridle/bridle/internal/formats/sheet"
)

// Read reads a table of the kind or, given none, of the kind that its header shows.
func Read(content []byte, kind string, options sheet.Options) (books.Import, error) {
	wanted := slices.DeleteFunc(slices.Clone(layouts), func(l sheet.Layout) bool { return kind != "" && l.Name != kind })
	if len(wanted) == 0 {
		return books.Import{}, fmt.Errorf("there is no kind %q; there are suppliers, orders and receipts", kind)
	}
	table, err := sheet.Read(content, wanted, options)
	if slices.Contains(table.Fits, "orders") && slices.Contains(table.Fits, "receipts") {
		return books.Import{}, errors.New("its columns are those of order lines and of receipts; set the option kind to orders or receipts")
	} else if err != nil {
		return books.Import{}, err
	}
	// Any list with a number and a name would pass for suppliers.
	if kind == "" && table.Layout == "suppliers" && !slices.ContainsFunc(table.Rows, func(r sheet.Row) bool { return r.Fields["iban"]+r.Fields["vat_id"] != "" }) {
		return books.Import{}, errors.New("it is not a list of order lines or receipts, and has no IBAN or VAT id; if it lists suppliers, set the option kind to suppliers")
	}

	i := importer{Import: books.Import{Kind: table.Layout, Suppliers: []books.SupplierRow{}, Orders: []books.OrderRow{}, Receipts: []books.ReceiptRow{}, UnusedColumns: table.Unused}, first: map[string]int{}}
	for _, row := range table.Rows {
		switch table.Layout {
		case "suppliers":
			i.supplier(row.Number, row.Fields)
		case "orders":
			i.order(row.Number, row.Fields, i.currency(row))
		default:
			i.receipt(row.Number, row.Fields)
		}
	}
	return i.Import, i.faults.Err()
}

type importer struct {
	books.Import
	faults sheet.Faults
	first  map[string]int // where a key was first seen
}

// earlier returns where the key was seen before, and otherwise notes that it is here.
func (i *importer) earlier(here int, key ...string) (int, bool) {
	joined := strings.ToUpper(strings.Join(key, "\x00"))
	at, seen := i.first[joined]
	if !seen {
		i.first[joined] = here
	}
	return at, seen
}

func (i *importer) supplier(row int, f map[string]string) {
	s := books.SupplierRow{
		Row: row, ID: identifier.Unpadded(f["id"]), Name: f["name"],
		VATID: field.Text(identifier.Bare(f["vat_id"])), IBANs: []string{}, Account: field.Text(f["account"]),
	}
	at, seen := i.earlier(len(i.Suppliers), "supplier", s.ID)
	if !seen {
		at, i.Suppliers = len(i.Suppliers), append(i.Suppliers, s)
	} else if first := i.Suppliers[at]; first.Name != s.Name || first.VATID != s.VATID {
		i.faults.Add(row, "supplier %s is in row %d with another name or VAT id", s.ID, first.Row)
	}
	if other, seen := i.earlier(at, "vat", string(s.VATID)); seen && other != at && s.VATID != "" {
		i.faults.Add(row, "the VAT id %s is also that of row %d, so an invoice could be either's; leave it to one", s.VATID, i.Suppliers[other].Row)
	}
	for account := range strings.FieldsFuncSeq(f["iban"], func(r rune) bool { return strings.ContainsRune(",;|\n", r) }) {
		switch iban, shaped := identifier.IBAN(account); {
		case !shaped:
			i.faults.Add(row, "%q is not an IBAN", account)
		case !identifier.CheckDigitsHold(iban):
			i.faults.Add(row, "the IBAN %s has a typing error, since its check digits do not hold; correct it", iban)
		case !slices.Contains(i.Suppliers[at].IBANs, iban):
			i.Suppliers[at].IBANs = append(i.Suppliers[at].IBANs, iban)
		}
	}
}

var (
	currencyCode  = regexp.MustCompile(`^([A-Z]{3})?$`)
	currencySigns = strings.NewReplacer("€", "EUR", "£", "GBP")
)

// currency is in its own column, or beside the price.
func (i *importer) currency(row sheet.Row) field.Text {
	named, beside := currencySigns.Replace(strings.ToUpper(row.Fields["currency"])), currencySigns.Replace(row.Currency)
	code := cmp.Or(named, beside)
	if !currencyCode.MatchString(code) {
		i.faults.Add(row.Number, "%q is not a currency's code; give one such as USD in a column named currency", code)
	} else if beside != "" && beside != code && currencyCode.MatchString(beside) {
		i.faults.Add(row.Number, "the price is in %s, but the currency is %s; correct one", beside, code)
	}
	return field.Text(code)
}

// flag is nil if the file has no such column.
func flag(fields map[string]string, name string) *bool {
	if cell, given := fields[name]; given {
		return new(cell != "")
	}
	return nil
}

func (i *importer) order(row int, f map[string]string, currency field.Text) {
	o := books.OrderRow{
		Row: row, Order: f["order"], Line: identifier.Unpadded(f["line"]), Supplier: identifier.Unpadded(f["supplier"]),
		Currency: currency, Article: field.Text(f["article"]), Description: field.Text(f["description"]),
		Quantity: f["quantity"], Unit: field.Text(identifier.Unit(f["unit"])), Price: f["price"], Per: field.Text(f["per"]),
		TwoWay: flag(f, "two_way"), Deleted: flag(f, "deleted"),
	}
	if per, given := f["per"]; given && per == "" {
		o.Per = "1"
	}
	if at, seen := i.earlier(len(i.Orders), "order", o.Order); seen && (i.Orders[at].Supplier != o.Supplier || i.Orders[at].Currency != o.Currency) {
		i.faults.Add(row, "order %s is in row %d with another supplier or currency", o.Order, i.Orders[at].Row)
	}
	if other, seen := i.earlier(row, "line", o.Order, o.Line); seen {
		i.faults.Add(row, "line %s of order %s is also in row %d; remove one", o.Line, o.Order, other)
	}
	if o.Per != "" && !field.Number(o.Per).Decimal().IsPositive() || field.Number(o.Quantity).Decimal().IsNegative() {
		i.faults.Add(row, "the quantity cannot be negative, and the price unit must be over zero")
	}
	i.Orders = append(i.Orders, o)
}

// movements has the sign of each of SAP's movement types, whose quantities carry none. Blocked stock is not yet accepted.
var movements = map[string]int64{"101": 1, "102": -1, "103": 0, "104": 0, "105": 1, "106": -1, "122": -1, "123": 1, "124": 0, "125": 0}

func (i *importer) receipt(row int, f map[string]string) {
	r := books.ReceiptRow{
		Row: row, Receipt: identifier.Unpadded(f["receipt"]), Order: f["order"], Line: identifier.Unpadded(f["line"]), Quantity: f["quantity"],
		Date: field.Text(f["date"]), Unit: field.Text(identifier.Unit(f["unit"])), Movement: f["movement"], Assumed: f["movement"] == "",
	}
	if r.Movement == "" && field.Number(r.Quantity).Decimal().IsNegative() {
		r.Movement = books.PlainReturn
	}
	r.Movement = cmp.Or(r.Movement, books.PlainReceipt)
	if sign, known := movements[r.Movement]; known {
		if stated := field.Number(r.Quantity).Decimal(); sign == 0 || stated.IsPositive() { // A negative quantity stays negative, whatever the movement.
			r.Quantity = stated.Mul(decimal.NewFromInt(sign)).String()
		}
	} else {
		i.faults.Add(row, "the movement type %s is not a goods receipt or its reversal; remove the row", f["movement"])
	}
	if other, seen := i.earlier(row, r.Receipt, r.Order, r.Line, r.Movement); seen {
		i.faults.Add(row, "receipt %s has line %s of order %s in row %d too; remove one, or add them up", r.Receipt, r.Line, r.Order, other)
	}
	i.Receipts = append(i.Receipts, r)
}
