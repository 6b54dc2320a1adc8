package check

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/apps/payables/books"
	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/invoice"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/testing/testkit"
)

// facts is an invoice for ten of an order's hundred at 10.00, after replacements in its XML.
func facts(t *testing.T, lines []testkit.Line, replacements ...string) Case {
	t.Helper()
	if lines == nil {
		lines = []testkit.Line{{Article: "A", Quantity: "10", Price: "10"}}
	}
	xml := strings.NewReplacer(replacements...).Replace(testkit.Invoice{Number: "RE-2026/0042", Order: "PO-1", Lines: lines}.UBL())
	stated, _, err := invoice.Read(t.Context(), []byte(xml))
	require.NoError(t, err)
	return Case{
		Invoice:  documentOf(stated),
		Supplier: &books.Supplier{ID: "1", IBANs: []string{"DE46 9999 0001 0000 0041 00"}},
		Order: &books.OrderState{Order: books.Order{Number: "PO-1", Supplier: "1", Currency: "EUR", Lines: []books.OrderLine{
			{Line: "10", Article: "A", Quantity: "100", Price: "1000", Per: "100", Unit: "Stk", Received: []field.Number{"40", "10"}},
		}}},
		Tolerance: Tolerance{PricePercent: "2", PriceAmount: "100", TotalPercent: "2", TotalAmount: "500", Charges: "50", Rounding: "0.02"},
	}
}

// gist gives the verdict, and each finding with its expected and actual value.
func gist(c Case) string {
	report := Invoice(c)
	text := string(report.Verdict)
	for _, f := range report.Findings {
		text += fmt.Sprintf("; %s: %s / %s", f.Check, f.Expected, f.Actual)
	}
	return text
}

func line(quantity, price, net string) []testkit.Line {
	return []testkit.Line{{Article: "A", Quantity: quantity, Price: price, Net: net}}
}

func TestFindings(t *testing.T) {
	for _, c := range []struct {
		name string
		Case
		want string
	}{
		{"clean, at a price per hundred", facts(t, nil), "post"},
		{"at the tolerance", facts(t, line("10", "10.20", "")), "post; price: 100.00 / 102.00"},
		{"over it", facts(t, line("10", "10.21", "")), "mismatch; price: 100.00 / 102.10"},
		{"an allowance is for the whole line", facts(t, line("10", "11", "100")), "post"},
		{"a line with four decimals", facts(t, line("10", "10", "100.0040")), "post; price: 100.00 / 100.004"},
		{"not received", facts(t, line("51", "10", "")), "wait; quantity_received: 50 / 51"},
		{"not ordered", facts(t, line("101", "10", "")), "wait; quantity_ordered: 100 / 101; quantity_received: 50 / 101"},
		{"a pro forma", facts(t, nil, ">380<", ">325<"), "person; type_code: 380 / 325"},
		{"a correction", facts(t, nil, "<a:OrderReference>", "<a:BillingReference><a:InvoiceDocumentReference><b:ID>RE-41</b:ID></a:InvoiceDocumentReference></a:BillingReference><a:OrderReference>"), "person; correction:  / RE-41"},
		{"another account with a label and dashes", facts(t, nil, "DE46999900010000004100", "IBAN: DE63-999900020000005200"), "refuse; iban: DE46 9999 0001 0000 0041 00 / DE63999900020000005200"},
		{"another of our articles", facts(t, nil, ">A<", ">B<", "<a:Item>", "<a:OrderLineReference><b:LineID>10</b:LineID></a:OrderLineReference><a:Item><a:BuyersItemIdentification><b:ID>C</b:ID></a:BuyersItemIdentification>"), "mismatch; order_line: A / C"},
		{"another article", facts(t, nil, ">A<", ">B<"), "mismatch; order_line: a line of the order / B"},
		{"by order line", facts(t, nil, ">A<", ">B<", "<a:Item>", "<a:OrderLineReference><b:LineID>00010</b:LineID></a:OrderLineReference><a:Item>"), "post"},
		{"another unit", facts(t, nil, "<b:InvoicedQuantity>", `<b:InvoicedQuantity unitCode="KGM">`), "mismatch; unit: Stk / KGM"},
		{"no order", facts(t, nil, "PO-1", ""), "person; order: an order number / "},
		{"another account", facts(t, nil, "DE46999900010000004100", "DE63999900020000005200"), "refuse; iban: DE46 9999 0001 0000 0041 00 / DE63999900020000005200"},
		{"an IBAN with a wrong digit", facts(t, nil, "DE4699", "DE4799"), "person; iban: an IBAN / DE47999900010000004100"},
		{"an IBAN without its check digits", facts(t, nil, "DE4699", "DEXX99"), "person; iban: an IBAN / DEXX999900010000004100"},
		{"an account's number alone", facts(t, nil, "DE46999900010000004100", "4100 / 99990001"), "person; iban: an IBAN / 4100 / 99990001"},
		{"VAT a cent off, from gross prices", facts(t, nil, ">19.00<", ">19.01<", ">119.00<", ">119.01<"), "post"},
		{"VAT at another rate", facts(t, nil, ">19.00<", ">16.00<", ">119.00<", ">116.00<"), "refuse; BR-CO-17: 19.00 / 16.00"},
		{"a wrong total", facts(t, nil, ">119.00<", ">191.00<"), "refuse; BR-CO-15: 119.00 / 191.00"},
		{"a rounding amount", facts(t, nil, "<b:PayableAmount>119.00", "<b:PayableRoundingAmount>1</b:PayableRoundingAmount><b:PayableAmount>120.00"), "post"},
		{"a small invoice needs no customer", facts(t, nil, "Herford", ""), "post"},
		{"a larger one does", facts(t, line("30", "10", ""), "Herford", ""), "refuse; UStG_14: the customer's name and address / "},
	} {
		assert.Equal(t, c.want, gist(c.Case), c.name)
	}
}

