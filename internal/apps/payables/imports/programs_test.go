package imports

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/charmap"

	"github.com/bridle/bridle/internal/apps/payables/books"
	"github.com/bridle/bridle/internal/formats/sheet"
)

const firstIBAN, secondIBAN = "DE46999900010000004100", "DE63999900020000005200"

// gist has what is set in each row.
func gist(rows books.Import) string {
	var all []string
	add := func(parts ...any) { all = append(all, strings.Join(strings.Fields(fmt.Sprintln(parts...)), " ")) }
	named := func(name string, v any) string {
		if text := fmt.Sprint(v); text != "" {
			return name + "=" + text
		}
		return ""
	}
	for _, s := range rows.Suppliers {
		add(s.ID, s.Name, s.VATID, strings.Join(s.IBANs, "+"), s.Account, named("blocked", s.Blocks.Onto("")))
	}
	for _, o := range rows.Orders {
		add(o.Order+"/"+o.Line, o.Supplier, o.Article, o.Quantity, o.Unit, "at", o.Price, named("per", o.Per), o.Currency, named("less", o.Discount), named("billed", o.Billed),
			named("holds", o.BaseUnits+o.BaseUnit), named("account", o.Account), named("centre", o.CostCentre), named("by", o.Requester), named("blocked", o.Blocks.Onto("")))
	}
	for _, r := range rows.Receipts {
		add(r.Receipt, r.Order+"/"+r.Line, r.Quantity, r.Unit, r.Date)
	}
	return strings.Join(all, " | ")
}

func codes(remarks []books.Remark) string {
	var all []string
	for _, remark := range remarks {
		all = append(all, string(remark.Code))
	}
	return strings.Join(all, " ")
}

func inWindows(t *testing.T, text string) string {
	t.Helper()
	encoded, err := charmap.Windows1252.NewEncoder().String(text)
	require.NoError(t, err)
	return encoded
}

