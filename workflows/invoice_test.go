package workflows_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/storage/store"
	"github.com/bridle/bridle/internal/testing/testkit"
)

func (r *rig) runFile(workflow, content string) wire.Run {
	r.t.Helper()
	db, err := store.Open(r.t.Context(), filepath.Join(r.dir, "bridle.db"))
	require.NoError(r.t, err)
	hash, err := store.New(db).PutBlob(r.t.Context(), []byte(content))
	require.NoError(r.t, errors.Join(err, db.Close()))
	return r.runWith(workflow, value.JSON(value.Object{"file": value.File{Name: "file", Size: len(content), SHA256: hash}}))
}

// check returns the outcome of an invoice.
func (r *rig) check(content string) any {
	r.t.Helper()
	return field(r.t, r.runFile("invoice-check", content), "outcome")
}

func (r *rig) sample(name string) string {
	content, err := os.ReadFile(filepath.Join(r.dir, name))
	require.NoError(r.t, err)
	return string(content)
}

func (r *rig) imports(content string) { field(r.t, r.runImport(content), "summary") }

// runImport has a second person confirm any new bank account, and forgets that task.
func (r *rig) runImport(content string) wire.Run {
	r.t.Helper()
	otherwise, isConfirmation := r.otherwise, func(task wire.Task) bool { return task.Tool == "books.set_accounts" }
	r.otherwise = func(task wire.Task) {
		if assert.True(r.t, isConfirmation(task), task.Title) {
			r.decide(task, wire.Approve, "")
		}
	}
	defer func() { r.otherwise, r.tasks = otherwise, slices.DeleteFunc(r.tasks, isConfirmation) }()
	return r.runFile("books-import", content)
}

func (r *rig) withoutModel() {
	for range 2 {
		r.edit("bridle.yaml", r.model.URL, "${env.BRIDLE_TEST_UNSET}")
	}
}

// approveAll has as many people approve each task as it needs.
func (r *rig) approveAll() {
	r.otherwise = func(task wire.Task) {
		for person := range max(task.Lacking, 1) {
			r.user = wire.Decider{Name: fmt.Sprint("person-", person), Roles: []string{wire.Admin}}
			r.decide(task, wire.Approve, "")
		}
	}
}

func bill(number, order, article, quantity, price string) string {
	return testkit.Invoice{Number: number, Order: order, Lines: []testkit.Line{{Article: article, Quantity: quantity, Price: price}}}.UBL()
}

func TestCumulativeBilling(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, r *rig) {
		r.withoutModel()
		r.edit("bridle.yaml", "price_percent: 2 ", "price_percent: 10 ")
		r.edit("bridle.yaml", "price_amount: 100", "")
		r.edit("bridle.yaml", "total_percent: 2 ", "total_percent: 15 ")
		r.edit("bridle.yaml", "approval_limit: 10000", "approval_limit: 20000")
		r.imports("order,line,supplier,article,quantity,price,service\nPO-9,1,70001,X,1000,10.00,yes")

		assert.Equal(t, "posted", r.check(bill("1", "PO-9", "X", "800", "10.80")))
		assert.Equal(t, "posted", r.check(bill("2", "PO-9", "X", "100", "10.80")))
		r.will(wire.Reject, "")
		assert.Equal(t, "refused", r.check(bill("3", "PO-9", "X", "200", "10.80")))
		assert.Contains(t, value.JSON(r.tasks[0].Show), "bill 11880.00 for 10000.00 ordered")
	})
}

func TestAnAgentsVerdictNeedsAPerson(t *testing.T) {
	for name, approved := range map[string]bool{"its yes": true, "its no": false} {
		t.Run(name, func(t *testing.T) {
			r := builtIn(t)
			r.model.Will(testkit.Call("books_correspondence", "{}"), testkit.Say(fmt.Sprintf(`{"approved": %t, "reason": "See the note."}`, approved)))
			r.will(wire.Reject, "")
			assert.Equal(t, "refused", r.check(r.sample("samples/5-over-tolerance.xml")))
			assert.Contains(t, r.told()[0], "steel surcharge")
			assert.Equal(t, []string{"released"}, r.books("select status from invoices"))
		})
	}
}

