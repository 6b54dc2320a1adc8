package invoice

import (
	"cmp"
	"strings"

	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/identifier"
)

// cii also reads ZUGFeRD 1.0, whose names come second wherever there are two.
func (r *reader) cii(root *element, i *Invoice) {
	document := root.at("ExchangedDocument|HeaderExchangedDocument")
	trade := root.at("SupplyChainTradeTransaction|SpecifiedSupplyChainTradeTransaction")
	agreement := trade.at("ApplicableHeaderTradeAgreement|ApplicableSupplyChainTradeAgreement")
	settlement := trade.at("ApplicableHeaderTradeSettlement|ApplicableSupplyChainTradeSettlement")

	i.Syntax, i.Profile = "cii", root.get("ExchangedDocumentContext|SpecifiedExchangedDocumentContext/GuidelineSpecifiedDocumentContextParameter/ID")
	i.Number, i.TypeCode, i.Notes = document.get("ID"), document.get("TypeCode"), document.joined("IncludedNote/Content")
	i.IssueDate = r.date(document.at("IssueDateTime/DateTimeString"))
	i.SupplyDate = r.date(cmp.Or(
		trade.at("ApplicableHeaderTradeDelivery|ApplicableSupplyChainTradeDelivery/ActualDeliverySupplyChainEvent/OccurrenceDateTime/DateTimeString"),
		settlement.at("BillingSpecifiedPeriod/EndDateTime/DateTimeString"),
		trade.at("IncludedSupplyChainTradeLineItem/SpecifiedLineTradeSettlement/BillingSpecifiedPeriod/EndDateTime/DateTimeString"),
	))
	i.OrderReference = agreement.get("BuyerOrderReferencedDocument/IssuerAssignedID|ID")
	i.Seller, i.Buyer = ciiParty(agreement.at("SellerTradeParty")), ciiParty(agreement.at("BuyerTradeParty"))
	r.ciiSettlement(settlement, i)
	for _, line := range trade.all("IncludedSupplyChainTradeLineItem") {
		i.Lines = append(i.Lines, r.ciiLine(line))
	}
}

func (r *reader) ciiSettlement(settlement *element, i *Invoice) {
	i.Currency, i.Payee = settlement.get("InvoiceCurrencyCode"), settlement.get("PayeeTradeParty/Name")
	i.Corrects = settlement.get("InvoiceReferencedDocument/IssuerAssignedID")

	totals := settlement.at("SpecifiedTradeSettlementHeaderMonetarySummation|SpecifiedTradeSettlementMonetarySummation")
	total := func(name string) field.Number { return r.number(inCurrency(totals.all(name), i.Currency)) }
	i.LineTotal, i.AllowanceTotal, i.ChargeTotal = total("LineTotalAmount"), total("AllowanceTotalAmount"), total("ChargeTotalAmount")
	i.NetTotal, i.TaxTotal, i.GrossTotal = total("TaxBasisTotalAmount"), total("TaxTotalAmount"), total("GrandTotalAmount")
	i.Prepaid, i.Rounding, i.Payable = total("TotalPrepaidAmount"), total("RoundingAmount"), total("DuePayableAmount")

	for _, means := range settlement.all("SpecifiedTradeSettlementPaymentMeans") {
		for _, account := range means.all("PayeePartyCreditorFinancialAccount") {
			ciiAccount(account, i)
		}
		i.DirectDebit = i.DirectDebit || isDirectDebit(means.get("TypeCode"))
	}
	for _, terms := range settlement.all("SpecifiedTradePaymentTerms") {
		i.DueDate = max(i.DueDate, r.date(terms.at("DueDateDateTime/DateTimeString")))
		i.addTerms(terms.get("Description"))
		if discount := terms.at("ApplicableTradePaymentDiscountTerms"); discount != nil {
			i.CashDiscounts = append(i.CashDiscounts, CashDiscount{r.number(discount.at("BasisPeriodMeasure")), r.number(discount.at("CalculationPercent"))})
		}
	}
	for _, tax := range settlement.all("ApplicableTradeTax") {
		i.Taxes = append(i.Taxes, Tax{
			Category: tax.get("CategoryCode"), Rate: r.number(tax.at("RateApplicablePercent|ApplicablePercent")),
			Base: r.number(tax.at("BasisAmount")), Amount: r.number(tax.at("CalculatedAmount")),
			Exemption: tax.get("ExemptionReason|ExemptionReasonCode"),
		})
	}
}

// ciiAccount leaves out a domestic account number that stands beside an IBAN, since both name one account.
func ciiAccount(account *element, i *Invoice) {
	for _, id := range account.all("IBANID|ProprietaryID") {
		_, shaped := identifier.IBAN(id.content())
		if shaped || id.name.Local == "IBANID" || account.get("IBANID") == "" {
			i.addAccount(id.content())
		}
	}
}

func (r *reader) ciiLine(line *element) Line {
	document, product := line.at("AssociatedDocumentLineDocument"), line.at("SpecifiedTradeProduct")
	agreement := line.at("SpecifiedLineTradeAgreement|SpecifiedSupplyChainTradeAgreement")
	settlement := line.at("SpecifiedLineTradeSettlement|SpecifiedSupplyChainTradeSettlement")
	quantity := line.at("SpecifiedLineTradeDelivery|SpecifiedSupplyChainTradeDelivery/BilledQuantity")
	role := document.get("LineStatusReasonCode")
	return Line{
		ID: document.get("LineID"), Name: product.get("Name"),
		Article: product.get("SellerAssignedID"), BuyerArticle: product.get("BuyerAssignedID"),
		Order: agreement.get("BuyerOrderReferencedDocument/IssuerAssignedID|ID"), OrderLine: agreement.get("BuyerOrderReferencedDocument/LineID"),
		Quantity: r.number(quantity), Unit: quantity.attr("unitCode"),
		Price: r.number(agreement.at("NetPriceProductTradePrice/ChargeAmount")), BaseQuantity: r.number(agreement.at("NetPriceProductTradePrice/BasisQuantity")),
		Net:         r.number(settlement.at("SpecifiedTradeSettlementLineMonetarySummation|SpecifiedTradeSettlementMonetarySummation/LineTotalAmount")),
		TaxRate:     r.number(settlement.at("ApplicableTradeTax/RateApplicablePercent|ApplicablePercent")),
		Informative: role == "GROUP" || role == "INFORMATION" || quantity == nil && product == nil,
	}
}

func ciiParty(party *element) Party {
	p := Party{Name: party.get("Name"), Address: field.Text(strings.Join(party.joined("PostalTradeAddress/LineOne|PostcodeCode|CityName"), ", "))}
	for _, id := range party.all("SpecifiedTaxRegistration/ID") {
		if id.attr("schemeID") == "VA" {
			p.VATID = cmp.Or(p.VATID, id.content())
		} else {
			p.TaxNumber = cmp.Or(p.TaxNumber, id.content())
		}
	}
	return p
}
