package workflows_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/testkit"
)

// restore leaves the store as a restore does, which knows nothing of what a test has done to the ERP. It also lets the gap's last sends settle.
func (r *rig) restore() {
	at := r.env.Now()
	assert.NoError(r.t, r.store.SetClock(r.t.Context(), at))
	assert.NoError(r.t, r.store.MarkRestored(r.t.Context()))
	assert.NoError(r.t, r.store.SetClock(r.t.Context(), at.Add(time.Minute)))
	r.tasks = append(r.tasks, r.openTasks("review_restore")...) // which no reaction is meant for
	r.start = at.Add(time.Hour)
}

// restoreAfter has the next run restored in its first hour, after these things have happened in the gap.
func (r *rig) restoreAfter(gap ...func()) {
	r.after(time.Hour, func() {
		for _, happen := range gap {
			happen()
		}
		r.restore()
	})
}

func (r *rig) paid(id string) func() {
	return func() { r.erp.Book(testkit.Payment{ID: id, Reference: "a", Amount: "1"}) }
}

func (r *rig) voided(id string) func() { return func() { r.erp.Void(id) } }

func (r *rig) openTasks(code message.Code) (tasks []wire.Task) {
	open, err := r.store.Inbox(r.t.Context())
	assert.NoError(r.t, err)
	for _, task := range open {
		if task.Code == code {
			tasks = append(tasks, task)
		}
	}
	return tasks
}

func (r *rig) reviewGap() {
	for _, task := range r.openTasks("review_restore") {
		_, err := r.store.Decide(r.t.Context(), task, wire.Decision{Action: wire.Approve}, wire.Entry{ID: task.ID})
		assert.NoError(r.t, err)
	}
}

// withoutCheck takes the check from erp.pay.
func (r *rig) withoutCheck() {
	r.edit("bridle.yaml", "  erp.pay_carefully: {<<: *pay, check: {<<: *check, first: true}}\n", "")
	r.edit("bridle.yaml", "check: &check", "# ")
}

func onBothStores(t *testing.T, body string, test func(*testing.T, *rig)) {
	t.Parallel()
	t.Run("SQLite", func(t *testing.T) { test(t, steps(t, body)) })
	t.Run("PostgreSQL", func(t *testing.T) {
		r := steps(t, body)
		r.database = testkit.Postgres(t)
		test(t, r)
	})
}

const (
	payWaitAndRemind = `
undo_on_failure: true
input: {fails: {type: boolean, default: false}}
steps:
  - {id: pay, call: erp.pay, with: {reference: a}}
  - {id: wait, sleep: 1d}
  - {id: stop, if: input.fails, fail: Stop.}
  - {id: remind, call: erp.remind, with: {supplier: a}}
result: ${steps.pay.id}`
	waitThenPay = `
input: {amount: {type: number, default: 1}}
steps:
  - {id: wait, sleep: 1d}
  - {id: pay, call: erp.pay, with: {reference: a, amount: "${input.amount}"}}
result: ${steps.pay.id}`
)

func TestARestoredRunStopsIfItsWriteWasUndone(t *testing.T) {
	onBothStores(t, payWaitAndRemind, func(t *testing.T, r *rig) {
		r.restoreAfter(r.voided("p1"))
		r.will(wire.MarkNotApplied, "") // the reminder
		r.will(wire.MarkNotApplied, "") // the payment
		failed(t, r.run(), wire.Terminated, "was undone after that")
		assert.Zero(t, r.erp.Reminders())
		assert.Empty(t, r.erp.Requests(testkit.Cancel))

		r.reviewGap()
		completed(t, r.run(), `"p2"`)
		sent := r.erp.Requests(testkit.Pay)
		assert.NotEqual(t, sent[0].Get("Idempotency-Key"), sent[1].Get("Idempotency-Key"))
	})
}

func TestARestoredRunConfirmsItsWrites(t *testing.T) {
	t.Run("by the check", func(t *testing.T) {
		r := steps(t, payWaitAndRemind)
		r.restoreAfter()
		r.will(wire.MarkNotApplied, "") // for the reminder, which has no check
		completed(t, r.run(), `"p1"`)
		assert.Equal(t, "erp.remind", r.tasks[1].Tool)
		assert.Equal(t, 1, r.erp.Reminders())
	})
	t.Run("but not by a later write in its place", func(t *testing.T) {
		r := steps(t, payWaitAndRemind)
		r.edit("workflows/main.yaml", "call: erp.remind, with: {supplier: a}", "ask: {title: Keep it?, output: {approved: boolean}}")
		r.restoreAfter(r.voided("p1"), r.paid("later"))
		r.will(wire.MarkNotApplied, "")
		failed(t, r.run(), wire.Terminated, "was undone after that")
		assert.Len(t, r.erp.Payments(), 1)
	})
	t.Run("by a person, without a check", func(t *testing.T) {
		r := steps(t, payWaitAndRemind)
		r.withoutCheck()
		r.edit("workflows/main.yaml", "call: erp.remind, with: {supplier: a}", "set: 1")
		r.restoreAfter()
		r.will(wire.MarkApplied, "")
		completed(t, r.run(), `"p1"`)
		assert.Contains(t, r.tasks[1].Title, "still stand")
	})
	t.Run("hundreds of them", func(t *testing.T) {
		r := steps(t, `
steps:
  - {id: all, for_each: {over: range(120), steps: [{id: pay, call: erp.pay, with: {reference: "${string(item)}"}}]}}
  - {id: wait, sleep: 1d}`)
		r.restoreAfter(r.voided("p77"))
		r.will(wire.MarkNotApplied, "")
		failed(t, r.run(), wire.Terminated, `key "76"`)
	})
}

