package testkit

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/shopspring/decimal"
)

// Invoice describes one from Nordrohr, a supplier in the sample books, at 19 percent.
type Invoice struct {
	Number, Order string
	Type          string // 380 by default
	Date          string
	Terms         string
	Lines         []Line
	Cites         []string
	Prepaid       string
	// Untaxed is the category of an invoice without VAT.
	Untaxed string
}

// Line has a Net only if that is not Quantity times Price.
type Line struct {
	Article, Quantity, Price, Net string
	Unit, Order, OrderLine        string
}

// UBL writes the invoice, with sums that hold.
func (i Invoice) UBL() string {
	var lines strings.Builder
	net := decimal.Zero
	for n, l := range i.Lines {
		amount := cmp.Or(l.Net, decimal.RequireFromString(l.Quantity).Mul(decimal.RequireFromString(l.Price)).StringFixed(2))
		net = net.Add(decimal.RequireFromString(amount))
		order := around("<a:OrderLineReference>", around("<b:LineID>", l.OrderLine, "</b:LineID>")+
			around("<a:OrderReference><b:ID>", l.Order, "</b:ID></a:OrderReference>"), "</a:OrderLineReference>")
		fmt.Fprintf(&lines, ublLine, n+1, around(` unitCode="`, l.Unit, `"`), l.Quantity, amount, order, l.Article, l.Price)
	}
	net = net.Round(2)
	tax, category := net.Mul(decimal.New(19, -2)).Round(2), "<b:ID>S</b:ID><b:Percent>19</b:Percent>"
	if i.Untaxed != "" {
		tax, category = decimal.Zero, "<b:ID>"+i.Untaxed+"</b:ID><b:Percent>0</b:Percent><b:TaxExemptionReason>No VAT.</b:TaxExemptionReason>"
	}
	var cites string
	for _, number := range i.Cites {
		cites += "<a:BillingReference><a:InvoiceDocumentReference><b:ID>" + number + "</b:ID></a:InvoiceDocumentReference></a:BillingReference>"
	}
	payable := net.Add(tax).Sub(decimal.RequireFromString(cmp.Or(i.Prepaid, "0")))
	return fmt.Sprintf(ubl, i.Number, cmp.Or(i.Date, "2026-11-03"), cmp.Or(i.Type, "380"), i.Order, i.Terms,
		net.StringFixed(2), tax.StringFixed(2), net.Add(tax).StringFixed(2), lines.String(),
		cites, category, around("<b:PrepaidAmount>", i.Prepaid, "</b:PrepaidAmount>"), payable.StringFixed(2))
}

// around is empty if the content is.
func around(before, content, after string) string {
	if content == "" {
		return ""
	}
	return before + content + after
}

const ublLine = `
<a:InvoiceLine><b:ID>%d</b:ID><b:InvoicedQuantity%s>%s</b:InvoicedQuantity><b:LineExtensionAmount>%s</b:LineExtensionAmount>%s
<a:Item><b:Name>%[6]s</b:Name><a:SellersItemIdentification><b:ID>%[6]s</b:ID></a:SellersItemIdentification></a:Item>
<a:Price><b:PriceAmount>%s</b:PriceAmount></a:Price></a:InvoiceLine>`

const ubl = `<Invoice xmlns="urn:oasis:names:specification:ubl:schema:xsd:Invoice-2"
 xmlns:a="urn:oasis:names:specification:ubl:schema:xsd:CommonAggregateComponents-2" xmlns:b="urn:oasis:names:specification:ubl:schema:xsd:CommonBasicComponents-2">
<b:CustomizationID>urn:cen.eu:en16931:2017</b:CustomizationID>
<b:ID>%s</b:ID><b:IssueDate>%[2]s</b:IssueDate><b:InvoiceTypeCode>%s</b:InvoiceTypeCode><b:DocumentCurrencyCode>EUR</b:DocumentCurrencyCode>
<a:OrderReference><b:ID>%s</b:ID></a:OrderReference>%[10]s
<a:AccountingSupplierParty><a:Party><a:PostalAddress><b:CityName>Kiel</b:CityName></a:PostalAddress>
<a:PartyTaxScheme><b:CompanyID>DE999000101</b:CompanyID><a:TaxScheme><b:ID>VAT</b:ID></a:TaxScheme></a:PartyTaxScheme>
<a:PartyLegalEntity><b:RegistrationName>Nordrohr Stahl GmbH</b:RegistrationName></a:PartyLegalEntity></a:Party></a:AccountingSupplierParty>
<a:AccountingCustomerParty><a:Party><a:PostalAddress><b:CityName>Herford</b:CityName></a:PostalAddress>
<a:PartyLegalEntity><b:RegistrationName>Sitzwerk Büromöbel GmbH</b:RegistrationName></a:PartyLegalEntity></a:Party></a:AccountingCustomerParty>
<a:Delivery><b:ActualDeliveryDate>%[2]s</b:ActualDeliveryDate></a:Delivery>
<a:PaymentMeans><a:PayeeFinancialAccount><b:ID>DE46999900010000004100</b:ID></a:PayeeFinancialAccount></a:PaymentMeans>
<a:PaymentTerms><b:Note>%[5]s</b:Note></a:PaymentTerms>
<a:TaxTotal><b:TaxAmount>%[7]s</b:TaxAmount><a:TaxSubtotal><b:TaxableAmount>%[6]s</b:TaxableAmount><b:TaxAmount>%[7]s</b:TaxAmount>
<a:TaxCategory>%[11]s</a:TaxCategory></a:TaxSubtotal></a:TaxTotal>
<a:LegalMonetaryTotal><b:LineExtensionAmount>%[6]s</b:LineExtensionAmount><b:TaxExclusiveAmount>%[6]s</b:TaxExclusiveAmount>
<b:TaxInclusiveAmount>%[8]s</b:TaxInclusiveAmount>%[12]s<b:PayableAmount>%[13]s</b:PayableAmount></a:LegalMonetaryTotal>%[9]s
</Invoice>`
