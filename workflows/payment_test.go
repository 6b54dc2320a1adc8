package workflows_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/apps/payables/payment"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/testkit"
)

const paymentStates = "select coalesce(payment, 'unconfirmed') from invoices where status = 'posted' order by id"

type paymentRun struct {
	Outcome  string
	Files    []value.File
	LeftOut  []payment.LeftOut `json:"left_out"`
	Warnings []string
	sepa     testkit.SEPAFile
	content  []byte
}

// pay approves whatever is proposed for the next months.
func (r *rig) pay() (p paymentRun) {
	r.t.Helper()
	run := r.approved("payment-run", `{"until": "2027-06-30"}`)
	require.Nil(r.t, run.Error)
	require.NoError(r.t, value.Convert(run.Result, &p))
	if len(p.Files) > 0 {
		content, err := r.store.Blob(r.t.Context(), p.Files[0].SHA256)
		require.NoError(r.t, err)
		p.sepa, p.content = testkit.ReadSEPA(r.t, content), content
	}
	return p
}

func (p paymentRun) total() string { return cmp.Or(p.sepa.Total, "nothing") }

func (p paymentRun) reasons() (all []payment.Reason) {
	for _, item := range p.LeftOut {
		all = append(all, item.Reason)
	}
	return all
}

// approved runs a workflow whose approvals are all given.
func (r *rig) approved(workflow, input string) wire.Run {
	r.t.Helper()
	r.otherwise = func(task wire.Task) { r.decide(task, wire.Approve, "") }
	return r.runWith(workflow, input)
}

func (r *rig) mark(number, mark string) wire.Run {
	r.t.Helper()
	return r.approved("invoice-payment", fmt.Sprintf(`{"invoice": %q, "mark": %q, "reason": "Said so."}`, number, mark))
}

func (r *rig) withdraw(p paymentRun) wire.Run {
	r.t.Helper()
	return r.approved("payment-withdrawal", fmt.Sprintf(`{"payment_file": %q, "reason": "Never sent."}`, p.sepa.ID))
}

// withDiscount can have 2 percent off until 21 December, three days after a rig's start.
func withDiscount(i testkit.Invoice) testkit.Invoice {
	i.Date, i.Terms = "2026-12-07", "#SKONTO#TAGE=14#PROZENT=2.00#"
	return i
}

func TestTheSamplesArePaidOnce(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, r *rig) {
		for _, name := range []string{"1-clean", "2-clean-part-delivery", "3-within-tolerance"} {
			require.Equal(t, "posted", r.check(r.sample("samples/"+name+".xml")))
		}
		first := r.pay()
		assert.Equal(t, "8443.05", first.total())
		assert.Equal(t, []string{"controller"}, r.tasks[0].Roles)
		assert.Equal(t, "nothing_due", r.pay().Outcome)

		field(t, r.withdraw(first), "summary")
		second := r.pay()
		assert.Equal(t, "8443.05", second.total())
		assert.NotEqual(t, first.sepa.ID, second.sepa.ID)
		assert.Equal(t, []string{"in_file", "in_file", "in_file"}, r.books(paymentStates))
		testkit.ValidateSEPA(t, second.content)
	})
}

func TestWhatChangesBeforeTheApprovalIsProposedAnew(t *testing.T) {
	for name, c := range map[string]struct{ change, total, iban string }{
		"another run takes an invoice": {"update invoices set payment = 'in_file' where number = '1'", "114.24", nordrohrsIBAN},
		"an invoice is blocked":        {"update invoices set payment_block = 'rust' where number = '2'", "57.12", nordrohrsIBAN},
		"the account changes":          {`update suppliers set ibans = '["` + otherIBAN + `"]' where id = '70001'`, "171.36", otherIBAN},
	} {
		t.Run(name, func(t *testing.T) {
			r := builtIn(t)
			r.posts(tubes("1", "10", "4.80"))
			r.posts(tubes("2", "20", "4.80"))
			r.beforeApproval(c.change)
			p := r.pay()
			assert.Len(t, r.tasks, 2)
			assert.Equal(t, c.total, p.total())
			assert.Equal(t, c.iban, p.sepa.Transfers[0].IBAN)
		})
	}
	t.Run("the discount runs out", func(t *testing.T) {
		r := builtIn(t)
		r.posts(withDiscount(tubes("1", "10", "4.80")))
		r.onTask(func(task wire.Task) {
			assert.Contains(t, task.Title, "55.98")
			r.env.RegisterDelayedCallback(func() { r.decide(task, wire.Approve, "") }, 4*day)
		})
		p := r.pay()
		assert.Equal(t, "57.12", p.total())
		assert.Equal(t, "2026-12-22", p.sepa.Day)
	})
}

