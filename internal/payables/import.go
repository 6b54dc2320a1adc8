package payables

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/bridle/bridle/activities"
	"github.com/bridle/bridle/internal/invoice"
	"github.com/bridle/bridle/internal/sheet"
)

const (
	supplierHeaders = "Lieferantennummer,Lieferantennr,Kreditorennummer,Kreditorennr,Kreditor,Kreditorenkonto,Lieferanten-ID," +
		"supplier id,supplier number,supplier no,vendor id,vendor number,vendor no,vendor account,LIFNR"
	orderHeaders = "Bestellnummer,Bestellnr,Best-Nr,Bestellung,Einkaufsbeleg,order number,order no,order id,purchase order,purchasing document,PO number,PO no,PO,EBELN"
	lineHeaders  = "Position,Pos,Positionsnummer,Pos-Nr,Bestellposition,Zeile,order line,line number,line no,PO line,EBELP,item"
	unitHeaders  = "Einheit,Mengeneinheit,ME,BME,EME,unit of measure,UoM,MEINS"
)

var layouts = []sheet.Layout{
	{Name: "suppliers", Columns: []sheet.Column{
		{Field: "id", Type: sheet.Code, Required: true, Headers: supplierHeaders + ",Nummer,Nr,number,no,Lieferant,supplier,vendor"},
		{Field: "name", Required: true, Headers: "Lieferantenname,Firma,Firmenname,Name 1,supplier name,vendor name,company,Lieferant,supplier,vendor"},
		{Field: "vat_id", Type: sheet.Code, Headers: "USt-IdNr,USt-ID,USt-Identifikationsnummer,Umsatzsteuer-ID,UID,VAT number,VAT no,VAT registration no,VAT,tax id,STCEG"},
		{Field: "iban", Type: sheet.Code, Headers: "IBANs,Bankverbindung,bank account"},
		{Field: "account", Type: sheet.Code, Headers: "Aufwandskonto,Sachkonto,expense account,GL account"},
	}},
	{Name: "orders", Columns: []sheet.Column{
		{Field: "order", Type: sheet.Code, Required: true, Headers: orderHeaders},
		{Field: "line", Type: sheet.Code, Required: true, Headers: lineHeaders},
		{Field: "supplier", Type: sheet.Code, Required: true, Headers: supplierHeaders + ",Lieferant,vendor"},
		{Field: "quantity", Type: sheet.Number, Required: true, Headers: "Bestellmenge,Menge,ordered quantity,order quantity,qty"},
		{Field: "price", Type: sheet.Number, Required: true, Headers: "Einzelpreis,Nettopreis,Preis,Stückpreis,unit price,net price,NETPR"},
		{Field: "per", Type: sheet.Number, Headers: "Preiseinheit,PE,pro,price unit,base quantity,PEINH"},
		{Field: "article", Type: sheet.Code, Headers: "Artikelnummer,Artikelnr,Artikel,Materialnummer,Material,article number,item number,item no,item code,SKU,MATNR,item"},
		{Field: "description", Headers: "Bezeichnung,Beschreibung,Kurztext,Artikelbezeichnung,short text,TXZ01"},
		{Field: "unit", Headers: unitHeaders},
		{Field: "currency", Headers: "Währung,WKZ,WAERS"},
		{Field: "two_way", Type: sheet.Flag, Headers: "ohne Wareneingang,Dienstleistung,no receipt,service"},
		{Field: "deleted", Type: sheet.Flag, Headers: "Löschkennzeichen,gelöscht,storniert,deletion indicator,cancelled,LOEKZ"},
	}},
	{Name: "receipts", Columns: []sheet.Column{
		{
			Field: "receipt", Type: sheet.Code, Required: true,
			Headers: "Wareneingangsnummer,Wareneingang,WE-Nummer,WE-Nr,Materialbeleg,Lieferscheinnummer,Lieferschein,Belegnummer," +
				"receipt number,receipt no,receipt id,goods receipt,GR number,material document,delivery note,MBLNR",
		},
		{Field: "order", Type: sheet.Code, Required: true, Headers: orderHeaders},
		{Field: "line", Type: sheet.Code, Required: true, Headers: "Bestellposition,order line,PO line," + lineHeaders},
		{Field: "quantity", Type: sheet.Number, Required: true, Headers: "Menge,Liefermenge,gelieferte Menge,WE-Menge,received quantity,quantity received,received,qty"},
		{Field: "date", Type: sheet.Date, Headers: "Datum,Buchungsdatum,Lieferdatum,Wareneingangsdatum,Eingangsdatum,receipt date,posting date,delivery date,BUDAT"},
		{Field: "unit", Headers: unitHeaders},
		{Field: "movement", Type: sheet.Code, Headers: "Bewegungsart,BWA,movement type,BWART"},
	}},
}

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
	if err != nil {
		return Import{}, err
	}
	// Any list with a number and a name would pass for suppliers.
	if kind == "" && table.Layout == "suppliers" && !slices.ContainsFunc(table.Rows, func(r sheet.Row) bool { return r.Fields["iban"]+r.Fields["vat_id"] != "" }) {
		return Import{}, errors.New("it is not a list of order lines or receipts, and has no IBAN or VAT id; if it lists suppliers, set the option kind to suppliers")
	}

	i := importer{Import: Import{table.Layout, []SupplierRow{}, []OrderRow{}, []ReceiptRow{}, table.Unused}, first: map[string]int{}}
	for _, row := range table.Rows {
		map[string]func(int, map[string]string){"suppliers": i.supplier, "orders": i.order, "receipts": i.receipt}[table.Layout](row.Number, row.Fields)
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

var currencyCode = regexp.MustCompile(`^([A-Z]{3})?$`)

func (i *importer) order(row int, f map[string]string) {
	o := OrderRow{
		Row: row, Order: f["order"], Line: unpadded(f["line"]), Supplier: unpadded(f["supplier"]),
		Currency: text(strings.ToUpper(strings.ReplaceAll(f["currency"], "€", "EUR"))), Article: text(f["article"]), Description: text(f["description"]),
		Quantity: f["quantity"], Unit: text(unitCode(text(f["unit"]))), Price: f["price"], Per: text(f["per"]),
	}
	if flag, given := f["two_way"]; given {
		o.TwoWay = new(flag != "")
	}
	if f["deleted"] != "" {
		o.Quantity = "0"
	}
	if at, seen := i.earlier(len(i.Orders), "order", o.Order); seen && (i.Orders[at].Supplier != o.Supplier || i.Orders[at].Currency != o.Currency) {
		i.faults.Add(row, "order %s is in row %d with another supplier or currency", o.Order, i.Orders[at].Row)
	}
	if other, seen := i.earlier(row, "line", o.Order, o.Line); seen {
		i.faults.Add(row, "line %s of order %s is also in row %d; remove one", o.Line, o.Order, other)
	}
	if !currencyCode.MatchString(string(o.Currency)) {
		i.faults.Add(row, "%q is not a currency's code, such as EUR", o.Currency)
	}
	if o.Per != "" && !number(o.Per).Value().IsPositive() || number(o.Quantity).Value().IsNegative() {
		i.faults.Add(row, "the quantity cannot be negative, and the price unit must be over zero")
	}
	i.Orders = append(i.Orders, o)
}

// movements has the sign of each of SAP's movement types, whose quantities carry none. Blocked stock is not yet accepted.
var movements = map[string]int64{"101": 1, "102": -1, "103": 0, "104": 0, "105": 1, "106": -1, "122": -1, "123": 1, "124": 0, "125": 0}

func (i *importer) receipt(row int, f map[string]string) {
	r := ReceiptRow{row, f["receipt"], f["order"], unpadded(f["line"]), f["quantity"], text(f["date"]), text(unitCode(text(f["unit"])))}
	if sign, known := movements[f["movement"]]; known {
		r.Quantity = number(r.Quantity).Value().Abs().Mul(decimal.NewFromInt(sign)).String()
	} else if f["movement"] != "" {
		i.faults.Add(row, "the movement type %s is not a goods receipt or its reversal; remove the row", f["movement"])
	}
	if other, seen := i.earlier(row, r.Receipt, r.Order, r.Line); seen {
		i.faults.Add(row, "receipt %s has line %s of order %s in row %d too; remove one, or add them up", r.Receipt, r.Line, r.Order, other)
	}
	i.Receipts = append(i.Receipts, r)
}
