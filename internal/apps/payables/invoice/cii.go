package invoice

import (
	"cmp"
	"strings"

	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/identifier"
)

// todaysNames are by those of ZUGFeRD 1.0.
var todaysNames = map[string]string{
	"SpecifiedExchangedDocumentContext": "ExchangedDocumentContext", "HeaderExchangedDocument": "ExchangedDocument",
	"SpecifiedSupplyChainTradeTransaction": "SupplyChainTradeTransaction", "ApplicablePercent": "RateApplicablePercent",
	"ApplicableSupplyChainTradeAgreement": "ApplicableHeaderTradeAgreement", "SpecifiedSupplyChainTradeAgreement": "SpecifiedLineTradeAgreement",
	"ApplicableSupplyChainTradeDelivery": "ApplicableHeaderTradeDelivery", "SpecifiedSupplyChainTradeDelivery": "SpecifiedLineTradeDelivery",
	"ApplicableSupplyChainTradeSettlement": "ApplicableHeaderTradeSettlement", "SpecifiedSupplyChainTradeSettlement": "SpecifiedLineTradeSettlement",
}

// modernise gives the elements of ZUGFeRD 1.0 today's names, so that one reader serves both.
func modernise(parent *element) {
	for _, e := range parent.children {
		switch name := &e.name.Local; {
		case *name == "ID" && strings.HasSuffix(parent.name.Local, "ReferencedDocument"):
			*name = "IssuerAssignedID"
		case *name == "SpecifiedTradeSettlementMonetarySummation" && parent.name.Local == "SpecifiedLineTradeSettlement":
			*name = "SpecifiedTradeSettlementLineMonetarySummation"
		case *name == "SpecifiedTradeSettlementMonetarySummation":
			*name = "SpecifiedTradeSettlementHeaderMonetarySummation"
		default:
			*name = cmp.Or(todaysNames[*name], *name)
		}
		modernise(e)
	}
}

func (r *reader) cii(root *element, i *Invoice) {
	modernise(root)
	context, document, trade := root.at("ExchangedDocumentContext"), root.at("ExchangedDocument"), root.at("SupplyChainTradeTransaction")
	agreement, settlement := trade.at("ApplicableHeaderTradeAgreement"), trade.at("ApplicableHeaderTradeSettlement")

	i.Profile, i.Test = context.get("GuidelineSpecifiedDocumentContextParameter/ID"), isTrue(context.get("TestIndicator/Indicator"))
	i.Number, i.TypeCode, i.Notes = document.get("ID"), document.get("TypeCode"), document.joined("IncludedNote/Content")
	i.IssueDate, i.SupplyDate = r.date(document.at("IssueDateTime/DateTimeString")), r.ciiSupplyDate(trade)
	i.OrderReference, i.BuyerReference = agreement.texts("BuyerOrderReferencedDocument/IssuerAssignedID", ", "), agreement.get("BuyerReference")
	for _, cited := range settlement.all("InvoiceReferencedDocument") {
		i.addCitation(cited.get("IssuerAssignedID"), r.date(cited.at("FormattedIssueDateTime/DateTimeString")))
	}
	i.Seller, i.Buyer = ciiParty(agreement.at("SellerTradeParty")), ciiParty(agreement.at("BuyerTradeParty"))
	i.Currency, i.Payee = settlement.get("InvoiceCurrencyCode"), settlement.get("PayeeTradeParty/Name")
	i.DeliveredTo = trade.get("ApplicableHeaderTradeDelivery/ShipToTradeParty/PostalTradeAddress/CountryID")

	r.ciiTaxes(settlement, i)
	r.ciiTotals(settlement, i)
	r.ciiPayment(settlement, i)
	for _, line := range trade.all("IncludedSupplyChainTradeLineItem") {
		i.Lines = append(i.Lines, r.ciiLine(line))
	}
}

func (r *reader) ciiSupplyDate(trade *element) field.Text {
	const (
		delivered = "/ActualDeliverySupplyChainEvent/OccurrenceDateTime/DateTimeString"
		start     = "/BillingSpecifiedPeriod/StartDateTime/DateTimeString"
		end       = "/BillingSpecifiedPeriod/EndDateTime/DateTimeString"
		whole     = "ApplicableHeaderTradeSettlement"
		line      = "IncludedSupplyChainTradeLineItem/SpecifiedLineTradeSettlement"
	)
	return r.latest(trade, "ApplicableHeaderTradeDelivery"+delivered, whole+end, line+end,
		"IncludedSupplyChainTradeLineItem/SpecifiedLineTradeDelivery"+delivered, whole+start, line+start)
}

func (r *reader) ciiTaxes(settlement *element, i *Invoice) {
	i.TaxCurrency, i.TaxPointCode = settlement.get("TaxCurrencyCode"), settlement.get("ApplicableTradeTax/DueDateTypeCode")
	i.TaxPoint = r.latest(settlement, "ApplicableTradeTax/TaxPointDate/DateString")
	for _, tax := range settlement.all("ApplicableTradeTax") {
		i.addTax(tax.get("TypeCode"), Tax{
			Category: tax.get("CategoryCode"), Rate: r.number(tax.at("RateApplicablePercent")),
			Base: r.number(tax.at("BasisAmount")), Amount: r.number(tax.at("CalculatedAmount")),
			Exemption: tax.get("ExemptionReason|ExemptionReasonCode"),
		})
	}
}

