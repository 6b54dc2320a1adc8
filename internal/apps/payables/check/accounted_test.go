package check

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bridle/bridle/internal/apps/payables/booking"
	"github.com/bridle/bridle/internal/apps/payables/books"
	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/invoice"
	"github.com/bridle/bridle/internal/testing/testkit"
)

// codes gives the verdict, and the code of each finding with the answer that it needs.
func codes(c Case) string {
	report := Invoice(c)
	text := string(report.Verdict)
	for _, f := range report.Findings {
		text += strings.TrimSuffix(fmt.Sprintf(" %s:%s", f.Code, f.Needs), ":")
	}
	return text
}

func withAccounting(c Case) Case {
	c.Account, c.Accounting = "3400", &booking.Settings{
		AccountLength: 4, AdvanceAccount: "1518", RoundingAccount: "2300", ClearingAccount: "1590",
		TaxKeys:   map[string]booking.Code{"19": "9", "7": "8", "K": "19", "AE-EU": "506", "AE-abroad": "511", "E": "", "G": "", "O": ""},
		Automatic: map[string]booking.Code{"3400": "19", "1518": "19"}, Plain: map[string]booking.Code{"3400": "3200"},
	}
	return c
}

func booked(c Case) (rows []string) {
	report := Invoice(c)
	for _, b := range booking.Completed(report.Bookings, report.Account, "") {
		rows = append(rows, strings.Join(strings.Fields(fmt.Sprintln(b.Amount, b.Account, b.Key, b.CostCentre, b.Rate)), " "))
	}
	return rows
}

func TestWhatAnInvoiceStatesIsAccountedFor(t *testing.T) {
	const unknown, means, taxes = "DE63999900020000005200", "<a:PaymentMeans>", "<a:TaxTotal>"
	code := func(code string) string { return "<b:PaymentMeansCode>" + code + "</b:PaymentMeansCode>" }
	for want, c := range map[string]Case{
		"post collected":                          facts(t, nil, means, means+code("59")),
		"person unusual_means":                    facts(t, nil, means, means+code("10")),
		"person several_means":                    facts(t, nil, means, means+code("48")+"</a:PaymentMeans>"+means+code("58")),
		"person unknown_account collected":        facts(t, nil, means, means+code("59"), "DE46999900010000004100", unknown),
		"person unknown_account":                  facts(t, nil, means, means+"<a:PayeeFinancialAccount><b:ID>"+unknown+"</b:ID></a:PayeeFinancialAccount></a:PaymentMeans>"+means),
		"person iban_check_digits":                facts(t, nil, "<b:Note>", "<b:Note>Neue IBAN: DE64 9999 0002 0000 0052 00"),
		"person term_not_handled":                 facts(t, nil, taxes, "<a:WithholdingTaxTotal><b:TaxAmount>15</b:TaxAmount></a:WithholdingTaxTotal>"+taxes),
		"person due_before_issue":                 facts(t, nil, "<b:InvoiceTypeCode>", "<b:DueDate>2026-10-01</b:DueDate><b:InvoiceTypeCode>"),
		"person other_tax_point":                  facts(t, nil, "<b:InvoiceTypeCode>", "<b:TaxPointDate>2027-01-01</b:TaxPointDate><b:InvoiceTypeCode>"),
		"person prepaid_unknown":                  facts(t, nil, "<b:PayableAmount>119.00", "<b:PrepaidAmount>19</b:PrepaidAmount><b:PayableAmount>100"),
		"person large_rounding":                   facts(t, nil, "<b:PayableAmount>119.00", "<b:PayableRoundingAmount>-19</b:PayableRoundingAmount><b:PayableAmount>100"),
		"person tax_on_other_lines":               facts(t, nil, "</a:Item>", "<a:ClassifiedTaxCategory><b:ID>S</b:ID><b:Percent>7</b:Percent></a:ClassifiedTaxCategory></a:Item>"),
		"person advance_invoice":                  facts(t, nil, ">380<", ">386<"),
		"person foreign_vat:tax_key":              facts(t, nil, "DE999000101", "CY99900010X"),
		"person no_exchange_rate:exchange_rate":   facts(t, nil, ">EUR<", ">USD<"),
		"person original_unknown:replaces":        facts(t, nil, ">380<", ">384<"),
		"person not_an_e_invoice":                 facts(t, line("30", "10", ""), "urn:cen.eu:en16931:2017", "urn:factur-x.eu:1p0:basicwl", "2026-11-03", "2027-01-04"),
		"person tax_unknown:tax_key":              facts(t, nil, "</a:TaxCategory>", "<a:TaxScheme><b:ID>INS</b:ID></a:TaxScheme></a:TaxCategory>"),
		"person unknown_account credit_note":      facts(t, nil, ">380<", ">381<", "DE46999900010000004100", unknown),
		"person corrects_invoice advance_invoice": facts(t, nil, ">380<", ">875<", taxes, "<a:BillingReference><a:InvoiceDocumentReference><b:ID>1</b:ID></a:InvoiceDocumentReference></a:BillingReference>"+taxes),
	} {
		c.Order.Currency = c.Invoice.Currency
		assert.ElementsMatch(t, strings.Fields(want), strings.Fields(codes(withAccounting(c))), want)
	}
}

