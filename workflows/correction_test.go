package workflows_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// recode gives these answers for the first entry, and approves what comes of them.
func (r *rig) recode(answers ...string) wire.Run {
	r.t.Helper()
	for _, answer := range answers {
		r.will(wire.Answer, answer)
	}
	return r.approved("invoice-recoding", `{"entry": 1, "reason": "Miscoded."}`)
}

func (r *rig) reverse(entry int) wire.Run {
	r.t.Helper()
	return r.approved("invoice-reversal", fmt.Sprintf(`{"entry": %d, "reason": "Wrong."}`, entry))
}

// beforeApproval runs a statement on the books while the next task waits, and then approves that task.
func (r *rig) beforeApproval(statement string) {
	r.onTask(func(task wire.Task) {
		r.books(statement)
		r.decide(task, wire.Approve, "")
	})
}

func TestARecodingIsHeldToTheListsAndReachesTheExport(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, r *rig) {
		r.posts(tubes("1", "100", "4.80"))
		r.books("insert into list_items (list, code) values ('accounts', '3400'), ('accounts', '4930')")
		run := r.recode(`{"account": "4999"}`, `{"split": [{"net": 400, "account": "4930"}]}`, `{"account": "3400"}`,
			`{"cost_centre": "100", "split": [{"net": 400, "account": "4930"}, {"net": 80}]}`)
		assert.Equal(t, "recoded", field(t, run, "outcome"))
		for at, code := range []string{"not_in_list", "split_does_not_add_up", "nothing_changes"} {
			assert.Contains(t, value.JSON(r.tasks[at+1].Show), code)
		}
		assert.Equal(t, []string{"controller"}, r.tasks[4].Roles)
		assert.Equal(t, []string{"Miscoded."}, r.books("select reason from recodings"))
		assert.Equal(t, map[string]string{"4930 9": "476.00", "3400": "95.20"}, r.balances())
		assert.Equal(t, "571.20", r.pay().total())
		assert.Contains(t, value.JSON(r.recode().Result), "exported_before")
	})
}

func TestAnExportThatOvertakesARecodingStopsIt(t *testing.T) {
	r := builtIn(t)
	r.posts(tubes("1", "100", "4.80"))
	r.will(wire.Answer, `{"account": "4930"}`)
	r.beforeApproval("update invoices set export = 'first'")
	assert.Contains(t, value.JSON(r.recode().Result), "exported_before")
	assert.Equal(t, []string{"3400"}, r.books("select account from invoices"))
}

func TestAReversedInvoiceCanBePostedAgain(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, r *rig) {
		all := tubes("1", "400", "4.80")
		r.posts(all)
		assert.Equal(t, map[string]string{"3400": "2284.80"}, r.balances())
		assert.Equal(t, "reversed", field(t, r.reverse(1), "outcome"))
		assert.Equal(t, map[string]string{"3400": "-2284.80"}, r.balances())
		assert.Equal(t, "nothing", r.pay().total())
		assert.Contains(t, value.JSON(r.reverse(1).Result), "taken_back_before")
		assert.Contains(t, value.JSON(r.reverse(2).Result), "only_takes_back")

		r.stops(all, "reversed_before")
		r.posts(all, "")
		assert.Equal(t, "refused", r.check(all.UBL()), "it is a duplicate again")
		assert.Equal(t, "2284.80", r.pay().total())
		assert.ElementsMatch(t, []string{"reversed 2284.80", "reversal -2284.80"}, r.listed("books.register", "{state: reversed}", "state", "total"))
	})
}