func TestMissingGoods(t *testing.T) {
	late := testkit.Invoice{Number: "1", Order: "PO-1001", Terms: "#SKONTO#TAGE=14#PROZENT=2.00#", Lines: []testkit.Line{{Article: "SR-30", Quantity: "400", Price: "4.80"}}}.UBL()
	const oneShort = "receipt,order,line,quantity\nGR-501,PO-1001,1,399"
	t.Run("the receipt ends the wait", func(t *testing.T) {
		onEachDatabase(t, func(t *testing.T, r *rig) {
			r.imports(oneShort)
			r.after(3*day+time.Hour, func() {
				r.books("insert into receipts values ('GR-9', 'PO-1001', '1', '1', null, '101')")
				r.send("goods-received", "PO-1001", nil)
			})
			run := r.runFile("invoice-check", late)
			assert.Equal(t, "posted", field(t, run, "outcome"))
			assert.Equal(t, 3*day+time.Hour, took(run))
		})
	})
	t.Run("or the deadline does", func(t *testing.T) {
		onEachDatabase(t, func(t *testing.T, r *rig) {
			r.imports(oneShort)
			r.will(wire.Reject, "")
			assert.Equal(t, 10*day, took(r.runFile("invoice-check", late)))
			assert.Contains(t, value.JSON(r.tasks[0].Show), "399 were received")
			assert.Equal(t, &wire.BestBy{Date: "2026-11-17", For: "the cash discount"}, r.tasks[0].BestBy)
		})
	})
}

func TestGoodsThatGoBackDuringApprovalAreNotPaid(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, r *rig) {
		r.beforeApproval("insert into receipts values ('GR-505', 'PO-1005', '1', '-1', null, '122')")
		assert.Contains(t, field(t, r.runFile("invoice-check", r.sample("samples/6-large.xml")), "summary"), "goods have gone back")
		assert.Equal(t, []string{"released"}, r.books("select status from invoices"))
	})
}

func TestAnInvoiceThatCameBeforeItsOrderStillCounts(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, r *rig) {
		r.will(wire.Approve, "")
		assert.Equal(t, "posted", r.check(bill("1", "po 9", "X", "60", "10")))
		r.imports("order,line,supplier,article,quantity,price,service\nPO-9,1,70001,X,100,10,yes")
		assert.Equal(t, "posted", r.check(bill("2", "PO-9", "X", "40", "10")))
		r.will(wire.Reject, "")
		assert.Equal(t, "refused", r.check(bill("3", "PO-9", "X", "50", "10")))
		assert.Contains(t, value.JSON(r.tasks[len(r.tasks)-1].Show), "Other invoices bill 600.00 on this order")
	})
}

func TestALineThatMatchedNothingStillCounts(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, r *rig) {
		r.withoutModel()
		r.will(wire.Approve, "")
		lines := []testkit.Line{{Article: "SR-30", Quantity: "1", Price: "4.80"}, {Article: "Tube", Quantity: "399", Price: "4.80"}, {Article: "GF-140", Quantity: "120", Price: "11.50"}}
		assert.Equal(t, "posted", r.check(testkit.Invoice{Number: "1", Order: "PO-1001", Lines: lines}.UBL()))
		r.will(wire.Reject, "")
		assert.Equal(t, "refused", r.check(bill("2", "PO-1001", "SR-30", "399", "4.80")))
	})
}

func TestAnApproverChangesTheAccountButNotTheTotal(t *testing.T) {
	r := builtIn(t)
	r.onTask(func(task wire.Task) {
		r.decide(task, wire.Approve, `{"total": 1}`)
		r.env.RegisterDelayedCallback(func() { r.decide(task, wire.Approve, `{"account": "4900"}`) }, time.Minute)
	})
	assert.Equal(t, "posted", r.check(r.sample("samples/6-large.xml")))
	assert.Contains(t, r.refusals[0], "an edit cannot change")
	assert.Equal(t, []string{"4900"}, r.books("select account from invoices"))
}

func TestANumberWithoutItsSeparatorsIsNoticed(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, r *rig) {
		assert.Equal(t, "posted", r.check(bill("RE-2026-0077", "PO-1001", "SR-30", "10", "4.80")))
		r.will(wire.Reject, "")
		assert.Equal(t, "refused", r.check(bill("RE20260077", "PO-1001", "SR-30", "11", "4.80")))
	})
}

func TestASupplierWithoutAVATIDIsFoundByItsName(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, r *rig) {
		r.imports("id,name,iban\n70001,Müller GmbH,DE46999900010000004100")
		r.books("update suppliers set vat_id = null where id = '70001'")
		from := strings.NewReplacer("Nordrohr Stahl GmbH", "MÜLLER GMBH").Replace
		assert.Equal(t, "posted", r.check(from(bill("1", "PO-1001", "SR-30", "10", "4.80"))))
		r.books("update suppliers set vat_id = null, name = 'Müller GmbH' where id = '70002'")
		r.will(wire.Answer, `{"action": "pick_supplier", "supplier": "70001"}`)
		assert.Equal(t, "posted", r.check(from(bill("2", "PO-1001", "SR-30", "20", "4.80"))))
		assert.Contains(t, value.JSON(r.tasks[0].Show), "shares its name")
	})
}