func TestAnInvoiceToAnotherCompanyOrFromTheFuture(t *testing.T) {
	c := facts(t, nil)
	c.Us, c.Today = []string{"DE1", "SITZWERK Büromöbel GmbH"}, "2026-10-03"
	assert.Equal(t, "post", gist(c))
	c.Us, c.Today = []string{"DE1"}, "2026-10-02"
	assert.Equal(t, "person; customer: DE1 / Sitzwerk Büromöbel GmbH; issue_date: 2026-10-02 / 2026-11-03", gist(c))
}

func TestChargesHaveALimitOfTheirOwn(t *testing.T) {
	c := facts(t, nil)
	i := &c.Invoice
	i.ChargeTotal, i.AllowanceTotal = "60", "60"
	assert.Equal(t, "mismatch; price: 100.00 / 40.00; charges: 50.00 / 60.00", gist(c))

	c = facts(t, line("0", "10", ""))
	c.Invoice.ChargeTotal, c.Invoice.AllowanceTotal = "40", "40"
	assert.Equal(t, "mismatch; charges: 0.00 / 40.00", gist(c), "without goods")
}

func TestALineInAnotherUnitHoldsWhatItsAmountBuys(t *testing.T) {
	c := facts(t, line("1", "120", ""), "<b:InvoicedQuantity>", `<b:InvoicedQuantity unitCode="XBX">`)
	assert.Equal(t, "12", Invoice(c).Billed[0].Quantity.Decimal().String())
}

func TestMoreThanWasOrderedIsNotWaitedFor(t *testing.T) {
	c := facts(t, line("101", "10", ""))
	c.Order.Lines[0].Received = []field.Number{"100"}
	assert.Equal(t, "mismatch; quantity_ordered: 100 / 101; quantity_received: 100 / 101", gist(c))
}

