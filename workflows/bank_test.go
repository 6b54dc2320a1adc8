package workflows_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bridle/bridle/internal/apps/payables/payment"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/testkit"
)

const (
	ourIBAN   = "DE97999900000000001000"
	paidItems = "select number from open_items where paid order by number"
)

// statement imports one day of December, and counts its lines as matched/known/open. It leaves the open ones unassigned.
func (r *rig) statement(day int, bookings ...testkit.Booking) string {
	r.t.Helper()
	r.otherwise = func(task wire.Task) { r.decide(task, wire.Reject, "") }
	summary := field(r.t, r.runFile("bank-import", testkit.Statement(ourIBAN, fmt.Sprint("2026-12-", day), bookings...)), "summary")
	var lines, matched, known, open int
	_, err := fmt.Sscanf(summary.(string), "Lines: %d. Matched: %d. Imported before: %d. To be assigned: %d.", &lines, &matched, &known, &open)
	assert.NoError(r.t, err)
	return fmt.Sprintf("%d/%d/%d", matched, known, open)
}

// assign gives these answers for the one open line, and approves.
func (r *rig) assign(answers ...string) {
	r.t.Helper()
	for _, answer := range answers {
		r.will(wire.Answer, `{"explanation": "Seen.", `+answer+`}`)
	}
	r.will(wire.Approve, "")
	line := r.books("select id from bank_lines where state = 'open'")[0]
	assert.Equal(r.t, "assigned", field(r.t, r.runWith("bank-line", fmt.Sprintf(`{"line": %q}`, line)), "outcome"))
}

func bankRig(t *testing.T, test func(*testing.T, *rig)) {
	onEachDatabase(t, func(t *testing.T, r *rig) {
		r.withoutModel()
		test(t, r)
	})
}

func TestAStatementMarksAFileAsPaidOnce(t *testing.T) {
	bankRig(t, func(t *testing.T, r *rig) {
		r.posts(tubes("1", "10", "4.80"))
		r.check(r.sample("samples/2-clean-part-delivery.xml"))
		p := r.pay()
		debits := p.sepa.Debits()
		assert.Equal(t, "1/0/0", r.statement(18, debits[0]))
		assert.Equal(t, []string{"paid", "in_file"}, r.books(paymentStates))
		assert.Equal(t, "1/1/0", r.statement(18, debits[1], debits[0]))
		assert.Equal(t, "0/2/0", r.statement(18, debits...))
		failed(t, r.withdraw(p), wire.Failed, "cannot be withdrawn")
		failed(t, r.mark("1", "unpaid"), wire.Rejected, "a statement shows")

		assert.Equal(t, "0/0/1", r.statement(21, debits[0]), "the bank got the file twice")
		r.assign(`"is_for": "other"`)
		assert.Contains(t, value.JSON(r.tasks[len(r.tasks)-1].Show), "may have been paid twice")
	})
}

func TestATransferThatComesBackIsBlocked(t *testing.T) {
	bankRig(t, func(t *testing.T, r *rig) {
		r.posts(tubes("1", "4", "4.80"))
		r.posts(tubes("2", "6", "4.80"))
		p := r.pay()
		back := testkit.Booking{Amount: "57.12", Reference: p.sepa.Transfers[0].Reference, Returned: "AC04"}
		assert.Equal(t, "2/0/0", r.statement(18, back, p.sepa.BatchDebit()))
		assert.Equal(t, "The payment came back: AC04", string(r.pay().LeftOut[0].Note))

		r.mark("1", "unblocked")
		p = r.pay()
		assert.Equal(t, "0/0/1", r.statement(21, testkit.Booking{Amount: "-57.12", Purpose: "Sammler"}))
		r.assign(`"is_for": "payment_file", "numbers": ["` + p.sepa.ID + `"]`)
		assert.Equal(t, []string{"paid", "paid"}, r.books(paymentStates))

		assert.Equal(t, "0/0/1", r.statement(22, testkit.Booking{Amount: "54.12", Reference: p.sepa.Transfers[0].Reference, Returned: "AC01"}))
		r.assign(`"is_for": "returned_payment", "numbers": ["1"], "difference": "other"`)
		assert.Equal(t, []payment.Reason{payment.Blocked, payment.Blocked}, r.pay().reasons())
	})
}

func TestAWithdrawnFileThatWasSentAfterAllIsNotPaidAgain(t *testing.T) {
	bankRig(t, func(t *testing.T, r *rig) {
		r.posts(tubes("1", "10", "4.80"))
		first := r.pay()
		r.withdraw(first)
		second := r.pay()
		r.withdraw(second)
		assert.Equal(t, "1/0/0", r.statement(18, first.sepa.BatchDebit()))
		assert.Equal(t, "nothing_due", r.pay().Outcome)
		assert.Equal(t, "0/0/1", r.statement(21, second.sepa.BatchDebit()))
	})
}

