package imports

import (
	"fmt"

	"github.com/bridle/bridle/internal/formats/sheet"
)

// The kinds of list.
const (
	suppliers    = "suppliers"
	bankAccounts = "bank_accounts"
	orders       = "orders"
	receipts     = "receipts"
)

// layouts are in the order in which their lists need each other.
var layouts = []sheet.Layout{supplierLayout, bankLayout, orderLayout, receiptLayout}

// A new name goes after the earlier ones, so that a file that was read once is read in the same way again.
const (
	supplierHeaders = "Lieferantennummer,Lieferantennr,Kreditorennummer,Kreditorennr,Kreditor,Kreditorenkonto,Lieferanten-ID," +
		"supplier id,supplier number,supplier no,vendor id,vendor number,vendor no,vendor account,LIFNR"
	moreSupplierHeaders = "supplier code,vendor code,supplier account,supplier account number,supplier reference,account reference,account ref,A/C,Kreditornr,Lieferantenkonto"
	orderHeaders        = "Bestellnummer,Bestellnr,Best-Nr,Bestellung,Einkaufsbeleg,order number,order no,order id,purchase order,purchasing document,PO number,PO no,PO,EBELN,order," +
		"purchase order number,purchase order no,Einkaufsbelegnummer,EinkBeleg,Purch.Doc."
	lineHeaders = "Bestellposition,order line,PO line,EBELP,line,Position,Pos,Positionsnummer,Pos-Nr,Zeile,line number,line no,item," +
		"order line no,purchase order item,Bestellzeilennr,Zeilennr"
	unitHeaders = "Einheit,Mengeneinheit,ME,BME,EME,unit of measure,UoM,MEINS," +
		"Bestellmengeneinheit,order unit,OUn,BSTME,Einheitencode,unit of measure code,Maßeinheit,unit of sale,buying unit"
	baseUnitHeaders = "Basismengeneinheit,Basiseinheit,Basiseinheitencode,Lagermengeneinheit,Lagereinheit,base unit of measure,base unit,stock unit,stockkeeping unit,BUn,LMEIN"
	accountHeaders  = "Aufwandskonto,Sachkonto,expense account,GL account,Hauptbuchkonto,Sachkontonr,GL account no,nominal code,nominal account,SAKTO"
	ibanHeaders     = "IBANs,Bankverbindung,bank account,IBAN-Nr,IBAN-Nummer,IBAN number,bank IBAN"
	// SAP's lists give the number and the name in one cell.
	supplierWithNameHeaders = "Lieferant/Lieferwerk,Vendor/supplying plant,Supplier/supplying plant"
	entryQuantityHeaders    = "Menge in ErfassME,Menge in Erfassungsmengeneinheit,Qty in Un. of Entry,Qty in unit of entry,quantity in unit of entry,ERFMG"
)

// The programs that have a dialect.
const (
	businessCentral = "Business Central"
	datev           = "DATEV"
	odoo            = "Odoo"
	sage            = "Sage"

	businessCentralSigns = "Buy-from Vendor No.,Eink. von Kred.-Nr."
)

