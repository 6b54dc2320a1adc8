package workflows_test

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/testkit"
)

// tubes is an invoice for steel tubes, of which PO-1001 has 400 at 4.80, all received.
func tubes(number, quantity, price string) testkit.Invoice {
	return testkit.Invoice{Number: number, Order: "PO-1001", Lines: []testkit.Line{{Article: "SR-30", Quantity: quantity, Price: price}}}
}

func as(code string, i testkit.Invoice, cites ...string) testkit.Invoice {
	i.Type, i.Cites, i.Date = code, cites, "2026-11-20"
	return i
}

// posts checks an invoice for which a person gives these answers and no more.
func (r *rig) posts(i testkit.Invoice, answers ...string) {
	r.t.Helper()
	for _, answer := range answers {
		r.will(wire.Answer, `{"approved": true, "reason": "Seen."`+answer+`}`)
	}
	r.otherwise = func(task wire.Task) {
		assert.Fail(r.t, "one more task for invoice "+i.Number, value.JSON(task))
		r.decide(task, wire.Reject, "")
	}
	require.Equal(r.t, "posted", r.check(i.UBL()))
}

// stops checks an invoice that a person must see, and rejects it.
func (r *rig) stops(i testkit.Invoice, because string) {
	r.t.Helper()
	r.will(wire.Reject, "")
	assert.Equal(r.t, "refused", r.check(i.UBL()))
	assert.Contains(r.t, value.JSON(r.tasks[len(r.tasks)-1].Show), because)
}

// balances exports, and gives what DATEV gets on each account and key.
func (r *rig) balances() map[string]string {
	r.t.Helper()
	export := r.handOver("{}")
	assert.Empty(r.t, export.Warnings)
	sums := map[string]decimal.Decimal{}
	for _, file := range slices.DeleteFunc(export.Files, func(f value.File) bool { return !strings.HasPrefix(f.Name, "EXTF") }) {
		content, err := r.store.Blob(r.t.Context(), file.SHA256)
		require.NoError(r.t, err)
		for _, row := range strings.Split(strings.TrimSpace(strings.ReplaceAll(string(content), `"`, "")), "\r\n")[2:] {
			cells := strings.Split(row, ";")
			amount := decimal.RequireFromString(map[string]string{"H": "-"}[cells[1]] + strings.Replace(cells[0], ",", ".", 1))
			account := strings.TrimSpace(cells[6] + " " + cells[8])
			sums[account] = sums[account].Add(amount)
		}
	}
	balances := map[string]string{}
	for account, sum := range sums {
		if !sum.IsZero() {
			balances[account] = sum.StringFixed(2)
		}
	}
	return balances
}

func TestAFinalInvoiceDeductsItsAdvances(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, r *rig) {
		r.posts(as("386", tubes("A-1", "1", "500")), "")
		r.posts(as("386", tubes("A-2", "1", "100")), "")
		assert.Equal(t, map[string]string{"1518": "714.00"}, r.balances())

		final := tubes("S-1", "400", "4.80")
		r.stops(final, "The advance A-2 over 119.00 is open")
		final.Prepaid = "700"
		r.stops(final, "no advance in the books comes to that")
		final.Prepaid = "714"
		r.posts(final)
		assert.Equal(t, map[string]string{"1518": "-714.00", "3400": "2284.80"}, r.balances())

		again := testkit.Invoice{Number: "S-2", Order: "PO-1001", Prepaid: "714", Lines: []testkit.Line{{Article: "GF-140", Quantity: "120", Price: "11.50"}}}
		r.stops(again, "no advance in the books comes to that")

		cancellation := as("384", tubes("S-1", "-400", "4.80"), "S-1")
		cancellation.Prepaid = "-714"
		r.posts(cancellation)
		r.posts(again, "") // The advances are open again. A person sees it, since this very file was rejected.
		assert.Equal(t, map[string]string{"3400": "-642.60"}, r.balances())
	})
}

func TestAFinalInvoiceBillsAgainWhatItsPartialOnesHave(t *testing.T) {
	r := builtIn(t)
	r.posts(as("326", tubes("T-1", "100", "4.80")))
	final := as("380", tubes("S-1", "400", "4.80"), "T-1")
	final.Prepaid = "571.20"
	r.posts(final)
	assert.Equal(t, map[string]string{"3400": "2284.80"}, r.balances())
}