func TestATwoWayLineNeedsNoReceipt(t *testing.T) {
	c := facts(t, line("100", "10", ""))
	c.Order.Lines[0].TwoWay = true
	assert.Equal(t, "post", gist(c))
}

func TestCreditsInAllThreeForms(t *testing.T) {
	for _, c := range []Case{facts(t, nil, ">380<", ">381<"), facts(t, line("-10", "10", "")), facts(t, line("-10", "10", ""), ">380<", ">384<")} {
		assert.Equal(t, "person; credit_note:  / -119.00", gist(c))
		assert.Equal(t, []books.Billed{{Order: "PO-1", Line: "10", Quantity: "-10", Amount: "-100.00"}}, Invoice(c).Billed)
	}
}

func TestDuplicates(t *testing.T) {
	for earlier, want := range map[*books.Earlier]Verdict{
		{Number: "re 2026-42", Total: "1", IssueDate: "2019-01-01"}:     Refuse,
		{Number: ".RE20260042", Total: "119"}:                           Refuse,
		{Number: "RE20260042", Total: "114"}:                            Person,
		{Number: "RE-2026/0042a", Total: "119"}:                         Person,
		{Number: "RE-2026/0042", Total: "-119"}:                         Post, // its credit note
		{Number: "RE-2026/0043", Total: "119", IssueDate: "2026-11-03"}: Person,
		{Number: "RE-2026/0043", Total: "119", IssueDate: "2026-10-03"}: Post,

		{Number: "RE-2026/0042-1", Total: "119"}:              Person,
		{Number: "Kopie RE-2026/0042", Total: "119"}:          Person,
		{Number: "RE-2026/0421", Total: "119"}:                Post,
		{Number: "7", Total: "119", SupplyDate: "2026-11-03"}: Person,
		{Number: "7", Total: "119", SupplyDate: "2026-10-03"}: Post,
	} {
		c := facts(t, nil)
		c.Earlier = []books.Earlier{*earlier}
		assert.Equal(t, want, Invoice(c).Verdict, earlier)
	}
}

func TestTheBestCashDiscountSetsTheDueDate(t *testing.T) {
	c := facts(t, nil, "<b:Note>", "<b:Note>#SKONTO#TAGE=7#PROZENT=3.00#\n#SKONTO#TAGE=14#PROZENT=2.00#\n#SKONTO#TAGE=30#PROZENT=0.00#\n")
	assert.EqualValues(t, "2026-11-10", Invoice(c).Due)
}

func TestWhatWasKeyedInMustBeOnThePage(t *testing.T) {
	doubts := func(page, number string, gross field.Number) (checks []string) {
		d := Keyed{Text: page, Form: invoice.Form{Number: field.Text(number), IBAN: "DE46999900010000004100", NetTotal: "1234.5", GrossTotal: gross}}.Document()
		for _, doubt := range d.Doubts {
			checks = append(checks, doubt.Check)
		}
		return checks
	}
	const heading = "No. R 2026/17, IBAN DE46 9999 0001 0000 0041 00, total "
	for _, total := range []string{"1.234,50 €", "$1,234.50", "1 234,50", "1'234.5", "2 1234.50"} {
		assert.Empty(t, doubts(heading+total, "R-2026/17", "1234.5"), total)
	}
	assert.Equal(t, []string{"printed_number", "printed_total"}, doubts(heading+"11.234,50 or 123,45", "R-2026/1", "1234.5"))
	assert.Equal(t, []string{"BR-CO-15", "printed_iban"}, doubts("17 1300", "17", "1300"))
}