var supplierLayout = sheet.Layout{
	Name: suppliers,
	Columns: append([]sheet.Column{
		{Field: "id", Type: sheet.Code, Required: true, Headers: supplierHeaders + ",id,Nummer,Nr,number,no,Lieferant,supplier,vendor," + moreSupplierHeaders},
		{
			Field: "name", Required: true, Sparse: true,
			Headers: "Lieferantenname,Firma,Firmenname,Name 1,supplier name,vendor name,company,Lieferant,supplier,vendor,Kreditorenname,company name,account name",
		},
		{
			Field: "vat_id", Type: sheet.Code,
			Headers: "USt-IdNr,USt-ID,USt-Identifikationsnummer,Umsatzsteuer-ID,UID,VAT number,VAT no,VAT registration no,VAT,tax id,STCEG," +
				"Umsatzsteuer-Id.Nr,Umsatzsteuer-Identifikationsnummer,EU-UStID,EU-USt-IdNr,VAT registration number,VAT reg no,VAT reg number",
		},
		{Field: "country", Headers: "EU-Land,Land,Länderschlüssel,Länder-/Regionscode,country code,country key,country/region code,LAND1"},
		{Field: "iban", Type: sheet.Code, Headers: ibanHeaders},
		{Field: "account", Type: sheet.Code, Headers: accountHeaders + ",default nominal,default nominal code,def nom code"},
		{Field: "blocked", Headers: "Zahlungssperre,Zahlsperre,gesperrt,Sperre,Sperrkennzeichen,IstGesperrt,payment block,payment blocked,on hold,account on hold,ZAHLS"},
		{Field: "central_block", Headers: "zentrale Zahlungssperre,central payment block,SPERZ"},
		{Field: "posting_block", Headers: "Buchungssperre,zentrale Buchungssperre,posting block,central posting block,SPERR"},
		{Field: "blocked_until", Type: sheet.Date, Headers: "Zahlungssperre bis,gesperrt bis"},
		{Field: "deleted", Headers: "Löschvormerkung,zentrale Löschvormerkung,Löschkennzeichen,gelöscht,deletion flag,central deletion flag,LOEVM"},
		{Field: "insolvent", Headers: "Insolvenz"},
		{Field: "inactive", Headers: "inaktiv,archiviert,archived,inactive flag"},
		{Field: "active", Type: sheet.Flag, Headers: "aktiv,IstAktiv"},
		{Field: "status", Headers: "account status"},
		{Field: "e_invoice_exempt", Type: sheet.Flag, Headers: "Kleinunternehmer,keine E-Rechnung,small business"},
		{Field: "last_name", Headers: "Name (Adressattyp natürl. Person)"},
		{Field: "first_name", Headers: "Vorname (Adressattyp natürl. Person)"},
		{Field: "other_name", Headers: "Name (Adressattyp keine Angabe)"},
	}, numberedBanks()...),
	Dialects: []sheet.Dialect{
		{Name: datev, Signs: "Name (Adressattyp Unternehmen)", Headers: map[string]string{"id": "Konto", "name": "Name (Adressattyp Unternehmen)"}},
		{
			Name: odoo, Signs: "Banks/Account Number,Bank Accounts/Account Number,Banken/Kontonummer,Bankkonten/Kontonummer,bank_ids/acc_number",
			Headers: map[string]string{
				"id": "Reference,Referenz,ref", "name": "name,Display Name,Anzeigename",
				"iban": "Banks/Account Number,Bank Accounts/Account Number,Banken/Kontonummer,Bankkonten/Kontonummer,bank_ids/acc_number",
			},
			Carried: []string{"name", "id", "active"},
		},
	},
}

// maxBanks is how many accounts DATEV has for one creditor.
const maxBanks = 10

func numberedBanks() (columns []sheet.Column) {
	for n := 1; n <= maxBanks; n++ {
		columns = append(columns,
			sheet.Column{Field: fmt.Sprint("iban_", n), Type: sheet.Code, Headers: fmt.Sprint("IBAN-Nr ", n)},
			sheet.Column{Field: fmt.Sprint("iban_until_", n), Type: sheet.Date, Headers: fmt.Sprintf("Bankverb %d Gültig bis,Bankverbindung %[1]d Gültig bis", n)})
	}
	return columns
}

var bankLayout = sheet.Layout{Name: bankAccounts, Columns: []sheet.Column{
	{Field: "id", Type: sheet.Code, Required: true, Headers: supplierHeaders + "," + moreSupplierHeaders + ",Lieferant,supplier,vendor,id"},
	{Field: "iban", Type: sheet.Code, Required: true, Sparse: true, Headers: ibanHeaders},
}}

