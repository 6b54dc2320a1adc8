package workflows_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/testkit"
)

const payOnce = `
input: {amount: {type: number, default: 12.50}}
steps: [{id: pay, call: erp.pay, with: {reference: a, amount: "${input.amount}"}}]
result: ${steps.pay.amount}`

func TestTheGateCanForbidARetryButNotSkipTheCheck(t *testing.T) {
	const never = `
steps: [{id: pay, call: erp.pay, with: {reference: a}, retry: {when: "false"}}]
result: ${steps.pay.id}`
	t.Run("it had happened", func(t *testing.T) {
		r := steps(t, never)
		r.erp.Next(testkit.Pay, testkit.LoseReply)
		completed(t, r.run(), `"p1"`)
	})
	t.Run("it had not", func(t *testing.T) {
		r := steps(t, never)
		r.erp.Next(testkit.Pay, testkit.Status(http.StatusUnprocessableEntity))
		run := r.run()
		failed(t, run, wire.Rejected, "422")
		assert.Equal(t, []wire.EntryKind{wire.EntrySend, wire.EntryCheck}, events(run, wire.EntrySend, wire.EntryCheck))
	})
}

func TestABusinessKeyHoldsAcrossRuns(t *testing.T) {
	r := steps(t, payOnce)
	completed(t, r.run(), "12.50")
	completed(t, r.runWith("main", `{"amount": 12.5}`), "12.50")
	failed(t, r.runWith("main", `{"amount": 13}`), wire.Conflict, "already written by run run-1")
	assert.Len(t, r.erp.Requests(testkit.Pay), 1)
	assert.Equal(t, "erp.pay:a:0", r.erp.Requests(testkit.Pay)[0].Get("Idempotency-Key"))
}

func TestAWriteThatIsRefusedAndThenFoundIsNotThisRuns(t *testing.T) {
	r := steps(t, payOnce)
	r.erp.Book(testkit.Payment{ID: "by-hand", Reference: "a", Amount: "40"})
	r.erp.Next(testkit.Pay, testkit.Status(http.StatusUnprocessableEntity))
	assert.Equal(t, []wire.EntryKind{wire.EntryReused}, events(r.run(), wire.EntryWritten, wire.EntryReused))
}

func TestAListThatIsNotFoundSaysNothingOfAWrite(t *testing.T) {
	r := steps(t, `
steps: [{id: pay, call: untyped.pay}]
-- tools/untyped.yaml --
tools:
  untyped.list: {effect: read, connection: erp, http: {method: GET, path: /orders/missing}}
  untyped.pay:
    {effect: write, connection: erp, timeout: 300ms, settle: 100ms, http: {method: POST, path: /payments, body: {reference: a, amount: 1}}, check: {call: untyped.list, found: size(result) > 0}}`)
	r.erp.Next(testkit.Pay, testkit.LoseReply)
	r.will(wire.MarkApplied, "")
	completed(t, r.run(), "null")
	assert.Len(t, r.erp.Payments(), 1)
}

func TestAnEmptyListIsNeverTakenForTheWrite(t *testing.T) {
	r := steps(t, `
steps: [{id: pay, call: untyped.pay}]
-- tools/untyped.yaml --
tools:
  untyped.list: {effect: read, connection: erp, http: {method: GET, path: /payments, query: {reference: a}}}
  untyped.pay: {effect: write, connection: erp, timeout: 300ms, settle: 100ms, http: {method: POST, path: /payments, body: {reference: a, amount: 1}}, check: {call: untyped.list}}`)
	r.erp.Next(testkit.Pay, testkit.LoseRequest)
	r.will(wire.MarkNotApplied, "")
	completed(t, r.run(), "null")
	assert.Contains(t, r.tasks[0].Evidence.Check, "gave an empty list")
	assert.Len(t, r.erp.Payments(), 1)
}

func TestAReadBackWithoutPermissionWaitsForIt(t *testing.T) {
	r := steps(t, `
undo_on_failure: true
steps: [{id: pay, call: erp.pay, with: {reference: a}, verify: {call: erp.order, with: {id: a}, holds: result.total > 0}}]`)
	r.erp.Next(testkit.GetOrder, testkit.Status(http.StatusForbidden))
	r.will(wire.Approve, "")
	completed(t, r.run(), "null")
	assert.Equal(t, wire.BlockedTask, r.tasks[0].Kind)
}

func TestCheckFirstFindsAWriteMadeElsewhereAndNeverUndoesIt(t *testing.T) {
	r := steps(t, `
undo_on_failure: true
steps:
  - {id: pay, call: erp.pay_carefully, with: {reference: a}}
  - {id: stop, fail: Stop.}`)
	r.erp.Book(testkit.Payment{ID: "by-hand", Reference: "a", Amount: "1"})
	run := r.run()
	assert.Empty(t, r.erp.Requests(testkit.Pay))
	assert.Len(t, r.erp.Payments(), 1)
	require.Len(t, run.Tasks, 1)
	assert.Contains(t, run.Tasks[0].Title, "was not undone")
}