// The order vouches for the lines alone, so nothing else may raise what is paid unseen.
func TestWhatIsPaidFollowsFromTheLines(t *testing.T) {
	const sixHundredMore = "719"
	for want, raise := range map[string]func(*invoice.Invoice){
		"refuse; BR-CO-13: 100.00 / 700": func(i *invoice.Invoice) { i.LineTotal, i.NetTotal = "", "700" },
		"refuse; BR-CO-15: 119.00 / 719": func(i *invoice.Invoice) { i.LineTotal, i.NetTotal = "", "" },
		"mismatch; charges: 50.00 / 600.00": func(i *invoice.Invoice) {
			i.AllowanceTotal, i.NetTotal, i.Taxes = "-600", "700", append(i.Taxes, invoice.Tax{Category: "Z", Base: "600"})
		},
		"person; payable: 119.00 / 719.00":                      func(i *invoice.Invoice) { i.GrossTotal, i.Rounding = "119", "600" },
		"person; payable: 119.00 / 718.99; prepaid:  / -599.99": func(i *invoice.Invoice) { i.GrossTotal, i.Prepaid, i.Payable = "119", "-599.99", "718.99" },
		"person; tax: 19.00 / 619.00": func(i *invoice.Invoice) {
			i.TaxTotal, i.Taxes = "619", []invoice.Tax{{Rate: "19", Base: "3257.89", Amount: "619"}}
		},
		"person; tax: 100.00 / 10.00": func(i *invoice.Invoice) {
			i.TaxTotal, i.GrossTotal, i.Payable, i.Taxes = "1.90", "101.90", "101.90", []invoice.Tax{{Rate: "19", Base: "10", Amount: "1.90"}}
		},
		"person; tax: 7.00 / 619.00": func(i *invoice.Invoice) { i.TaxTotal, i.Taxes = "619", []invoice.Tax{{Rate: "7", Amount: "619"}} },
		"person; tax: 27.00 / 619.00": func(i *invoice.Invoice) {
			i.TaxTotal, i.Taxes = "619", []invoice.Tax{{Rate: "619", Base: "100", Amount: "619"}}
		},
	} {
		c := facts(t, nil)
		c.Invoice.GrossTotal, c.Invoice.Payable = sixHundredMore, sixHundredMore
		raise(&c.Invoice.Invoice)
		assert.Equal(t, want, gist(c))
	}
}

func TestAKeyedAccountThatIsNoIBANIsADoubt(t *testing.T) {
	d := Keyed{Form: invoice.Form{IBAN: "DE9799"}}.Document()
	require.Len(t, d.Doubts, 1)
	assert.Equal(t, "iban", d.Doubts[0].Check)
}

func TestAnIBANWithAWrongDigitIsNoticedThoughTheMasterDataHasIt(t *testing.T) {
	c := facts(t, nil, "DE4699", "DE4799")
	c.Supplier.IBANs = c.Invoice.IBANs
	assert.Equal(t, "person; iban: an IBAN / DE47999900010000004100", gist(c))
}

func TestAFindingHasACodeAndParametersBesideItsText(t *testing.T) {
	assert.Equal(t,
		`[{"check":"price","verdict":"mismatch","line":"1","expected":"100.00","actual":"102.10",`+
			`"text":"Line 1: 102.10 is billed where the order's price makes 100.00, which is over the tolerance.",`+
			`"code":"price_over_tolerance","params":{"billed":"102.10","line":"1","ordered":"100.00"}}]`,
		value.JSON(Invoice(facts(t, line("10", "10.21", ""))).Findings))
}

func TestDoubtsThatReleaseOneRecordedCountOnce(t *testing.T) {
	c := facts(t, nil, ">119.00<", ">191.00<")
	require.NoError(t, value.Unmarshal([]byte(`[
		{"check": "BR-CO-15", "verdict": "refuse", "line": null, "expected": "119.00", "actual": "191.00", "text": "Worded otherwise."},
		{"check": "printed_total", "verdict": "person", "line": null, "expected": "to be in the PDF's text", "actual": "191.00", "text": "191.00 is not in the PDF's text."}]`,
	), &c.Invoice.Doubts))
	assert.Equal(t, "refuse; BR-CO-15: 119.00 / 191.00; printed_total: to be in the PDF's text / 191.00", gist(c))
}