var orderLayout = sheet.Layout{
	Name: orders,
	Columns: []sheet.Column{
		{Field: "order", Type: sheet.Code, Required: true, Headers: orderHeaders},
		{Field: "line", Type: sheet.Code, Required: true, Headers: lineHeaders},
		{Field: "supplier", Type: sheet.Code, Required: true, Headers: supplierHeaders + ",supplier,Lieferant,vendor," + moreSupplierHeaders + "," + supplierWithNameHeaders},
		{
			Field: "quantity", Type: sheet.Number, Required: true,
			Headers: "Bestellmenge,ordered quantity,order quantity,quantity ordered,quantity,Menge,qty,bestellte Menge,qty ordered,qty order,PO quantity,line quantity",
		},
		{
			Field: "price", Type: sheet.Number, Required: true,
			Headers: "Einzelpreis,Stückpreis,unit price,Nettopreis,net price,NETPR,price,Preis," +
				"Bestellnettopreis,net order price,Einkaufspreis,EK-Preis,EK-Preis ohne MwSt,direct unit cost,direct unit cost excl. VAT,unit buying price",
		},
		{Field: "per", Type: sheet.Number, Headers: "Preiseinheit,PE,pro,price unit,base quantity,PEINH"},
		{Field: "price_per_unit", Headers: "Bestellpreismengeneinheit,Bestellpreis-ME,Preismengeneinheit,BPM,order price unit,OPUn,BPRME"},
		{Field: "price_units", Type: sheet.Number, Headers: "BPUMZ"},
		{Field: "price_units_per", Type: sheet.Number, Headers: "BPUMN"},
		{Field: "discount_amount", Type: sheet.Number, Headers: "Rabattbetrag,Zeilenrabattbetrag,Rabatt €,Rabatt EUR,line discount amount,discount value,discount €"},
		{
			Field: "discount", Type: sheet.Percent,
			Headers: "Rabatt %,Rabatt in %,Rabatt 1 %,Zeilenrabatt %,Positionsrabatt %,Nachlass %,discount %,line discount %,Disc.%,Rabattsatz,Rabatt Prozent,Rabatt in Prozent," +
				"discount percent,discount percentage,discount rate,line discount percent,unit discount percent,discount,Rabatt,Rabatt 1,Zeilenrabatt,Positionsrabatt,Nachlass,line discount",
		},
		{Field: "second_discount", Type: sheet.Percent, Headers: "Rabatt 2 %,discount 2 %,add disc rate,Rabatt 2,Zusatzrabatt,discount 2,additional discount"},
		{
			Field: "amount", Type: sheet.Number, Lenient: true,
			Headers: "Nettowert,Bestellnettowert,Nettobestellwert,Nettobetrag,Zeilenbetrag,Zeilenbetrag ohne MwSt,Gesamtpreis,Zwischensumme," +
				"net value,net order value,net amount,line amount,line amount excl. VAT,line total,subtotal,NETWR,amount",
		},
		{
			Field: "billed", Type: sheet.Number,
			Headers: "fakturierte Menge,Menge fakturiert,bereits fakturierte Menge,berechnete Menge,Menge berechnet,abgerechnete Menge,Rechnungsmenge," +
				"quantity invoiced,invoiced quantity,qty invoiced,invoiced qty,billed quantity,quantity billed,billed qty,REMNG,billed",
		},
		{Field: "to_bill", Type: sheet.Number, Headers: "noch zu berechnen (Menge),noch zu berechnende Menge,still to be invoiced (qty)"},
		{
			Field: "article", Type: sheet.Code,
			Headers: "Artikelnummer,Artikelnr,Artikel,Materialnummer,Material,article number,item number,item no,item code,SKU,MATNR,item,stock code,product code,item id",
		},
		{Field: "description", Headers: "Bezeichnung,Beschreibung,Kurztext,Artikelbezeichnung,short text,TXZ01,Bezeichnung 1,item description"},
		{Field: "unit", Headers: unitHeaders},
		{Field: "base_unit", Headers: baseUnitHeaders},
		{Field: "base_units", Type: sheet.Number, Headers: "Menge pro Einheit,Umrechnungsfaktor,qty per unit of measure,conversion factor,UMREZ"},
		{Field: "base_units_per", Type: sheet.Number, Headers: "UMREN"},
		{Field: "currency", Headers: "Währung,WKZ,WAERS,Währungscode,currency code,Crcy"},
		{Field: "account", Type: sheet.Code, Headers: accountHeaders + ",Konto,account"},
		{Field: "cost_centre", Type: sheet.Code, Headers: "Kostenstelle,Kostenstellencode,KOST1,cost center,cost centre code,cost center code,KOSTL"},
		{Field: "requester", Headers: "Anforderer,Anforderin,Bedarfsträger,Besteller,angefordert von,requisitioner,requested by,requestor,AFNAM"},
		{Field: "two_way", Type: sheet.Flag, Headers: "ohne Wareneingang,Dienstleistung,no receipt,service,service flag"},
		{Field: "deleted", Type: sheet.Flag, Headers: "Löschkennzeichen,gelöscht,storniert,deletion indicator,cancelled,LOEKZ"},
		{Field: "blocked", Headers: "gesperrt,Sperre,Sperrkennzeichen,Rechnungssperre,Zahlungssperre,Abwarten,on hold,invoice block,payment block"},
		{
			Field:   "final_invoice",
			Headers: "Endrechnung,Endrechnungskennzeichen,Schlussrechnung,vollständig fakturiert,vollständig berechnet,final invoice indicator,fully invoiced,completely invoiced,fully billed,EREKZ",
		},
		{Field: "closed", Headers: "geschlossen,abgeschlossen"},
		{Field: "billing_status", Headers: "Abrechnungsstatus,Rechnungsstatus,invoice status"},
		{Field: "status", Headers: "Bestellstatus,order status,document status,state"},
		{Field: "document_type", Headers: "Belegart"},
	},
	Dialects: []sheet.Dialect{
		{Name: businessCentral, Signs: businessCentralSigns, Headers: map[string]string{
			"order": "Document No.,Belegnr", "line": "Line No.,Zeilennr", "supplier": businessCentralSigns, "article": "No.,Nr",
			"unit": "Unit of Measure Code,Einheitencode", "price": "Direct Unit Cost,Direct Unit Cost Excl. VAT,EK-Preis,EK-Preis ohne MwSt",
			"cost_centre": "Department Code,Abteilung Code,Shortcut Dimension 1 Code,Shortcutdimensionscode 1",
		}},
		{
			Name: odoo, Signs: "Order Reference,Auftragsreferenz,Bestellreferenz,order_line/price_unit",
			Prefixes: []string{"Order Lines/", "Auftragspositionen/", "Auftragszeilen/", "Bestellpositionen/", "Bestellzeilen/"},
			Headers: map[string]string{
				"order": "Order Reference,Auftragsreferenz,Bestellreferenz,name", "line": "Order Lines/ID,order_line/id,ID",
				"supplier": "Vendor/Reference,Lieferant/Referenz,Partner/Reference,Partner/Referenz,partner_id/ref,Partner,partner_id",
				"article":  "Product/Internal Reference,Produkt/Interne Referenz,Product,Produkt,order_line/product_id",
				"quantity": "order_line/product_qty", "price": "order_line/price_unit", "discount": "order_line/discount", "billed": "order_line/qty_invoiced",
				"unit": "order_line/product_uom", "description": "order_line/name", "currency": "currency_id", "requester": "Buyer,Einkäufer,Purchase Representative",
			},
			Carried: []string{"order", "supplier", "currency", "status", "billing_status", "requester"},
		},
		{Name: sage, Signs: "QTY_ORDER", Headers: map[string]string{"line": "ITEM_NUMBER", "article": "STOCK_CODE", "cost_centre": "DEPT_NUMBER", "requester": "TAKEN_BY"}},
	},
}