func TestOurOwnAccountIsNoFindingWhereItBelongs(t *testing.T) {
	const ours = "DE63999900020000005200"
	credit, invoice := facts(t, nil, ">380<", ">381<", "DE46999900010000004100", ours), facts(t, nil, "DE46999900010000004100", ours)
	credit.Us, invoice.Us = []string{ours}, []string{ours}
	assert.Equal(t, "person credit_note", codes(credit))
	assert.Equal(t, "refuse unknown_account", codes(invoice))
}

func TestTheBookingsComeToTheAmountDue(t *testing.T) {
	const payable = "<b:PayableAmount>119.00"
	rounded := withAccounting(facts(t, nil, payable, "<b:PayableRoundingAmount>-0.40</b:PayableRoundingAmount><b:PayableAmount>118.60"))
	assert.Equal(t, "post", codes(rounded))
	assert.Equal(t, []string{"119.00 3400 9", "-0.40 2300"}, booked(rounded))
	rounded.Accounting.RoundingAccount = ""
	assert.Equal(t, []string{"118.60 3400 9"}, booked(rounded))

	byCard := withAccounting(facts(t, nil, payable, "<b:PrepaidAmount>119</b:PrepaidAmount><b:PayableAmount>0", "<a:PaymentMeans>", "<a:PaymentMeans><b:PaymentMeansCode>54</b:PaymentMeansCode>"))
	assert.Equal(t, "post paid_by_card", codes(byCard))
	assert.Equal(t, []string{"119.00 3400 9", "-119.00 1590"}, booked(byCard))

	forOthers := withAccounting(facts(t, nil, payable, "<b:PayableAmount>124.00", "<a:TaxTotal>", "<a:PrepaidPayment><b:PaidAmount>5</b:PaidAmount></a:PrepaidPayment><a:TaxTotal>"))
	assert.Equal(t, "person third_party_payment", codes(forOthers))
	assert.Equal(t, []string{"119.00 3400 9", "5.00 1590"}, booked(forOthers))
}