// The files are made up, with the names that the programs are known to give their columns.
func TestTheListsOfKnownPrograms(t *testing.T) {
	for _, c := range []struct{ name, content, want, warnings string }{
		{
			"SAP's table of order lines",
			"EBELN;EBELP;LIFNR;MATNR;MENGE;MEINS;NETPR;PEINH;BPRME;BPUMZ;BPUMN;UMREZ;UMREN;LMEIN;NETWR;EREKZ;SAKTO;KOSTL;AFNAM\n" +
				"45001;00010;0000071001;Z;10,000;KAR;300,00;1;KAR;1;1;12;1;ST;3.000,00;;3400;K1;MEIER\n45001;00020;0000071001;B;4,000;ST;250,00;100;KG;15;2;1;1;ST;75,00;X;;;",
			"45001/10 71001 Z 10 XCT at 300 per=1 holds=12C62 account=3400 centre=K1 by=MEIER | 45001/20 71001 B 4 C62 at 3750 per=200 holds=1C62 blocked=fully invoiced", "",
		},
		{
			"SAP's printed list of orders",
			"Einkaufsbelege zum Lieferant\n------------\n|Einkaufsbeleg|Position|Lieferant/Lieferwerk|Bestellmenge|Bestellmengeneinheit|Nettopreis|Währung|Noch zu berechnen (Menge)|\n|-----------|\n" +
				"|45001|10|71001      Falkenried GmbH|1.200|ST|4,80|EUR|200|\n|*45001|||1.200|ST|||200|\n|**|||1.200|ST|||200|\n------------",
			"45001/10 71001 1200 C62 at 4.8 EUR billed=1000", "totals_left_out",
		},
		{
			"SAP's material documents",
			"Material Document;Purchase Order;Item;Qty in unit of entry;Unit of Entry;Base Unit of Measure;Movement Type;Posting Date\n50001;45001;10;2;KAR;ST;101;04.03.2026\n50002;45001;10;1-;KAR;ST;122;00.00.0000",
			"50001 45001/10 2 XCT 2026-03-04 | 50002 45001/10 -1 XCT", "",
		},
		{"SAP's suppliers", "LIFNR;NAME1;LAND1;STCEG;SPERR;ZAHLS;LOEVM;SPERM\n71001;Falk;DE;DE999100001;X;A;;X", "71001 Falk DE999100001 blocked=payment block (A); posting block", "unused_block_column"},
		{"SAP's bank accounts", "LIFNR;BANKS;BANKL;IBAN\n71001;DE;99990001;" + firstIBAN + "\n71001;DE;99990002;" + secondIBAN, "71001 " + firstIBAN + "+" + secondIBAN, ""},
		{
			"Business Central's purchase lines",
			"Document Type,Document No.,Line No.,Buy-from Vendor No.,Type,No.,Quantity,Unit of Measure Code,Qty. per Unit of Measure,Direct Unit Cost Excl. VAT,Line Discount %,Line Discount Amount,Line Amount Excl. VAT,Quantity Invoiced,Department Code\n" +
				"Order,106001,10000,V10,Item,1896-S,10,BOX,6,\"1,200.50\",10,\"1,200.50\",\"10,804.50\",4,PROD\nQuote,1001,10000,V10,Item,1896-S,1,PCS,1,5,0,0,5,0,",
			"106001/10000 V10 1896-S 10 XBX at 1200.5 less=10 billed=4 holds=6 centre=PROD", "other_documents_left_out",
		},
		{
			"Business Central's purchase lines in German",
			"Belegart;Belegnr.;Zeilennr.;Eink. von Kred.-Nr.;Nr.;Menge;Einheitencode;EK-Preis ohne MwSt.;Zeilenrabatt %;Menge fakturiert\nBestellung;106001;10000;V10;A;10;STÜCK;4,5;2,5;0",
			"106001/10000 V10 A 10 C62 at 4.5 less=2.5 billed=0", "",
		},
		{
			"Business Central's receipt lines",
			"Document No.,Line No.,Buy-from Vendor No.,Order No.,Order Line No.,Quantity,Unit of Measure Code,Posting Date\n107001,20000,V10,106001,10000,4,BOX,3/25/2026",
			"107001 106001/10000 4 XBX 2026-03-25", "",
		},
		{"Business Central's vendors", "No.,Name,VAT Registration No.,Country/Region Code,Blocked\nV10,Fabrikam,999100001,DE,Payment\nV20,First Up,,GB, ", "V10 Fabrikam DE999100001 blocked=payment block (Payment) | V20 First Up", ""},
		{"Business Central's bank accounts", "Kreditorennr.;Code;Name;IBAN;SWIFT-Code\n71001;HAUPT;Musterau eG;" + firstIBAN + ";MUSTDEFF", "71001 " + firstIBAN, ""},
		{
			"Sage's order lines",
			"ORDER_NUMBER,ITEM_NUMBER,ACCOUNT_REF,STOCK_CODE,QTY_ORDER,UNIT_OF_SALE,UNIT_PRICE,DISCOUNT_RATE,ADD_DISC_RATE,NET_AMOUNT,NOMINAL_CODE,DEPT_NUMBER\n17,1,CON001,P1,10,Each,20.00,10,5,171.00,5000,2",
			"17/1 CON001 P1 10 C62 at 20 less=14.5 account=5000 centre=2", "",
		},
		{"Sage's suppliers", "Account Reference,Account Name,VAT Reg No,Default Nominal,On Hold\nCON001,Concept,GB999000111,5000,-1", "CON001 Concept GB999000111 5000 blocked=payment block", ""},
		{
			"Odoo's orders, whose further lines leave the order out",
			"Order Reference,Vendor,Currency,Billing Status,Order Lines/ID,Order Lines/Product,Order Lines/Quantity,Order Lines/Unit of Measure,Order Lines/Unit Price,Order Lines/Discount (%),Order Lines/Billed Qty\n" +
				"P00007,Azure,EUR,Waiting Bills,11,[E-1] Desk,2000000.0,Units,8.5e-05,0.0,0.0\n,,,,12,[E-2] Lamp,3.0,Dozens,9.0,15.0,1.0\nP00008,Azure,EUR,Fully Billed,13,[E-2] Lamp,1.0,Units,1.0,0.0,1.0",
			"P00007/11 Azure E-1 2000000 C62 at 0.000085 EUR less=0 billed=0 | P00007/12 Azure E-2 3 DZN at 9 EUR less=15 billed=1 | " +
				"P00008/13 Azure E-2 1 C62 at 1 EUR less=0 billed=1 blocked=billing status (Fully Billed)", "",
		},
		{
			"Odoo's stock moves",
			"Reference,Source Document,Purchase Order Line/ID,Quantity,Unit of Measure,Status\nWH/IN/1,P00007,11,5.0,Units,Done\nWH/IN/2,P00007,11,7.0,Units,Available",
			"WH/IN/1 P00007/11 5 C62 | WH/IN/2 P00007/11 0 C62", "receipt_not_done",
		},
		{
			"Odoo's contacts",
			"Reference,Name,Tax ID,Active,Banks/Account Number\n7,Azure,BE0999000111,True," + firstIBAN + "\n,,,," + secondIBAN + "\n8,Deco,,False,",
			"7 Azure BE0999000111 " + firstIBAN + "+" + secondIBAN + " | 8 Deco blocked=inactive", "",
		},
		{
			"DATEV's customers and suppliers",
			inWindows(t, `"EXTF";700;16;"Debitoren/Kreditoren";5`+"\r\nKonto;Name (Adressattyp Unternehmen);Name (Adressattyp natürl. Person);Vorname (Adressattyp natürl. Person);EU-Land;EU-UStID;Land;"+
				"IBAN-Nr. 1;Leerfeld;Bankverb 1 Gültig bis;IBAN-Nr. 2;Leerfeld;Bankverb 2 Gültig bis;Insolvent;Zahlungssperre bis\r\n10000;Kunde;;;;;;;;;;;;0;\r\n"+
				"70001;Öhlbach KG;;;AT;U99900011;AT;"+firstIBAN+";;31122025;"+secondIBAN+";;;0;31122026\r\n70002;;Kranz;Jörg;;;DE;;;;;;;1;01012026"),
			"70001 Öhlbach KG ATU99900011 " + secondIBAN + " blocked=payment block until (2026-12-31) | 70002 Jörg Kranz blocked=insolvent", "account_run_out customers_left_out",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			reading := read(c.content, Options{})
			require.Empty(t, texts(reading.Faults))
			assert.Equal(t, c.want, gist(reading.Rows))
			assert.Equal(t, c.warnings, codes(reading.Warnings))
		})
	}
}