func (r *reader) ciiTotals(settlement *element, i *Invoice) {
	totals := settlement.at("SpecifiedTradeSettlementHeaderMonetarySummation")
	total := func(name string) field.Number { return r.number(inCurrency(totals.all(name), i.Currency)) }
	i.LineTotal, i.AllowanceTotal, i.ChargeTotal = total("LineTotalAmount"), total("AllowanceTotalAmount"), total("ChargeTotalAmount")
	i.NetTotal, i.TaxTotal, i.GrossTotal = total("TaxBasisTotalAmount"), total("TaxTotalAmount"), total("GrandTotalAmount")
	i.Prepaid, i.Rounding, i.Payable = total("TotalPrepaidAmount"), total("RoundingAmount"), total("DuePayableAmount")
	i.TaxInTaxCurrency = r.taxInTaxCurrency(totals.all("TaxTotalAmount"), i)
	for _, adjustment := range settlement.all("SpecifiedTradeAllowanceCharge|SpecifiedLogisticsServiceCharge") {
		tax := adjustment.at("CategoryTradeTax|AppliedTradeTax")
		i.Adjustments = append(i.Adjustments, Adjustment{
			Charge: adjustment.name.Local == "SpecifiedLogisticsServiceCharge" || isTrue(adjustment.get("ChargeIndicator/Indicator")),
			Amount: r.number(adjustment.at("ActualAmount|AppliedAmount")), TaxCategory: tax.get("CategoryCode"), TaxRate: r.number(tax.at("RateApplicablePercent")),
		})
	}
}

func (r *reader) ciiPayment(settlement *element, i *Invoice) {
	for _, means := range settlement.all("SpecifiedTradeSettlementPaymentMeans") {
		for _, account := range means.all("PayeePartyCreditorFinancialAccount") {
			ciiAccount(account, i)
		}
		i.addMeans(means.get("TypeCode"), means.get("ApplicableTradeSettlementFinancialCard/ID"), "")
	}
	i.add(DirectDebit, settlement.get("SpecifiedTradePaymentTerms/DirectDebitMandateID"))
	i.DebitedAccount = settlement.get("SpecifiedTradeSettlementPaymentMeans/PayerPartyDebtorFinancialAccount/IBANID")
	i.PaymentReference, i.PaymentTerms = settlement.get("PaymentReference"), settlement.texts("SpecifiedTradePaymentTerms/Description", "\n")
	i.DueDate = r.latest(settlement, "SpecifiedTradePaymentTerms/DueDateDateTime/DateTimeString")
	for _, discount := range settlement.all("SpecifiedTradePaymentTerms/ApplicableTradePaymentDiscountTerms") {
		i.CashDiscounts = append(i.CashDiscounts, CashDiscount{r.number(discount.at("BasisPeriodMeasure")), r.number(discount.at("CalculationPercent"))})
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
	agreement, settlement := line.at("SpecifiedLineTradeAgreement"), line.at("SpecifiedLineTradeSettlement")
	quantity, net := line.at("SpecifiedLineTradeDelivery/BilledQuantity"), settlement.at("SpecifiedTradeSettlementLineMonetarySummation/LineTotalAmount")
	role := document.get("LineStatusReasonCode")
	return Line{
		ID: document.get("LineID"), Name: product.get("Name"), Note: document.texts("IncludedNote/Content", "\n"),
		Article: product.get("SellerAssignedID"), BuyerArticle: product.get("BuyerAssignedID"),
		Order: agreement.get("BuyerOrderReferencedDocument/IssuerAssignedID"), OrderLine: agreement.get("BuyerOrderReferencedDocument/LineID"),
		Quantity: r.number(quantity), Unit: quantity.attr("unitCode"), Net: r.number(net),
		Price: r.number(agreement.at("NetPriceProductTradePrice/ChargeAmount")), BaseQuantity: r.number(agreement.at("NetPriceProductTradePrice/BasisQuantity")),
		TaxCategory: settlement.get("ApplicableTradeTax/CategoryCode"), TaxRate: r.number(settlement.at("ApplicableTradeTax/RateApplicablePercent")),
		Informative: role == "GROUP" || role == "INFORMATION" || role == "" && quantity == nil && product == nil && net == nil,
	}
}

func ciiParty(party *element) Party {
	p := Party{
		TradingName: party.get("SpecifiedLegalOrganization/TradingBusinessName"),
		Address:     party.texts("PostalTradeAddress/LineOne|PostcodeCode|CityName", ", "), Country: party.get("PostalTradeAddress/CountryID"),
	}
	p.Name = cmp.Or(party.get("Name"), p.TradingName)
	for _, id := range party.all("SpecifiedTaxRegistration/ID") {
		if scheme := id.attr("schemeID"); scheme == "VA" || scheme == "VAT" {
			p.VATID = cmp.Or(p.VATID, id.content())
		} else {
			p.TaxNumber = cmp.Or(p.TaxNumber, id.content())
		}
	}
	return p
}