func TestTaxIsDecidedBeforeThePosting(t *testing.T) {
	untaxed := func(category, seller field.Text) Case {
		c := withAccounting(facts(t, nil))
		i := &c.Invoice
		i.Taxes, i.TaxTotal, i.GrossTotal, i.Payable = []invoice.Tax{{Category: category, Base: "100", Amount: "0"}}, "0", "100", "100"
		i.Seller.VATID, i.Seller.Country, i.Buyer.VATID = "", seller, "DE999000001"
		if seller != "US" {
			i.Seller.VATID = "999000101"
		}
		return c
	}
	for key, c := range map[string]Case{"19": untaxed("K", "AT"), "506": untaxed("AE", "NL"), "511": untaxed("AE", "US"), "": untaxed("E", "DE")} {
		assert.Equal(t, "post", codes(c), key)
		assert.Equal(t, []string{strings.TrimSpace("100.00 3200 " + key)}, booked(c))
	}
	for code, c := range map[string]Case{"untaxed_from_abroad": untaxed("O", "US"), "no_tax_key": untaxed("AE", "DE"), "tax_unknown": untaxed("K", "DE")} {
		assert.Equal(t, "person "+code+":tax_key", codes(c))
		c.Coding = Approval{Findings: Invoice(c).Findings}.Coding()
		assert.True(t, c.Coding.Again)
		assert.Equal(t, Person, Invoice(c).Verdict, "a yes alone is no key")
		c.Coding.TaxKey = "94"
		assert.Equal(t, "person tax_key_needs_case:tax_key", codes(c))
		c.Coding.TaxKey = "94/4"
		assert.Equal(t, "post", codes(c))
		assert.Equal(t, []string{"100.00 3200 94/4"}, booked(c))
	}

	elsewhere := untaxed("K", "AT")
	elsewhere.Invoice.DeliveredTo = "PL"
	assert.Equal(t, "person intra_community_unsure:tax_key", codes(elsewhere))
	noPlainAccount := untaxed("K", "AT")
	noPlainAccount.Accounting.Plain = nil
	assert.Equal(t, "person account_has_other_tax:account", codes(noPlainAccount))
	leftToTheExport := untaxed("O", "US")
	leftToTheExport.Accounting = nil
	assert.Equal(t, "person untaxed_from_abroad", codes(leftToTheExport))
}

func TestARateOfExchange(t *testing.T) {
	c := withAccounting(facts(t, nil, ">EUR<", ">USD<"))
	c.Order.Currency, c.Accounting.Rates = "USD", map[string]map[string]field.Number{"USD": {"2026-11": "1.16"}}
	assert.Equal(t, []string{"119.00 3400 9 1.16"}, booked(c))
	c.Invoice.TaxCurrency, c.Invoice.TaxInTaxCurrency = "EUR", "15.20"
	assert.Equal(t, []string{"119.00 3400 9 1.250000"}, booked(c))
}

func TestTheOrdersLinesSayWhereItIsBooked(t *testing.T) {
	c := withAccounting(facts(t, []testkit.Line{{Article: "A", Quantity: "10", Price: "10"}, {Article: "B", Quantity: "1", Price: "0.05"}}))
	c.Order.Lines = append(c.Order.Lines, books.OrderLine{
		Line: "20", Article: "B", Quantity: "1", Price: "0.05", TwoWay: true, LineDetails: books.LineDetails{Account: "4930", CostCentre: "K7"},
	})
	assert.Equal(t, []string{"119.00 3400 9", "0.06 4930 9 K7"}, booked(c))
}

func TestWhatTheOrderSaysIsHeeded(t *testing.T) {
	for want, details := range map[string]books.LineDetails{
		"mismatch price_over_tolerance": {Discount: "20"},
		"wait more_than_received":       {BilledElsewhere: "41"},
		"person order_line_blocked":     {Blocked: "final invoice"},
	} {
		c := facts(t, nil)
		c.Order.Lines[0].LineDetails = details
		assert.Equal(t, want, codes(c))
	}
	c := facts(t, nil)
	c.Supplier.Blocked = "X"
	assert.Equal(t, "person supplier_blocked", codes(c))
}

func billedOf(c Case) (shares []string) {
	for _, b := range Invoice(c).Billed {
		shares = append(shares, fmt.Sprintf("%s/%s %s %s", b.Order, b.Line, b.Quantity, b.Amount))
	}
	return shares
}

func TestUnitsAreConverted(t *testing.T) {
	dozen := facts(t, []testkit.Line{{Article: "A", Quantity: "1", Unit: "DZN", Price: "120"}})
	assert.Equal(t, "post", codes(dozen))
	assert.Equal(t, []string{"PO-1/10 12 120.00"}, billedOf(dozen))

	cartons := facts(t, []testkit.Line{{Article: "A", Quantity: "48", Unit: "H87", Price: "2.5"}})
	cartons.Order.Lines[0].Unit, cartons.Order.Lines[0].LineDetails = "KAR", books.LineDetails{BaseUnit: "ST", BaseUnits: "4"}
	assert.Equal(t, "post", codes(cartons))
	assert.Equal(t, []string{"PO-1/10 12 120.00"}, billedOf(cartons))
}

