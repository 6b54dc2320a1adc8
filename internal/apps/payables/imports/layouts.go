package imports

import "github.com/bridle/bridle/internal/formats/sheet"

const (
	supplierHeaders = "Lieferantennummer,Lieferantennr,Kreditorennummer,Kreditorennr,Kreditor,Kreditorenkonto,Lieferanten-ID," +
		"supplier id,supplier number,supplier no,vendor id,vendor number,vendor no,vendor account,LIFNR"
	orderHeaders = "Bestellnummer,Bestellnr,Best-Nr,Bestellung,Einkaufsbeleg,order number,order no,order id,purchase order,purchasing document,PO number,PO no,PO,EBELN,order"
	lineHeaders  = "Bestellposition,order line,PO line,EBELP,line,Position,Pos,Positionsnummer,Pos-Nr,Zeile,line number,line no,item"
	unitHeaders  = "Einheit,Mengeneinheit,ME,BME,EME,unit of measure,UoM,MEINS"
)

var layouts = []sheet.Layout{
	{Name: "suppliers", Columns: []sheet.Column{
		{Field: "id", Type: sheet.Code, Required: true, Headers: supplierHeaders + ",id,Nummer,Nr,number,no,Lieferant,supplier,vendor"},
		{Field: "name", Required: true, Headers: "Lieferantenname,Firma,Firmenname,Name 1,supplier name,vendor name,company,Lieferant,supplier,vendor"},
		{Field: "vat_id", Type: sheet.Code, Headers: "USt-IdNr,USt-ID,USt-Identifikationsnummer,Umsatzsteuer-ID,UID,VAT number,VAT no,VAT registration no,VAT,tax id,STCEG"},
		{Field: "iban", Type: sheet.Code, Headers: "IBANs,Bankverbindung,bank account"},
		{Field: "account", Type: sheet.Code, Headers: "Aufwandskonto,Sachkonto,expense account,GL account"},
	}},
	{Name: "orders", Columns: []sheet.Column{
		{Field: "order", Type: sheet.Code, Required: true, Headers: orderHeaders},
		{Field: "line", Type: sheet.Code, Required: true, Headers: lineHeaders},
		{Field: "supplier", Type: sheet.Code, Required: true, Headers: supplierHeaders + ",supplier,Lieferant,vendor"},
		{Field: "quantity", Type: sheet.Number, Required: true, Headers: "Bestellmenge,ordered quantity,order quantity,quantity ordered,quantity,Menge,qty"},
		{Field: "price", Type: sheet.Number, Required: true, Headers: "Einzelpreis,Stückpreis,unit price,Nettopreis,net price,NETPR,price,Preis"},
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
		{Field: "line", Type: sheet.Code, Required: true, Headers: lineHeaders},
		{Field: "quantity", Type: sheet.Number, Required: true, Headers: "WE-Menge,Liefermenge,gelieferte Menge,received quantity,quantity received,received qty,quantity,Menge,qty,received"},
		{Field: "date", Type: sheet.Date, Headers: "Datum,Buchungsdatum,Lieferdatum,Wareneingangsdatum,Eingangsdatum,receipt date,posting date,delivery date,BUDAT"},
		{Field: "unit", Headers: unitHeaders},
		{Field: "movement", Type: sheet.Code, Headers: "Bewegungsart,BWA,movement type,BWART"},
	}},
}