const tenAtFive = "order;line;supplier;quantity;price;%s\nA;1;7;10;5;%s"

func TestEveryWayToStateADiscount(t *testing.T) {
	for columns, want := range map[[2]string][2]string{
		{"Rabatt %", "20"}:                   {"20", ""},
		{"Rabatt", "12,5 %"}:                 {"12.5", ""},
		{"Rabatt", "20"}:                     {"20", "taken_for_percent"},
		{"Rabatt;Nettowert", "20;40"}:        {"20", ""},
		{"Rabatt", "10 €"}:                   {"20", ""},
		{"Rabatt €", "10"}:                   {"20", ""},
		{"Rabatt €;Rabatt %", "10;20"}:       {"20", ""},
		{"Rabatt in %", "20,0-"}:             {"20", ""},
		{"Rabatt 1 %;Rabatt 2 %", "20;10"}:   {"28", ""},
		{"Rabatt %", ""}:                     {"0", ""},
		{"Nettowert", "40"}:                  {"", "amount_differs"},
		{"Sondernachlass;Skonto", "3;0,00"}:  {"", "unused_money_column"},
		{"Kondition;Ort", "3,00 EUR;Bremen"}: {"", "unused_money_column"},
		{"Liefersperre", "X"}:                {"", "unused_block_column"},
	} {
		reading := read(fmt.Sprintf(tenAtFive, columns[0], columns[1]), Options{})
		require.Empty(t, texts(reading.Faults), columns)
		assert.Equal(t, want, [2]string{string(reading.Rows.Orders[0].Discount), codes(reading.Warnings)}, columns)
	}
}