func TestAToleranceForQuantities(t *testing.T) {
	for _, c := range []struct{ unit, billed, received, want string }{
		{"Stk", "105", "105", "post"},
		{"Stk", "106", "106", "mismatch total_over_tolerance more_than_ordered"},
		{"Stk", "100.5", "100", "mismatch more_than_received"},
		{"kg", "100.5", "100", "post"},
		{"kg", "100.6", "100", "mismatch more_than_received"},
	} {
		f := facts(t, line(c.billed, "10", ""))
		f.Tolerance.QuantityPercent, f.Tolerance.WeightPercent = "5", "0.5"
		f.Order.Lines[0].Unit, f.Order.Lines[0].Received = field.Text(c.unit), []field.Number{field.Number(c.received)}
		assert.Equal(t, c.want, codes(f), c)
	}
}

func TestOneArticleOnSeveralOrderLines(t *testing.T) {
	ordered := func(number field.Text, price, received field.Number) books.OrderLine {
		return books.OrderLine{Line: number, Article: "A", Quantity: "100", Price: price, Received: []field.Number{received}}
	}
	for quantity, want := range map[string][]string{"30": {"PO-1/3 30 300.00"}, "70": {"PO-1/4 70 700.00"}, "120": {"PO-1/3 40 400.00", "PO-1/4 80 800.00"}} {
		c := facts(t, line(quantity, "10", ""))
		c.Order.Lines = []books.OrderLine{ordered("1", "12", "100"), ordered("2", "10", "0"), ordered("3", "10", "40"), ordered("4", "10", "100")}
		assert.Equal(t, "post", codes(c))
		assert.Equal(t, want, billedOf(c))
	}
}

func TestHowAnInvoiceNamesItsOrders(t *testing.T) {
	second := func(order, orderLine string) []testkit.Line {
		return []testkit.Line{{Article: "A", Quantity: "10", Price: "10"}, {Article: "B", Quantity: "2", Price: "5", Order: order, OrderLine: orderLine}}
	}
	for name, c := range map[string]Case{
		"on a line":          facts(t, second("PO-4712", "10")),
		"with the line":      facts(t, second("", "PO-4712/10")),
		"in a list":          facts(t, second("", "10"), "PO-1<", "PO-1, PO-4712<"),
		"in a sentence":      facts(t, second("", ""), "PO-1<", "Best. PO 1 und po4712 Hr. Meier<"),
		"on a line and none": facts(t, []testkit.Line{{Article: "A", Quantity: "10", Price: "10", Order: "PO-1"}, second("PO-4712", "")[1]}, "<b:ID>PO-1</b:ID></a:OrderReference>\n", "</a:OrderReference>"),
	} {
		c.Orders = []books.OrderState{{Revision: 6, Order: books.Order{Number: "PO-4712", Supplier: "1", Currency: "EUR", Lines: []books.OrderLine{
			{Line: "10", Article: "B", Quantity: "2", Price: "5", TwoWay: true},
		}}}}
		assert.Equal(t, "post", codes(c), name)
		assert.Equal(t, []string{"PO-1/10 10 100.00", "PO-4712/10 2 10.00"}, billedOf(c), name)
		assert.Equal(t, 7, *Invoice(c).Claim.Orders[1].Revision, name)
	}

	inANote := facts(t, nil, "PO-1<", "Dummywert<", "<b:InvoiceTypeCode>", "<b:Note>Gemäß Bestellung PO-1 vom 1.10.</b:Note><b:InvoiceTypeCode>")
	assert.Equal(t, "post", codes(inANote))

	unknown := Invoice(facts(t, second("PO-9", "")))
	assert.Equal(t, Person, unknown.Verdict)
	assert.Equal(t, books.OrderClaim{Number: "PO-9", Unmatched: "10.00"}, unknown.Claim.Orders[1])
}

