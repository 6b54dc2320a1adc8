package invoice

import (
	"cmp"
	"strings"

	"github.com/bridle/bridle/internal/apps/payables/field"
)

const ublLines = "InvoiceLine|CreditNoteLine"

func (r *reader) ubl(root *element, i *Invoice) {
	i.Profile, i.Notes = root.get("CustomizationID"), root.joined("Note")
	i.Number, i.TypeCode, i.Currency = root.get("ID"), root.get("InvoiceTypeCode|CreditNoteTypeCode"), root.get("DocumentCurrencyCode")
	if root.name.Local == "CreditNote" {
		i.TypeCode = cmp.Or(i.TypeCode, "381")
	}
	i.IssueDate, i.DueDate = r.date(root.at("IssueDate")), r.latest(root, "DueDate", "PaymentMeans/PaymentDueDate")
	i.SupplyDate = r.latest(root, "Delivery/ActualDeliveryDate", "InvoicePeriod/EndDate", ublLines+"/InvoicePeriod/EndDate",
		ublLines+"/Delivery/ActualDeliveryDate", "InvoicePeriod/StartDate", ublLines+"/InvoicePeriod/StartDate")
	i.OrderReference, i.BuyerReference = root.texts("OrderReference/ID", ", "), root.get("BuyerReference")
	for _, cited := range root.all("BillingReference/InvoiceDocumentReference") {
		i.addCitation(cited.get("ID"), r.date(cited.at("IssueDate")))
	}
	i.Seller, i.Buyer = ublParty(root.at("AccountingSupplierParty/Party")), ublParty(root.at("AccountingCustomerParty/Party"))
	i.Payee, i.DeliveredTo = root.get("PayeeParty/PartyName/Name"), root.get("Delivery/DeliveryLocation/Address/Country/IdentificationCode")

	r.ublTotals(root, i)
	r.ublTaxes(root, i)
	for _, means := range root.all("PaymentMeans") {
		i.addAccount(means.get("PayeeFinancialAccount/ID"))
		i.addMeans(means.get("PaymentMeansCode"), means.get("CardAccount/PrimaryAccountNumberID"), means.get("PaymentMandate/ID"))
	}
	i.DebitedAccount = root.get("PaymentMeans/PaymentMandate/PayerFinancialAccount/ID")
	i.PaymentReference, i.PaymentTerms = root.get("PaymentMeans/PaymentID"), root.texts("PaymentTerms/Note", "\n")
	for _, line := range root.all(ublLines) {
		i.Lines = append(i.Lines, r.ublLine(line))
	}
}

func (r *reader) ublTotals(root *element, i *Invoice) {
	total := func(name string) field.Number { return r.number(root.at("LegalMonetaryTotal/" + name)) }
	i.LineTotal, i.AllowanceTotal, i.ChargeTotal = total("LineExtensionAmount"), total("AllowanceTotalAmount"), total("ChargeTotalAmount")
	i.NetTotal, i.GrossTotal = total("TaxExclusiveAmount"), total("TaxInclusiveAmount")
	i.Prepaid, i.Rounding, i.Payable = total("PrepaidAmount"), total("PayableRoundingAmount"), total("PayableAmount")
	i.ThirdParty = r.sum(root.all("PrepaidPayment/PaidAmount"))
	for _, adjustment := range root.all("AllowanceCharge") {
		i.Adjustments = append(i.Adjustments, Adjustment{
			Charge: isTrue(adjustment.get("ChargeIndicator")), Amount: r.number(adjustment.at("Amount")),
			TaxCategory: adjustment.get("TaxCategory/ID"), TaxRate: r.number(adjustment.at("TaxCategory/Percent")),
		})
	}
}

func (r *reader) ublTaxes(root *element, i *Invoice) {
	i.TaxCurrency, i.TaxPoint, i.TaxPointCode = root.get("TaxCurrencyCode"), r.date(root.at("TaxPointDate")), root.get("InvoicePeriod/DescriptionCode")
	totals := root.all("TaxTotal/TaxAmount")
	i.TaxTotal, i.TaxInTaxCurrency = r.number(inCurrency(totals, i.Currency)), r.taxInTaxCurrency(totals, i)
	for _, tax := range root.all("TaxTotal/TaxSubtotal") {
		i.addTax(tax.get("TaxCategory/TaxScheme/ID"), Tax{
			Category: tax.get("TaxCategory/ID"), Rate: r.number(tax.at("TaxCategory/Percent")),
			Base: r.number(tax.at("TaxableAmount")), Amount: r.number(tax.at("TaxAmount")),
			Exemption: tax.get("TaxCategory/TaxExemptionReason|TaxExemptionReasonCode"),
		})
	}
}

func (r *reader) ublLine(line *element) Line {
	quantity, item := line.at("InvoicedQuantity|CreditedQuantity"), line.at("Item")
	return Line{
		ID: line.get("ID"), Name: item.get("Name"), Note: line.texts("Note", "\n"),
		Article: item.get("SellersItemIdentification/ID"), BuyerArticle: item.get("BuyersItemIdentification/ID"),
		Order: line.get("OrderLineReference/OrderReference/ID"), OrderLine: line.get("OrderLineReference/LineID"),
		Quantity: r.number(quantity), Unit: quantity.attr("unitCode"),
		Price: r.number(line.at("Price/PriceAmount")), BaseQuantity: r.number(line.at("Price/BaseQuantity")),
		Net:         r.number(line.at("LineExtensionAmount")),
		TaxCategory: item.get("ClassifiedTaxCategory/ID"), TaxRate: r.number(item.at("ClassifiedTaxCategory/Percent")),
	}
}

func ublParty(party *element) Party {
	p := Party{
		TradingName: party.get("PartyName/Name"), Address: party.texts("PostalAddress/StreetName|PostalZone|CityName", ", "),
		Country: party.get("PostalAddress/Country/IdentificationCode"),
	}
	p.Name = cmp.Or(party.get("PartyLegalEntity/RegistrationName"), p.TradingName)
	for _, scheme := range party.all("PartyTaxScheme") {
		if strings.EqualFold(string(scheme.get("TaxScheme/ID")), "VAT") {
			p.VATID = cmp.Or(p.VATID, scheme.get("CompanyID"))
		} else {
			p.TaxNumber = cmp.Or(p.TaxNumber, scheme.get("CompanyID"))
		}
	}
	return p
}