func TestAWriteThatCannotBeCheckedGoesToAPerson(t *testing.T) {
	const remind = `
steps: [{id: remind, call: erp.remind, with: {supplier: a}}]
result: ${steps.remind}`
	for name, c := range map[string]struct {
		fault  testkit.Fault
		action wire.Action
		input  string
		result string
	}{
		"it happened": {testkit.LoseReply, wire.MarkApplied, `"seen"`, `"seen"`},
		"it did not":  {testkit.LoseRequest, wire.MarkNotApplied, "", `{"sent":true}`},
	} {
		t.Run(name, func(t *testing.T) {
			r := steps(t, remind)
			r.erp.Next(testkit.Remind, c.fault)
			r.will(c.action, c.input)
			completed(t, r.run(), c.result)
			assert.Equal(t, 1, r.erp.Reminders())
			assert.Equal(t, wire.UnknownWriteTask, r.tasks[0].Kind)
			assert.Equal(t, r.erp.Requests(testkit.Remind)[0].Get("Idempotency-Key"), r.tasks[0].Evidence.IdempotencyKey)
			assert.Contains(t, r.tasks[0].Evidence.Send, "gave no answer")
		})
	}
}

func TestATaskIsWithdrawnWhenTheCheckComesBack(t *testing.T) {
	r := steps(t, payOnce)
	r.erp.Next(testkit.Pay, testkit.LoseReply)
	r.erp.Always(testkit.FindPayments, testkit.Status(http.StatusBadGateway))
	r.onTask(func(wire.Task) { r.erp.Always(testkit.FindPayments, nil) })
	completed(t, r.run(), "12.50")
	assert.Len(t, r.erp.Requests(testkit.Pay), 1)
}

func TestApprovals(t *testing.T) {
	const large = `{"amount": 20000}`
	t.Run("what was edited is what is sent", func(t *testing.T) {
		r := steps(t, payOnce)
		r.onTask(func(task wire.Task) { r.decide(task, wire.Approve, `{"amount": 300000}`) })
		r.after(time.Hour, func() { r.decide(r.tasks[0], wire.Approve, `{"amount": "less"}`) })
		r.after(2*time.Hour, func() { r.decide(r.tasks[0], wire.Approve, `{"amount": 19999.90}`) })
		completed(t, r.runWith("main", large), "19999.90")
		require.Len(t, r.refusals, 2)
		assert.Contains(t, r.refusals[0], "is denied")
		assert.Contains(t, r.refusals[1], "does not fit")
		assert.Equal(t, []string{"controller"}, r.tasks[0].Roles)
	})
	t.Run("a rejection", func(t *testing.T) {
		r := steps(t, payOnce)
		r.will(wire.Reject, "")
		failed(t, r.runWith("main", large), wire.Declined, "rejected by clerk")
		assert.Empty(t, r.erp.Payments())
	})
	t.Run("expiry", func(t *testing.T) {
		r := steps(t, payOnce)
		run := r.runWith("main", large)
		failed(t, run, wire.Expired, "within 3d")
		assert.Equal(t, 3*day, took(run))
	})
	t.Run("a decision just in time is not undone by the expiry", func(t *testing.T) {
		r := steps(t, `
steps:
  - {id: pay, call: erp.pay, with: {reference: a, amount: 20000}}
  - {id: pause, sleep: 1d}`)
		r.after(3*day-time.Second, func() { r.decide(r.tasks[0], wire.Approve, "") })
		r.after(3*day+time.Hour, func() { r.decide(r.tasks[0], wire.Reject, "") })
		completed(t, r.run(), "null")
		assert.Len(t, r.erp.Payments(), 1)
		assert.Contains(t, strings.Join(r.refusals, ""), "no longer open")
	})
	t.Run("the guard is looked at after the approval", func(t *testing.T) {
		r := steps(t, `
steps:
  - id: pay
    call: erp.pay
    with: {reference: a, amount: 20000}
    guard: {call: erp.payments, with: {reference: old}, holds: size(result) == 0}`)
		r.onTask(func(task wire.Task) {
			r.erp.Book(testkit.Payment{ID: "by-hand", Reference: "old", Amount: "1"})
			r.decide(task, wire.Approve, "")
		})
		failed(t, r.run(), wire.Stale, "by-hand")
		assert.Empty(t, r.erp.Requests(testkit.Pay))
	})
}

func TestAReadBackIsRepeatedButTheWriteIsNot(t *testing.T) {
	const readBack = `
steps:
  - id: pay
    call: erp.pay
    with: {reference: a}
    verify: {call: erp.payments, with: {reference: mirrored}, holds: size(result) == 1, within: 10m}`
	t.Run("it shows", func(t *testing.T) {
		r := steps(t, readBack)
		r.after(5*time.Minute, func() { r.erp.Book(testkit.Payment{ID: "copy", Reference: "mirrored", Amount: "1"}) })
		completed(t, r.run(), "null")
	})
	t.Run("it never does", func(t *testing.T) {
		r := steps(t, readBack)
		run := r.run()
		failed(t, run, wire.VerifyFailed, "does not hold")
		assert.Equal(t, 10*time.Minute, took(run))
		assert.Len(t, r.erp.Requests(testkit.Pay), 1)
	})
}