func TestAYesHoldsOnlyForWhatWasSeen(t *testing.T) {
	c := facts(t, line("10", "11", ""), "PO-1", "", ">380<", ">389<")
	c.Coding = Approval{Answer: Answer{Order: "PO-1"}, Findings: Invoice(c).Findings}.Coding()
	assert.Equal(t, "mismatch unusual_invoice_type price_over_tolerance", codes(c))
	c.Coding = Approval{Before: c.Coding, Findings: Invoice(c).Findings}.Coding()
	assert.Equal(t, Post, Invoice(c).Verdict)

	c = withAccounting(c)
	c.Coding.Order = "PO-2"
	assert.Contains(t, codes(c), "tied_order_unknown:order")
	c.Coding.Order, c.Coding.Lines = "PO-1", []Tie{{Line: "1", OrderLine: "20"}}
	assert.Contains(t, codes(c), "tied_line_unknown:lines")
}

func TestANumberCanBeUsedAgain(t *testing.T) {
	for want, earlier := range map[string]books.Earlier{
		"post":                     {IssueDate: "2025-01-10", Total: "357"},
		"person same_total":        {IssueDate: "2025-11-03", Total: "119"},
		"person number_used_again": {IssueDate: "2026-10-01", Total: "357", SupersededBy: "b"},
		"refuse duplicate_invoice": {IssueDate: "2026-11-03", Total: "119", SupersededBy: "b"},
	} {
		c := facts(t, nil)
		earlier.Number, earlier.Kind, earlier.Run = "RE 2026-42", books.Ordinary, "a"
		c.Earlier = []books.Earlier{earlier}
		assert.Equal(t, want, codes(c))
	}
}

func TestAHybridIsComparedWithItsPage(t *testing.T) {
	const same = "Rechnung RE-2026/0042 über 119,00 EUR, IBAN DE46 9999 0001 0000 0041 00"
	of := func(profile field.Text, page string) Case {
		c := facts(t, nil)
		c.Invoice.Profile = profile
		c.Invoice = DocumentOf(c.Invoice.Invoice, invoice.Printout{Pages: 1, Text: page})
		return c
	}
	for want, page := range map[string]string{
		"post": same, "post page_not_compared": "",
		"person page_has_other_total":                strings.Replace(same, "119", "191", 1),
		"person unknown_account":                     same + " oder DE63 9999 0002 0000 0052 00",
		"person unknown_account page_has_other_iban": "119,00 an DE63 9999 0002 0000 0052 00",
	} {
		c := of("urn:cen.eu:en16931:2017", page)
		assert.Equal(t, want, codes(c))
		assert.Nil(t, c.Invoice.SetAside)
	}

	const old = "urn:ferd:CrossIndustryDocument:invoice:1p0:comfort"
	assert.Nil(t, of(old, same).Invoice.SetAside, "the page bears its XML out")
	keyed := facts(t, line("20", "10", ""))
	keyed.SetAside = of(old, strings.Replace(same, "119", "238", 1)).Invoice.SetAside
	assert.Equal(t, "person xml_set_aside xml_has_other_total", codes(keyed))
}

func TestADiscountOnTheTotalCountsForEachLine(t *testing.T) {
	const total = "<b:TaxExclusiveAmount>"
	discounted := func(gross, allowance string) Case {
		c := facts(t, nil, total, "<b:AllowanceTotalAmount>"+allowance+"</b:AllowanceTotalAmount>"+total,
			">100.00</b:LineExtensionAmount>", ">"+gross+"</b:LineExtensionAmount>")
		c.Order.Lines[0].Price, c.Order.Lines[0].Discount = "1250", "20"
		return c
	}
	agreed := discounted("125.00", "25.00")
	assert.Equal(t, "post", gist(agreed))
	assert.EqualValues(t, "100.00", Invoice(agreed).Billed[0].Amount)

	agreed.Order.Lines[0].Discount = "25"
	assert.Equal(t, "mismatch; price: 93.75 / 100.00", gist(agreed))
}