func TestAWorkbooksPercentageIsWhatItShows(t *testing.T) {
	book := excelize.NewFile()
	require.NoError(t, book.SetSheetRow("Sheet1", "A1", &[]any{"order", "line", "supplier", "quantity", "price", "discount"}))
	require.NoError(t, book.SetSheetRow("Sheet1", "A2", &[]any{"A", 1, 7, 5, 86, 0.125}))
	percent, err := book.NewStyle(&excelize.Style{CustomNumFmt: new("0%")})
	require.NoError(t, err)
	require.NoError(t, book.SetCellStyle("Sheet1", "F2", "F2", percent))
	content, err := book.WriteToBuffer()
	require.NoError(t, err)
	assert.Equal(t, "A/1 7 5 at 86 less=12.5", gist(imported(t, content.String(), sheet.Options{})))
}

func TestATotalIsLeftOutAndSaidToBe(t *testing.T) {
	for _, total := range []string{"Summe;;;10;;", "Total;1;7;10;5;", "Gesamt:;;;;;50,00", ";;Total;10;5;", "A Ergebnis;;;10;;", "Summe A;;;10;;", ";;;10;;", ";;;;;50,00", "*;;;10;;\n**;;;10;;", ";;;10;;\n;;;20;;"} {
		reading := read(fmt.Sprintf(tenAtFive, "Text", "Total")+"\n"+total, Options{})
		assert.Equal(t, "A/1 7 10 at 5", gist(reading.Rows), total)
		assert.Equal(t, "totals_left_out", codes(reading.Warnings), total)
	}
	assert.Equal(t, "7 Total DE999000101", gist(read("name;id;vat\nTotal;7;DE999000101\n1;Anzahl;", Options{}).Rows))
	assert.Equal(t, "TOTAL Total UK", gist(read("id;name\nTOTAL;Total UK", Options{Kind: suppliers}).Rows))
	assert.Equal(t, "45/1 TOTAL 10 at 5", gist(read("order;line;supplier;quantity;price\n45;1;TOTAL;10;5", Options{}).Rows))
}

func TestASuppliersNameIsInDoubtBesideNothingButItsBank(t *testing.T) {
	for content, inDoubt := range map[string]bool{
		"Kreditor;Name;IBAN;BIC\n7;Musterau eG;" + firstIBAN + ";MUSTDEFF":        true,
		"Kreditor;Name;IBAN\n7;Sparkasse Musterau;" + firstIBAN:                   true,
		"Kreditor;Name;IBAN\n7;Nordrohr;" + firstIBAN:                             false,
		"Kreditor;Firma;IBAN;BIC\n7;Werkbank GmbH;" + firstIBAN + ";MUSTDEFF":     false,
		"Kreditor;Name;IBAN;USt-ID\n7;Werkbank GmbH;" + firstIBAN + ";DE99900011": false,
	} {
		assert.Equal(t, inDoubt, imported(t, content, sheet.Options{}).Suppliers[0].NameInDoubt, content)
	}
}

func TestTheSQLOfReleaseOneGetsWhatItCanStore(t *testing.T) {
	plain := func(content string) (books.Import, error) {
		return ReadPlain(Source{Content: []byte(content), Today: today})
	}
	rows, err := plain(fmt.Sprintf(tenAtFive, "Einheit;Rabatt %;Endrechnung;Fakturierte Menge;Ort", "KAR;20;X;6;Bremen"))
	require.NoError(t, err)
	assert.Equal(t, []books.OrderRow{{Row: 2, Order: "A", Line: "1", Supplier: "7", Quantity: "10", Unit: "KAR", Price: "4", Discount: "0", Deleted: new(true)}}, rows.Orders)
	assert.Equal(t, []string{"Ort", "Fakturierte Menge"}, rows.UnusedColumns)

	rows, err = plain("id;name;vat;Zahlungssperre\n7;Alp;CHE-123.456.789 MWST;X")
	require.NoError(t, err)
	assert.Equal(t, "7 Alp CHE123456789MWST", gist(rows))
	assert.Equal(t, []string{"Zahlungssperre"}, rows.UnusedColumns)

	_, err = plain("Kreditorennr.;Code;Name;IBAN\n7;HAUPT;Musterau eG;" + firstIBAN)
	require.ErrorContains(t, err, "run starter upgrade")
	_, err = plain("Kreditor;Name;IBAN\n7;Sparkasse Musterau;" + firstIBAN)
	require.ErrorContains(t, err, "may be the name of the supplier's bank")
}