const payThenWait = `
input: {count: {type: integer, default: 3}}
undo_on_failure: true
steps:
  - id: all
    for_each: {over: range(input.count), steps: [{id: pay, call: erp.pay, with: {reference: "${string(item)}"}}]}
  - {id: pause, sleep: 1d}
  - {id: stop, fail: Stop.}`

func TestUndo(t *testing.T) {
	t.Run("last first, across batches", func(t *testing.T) {
		r := steps(t, payThenWait)
		failed(t, r.runWith("main", `{"count": 120}`), wire.Failed, "Stop.")
		var want []string
		for i := range 120 {
			want = append(want, string(value.Whole(i)))
		}
		slices.Reverse(want)
		assert.Equal(t, want, r.erp.Cancelled())
	})
	t.Run("on cancellation", func(t *testing.T) {
		r := steps(t, payThenWait)
		r.after(time.Hour, func() { r.env.CancelWorkflow() })
		assert.Equal(t, wire.RunCancelled, r.run().Status)
		assert.Equal(t, []string{"2", "1", "0"}, r.erp.Cancelled())
	})
	t.Run("an idempotent undo is sent again under its key", func(t *testing.T) {
		r := steps(t, payThenWait)
		r.erp.Next(testkit.Cancel, testkit.LoseRequest)
		r.runWith("main", `{"count": 1}`)
		sent := r.erp.Requests(testkit.Cancel)
		require.Len(t, sent, 2)
		assert.Equal(t, sent[0].Get("Idempotency-Key"), sent[1].Get("Idempotency-Key"))
		assert.Empty(t, r.erp.Payments())
	})
	t.Run("one that is refused waits for a person", func(t *testing.T) {
		r := steps(t, payThenWait)
		r.erp.Next(testkit.Cancel, testkit.Status(http.StatusUnprocessableEntity))
		r.will(wire.Approve, "")
		r.run()
		assert.Contains(t, r.tasks[0].Title, "Undoing erp.pay failed")
		assert.Empty(t, r.erp.Payments())
	})
	t.Run("one that a person gives up leaves the write", func(t *testing.T) {
		r := steps(t, payThenWait+"\n-- workflows/again.yaml --\nname: again\nsteps: [{id: pay, call: erp.pay, with: {reference: '0'}}]\nresult: ${steps.pay.id}")
		r.erp.Next(testkit.Cancel, testkit.Status(http.StatusUnprocessableEntity))
		r.will(wire.Reject, "")
		r.runWith("main", `{"count": 1}`)
		completed(t, r.runWith("again", "{}"), `"p1"`)
		assert.Len(t, r.erp.Requests(testkit.Cancel), 1)
	})
	t.Run("not of its caller's write", func(t *testing.T) {
		r := steps(t, `
steps:
  - {id: pay, call: erp.pay, with: {reference: a}}
  - {id: inner, workflow: inner, on_error: {result: null}}
-- workflows/inner.yaml --
name: inner
undo_on_failure: true
steps:
  - {id: same, call: erp.pay, with: {reference: a}}
  - {id: own, call: erp.pay, with: {reference: b}}
  - {id: stop, fail: Stop.}`)
		completed(t, r.run(), "null")
		assert.Equal(t, []string{"b"}, r.erp.Cancelled())
	})
	t.Run("not of another run's write", func(t *testing.T) {
		r := steps(t, payThenWait+"\n-- workflows/first.yaml --\nname: first\nsteps: [{id: pay, call: erp.pay, with: {reference: '1'}}]")
		r.runWith("first", "{}")
		assert.Len(t, r.run().Tasks, 1)
		assert.Equal(t, []string{"2", "0"}, r.erp.Cancelled())
	})
}

func TestARateSpacesCallsAndUsesUpNoAttempt(t *testing.T) {
	r := steps(t, `
steps:
  - id: all
    for_each: {over: range(5), parallel: 5, steps: [{id: get, call: erp.order, with: {id: a}, retry: {when: "false"}}]}`)
	r.edit("bridle.yaml", "erp: {http:", "erp: {rate: {calls: 10, per: 1s}, http:")
	arrivals := make(chan time.Time, 5)
	r.erp.Always(testkit.GetOrder, func(w http.ResponseWriter, commit func() []byte) {
		arrivals <- time.Now()
		testkit.Behave(w, commit)
	})
	began := time.Now()
	completed(t, r.run(), "null")
	for i := range 5 {
		assert.GreaterOrEqual(t, (<-arrivals).Sub(began), time.Duration(i)*100*time.Millisecond)
	}
}