func TestAnImportKeepsWhatItDoesNotSpeakOf(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, r *rig) {
		r.imports("receipt,order,line,quantity,movement\nGR-501,PO-1001,1,20,122")
		r.imports("receipt,order,line,quantity\nGR-501,PO-1001,1,400")
		assert.Equal(t, []string{"400 2026-11-02", "-20 -"}, r.books("select quantity || ' ' || coalesce(cast(day as text), '-') from receipts where number = 'GR-501' and line = '1' order by movement"))

		r.imports("receipt,order,line,quantity,movement\nGR-7,PO-1001,1,10,105")
		failed(t, r.runFile("books-import", "receipt,order,line,quantity\nGR-7,PO-1001,1,10"), wire.Failed, "export that column too")

		r.imports("order,line,supplier,quantity,price,deleted\n0047,1,70001,5,1,x")
		r.imports("order,line,supplier,quantity,price\n0047,1,70001,5,1")
		assert.Equal(t, []string{"0047"}, r.books("select order_number from order_lines where deleted"))
		failed(t, r.runFile("books-import", "order,line,supplier,quantity,price\n47,1,70001,5,1"), wire.Failed, "row 2: order 47 is in the books as 0047")
	})
}

func TestOnlyReturnedGoodsCanBeBilledAgain(t *testing.T) {
	for returned, outcome := range map[bool]string{true: "posted", false: "refused"} {
		t.Run(outcome, func(t *testing.T) {
			onEachDatabase(t, func(t *testing.T, r *rig) {
				r.withoutModel()
				assert.Equal(t, "posted", r.check(bill("1", "PO-1001", "SR-30", "400", "4.80")))
				r.will(wire.Answer, fmt.Sprintf(`{"approved": true, "goods_returned": %t}`, returned))
				assert.Equal(t, "posted", r.check(bill("2", "PO-1001", "SR-30", "-10", "4.80")))
				if !returned {
					r.will(wire.Reject, "")
				}
				assert.Equal(t, outcome, r.check(bill("3", "PO-1001", "SR-30", "10", "4.80")))
			})
		})
	}
}

func TestImporting(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, r *rig) {
		everything := func() []string {
			return r.books(`select concat_ws(' ', id, name, ibans) from suppliers union all select concat_ws(' ', order_number, line, quantity, price, per) from order_lines
				union all select concat_ws(' ', number, quantity, day) from receipts union all select cast(count(*) as text) from orders order by 1`)
		}
		all := func() {
			for _, name := range []string{"1-suppliers.csv", "2-orders.csv", "3-receipts.csv"} {
				r.imports(r.sample("imports/" + name))
			}
		}
		all()
		once := everything()
		assert.Contains(t, once, "PO-1007 10 1200 640 100")
		all()
		r.imports("order,line,supplier,quantity,price\nPO-1007,10,70006,1200,640") // without its price unit
		failed(t, r.runFile("books-import", "receipt,order,line,quantity,unit\nGR-8,PO-1007,20,1,Stk"), wire.Failed, "row 2: it is in C62, but the order is in KGM")
		failed(t, r.runFile("books-import", "receipt,order,line,quantity\nGR-8,PO-1007,20,1\nGR-8,PO-1007,30,1"), wire.Failed, "row 3: order PO-1007 has no line 30")
		assert.Equal(t, once, everything())

		changed := field(t, r.runImport("id,name,iban\n70001,Nordrohr,DE63999900020000005200"), "changed_accounts")
		assert.Equal(t, `[{"before":["DE46999900010000004100"],"id":"70001","now":["DE63999900020000005200"],"supplier":"Nordrohr Stahl GmbH"}]`, value.JSON(changed))
	})
}

func TestEachInvoiceIsExportedOnce(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, r *rig) {
		exported := func() string { return value.JSON(field(t, r.runWith("invoice-export", "{}"), "invoices")) }
		r.check(r.sample("samples/1-clean.xml"))
		r.check(r.sample("samples/3-within-tolerance.xml"))
		assert.Equal(t, "2", exported())
		assert.Equal(t, "0", exported())

		r.check(r.sample("samples/2-clean-part-delivery.xml"))
		r.edit("bridle.yaml", "adviser: 1001", "adviser: unknown")
		failed(t, r.runWith("invoice-export", "{}"), wire.Invalid, "adviser")
		r.edit("bridle.yaml", "adviser: unknown", "adviser: 1001")
		r.books("update invoices set account = 'Fabrics', bookings = null")
		assert.Contains(t, value.JSON(field(t, r.runWith("invoice-export", "{}"), "warnings")), "Fabrics", "a failed export leaves its invoices to the next")
	})
}