var receiptLayout = sheet.Layout{
	Name: receipts,
	Columns: []sheet.Column{
		{
			Field: "receipt", Type: sheet.Code, Required: true,
			Headers: "Wareneingangsnummer,Wareneingang,WE-Nummer,WE-Nr,Materialbeleg,Lieferscheinnummer,Lieferschein,Belegnummer," +
				"receipt number,receipt no,receipt id,goods receipt,GR number,material document,delivery note,MBLNR,GRN,GRN number,GRN no,Mat. Doc.",
		},
		{Field: "order", Type: sheet.Code, Required: true, Headers: orderHeaders},
		{Field: "line", Type: sheet.Code, Required: true, Headers: lineHeaders},
		{
			Field: "quantity", Type: sheet.Number, Required: true,
			Headers: "WE-Menge,Liefermenge,gelieferte Menge,received quantity,quantity received,received qty,quantity,Menge,qty,received,qty received," + entryQuantityHeaders,
		},
		{Field: "date", Type: sheet.Date, Headers: "Datum,Buchungsdatum,Lieferdatum,Wareneingangsdatum,Eingangsdatum,receipt date,posting date,delivery date,BUDAT,Pstng Date"},
		{Field: "unit", Headers: unitHeaders + "," + baseUnitHeaders},
		{Field: "entry_unit", Headers: "ErfassungsME,Erfassungsmengeneinheit,unit of entry,EUn,ERFME"},
		{Field: "movement", Type: sheet.Code, Headers: "Bewegungsart,BWA,movement type,BWART,MvT"},
		{Field: "debit_credit", Headers: "Soll/Haben,Soll/Haben-Kennzeichen,S/H,Debit/Credit Ind.,SHKZG"},
		{Field: "status", Headers: "state"},
	},
	Dialects: []sheet.Dialect{
		{Name: businessCentral, Signs: "Order Line No.,Bestellzeilennr,Auftragszeilennr", Headers: map[string]string{
			"receipt": "receipt,receipt no,Document No.,Belegnr", "order": "Order No.,Bestellnr,Auftragsnr",
			"line": "Order Line No.,Bestellzeilennr,Auftragszeilennr", "unit": "Unit of Measure Code,Einheitencode",
		}},
		{Name: odoo, Signs: "Source Document,Referenzbeleg", Headers: map[string]string{
			"receipt": "Reference,Referenz", "order": "Source Document,Referenzbeleg",
			"line": "Purchase Order Line/ID,Bestellposition/ID,Bestellzeile/ID", "quantity": "Quantity Done,Done,Erledigte Menge,Erledigt",
		}},
	},
}