func TestAReversalMindsThePaymentFile(t *testing.T) {
	t.Run("what is paid is netted", func(t *testing.T) {
		onEachDatabase(t, func(t *testing.T, r *rig) {
			r.posts(withDiscount(tubes("1", "100", "4.80")))
			assert.Equal(t, "559.78", r.pay().total())
			assert.Contains(t, value.JSON(r.reverse(1).Result), "reversed_in_file")
			r.posts(tubes("2", "400", "4.80"))
			assert.Equal(t, "1725.02", r.pay().total(), "2284.80, less the 559.78 that were paid")
		})
	})
	t.Run("unless the file is withdrawn", func(t *testing.T) {
		r := builtIn(t)
		r.posts(tubes("1", "100", "4.80"))
		file := r.pay()
		field(t, r.reverse(1), "entry")
		field(t, r.withdraw(file), "summary")
		assert.Equal(t, "nothing", r.pay().total())
		assert.Equal(t, []string{"settled", "settled"}, r.books(paymentStates))
	})
	t.Run("a file that gets there first is shown to the controller", func(t *testing.T) {
		r := builtIn(t)
		r.posts(tubes("1", "100", "4.80"))
		r.beforeApproval("update invoices set payment = 'in_file'")
		field(t, r.reverse(1), "entry")
		require.Len(t, r.tasks, 2)
		assert.Contains(t, value.JSON(r.tasks[1].Show), "reversed_in_file")
		assert.Equal(t, []string{"in_file", "open"}, r.books(paymentStates))
	})
}

func TestAReversalFreesAPeriodAndAnAdvance(t *testing.T) {
	r := builtIn(t)
	r.lists("Vertrag;Kreditor;Brutto;Turnus;Beginn;Konto\nM-1;70001;1.190,00;Vierteljährlich;01.02.2026;4210")
	r.posts(service("Q-1", "2026-02-03", "1000"))
	field(t, r.reverse(1), "entry")
	r.posts(service("X-2", "2026-04-30", "1000"))

	r.posts(as("386", tubes("A-1", "1", "500")), "")
	for _, number := range []string{"S-1", "T-2"} {
		final := tubes(number, "400", "4.80")
		final.Prepaid = "595"
		r.posts(final)
		assert.Equal(t, "reversed", field(t, r.approved("invoice-reversal", `{"invoice": "`+number+`", "reason": "Wrong."}`), "outcome"))
	}
	assert.Equal(t, map[string]string{"4210 9": "1190.00", "1518": "595.00"}, r.balances())
}

func TestReversingACreditOrACorrection(t *testing.T) {
	r := builtIn(t)
	r.withoutModel()
	r.posts(tubes("1", "100", "4.80"))
	r.posts(as("384", tubes("1K", "100", "4.00"), "1"), "")
	r.posts(tubes("2", "10", "4.80"))
	r.posts(as("381", tubes("G", "1", "4.80")), "")
	assert.Contains(t, value.JSON(r.reverse(1).Result), "taken_back_before")
	for _, number := range []string{"1K", "G"} {
		assert.Equal(t, "reversed", field(t, r.approved("invoice-reversal", `{"invoice": "`+number+`", "reason": "Wrong."}`), "outcome"))
	}
	assert.Equal(t, map[string]string{"3400": "57.12"}, r.balances())
	assert.Equal(t, "57.12", r.pay().total())
}

func TestAPostingOfReleaseOneCanBeCorrected(t *testing.T) {
	r := withReleaseOne(t)
	for _, number := range []string{"1", "2"} {
		require.Equal(t, "posted", field(t, r.runFile("old-check", tubes(number, number+"00", "4.80").UBL()), "outcome"))
	}
	assert.Equal(t, "recoded", field(t, r.recode(`{"account": "4930"}`), "outcome"))
	assert.Contains(t, value.JSON(r.reverse(2).Result), "payment_unconfirmed")
	field(t, r.mark("2", "paid"), "summary")
	assert.Equal(t, "reversed", field(t, r.reverse(2), "outcome"))
	assert.Equal(t, map[string]string{"4930 9": "571.20"}, r.balances())
	r.posts(tubes("3", "300", "4.80"))
	assert.Equal(t, "571.20", r.pay().total(), "1713.60, less the 1142.40 that were paid")
}

func TestACutoverKeepsTheCreditOfAReversal(t *testing.T) {
	r := builtIn(t)
	r.posts(tubes("1", "100", "4.80"))
	field(t, r.mark("1", "paid"), "summary")
	field(t, r.reverse(1), "entry")
	field(t, r.approved("payment-cutover", `{"paid_until": "2026-12-31"}`), "summary")
	assert.Equal(t, []string{"paid", "open"}, r.books(paymentStates))
}