func TestAnAdvanceThatIsTakenOffTheLines(t *testing.T) {
	r := builtIn(t)
	r.posts(as("386", tubes("A-1", "1", "500")), "")
	final := tubes("S-1", "400", "4.80")
	final.Lines = append(final.Lines, testkit.Line{Article: "Advance", Quantity: "-1", Price: "500"})
	r.posts(final, `, "deducts": ["A-9"]`, `, "deducts": ["A-1"]`)
	assert.Equal(t, map[string]string{"3400": "2284.80"}, r.balances())
}

func TestACorrectionReversesItsOriginal(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, r *rig) {
		r.posts(tubes("R-1", "400", "4.80"))
		r.posts(as("384", tubes("R-1-K", "400", "4.70"), "R-1"), "")
		sameNumber := as("384", tubes("R-1-K", "300", "4.70"), "R-1-K")
		r.posts(sameNumber, "")
		assert.Contains(t, field(t, r.runFile("invoice-check", sameNumber.UBL()), "summary"), "duplicate")
		assert.Equal(t, map[string]string{"3400": "1677.90"}, r.balances())

		r.stops(as("384", tubes("R-1-L", "300", "4.60"), "R-1"), "which the books cannot reverse")
		r.posts(tubes("R-2", "100", "4.80")) // The correction has freed these.
		r.withoutModel()
		r.stops(tubes("R-3", "1", "4.80"), "bill a quantity of 401")
	})
}

func TestACorrectionOfAPostingOfReleaseOne(t *testing.T) {
	r := withReleaseOne(t)
	r.runFile("old-check", tubes("R-1", "400", "4.80").UBL())
	r.posts(as("384", tubes("R-1", "400", "4.70")), "")
	assert.Equal(t, map[string]string{"3400": "2237.20"}, r.balances())
}

func TestACorrectionThatBillsOnlyTheDifference(t *testing.T) {
	r := builtIn(t)
	r.posts(tubes("R-1", "300", "4.80"))
	r.posts(as("384", tubes("R-2", "10", "4.80"), "R-1"), `, "replaces": "none"`)
	assert.Equal(t, map[string]string{"3400": "1770.72"}, r.balances())
}

func TestACancellationFreesItsGoodsOnce(t *testing.T) {
	r := builtIn(t)
	r.posts(tubes("R-1", "400", "4.80"))
	r.posts(as("381", tubes("G-1", "400", "4.80"), "R-1"), "") // It does not say that it is one.
	r.posts(tubes("R-2", "400", "4.80"))
	r.stops(as("381", tubes("G-2", "400", "4.80"), "R-1"), "It is a credit")
	assert.Equal(t, map[string]string{"3400": "2284.80"}, r.balances())
}

func TestNumbersThatRestartEachYear(t *testing.T) {
	onEachDatabase(t, func(_ *testing.T, r *rig) {
		lastYears := tubes("001", "10", "4.80")
		lastYears.Date = "2025-01-10"
		r.posts(lastYears)
		r.posts(tubes("1", "20", "4.80"))
		r.stops(tubes("01", "30", "4.80"), "It is a duplicate of 1")
	})
}

func TestADeliveryThatIsBilledTwiceWhileAnotherIsOpen(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, r *rig) {
		r.posts(tubes("R-1", "200", "4.80"))
		again := strings.Replace(tubes("R-2", "200", "4.80").UBL(), "<b:IssueDate>2026-11-03", "<b:IssueDate>2026-11-20", 1)
		r.will(wire.Reject, "")
		assert.Equal(t, "refused", r.check(again))
		assert.Contains(t, value.JSON(r.tasks[0].Show), "It may be a duplicate of R-1")
		r.posts(as("380", tubes("R-3", "200", "4.80")))
	})
}

func TestARevisionUnderLastYearsNumberLeavesThisYearsFree(t *testing.T) {
	for name, revision := range map[string]struct {
		quantity, price string
		answers         []string
		balance         string
	}{
		"a correction":   {"10", "4.70", []string{""}, "170.17"},
		"a cancellation": {"-10", "4.80", nil, "114.24"},
	} {
		t.Run(name, func(t *testing.T) {
			r := builtIn(t)
			lastYears := tubes("1", "10", "4.80")
			lastYears.Date = "2025-12-10"
			r.posts(lastYears)
			r.posts(as("384", tubes("1", revision.quantity, revision.price), "1"), revision.answers...)

			r.posts(tubes("1", "30", "4.80"))
			cancellation := strings.Replace(as("384", tubes("1", "-30", "4.80"), "1").UBL(),
				"</a:InvoiceDocumentReference>", "<b:IssueDate>2026-11-03</b:IssueDate></a:InvoiceDocumentReference>", 1)
			assert.Equal(t, "posted", r.check(cancellation))
			r.posts(tubes("2", "20", "4.80"))
			assert.Equal(t, map[string]string{"3400": revision.balance}, r.balances())
		})
	}
}

