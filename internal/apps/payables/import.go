package payables

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/bridle/bridle/activities"
	"github.com/bridle/bridle/internal/apps/payables/invoice"
	"github.com/bridle/bridle/internal/formats/sheet"
)

// Import is a file's rows, of one kind. Amounts are text, as the books store them.
type Import struct {
	Kind          string        `json:"kind"`
	Suppliers     []SupplierRow `json:"suppliers"`
	Orders        []OrderRow    `json:"orders"`
	Receipts      []ReceiptRow  `json:"receipts"`
	UnusedColumns []string      `json:"unused_columns"`
}

// SupplierRow is a supplier with all its accounts.
type SupplierRow struct {
	Row     int      `json:"row"`
	ID      string   `json:"id"`
	Name    string   `json:"name"`
	VATID   text     `json:"vat_id"`
	IBANs   []string `json:"ibans"`
	Account text     `json:"account"`
}

// OrderRow is a line of an order.
type OrderRow struct {
	Row         int    `json:"row"`
	Order       string `json:"order"`
	Line        string `json:"line"`
	Supplier    string `json:"supplier"`
	Currency    text   `json:"currency"`
	Article     text   `json:"article"`
	Description text   `json:"description"`
	Quantity    string `json:"quantity"`
	Unit        text   `json:"unit"`
	Price       string `json:"price"`
	Per         text   `json:"per"`
	TwoWay      *bool  `json:"two_way"`
	Deleted     *bool  `json:"deleted"`
}

// ReceiptRow is what one receipt brought for one order line.
type ReceiptRow struct {
	Row      int    `json:"row"`
	Receipt  string `json:"receipt"`
	Order    string `json:"order"`
	Line     string `json:"line"`
	Quantity string `json:"quantity"`
	Date     text   `json:"date"`
	Unit     text   `json:"unit"`
	// Movement keeps a return apart from the receipt whose number it bears.
	Movement string `json:"movement"`
	// Assumed is set if the file has no movement, and the quantity's sign stands for it.
	Assumed bool `json:"assumed"`
}

type tableArguments struct {
	File activities.File `json:"file"`
	Kind string          `json:"kind"`
	sheet.Options
}

func readTable(ctx context.Context, call activities.Call, args tableArguments) (Import, error) {
	content, err := call.ReadFile(ctx, args.File)
	if err != nil {
		return Import{}, err
	}
	rows, err := ReadImport(content, args.Kind, args.Options)
	if err != nil {
		return Import{}, fmt.Errorf("nothing of %s was imported: %w", args.File.Name, err)
	}
	return rows, nil
}

// ReadImport reads a table of the kind or, given none, of the kind that its header shows.
func ReadImport(content []byte, kind string, options sheet.Options) (Import, error) {
	wanted := slices.DeleteFunc(slices.Clone(layouts), func(l sheet.Layout) bool { return kind != "" && l.Name != kind })
	if len(wanted) == 0 {
		return Import{}, fmt.Errorf("there is no kind %q; there are suppliers, orders and receipts", kind)
	}
	table, err := sheet.Read(content, wanted, options)
	if slices.Contains(table.Fits, "orders") && slices.Contains(table.Fits, "receipts") {
		return Import{}, errors.New("its columns are those of order lines and of receipts; set the option kind to orders or receipts")
	} else if err != nil {
		return Import{}, err
	}
	// Any list with a number and a name would pass for suppliers.
	if kind == "" && table.Layout == "suppliers" && !slices.ContainsFunc(table.Rows, func(r sheet.Row) bool { return r.Fields["iban"]+r.Fields["vat_id"] != "" }) {
		return Import{}, errors.New("it is not a list of order lines or receipts, and has no IBAN or VAT id; if it lists suppliers, set the option kind to suppliers")
	}

	i := importer{Import: Import{table.Layout, []SupplierRow{}, []OrderRow{}, []ReceiptRow{}, table.Unused}, first: map[string]int{}}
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
	Import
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

// unpadded makes 00010, 10.0 and 10 the same, since a spreadsheet does.
func unpadded(code string) string {
	return padded.ReplaceAllString(code, "$1")
}

var padded = regexp.MustCompile(`^0*(\d+?)(?:[.,]00?)?$`)

func (i *importer) supplier(row int, f map[string]string) {
	s := SupplierRow{row, unpadded(f["id"]), f["name"], text(bare(f["vat_id"])), []string{}, text(f["account"])}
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
		if iban, ok := invoice.IBAN(account); !ok {
			i.faults.Add(row, "%q is not an IBAN", account)
		} else if !slices.Contains(i.Suppliers[at].IBANs, iban) {
			i.Suppliers[at].IBANs = append(i.Suppliers[at].IBANs, iban)
		}
	}
}

var (
	currencyCode  = regexp.MustCompile(`^([A-Z]{3})?$`)
	currencySigns = strings.NewReplacer("€", "EUR", "£", "GBP")
)

// currency is in its own column, or beside the price.
func (i *importer) currency(row sheet.Row) text {
	named, beside := currencySigns.Replace(strings.ToUpper(row.Fields["currency"])), currencySigns.Replace(row.Currency)
	code := cmp.Or(named, beside)
	if !currencyCode.MatchString(code) {
		i.faults.Add(row.Number, "%q is not a currency's code; give one such as USD in a column named currency", code)
	} else if beside != "" && beside != code && currencyCode.MatchString(beside) {
		i.faults.Add(row.Number, "the price is in %s, but the currency is %s; correct one", beside, code)
	}
	return text(code)
}

// flag is nil if the file has no such column.
func flag(fields map[string]string, name string) *bool {
	if cell, given := fields[name]; given {
		return new(cell != "")
	}
	return nil
}

func (i *importer) order(row int, f map[string]string, currency text) {
	o := OrderRow{
		Row: row, Order: f["order"], Line: unpadded(f["line"]), Supplier: unpadded(f["supplier"]),
		Currency: currency, Article: text(f["article"]), Description: text(f["description"]),
		Quantity: f["quantity"], Unit: text(unitCode(text(f["unit"]))), Price: f["price"], Per: text(f["per"]),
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
	if o.Per != "" && !number(o.Per).Value().IsPositive() || number(o.Quantity).Value().IsNegative() {
		i.faults.Add(row, "the quantity cannot be negative, and the price unit must be over zero")
	}
	i.Orders = append(i.Orders, o)
}

const goodsReceipt, goodsReturn = "101", "122"

// movements has the sign of each of SAP's movement types, whose quantities carry none. Blocked stock is not yet accepted.
var movements = map[string]int64{"101": 1, "102": -1, "103": 0, "104": 0, "105": 1, "106": -1, "122": -1, "123": 1, "124": 0, "125": 0}

func (i *importer) receipt(row int, f map[string]string) {
	r := ReceiptRow{row, unpadded(f["receipt"]), f["order"], unpadded(f["line"]), f["quantity"], text(f["date"]), text(unitCode(text(f["unit"]))), f["movement"], f["movement"] == ""}
	if r.Movement == "" && number(r.Quantity).Value().IsNegative() {
		r.Movement = goodsReturn
	}
	r.Movement = cmp.Or(r.Movement, goodsReceipt)
	if sign, known := movements[r.Movement]; known {
		if stated := number(r.Quantity).Value(); sign == 0 || stated.IsPositive() { // a minus always means less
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
