package imports

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/apps/payables/books"
	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/formats/sheet"
)

const nameHeaders = "Bezeichnung,Beschriftung,Kontobeschriftung,Kontobezeichnung,Beschreibung,Text,description,title"

var listLayouts = []sheet.Layout{
	{Name: books.StandingOrders, Columns: []sheet.Column{
		{Field: "number", Type: sheet.Code, Required: true, Headers: "Dauerauftrag,Vertrag,Vertragsnummer,Vertragsnr,standing order,contract,Nummer,Nr,no"},
		{Field: "supplier", Type: sheet.Code, Required: true, Headers: supplierHeaders + ",Lieferant,vendor"},
		{Field: "amount", Type: sheet.Number, Required: true, Headers: "Brutto,Bruttobetrag,gross,gross amount,Betrag"},
		{Field: "every", Required: true, Headers: "Turnus,Intervall,Rhythmus,Zeitraum,interval,period,frequency"},
		{Field: "from", Type: sheet.Date, Required: true, Headers: "Beginn,ab,von,gültig ab,start,valid from"},
		{Field: "until", Type: sheet.Date, Headers: "Ende,bis,gültig bis,end,to,valid until"},
		{Field: "currency", Headers: "Währung"},
		{Field: "name", Headers: nameHeaders},
		{Field: "account", Type: sheet.Code, Headers: accountHeaders + ",Konto"},
		{Field: "cost_centre", Type: sheet.Code, Headers: "Kostenstelle,KOST1,cost center"},
	}},
	{Name: books.CostCentres, Columns: []sheet.Column{
		{Field: "cost_centre", Type: sheet.Code, Required: true, Headers: "Kostenstelle,Kostenstellennummer,KOST1,KOSTL,cost center"},
		{Field: "name", Required: true, Sparse: true, Headers: nameHeaders},
		{Field: "owner", Headers: "Verantwortlich,Verantwortlicher,Verantwortliche,Kostenstellenleiter,responsible,manager"},
		{Field: "limit", Type: sheet.Number, Headers: "Freigabegrenze,Grenze,Wertgrenze,approval limit"},
	}},
	{Name: books.TaxKeys, Columns: []sheet.Column{
		{Field: "tax_key", Type: sheet.Code, Required: true, Headers: "Steuerschlüssel,BU-Schlüssel,BU,Schlüssel,tax code"},
		{Field: "name", Required: true, Sparse: true, Headers: nameHeaders},
	}},
	{Name: books.Accounts, Columns: []sheet.Column{
		{Field: "account", Type: sheet.Code, Required: true, Headers: accountHeaders + ",Konto,Kontonummer,account number,account no"},
		{Field: "name", Required: true, Sparse: true, Headers: nameHeaders + ",account name"},
	}},
}

// ListReading is a list, or what is wrong with its file.
type ListReading struct {
	books.NewList
	Faults        []books.Remark `json:"faults"`
	UnusedColumns []string       `json:"unused_columns"`
}

// ReadList reads accounts, cost centres, tax keys or standing orders. Currency is for a standing order that names none.
func ReadList(content []byte, kind string, options sheet.Options, currency field.Text) ListReading {
	r := listReader{currency: currency, first: map[string]int{}}
	r.UnusedColumns = []string{}
	faults, _ := errors.AsType[sheet.Faults](r.read(content, kind, options))
	if len(faults) > 0 {
		r.Items, r.StandingOrders = nil, nil
	}
	r.Faults = books.Remarks(faults.First())
	return r.ListReading
}

type listReader struct {
	ListReading
	currency field.Text
	faults   sheet.Faults
	first    map[string]int // the row in which a code was first seen
}

func (r *listReader) read(content []byte, kind string, options sheet.Options) error {
	file, err := sheet.Open(content, options)
	if err != nil {
		return err
	}
	header, err := file.Find(slices.DeleteFunc(slices.Clone(listLayouts), func(l sheet.Layout) bool { return kind != "" && l.Name != kind }))
	if err != nil || !header.IsComplete() {
		return cmp.Or(err, header.Fault())
	}
	table, err := header.Read(options)
	if err != nil {
		return err
	}
	r.List = header.Layout()
	for _, column := range table.Unused {
		r.UnusedColumns = append(r.UnusedColumns, column.Header)
	}
	if len(table.Rows) == 0 {
		r.faults.Add("list_without_rows", "it has a header and no rows, and would empty the list; export it again")
	}
	for _, row := range table.Rows {
		r.add(row)
	}
	return r.faults.Err()
}

func (r *listReader) add(row sheet.Row) {
	cell := func(name string) field.Text { return field.Text(row.Fields[name]) }
	code := string(cmp.Or(cell("number"), cell("tax_key"), cell("cost_centre"), cell("account")))
	if earlier, twice := r.first[code]; twice {
		r.faults.Add("code_twice", "row {row}: {code} is also in row {earlier}; remove one", row.Number, code, earlier)
	}
	r.first[code] = row.Number
	if account := row.Fields["account"]; strings.Trim(account, "0123456789") != "" {
		r.faults.Add("not_an_account", "row {row}: {account:q} is no account, which has digits alone; export the column as text", row.Number, account)
	}
	if r.List != books.StandingOrders {
		r.Items = append(r.Items, books.Item{Code: code, Name: cell("name"), Owner: cell("owner"), Limit: field.Number(cell("limit"))})
		return
	}
	months := monthsOf(row.Fields["every"])
	if months == 0 {
		r.faults.Add("unknown_period", "row {row}: {period:q} is no period; write month, quarter, half-year or year", row.Number, cell("every"))
	}
	r.StandingOrders = append(r.StandingOrders, books.StandingOrder{
		Number: code, Supplier: row.Fields["supplier"], Description: cell("name"), Amount: field.Number(cell("amount")),
		Currency: cmp.Or(field.Text(strings.ToUpper(row.Fields["currency"])), r.currency),
		Months:   months, From: cell("from"), Until: cell("until"), Account: cell("account"), CostCentre: cell("cost_centre"),
	})
}

func monthsOf(period string) int {
	for months, names := range map[int]string{
		1: "month,monthly,Monat,monatlich", 3: "quarter,quarterly,Quartal,quartalsweise,vierteljährlich",
		6: "half-year,half-yearly,Halbjahr,halbjährlich", 12: "year,yearly,annual,annually,Jahr,jährlich",
	} {
		if sheet.IsOneOf(period, names) {
			return months
		}
	}
	return 0
}
