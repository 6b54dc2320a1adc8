package company

import (
	"bytes"
	"embed"
	"text/template"

	"github.com/shopspring/decimal"
)

//go:embed *.tmpl
var templateFiles embed.FS

var templates = template.Must(template.New("").Funcs(template.FuncMap{"next": func(n int) int { return n + 1 }}).ParseFS(templateFiles, "*.tmpl"))

func (doc *document) xml() []byte {
	var content bytes.Buffer
	if err := templates.ExecuteTemplate(&content, "file.tmpl", doc); err != nil {
		panic(err)
	}
	return content.Bytes()
}

func (doc *document) IsUBL() bool         { return doc.syntax == UBL }
func (doc *document) IsWrapped() bool     { return doc.wrapping == Envelope }
func (doc *document) IsCreditNote() bool  { return doc.credit && !doc.negative }
func (doc *document) IsByCard() bool      { return doc.paying == Card }
func (doc *document) IsDebited() bool     { return doc.paying == DirectDebit }
func (doc *document) HasLegalName() bool  { return !doc.tradingName }
func (doc *document) DebitedIBAN() string { return IBAN }

func (doc *document) TypeCode() string {
	if doc.IsCreditNote() {
		return "381"
	}
	return doc.Type
}

// Signed is negative in a credit that is written as an invoice.
func (doc *document) Signed(n decimal.Decimal) decimal.Decimal {
	if doc.credit && doc.negative {
		return n.Neg()
	}
	return n
}

func (doc *document) Money(amount decimal.Decimal) string { return doc.Signed(amount).StringFixed(2) }
