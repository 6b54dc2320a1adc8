package imports

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/charmap"

	"github.com/bridle/bridle/internal/apps/payables/books"
	"github.com/bridle/bridle/internal/formats/sheet"
)

const today = "2026-11-20"

func read(content string, options Options) Reading {
	return Read(Source{Content: []byte(content), Options: options, Today: today})
}

func texts(remarks []books.Remark) string {
	var all []string
	for _, remark := range remarks {
		all = append(all, string(remark.Code)+": "+remark.Text)
	}
	return strings.Join(all, "; ")
}

func imported(t *testing.T, content string, options sheet.Options) books.Import {
	t.Helper()
	reading := read(content, Options{Options: options})
	require.Empty(t, texts(reading.Faults), content)
	return reading.Rows
}

func receiptsIn(t *testing.T, content string, options sheet.Options) []books.ReceiptRow {
	t.Helper()
	rows := imported(t, content, options).Receipts
	for i := range rows {
		rows[i].Row = 0
	}
	return rows
}

var twoReceipts = []books.ReceiptRow{
	{Receipt: "GR-1", Order: "0047", Line: "10", Quantity: "1200", Date: "2026-03-04", Movement: "101", Assumed: true},
	{Receipt: "GR-2", Order: "0047", Line: "20", Quantity: "-0.5", Date: "2026-03-25", Movement: "122", Assumed: true},
}

func TestAFileAsPeopleSaveItGivesTheSameValues(t *testing.T) {
	for _, content := range []string{
		"receipt,order,line,quantity,date\nGR-1,0047,10,1200,2026-03-04\nGR-2,0047,20,-0.5,2026-03-25",
		"\uFEFFWE-Nr.;Bestellung;Pos.;Menge;Datum\r\nGR-1;0047;00010;1.200;04.03.2026\r\n;;;;\r\n\r\nGR-2;0047;00020;0,500-;25.3.26\r\n",
		"Receipts, March\n\nAs of 31 March,,,\nDATE, QTY, PO Number, PO Line, Receipt No\n3/4/2026, \"1,200\", 0047, 10, GR-1\n3/25/2026, (0.50), 0047, 20, GR-2,,\n",
		"sep=\t\nReceipt\tOrder\tLine\tQty\tDate\nGR-1\t=\"0047\"\t10\t1\u00A0200\t04/03/2026 14:30\nReceipt\tOrder\tLine\tQty\tDate\nGR-2\t0047\t20\t-,5\t25/03/2026\n",
		"receipt|order|line|quantity|date\rGR-1|0047|10.0|1'200.00|4. März 2026\rGR-2|0047|20|-.5|Mar 25, 2026",
	} {
		assert.Equal(t, twoReceipts, receiptsIn(t, content, sheet.Options{}), content)
	}
}

func TestAWorkbook(t *testing.T) {
	book := excelize.NewFile()
	_, err := book.NewSheet("Eingänge")
	require.NoError(t, err)
	for place, row := range map[string][]any{
		"A1": {"Wareneingänge"},
		"B3": {"Lieferschein", "Bestellnummer", "Position", "Menge", "Datum"},
		"B4": {"GR-1", 47, 10, 1200.0000000000002, time.Date(2026, 3, 4, 0, 0, 0, 0, time.UTC)},
		"B6": {"GR-2", "0047", "20", "-0,5", "25.03.2026"},
	} {
		require.NoError(t, book.SetSheetRow("Eingänge", place, &row))
	}
	padded, err := book.NewStyle(&excelize.Style{CustomNumFmt: new("0000")})
	require.NoError(t, err)
	require.NoError(t, book.SetCellStyle("Eingänge", "C4", "C4", padded))
	content, err := book.WriteToBuffer()
	require.NoError(t, err)
	assert.Equal(t, twoReceipts, receiptsIn(t, content.String(), sheet.Options{}))
}

func TestOptionsSettleWhatIsAmbiguous(t *testing.T) {
	const content = "receipt;order;line;quantity;date\nGR-1;0047;10;1.200;04/03/2026"
	assert.Regexp(t, `row 2: quantity is "1.200", .*option decimal.*row 2: date is "04/03/2026", .*option dates`, texts(read(content, Options{}).Faults))
	assert.Equal(t, twoReceipts[:1], receiptsIn(t, content, sheet.Options{Decimal: "comma", Dates: "day-first"}))

	windows, _ := charmap.Windows1252.NewEncoder().String("Kreditor;Name;IBAN;Ort\n007;Müller;de46 9999 0001 0000 0041 00\n7;Müller;DE63999900020000005200")
	assert.Contains(t, texts(read(windows, Options{}).Faults), "row 2 is not UTF-8; set the option encoding")
	list := imported(t, windows, sheet.Options{Encoding: "windows-1252"})
	assert.Equal(t, []books.SupplierRow{{Row: 2, ID: "7", Name: "Müller", IBANs: []string{"DE46999900010000004100", "DE63999900020000005200"}}}, list.Suppliers)
	assert.Equal(t, []string{"Ort"}, list.UnusedColumns)
}

func TestWhatSAPMarksAsReversedOrDeletedDoesNotCount(t *testing.T) {
	rows := receiptsIn(t, "MBLNR;EBELN;EBELP;MENGE;BWART\n1;A;10;10;101\n2;A;10;10;102\n3;A;10;-8;101", sheet.Options{})
	assert.Equal(t, []string{"10", "-10", "-8"}, []string{rows[0].Quantity, rows[1].Quantity, rows[2].Quantity})
	assert.Equal(t, new(true), imported(t, "EBELN;EBELP;LIFNR;MENGE;NETPR;LOEKZ\nA;10;7;5;1;L", sheet.Options{}).Orders[0].Deleted)
}

