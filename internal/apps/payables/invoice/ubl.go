package invoice

import (
	"cmp"
	"strings"

	"github.com/bridle/bridle/internal/apps/payables/field"
)

func (r *reader) ubl(root *element, i *Invoice) {
	i.Syntax, i.Profile = "ubl", root.get("CustomizationID")
	i.Number, i.TypeCode, i.Currency = root.get("ID"), root.get("InvoiceTypeCode|CreditNoteTypeCode"), root.get("DocumentCurrencyCode")
	if root.name.Local == "CreditNote" {
		i.TypeCode = cmp.Or(i.TypeCode, "381")
	}
	i.IssueDate, i.DueDate = r.date(root.at("IssueDate")), r.date(cmp.Or(root.at("DueDate"), root.at("PaymentMeans/PaymentDueDate")))
	i.SupplyDate = r.date(cmp.Or(root.at("Delivery/ActualDeliveryDate"), root.at("InvoicePeriod/EndDate"), root.at("InvoiceLine|CreditNoteLine/InvoicePeriod/EndDate")))
	i.OrderReference, i.Corrects = root.get("OrderReference/ID"), root.get("BillingReference/InvoiceDocumentReference/ID")
	i.Seller, i.Buyer = ublParty(root.at("AccountingSupplierParty/Party")), ublParty(root.at("AccountingCustomerParty/Party"))
	i.Payee, i.Notes = root.get("PayeeParty/PartyName/Name"), root.joined("Note")

	totals := root.at("LegalMonetaryTotal")
	total := func(name string) field.Number { return r.number(totals.at(name)) }
	i.LineTotal, i.AllowanceTotal, i.ChargeTotal = total("LineExtensionAmount"), total("AllowanceTotalAmount"), total("ChargeTotalAmount")
	i.NetTotal, i.GrossTotal = total("TaxExclusiveAmount"), total("TaxInclusiveAmount")
	i.Prepaid, i.Rounding, i.Payable = total("PrepaidAmount"), total("PayableRoundingAmount"), total("PayableAmount")
	i.TaxTotal = r.number(inCurrency(root.all("TaxTotal/TaxAmount"), i.Currency))

	for _, means := range root.all("PaymentMeans") {
		i.addAccount(means.get("PayeeFinancialAccount/ID"))
		i.DirectDebit = i.DirectDebit || isDirectDebit(means.get("PaymentMeansCode"))
	}
	i.addTerms(root.get("PaymentTerms/Note"))
	for _, tax := range root.all("TaxTotal/TaxSubtotal") {
		i.Taxes = append(i.Taxes, Tax{
			Category: tax.get("TaxCategory/ID"), Rate: r.number(tax.at("TaxCategory/Percent")),
			Base: r.number(tax.at("TaxableAmount")), Amount: r.number(tax.at("TaxAmount")),
			Exemption: tax.get("TaxCategory/TaxExemptionReason|TaxExemptionReasonCode"),
		})
	}
	for _, line := range root.all("InvoiceLine|CreditNoteLine") {
		i.Lines = append(i.Lines, r.ublLine(line))
	}
}

func (r *reader) ublLine(line *element) Line {
	quantity, item := line.at("InvoicedQuantity|CreditedQuantity"), line.at("Item")
	return Line{
		ID: line.get("ID"), Name: item.get("Name"),
		Article: item.get("SellersItemIdentification/ID"), BuyerArticle: item.get("BuyersItemIdentification/ID"),
		Order: line.get("OrderLineReference/OrderReference/ID"), OrderLine: line.get("OrderLineReference/LineID"),
		Quantity: r.number(quantity), Unit: quantity.attr("unitCode"),
		Price: r.number(line.at("Price/PriceAmount")), BaseQuantity: r.number(line.at("Price/BaseQuantity")),
		Net: r.number(line.at("LineExtensionAmount")), TaxRate: r.number(item.at("ClassifiedTaxCategory/Percent")),
	}
}

func ublParty(party *element) Party {
	p := Party{Name: party.get("PartyLegalEntity/RegistrationName"), Address: field.Text(strings.Join(party.joined("PostalAddress/StreetName|PostalZone|CityName"), ", "))}
	for _, scheme := range party.all("PartyTaxScheme") {
		if strings.EqualFold(string(scheme.get("TaxScheme/ID")), "VAT") {
			p.VATID = cmp.Or(p.VATID, scheme.get("CompanyID"))
		} else {
			p.TaxNumber = cmp.Or(p.TaxNumber, scheme.get("CompanyID"))
		}
	}
	return p
}