func TestACollectiveInvoiceBillsEachOfItsOrders(t *testing.T) {
	onEachDatabase(t, func(_ *testing.T, r *rig) {
		r.withoutModel()
		frames := testkit.Line{Article: "TG-E2", Quantity: "40", Price: "142", Order: "PO-1004"}
		both := tubes("R-1", "400", "4.80")
		both.Order, both.Lines = "Best. PO-1001 Hr. Meier", append(both.Lines, frames)
		r.posts(both)
		r.stops(testkit.Invoice{Number: "R-2", Lines: []testkit.Line{frames}}, "bill a quantity of 80")
		r.stops(tubes("R-3", "400", "4.80"), "bill a quantity of 800")
	})
}

func TestAnOrderInASentenceCountsThoughItIsImportedLater(t *testing.T) {
	onEachDatabase(t, func(_ *testing.T, r *rig) {
		early := tubes("R-1", "10", "10")
		early.Order = "Best. 4500000116 Hr. Meier"
		r.posts(early, "")
		r.imports("order,line,supplier,article,quantity,price,service\n4500000116,1,70001,SR-30,10,10,yes")
		late := as("380", tubes("R-2", "10", "10"))
		late.Order = "4500000116"
		r.stops(late, "Other invoices bill 100.00")
	})
}

func TestWhatAPersonTiesToAnOrderCountsAsBilled(t *testing.T) {
	r := builtIn(t)
	r.withoutModel()
	loose := testkit.Invoice{Number: "R-1", Lines: []testkit.Line{{Article: "Rohr", Quantity: "400", Price: "4.80"}}}
	r.posts(loose, `, "order": "PO-1001", "cost_centre": "K7"`, `, "lines": [{"line": "1", "order_line": "1"}]`)
	assert.Equal(t, []string{"K7 Seen."}, r.books("select cost_centre || ' ' || note from invoices where status = 'posted'"))
	r.stops(tubes("R-2", "1", "4.80"), "bill a quantity of 401")
}

func TestAnInvoiceWithoutASureKeyWaitsForOne(t *testing.T) {
	r := builtIn(t)
	construction := tubes("R-1", "100", "4.80")
	construction.Untaxed = "AE"
	r.posts(construction, "", `, "tax_key": "526"`)
	assert.Equal(t, map[string]string{"3200 526": "480.00"}, r.balances())
}

func TestAnApproverCannotChooseAnAccountWithAnotherTax(t *testing.T) {
	r := builtIn(t)
	r.onTask(func(task wire.Task) {
		r.decide(task, wire.Approve, `{"account": "3300"}`)
		r.env.RegisterDelayedCallback(func() { r.decide(task, wire.Approve, `{"account": "4900"}`) }, time.Minute)
	})
	assert.Equal(t, "posted", r.check(r.sample("samples/6-large.xml")))
	assert.Contains(t, r.refusals[0], "works out another tax")
	assert.Equal(t, []string{"4900 9"}, slices.Collect(maps.Keys(r.balances())))
}

func TestASupplierIsFoundByAnySpellingOfItsVATID(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, r *rig) {
		r.makeBooks()
		for stored, stated := range map[string]string{"DE999000101": `"999 000 101", country: DE`, "999000101": "DE999000101", "CHE999000101MWST": "CHE-999.000.101 TVA"} {
			r.books("update suppliers set vat_id = '" + stored + "' where id = '70001'")
			assert.Equal(t, "70001", r.call("books.supplier", "{vat_id: "+stated+"}").(value.Object)["id"], stated)
		}
	})
}

func TestADatabaseThatFailsUnderAPostingPausesTheRun(t *testing.T) {
	r := builtIn(t)
	r.makeBooks()
	r.books("create trigger broken before update of status on invoices when new.status = 'posted' begin select raise(abort, 'no room'); end")
	r.onTask(func(task wire.Task) {
		assert.Equal(t, []any{wire.IncidentTask, "post"}, []any{task.Kind, task.Step})
		assert.Equal(t, []string{"draft"}, r.books("select status from invoices"))
		r.decide(task, wire.Reject, "")
	})
	failed(t, r.runFile("invoice-check", r.sample("samples/1-clean.xml")), wire.Rejected, "no room")
}

// makeBooks has the first call make the tables.
func (r *rig) makeBooks() { r.call("books.correspondence", `{"supplier": ""}`) }