func TestOfTwoColumnsTheMoreTellingIsRead(t *testing.T) {
	for _, content := range []string{
		"MBLNR;ZEILE;EBELN;EBELP;Menge;gelieferte Menge\n0047;1;A;2;100;40",
		"receipt,line,order,PO line,quantity,received quantity\n47,1,A,2,100,40",
	} {
		assert.Equal(t, []books.ReceiptRow{{Receipt: "47", Order: "A", Line: "2", Quantity: "40", Movement: "101", Assumed: true}}, receiptsIn(t, content, sheet.Options{}))
	}
	assert.Equal(t,
		[]books.OrderRow{{Row: 2, Order: "A", Line: "1", Supplier: "7", Currency: "USD", Quantity: "5", Unit: "MTK", Price: "2"}},
		imported(t, "order,line,supplier,supplier id,quantity,unit,price,unit price\nA,1,Nordrohr,7,5,m²,10,USD 2", sheet.Options{}).Orders)
}

func TestACreditorsNumberComesBeforeAnID(t *testing.T) {
	assert.Equal(t, "70011", imported(t, "ID;Kreditor;Name;IBAN\n1;70011;Elf;DE63999900020000005200", sheet.Options{}).Suppliers[0].ID)
}

func TestAPriceKeepsTheCurrencyOfItsFormat(t *testing.T) {
	book := excelize.NewFile()
	require.NoError(t, book.SetSheetRow("Sheet1", "A1", &[]any{"order", "line", "supplier", "quantity", "per", "price"}))
	require.NoError(t, book.SetSheetRow("Sheet1", "A2", &[]any{"A", 1, 7, 5, nil, 86}))
	francs, err := book.NewStyle(&excelize.Style{CustomNumFmt: new("#,##0.00 [$CHF-807]")})
	require.NoError(t, err)
	require.NoError(t, book.SetCellStyle("Sheet1", "F2", "F2", francs))
	content, err := book.WriteToBuffer()
	require.NoError(t, err)
	assert.Equal(t, []books.OrderRow{{Row: 2, Order: "A", Line: "1", Supplier: "7", Currency: "CHF", Quantity: "5", Price: "86", Per: "1"}}, imported(t, content.String(), sheet.Options{}).Orders)
}

func TestABadRowIsNamed(t *testing.T) {
	const orders = "order,line,supplier,quantity,price,description\nA,1,7,5,1.50,a 3\" tube\n"
	assert.EqualValues(t, `a 3" tube`, imported(t, orders, sheet.Options{}).Orders[0].Description)
	for content, message := range map[string]string{
		orders + "A,2,7,five,1":                                          `row 3: quantity is "five", which is not a number`,
		orders + "A,2,7,,1":                                              "row 3: quantity is empty",
		orders + "A,2,7,5,1,50,tube":                                     "row 3: it has more cells than the header",
		orders + "a,01,7,5,1":                                            "row 3: line 1 of order a is also in row 2",
		orders + "A,2,8,5,1":                                             "row 3: order A is in row 2 with another supplier",
		orders + "4.5E+11,2,7,5,1":                                       "a spreadsheet has rounded",
		orders + "A,2,7,5,1,\"tube\nA,3,7,5,1,rod":                       "row 3: a quote is not closed",
		strings.Replace(orders, "price", "cost", 1):                      `has no column named "price" or "Einzelpreis"`,
		"id,name,iban\n7,Nordrohr,none":                                  `row 2: "none" is not an IBAN`,
		"id,name,iban\n7,Nordrohr,DE46999900010000004101":                "row 2: the IBAN DE46999900010000004101 has a typing error",
		"number,name\n1,Desk":                                            "set the option kind",
		orders + "B,1,7,5,$1":                                            `row 3: "$" is not a currency's code`,
		"order,line,supplier,quantity,price,currency\nA,1,7,5,£1,EUR":    "row 2: the price is in GBP, but the currency is EUR",
		"receipt,order,line,supplier,quantity,price\n1,A,1,7,5,1":        "set the option kind to orders or receipts",
		orders + "A,2,7,5,1.23457E+11":                                   "not_a_number",
		orders + ",,,5,1\nA,3,7,5,1":                                     "row 3: order is empty",
		"id,name,iban\n,Total Mineralöl,\n":                              "row 2: id is empty",
		"id,name,vat\n1,A,CHE-123.456.789 MWST\n2,B,CHE123456789":        "vat_id_twice",
		"order,line,supplier,quantity,price,discount %\nA,1,7,5,1,120":   "discount_too_large",
		"order,line,supplier,quantity,unit,price,BPRME\nA,1,7,5,ST,1,KG": "price_in_other_unit",
		"%PDF-1.7": "it is a PDF",
		"Dear all": "is a header that Bridle knows",
		orders + strings.Repeat("x\n", sheet.MaxRows+1): "over 100000 rows",
	} {
		assert.Contains(t, texts(read(content, Options{}).Faults), message)
	}
}

func TestACodeThatASpreadsheetHasGroupedIsWarnedOf(t *testing.T) {
	for content, warned := range map[string]bool{
		"Kreditor;Name;Aufwandskonto;USt-IdNr\n70.006;Lackwerk;3400;DE1":        true,
		"Kreditor;Name;Aufwandskonto;USt-IdNr\n70006;Lackwerk;3 400;DE1":        true,
		"Kreditor;Name;Aufwandskonto;USt-IdNr\n70006;Lackwerk;3400.100;DE1":     false,
		"order;line;supplier;quantity;price;account\nPO-1;1;70006;5;2,50;3.400": true,
	} {
		reading := read(content, Options{})
		require.Empty(t, texts(reading.Faults), content)
		assert.Equal(t, warned, strings.HasPrefix(texts(reading.Warnings), "grouped_code: row 2"), content)
	}
}