func TestEverySampleInvoiceComesToItsEnd(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, r *rig) {
		r.withoutModel()
		r.approveAll()
		samples, err := os.ReadDir(filepath.Join(r.dir, "samples"))
		require.NoError(t, err)
		var outcomes []any
		for _, sample := range samples {
			outcomes = append(outcomes, r.check(r.sample("samples/"+sample.Name())))
		}
		assert.Equal(t, []any{"posted", "posted", "posted", "refused", "posted", "posted"}, outcomes)
		assert.Equal(t, []string{"5"}, r.books("select count(*) from invoices where status = 'posted'"))
	})
}

func TestAnAccountThatCannotBeCheckedGoesToAPerson(t *testing.T) {
	for code, account := range map[string]string{"iban_check_digits": "DE46999900010000004101", "not_an_iban": "DE4699990001"} {
		t.Run(code, func(t *testing.T) {
			r := builtIn(t)
			r.will(wire.Reject, "")
			run := r.runFile("invoice-check", strings.Replace(bill("1", "PO-1001", "SR-30", "10", "4.80"), "DE46999900010000004100", account, 1))
			assert.Contains(t, value.JSON(r.tasks[0].Show), account)
			assert.Contains(t, value.JSON(field(t, run, "findings")), `"code":"`+code+`"`)
			assert.Equal(t, []string{"released"}, r.books("select status from invoices"))
		})
	}
}

// At any moment, one of these zones has another date than UTC.
func TestAnInvoiceIsPostedOnTheProjectsDate(t *testing.T) {
	for _, name := range []string{"Pacific/Kiritimati", "Etc/GMT+12"} {
		t.Run(name, func(t *testing.T) {
			onEachDatabase(t, func(t *testing.T, r *rig) {
				zone, err := time.LoadLocation(name)
				require.NoError(t, err)
				today := func() string { return time.Now().In(zone).Format(time.DateOnly) }
				r.edit("bridle.yaml", "Europe/Berlin", name)
				before := today()
				r.check(r.sample("samples/1-clean.xml"))
				assert.Contains(t, []string{before, today()}, r.books("select cast(posted_on as text) from invoices")[0])
			})
		})
	}
}

func TestBooksThatLackAColumnPauseAPostingAndDoNotRefuseIt(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, r *rig) {
		r.beforeApproval("alter table invoices rename cost_centre to lost")
		r.onTask(func(task wire.Task) {
			assert.Equal(t, wire.BlockedTask, task.Kind)
			assert.Equal(t, []string{"draft"}, r.books("select status from invoices"))
			r.books("alter table invoices rename lost to cost_centre")
			r.decide(task, wire.Approve, "")
		})
		assert.Equal(t, "posted", r.check(r.sample("samples/6-large.xml")))
		assert.Equal(t, []string{"posted"}, r.books("select status from invoices"))
	})
}

func TestAmountsAndQuantitiesKeepEveryDigit(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, r *rig) {
		r.approveAll()
		assert.Equal(t, "posted", r.check(bill("1", "PO-9", "X", "1", "12345678901234567.89")))
		r.imports("order,line,supplier,article,quantity,price\nPO-9,1,70001,X,1,1\nPO-8,1,70001,X,1.0000001,100")
		assert.Equal(t, "[12345678901234567.89]", value.JSON(r.call("books.order", `{"number": "PO-9"}`).(value.Object)["unmatched"]))
		assert.Empty(t, r.call("books.similar_invoices", `{"supplier": "70001", "key": "2", "total": 14691357892469135.78, "run": ""}`))
		assert.Len(t, r.call("books.similar_invoices", `{"supplier": "70001", "key": "2", "total": 14691357892469135.790, "run": ""}`), 1)

		r.imports("receipt,order,line,quantity\nGR-8,PO-8,1,1.0000001")
		r.edit("bridle.yaml", "approval_limit: 10000", "approval_limit: 1")
		r.beforeApproval("insert into receipts values ('GR-8', 'PO-8', '1', '-0.0000001', null, '122')")
		assert.Contains(t, field(t, r.runFile("invoice-check", bill("2", "PO-8", "X", "1.0000001", "100")), "summary"), "goods have gone back")
	})
}

// call returns what a tool gives a workflow of one step.
func (r *rig) call(tool, args string) any {
	r.t.Helper()
	testkit.Write(r.t, r.dir, fmt.Sprintf("-- workflows/call.yaml --\nname: call\nsteps: [{id: it, call: %s, with: %s}]\nresult: {gives: '${steps.it}'}", tool, args))
	return field(r.t, r.runWith("call", "{}"), "gives")
}