func TestWhatIsPaidFollowsTheBookings(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, r *rig) {
		r.withoutModel()
		r.posts(withDiscount(tubes("1", "100", "4.80")))
		assert.Equal(t, "559.78", r.pay().total())

		r.posts(as("384", tubes("S1", "-100", "4.80"), "1"))
		assert.Equal(t, []payment.Reason{payment.CoveredByCredits}, r.pay().reasons())

		r.posts(tubes("2", "200", "4.80"))
		r.posts(as("384", tubes("2K", "200", "4.00"), "2"), "")
		r.posts(tubes("3", "30", "4.80"))
		r.posts(as("384", tubes("S3", "-30", "4.80"), "3"))
		p := r.pay()
		assert.Equal(t, "392.22", p.total(), "952.00, less the 559.78 that were paid")
		assert.Equal(t, []payment.Reason{payment.Cancelled, payment.Cancelled}, p.reasons())
		assert.Equal(t, []string{"in_file", "in_file", "in_file", "in_file", "settled", "settled"}, r.books(paymentStates))
	})
}

func TestAnInvoiceWaitsWhileItsCorrectionDoes(t *testing.T) {
	r := builtIn(t)
	r.withoutModel()
	r.posts(tubes("1", "100", "4.80"))
	r.posts(as("384", tubes("1K", "100", "4.00"), "1"), "")
	r.books("update invoices set status = 'draft', payment = null where number = '1K'")
	assert.Equal(t, []payment.Reason{payment.BeingCorrected}, r.pay().reasons())
}

func TestAPersonSaysHowAnInvoiceIsPaid(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, r *rig) {
		r.posts(tubes("R-1", "10", "4.80"))
		r.posts(tubes("R-2", "20", "4.80"))
		field(t, r.mark("r 1", "blocked"), "summary")
		assert.Empty(t, r.tasks)
		field(t, r.mark("R-2", "paid"), "summary")
		assert.Equal(t, []payment.Reason{payment.Blocked}, r.pay().reasons())

		field(t, r.mark("R-1", "unblocked"), "summary")
		assert.Equal(t, "57.12", r.pay().total())
		failed(t, r.mark("R-1", "blocked"), wire.Rejected, "is in a payment file")
		failed(t, r.mark("R-9", "blocked"), wire.NotFound, "no such posted invoice")

		field(t, r.mark("R-1", "unpaid"), "summary")
		field(t, r.mark("R-2", "unpaid"), "summary")
		assert.Equal(t, "171.36", r.pay().total())
	})
}

func TestPostingsOfReleaseOneAreNotPaidUnasked(t *testing.T) {
	r := withReleaseOne(t)
	for n, date := range []string{"2026-10-01", "2026-11-03", "2026-12-01"} {
		i := tubes(fmt.Sprint(n+1), fmt.Sprint(10*(n+1)), "4.80")
		i.Date = date
		require.Equal(t, "posted", field(t, r.runFile("old-check", i.UBL()), "outcome"))
	}
	r.posts(as("384", tubes("2K", "20", "4.00"), "2"), "")
	p := r.pay()
	assert.Equal(t, []payment.Reason{payment.OriginalUnknown}, p.reasons())
	assert.True(t, strings.HasSuffix(p.Warnings[0], "payment-cutover: 3."), p.Warnings)

	assert.Equal(t, "Marked as paid: 1. Left to pay: 2.", field(t, r.approved("payment-cutover", `{"paid_until": "2026-10-31"}`), "summary"))
	assert.Equal(t, "266.56", r.pay().total(), "95.20 for the corrected one, and 171.36")
}

func TestTheBankIsAskedToPayOnAWorkingDay(t *testing.T) {
	r := builtIn(t)
	r.start = time.Date(2026, 12, 19, 9, 0, 0, 0, time.UTC)
	r.posts(tubes("1", "10", "4.80"))
	assert.Equal(t, "2026-12-21", r.pay().sepa.Day)
}