func TestInvoicesThatArePaidOutsideAFile(t *testing.T) {
	bankRig(t, func(t *testing.T, r *rig) {
		r.posts(tubes("R-1", "10", "4.80"))
		r.posts(tubes("R-2", "20", "4.80"))
		byHand := testkit.Booking{Amount: "-57.12", IBAN: nordrohrsIBAN, Purpose: "Rechnung r 1", Reference: "X"}
		assert.Equal(t, "1/0/0", r.statement(18, byHand))
		byHand.Amount, byHand.Returned = "57.12", "MD06"
		assert.Equal(t, "1/0/0", r.statement(19, byHand))
		assert.Equal(t, []string{"open", "open"}, r.books(paymentStates))

		assert.Equal(t, "0/0/1", r.statement(20, testkit.Booking{Amount: "-167.93", IBAN: nordrohrsIBAN, Purpose: "R-1 R-2"}))
		const both = `"is_for": "supplier_invoices", "numbers": ["R-1", "R-2", "r2"]`
		r.assign(both, both+`, "difference": "discount"`)
		assert.Contains(t, value.JSON(r.tasks[len(r.tasks)-2]), "That comes to 171.36, but the line has 167.93")
		assert.Equal(t, []string{"1.14", "2.29"}, r.books("select discount from payment_items where live order by invoice"))

		r.posts(tubes("R-3", "30", "4.80"))
		elsewhere := testkit.Booking{Amount: "-171.36", Name: "Nordrohr Stahl GmbH", IBAN: "DE63999900990000005200", Purpose: "R-3"}
		assert.Equal(t, "0/0/1", r.statement(21, elsewhere), "the name is right, but the account is not")
	})
}

func TestCustomersPayOurInvoices(t *testing.T) {
	bankRig(t, func(t *testing.T, r *rig) {
		both := testkit.Booking{Amount: "5057.50", Purpose: "RE AR2041, ar-2057 danke"}
		assert.Equal(t, "1/0/0", r.statement(18, both))
		assert.Equal(t, []string{"AR-2041", "AR-2057"}, r.books(paidItems))
		both.Amount, both.Returned = "-5057.50", "DUPL"
		assert.Equal(t, "1/0/0", r.statement(19, both))
		assert.Empty(t, r.books(paidItems))

		assert.Equal(t, "0/0/1", r.statement(20, testkit.Booking{Amount: "4000.00", Purpose: "AR-2041"}))
		r.assign(`"is_for": "our_invoices", "numbers": ["AR-2041"], "difference": "still_open"`)
		assert.Equal(t, []string{"165.00"}, r.books("select amount from open_items where number = 'AR-2041' and not paid"))
		assert.Equal(t, "1/0/0", r.statement(21, testkit.Booking{Amount: "165.00", Purpose: "Rest AR-2041"}))

		assert.Equal(t, "0/0/1", r.statement(22, testkit.Booking{Amount: "-165.00", Purpose: "Storno"}))
		r.assign(`"is_for": "returned_payment", "numbers": ["AR-2041"]`)
		assert.Empty(t, r.books(paidItems))
	})
}

func TestAStatementTellsTheRemindersToEnd(t *testing.T) {
	r := builtIn(t)
	r.statement(18, testkit.Booking{Amount: "4165.00", Purpose: "AR-2041"})
	r.books("update open_items set paid = false") // So that only the event can end them.
	assert.Equal(t, "paid", field(t, r.runWith("dunning-item", `{"number": "AR-2041"}`), "outcome"))
}

func TestAFileThatAnOpenLineNamesCannotBeWithdrawn(t *testing.T) {
	bankRig(t, func(t *testing.T, r *rig) {
		r.posts(tubes("1", "10", "4.80"))
		p := r.pay()
		assert.Equal(t, "0/0/1", r.statement(18, testkit.Booking{Amount: "-57.42", Batch: p.sepa.ID, Purpose: "With a fee"}))
		failed(t, r.withdraw(p), wire.Rejected, "the bank has got it")
	})
}

func TestADirectDebitIsLeftOutAndThenMatchedByItsName(t *testing.T) {
	r := builtIn(t)
	collected := strings.Replace(tubes("R-1", "10", "4.80").UBL(), "<a:PaymentMeans>", "<a:PaymentMeans><b:PaymentMeansCode>59</b:PaymentMeansCode>", 1)
	assert.Equal(t, "posted", r.check(collected))
	assert.Equal(t, []payment.Reason{payment.Collected}, r.pay().reasons())
	assert.Equal(t, "1/0/0", r.statement(18, testkit.Booking{Amount: "-57.12", Name: "NORDROHR STAHL GMBH", IBAN: otherIBAN, Purpose: "R-1"}))
	assert.Equal(t, []string{"paid"}, r.books(paymentStates))
}