func TestARestoredRunUndoesWhatStillStands(t *testing.T) {
	t.Run("a write that does", func(t *testing.T) {
		r := steps(t, payWaitAndRemind)
		r.restoreAfter()
		failed(t, r.runWith("main", `{"fails": true}`), wire.Failed, "Stop.")
		assert.Empty(t, r.erp.Payments())
		assert.NotRegexp(t, `:0$`, r.erp.Requests(testkit.Cancel)[0].Get("Idempotency-Key"), "the target may know that key from the gap")
	})
	t.Run("a write that was undone", func(t *testing.T) {
		r := steps(t, payWaitAndRemind)
		r.restoreAfter(r.voided("p1"))
		failed(t, r.runWith("main", `{"fails": true}`), wire.Failed, "Stop.")
		assert.Empty(t, r.erp.Requests(testkit.Cancel))
	})
}

func TestARestoredRunThatIsStoppedLooksForItsWrite(t *testing.T) {
	for name, stop := range map[string]func(*rig, wire.Task){
		"rejected":  func(r *rig, task wire.Task) { r.decide(task, wire.Reject, "") },
		"cancelled": func(r *rig, _ wire.Task) { r.env.CancelWorkflow() },
		"expired":   func(*rig, wire.Task) {},
	} {
		t.Run(name, func(t *testing.T) {
			onBothStores(t, waitThenPay, func(t *testing.T, r *rig) {
				r.onTask(func(task wire.Task) {
					r.paid("in-gap")()
					r.restore()
					stop(r, task)
				})
				require.NotNil(t, r.runWith("main", `{"amount": 20000}`).Error)
				assert.Len(t, r.openTasks("review_refused_write"), 1)

				r.will(wire.Approve, "")
				completed(t, r.runWith("main", `{"amount": 20000}`), `"in-gap"`)
				assert.Empty(t, r.erp.Requests(testkit.Pay))
			})
		})
	}
}

func TestARestoredRunThatEndsShortNamesTheWritesAhead(t *testing.T) {
	onBothStores(t, waitThenPay, func(t *testing.T, r *rig) {
		r.restoreAfter(r.paid("in-gap"))
		r.after(2*time.Hour, func() { r.env.CancelWorkflow() })
		run := r.run()
		require.Len(t, run.Tasks, 1)
		assert.Contains(t, run.Tasks[0].Reason, "the writes of pay (erp.pay)")
	})
}

func TestARestoredRunWaitsForACheckThatIsDown(t *testing.T) {
	r := steps(t, waitThenPay)
	r.restoreAfter(r.paid("in-gap"), func() { r.erp.Always(testkit.FindPayments, testkit.Status(http.StatusServiceUnavailable)) })
	r.onTask(func(wire.Task) { r.erp.Always(testkit.FindPayments, nil) })
	completed(t, r.run(), `"in-gap"`)
	assert.Empty(t, r.erp.Requests(testkit.Pay))
}

func TestANewRunDoesNotRepeatTheWriteOfALostOne(t *testing.T) {
	restored := func(r *rig) {
		r.restoreAfter(r.paid("of-lost-run"))
		r.after(2*time.Hour, func() { r.env.CancelWorkflow() })
		r.tasks = append(r.tasks, r.run().Tasks...)
	}
	t.Run("with a check", func(t *testing.T) {
		onBothStores(t, waitThenPay, func(t *testing.T, r *rig) {
			restored(r)
			r.reviewGap()
			completed(t, r.run(), `"of-lost-run"`)
		})
	})
	t.Run("without one, until the gap is reviewed", func(t *testing.T) {
		onBothStores(t, waitThenPay, func(t *testing.T, r *rig) {
			r.withoutCheck()
			restored(r)
			r.will(wire.MarkApplied, `{"id": "of-lost-run", "amount": 1}`)
			completed(t, r.run(), `"of-lost-run"`)

			r.reviewGap()
			r.edit("workflows/main.yaml", "reference: a", "reference: b")
			completed(t, r.run(), `"p2"`)
		})
	})
}

func TestARunThatARestoredOneStartsDoubtsItsWritesToo(t *testing.T) {
	r := steps(t, `
steps:
  - {id: wait, sleep: 1d}
  - {id: start, workflow: {name: remind, detach: true}}
  - {id: stay, sleep: 1d}
-- workflows/remind.yaml --
name: remind
steps: [{id: remind, call: erp.remind, with: {supplier: a}}]`)
	r.restoreAfter()
	r.after(2*time.Hour, r.reviewGap)
	r.will(wire.MarkApplied, "")
	completed(t, r.run(), "null")
	assert.Zero(t, r.erp.Reminders())
}
