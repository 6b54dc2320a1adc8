package workflows_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/testkit"
)

func TestTheFirstBranchEndsTheOthers(t *testing.T) {
	r := steps(t, `
steps:
  - id: reply
    wait_for: first
    parallel:
      asked: {steps: [{id: person, ask: {title: Give up?, output: {approved: boolean}}}]}
      inside: {steps: [{id: nested, workflow: paying}]}
      late: {steps: [{id: pause, sleep: 14d}]}
      paid: {steps: [{id: money, wait: {event: paid, key: a}}], result: "${steps.money.data}"}
  - {id: pause, sleep: 2d}
result: ${steps.reply}
-- workflows/paying.yaml --
name: paying
steps: [{id: pay, call: erp.pay, with: {reference: a, amount: 20000}}]`)
	r.after(day, func() { r.send("paid", "a", "in full") })
	r.after(2*day, func() {
		run, err := r.store.Run(t.Context(), r.id)
		require.NoError(t, err)
		assert.Empty(t, run.Tasks)
		assert.Len(t, run.Waits, 1)
	})
	run := r.run()
	completed(t, run, `{"first":"paid","result":"in full"}`)
	assert.Equal(t, 3*day, took(run))
	assert.Len(t, r.tasks, 2)
	assert.Len(t, events(run, wire.EntryStopped), 3)
	assert.Empty(t, r.erp.Payments())
}

func TestAStoppedBranchSettlesItsWriteAndTheRunCanUndoIt(t *testing.T) {
	r := steps(t, `
undo_on_failure: true
steps:
  - id: race
    wait_for: first
    parallel:
      paying: {steps: [{id: pay, call: erp.pay, with: {reference: a}}, {id: more, call: erp.pay, with: {reference: b}}]}
      timer: {steps: [{id: pause, sleep: 1h}]}
  - {id: stop, fail: "${steps.race.first} won"}`)
	r.erp.Next(testkit.Pay, testkit.LoseReply)
	r.erp.Always(testkit.FindPayments, testkit.Status(500))
	r.onTask(func(task wire.Task) {
		r.env.RegisterDelayedCallback(func() { r.decide(task, wire.MarkApplied, `{"id": "p1", "amount": 1}`) }, day)
	})
	run := r.run()
	failed(t, run, wire.Failed, "timer won")
	assert.Greater(t, took(run), day, "the step waits for the write to be settled")
	assert.Len(t, r.erp.Requests(testkit.Pay), 1)
	assert.Len(t, r.erp.Cancelled(), 1)
}

func TestABranchThatFailsFirstFailsTheStep(t *testing.T) {
	r := steps(t, `
steps:
  - id: race
    wait_for: first
    parallel:
      bad: {steps: [{id: pause, sleep: 1h}, {id: stop, fail: no luck}]}
      good: {steps: [{id: pause, sleep: 2h}]}`)
	run := r.run()
	failed(t, run, wire.Failed, "no luck")
	assert.Equal(t, time.Hour, took(run))
}

func TestACancelIsNoBranchsWin(t *testing.T) {
	r := steps(t, `
steps:
  - id: race
    wait_for: first
    parallel: {a: {steps: [{id: pause, sleep: 1d}]}, b: {steps: [{id: pause, sleep: 2d}]}}`)
	r.after(time.Hour, func() { r.env.CancelWorkflow() })
	run := r.run()
	assert.Equal(t, wire.RunCancelled, run.Status)
	assert.Empty(t, events(run, wire.EntryStopped, wire.EntryDone))
}

func TestAStoppedBranchLeavesItsEventForLater(t *testing.T) {
	r := steps(t, `
steps:
  - {id: pause, sleep: 1h}
  - id: both
    for_each:
      over: range(2)
      steps:
        - id: next
          wait_for: first
          parallel:
            goods: {steps: [{id: it, wait: {event: goods, key: a}}]}
            money: {steps: [{id: it, wait: {event: money, key: a}}]}
            silence: {steps: [{id: nap, sleep: 1d}]}
      result: ${steps.next.first}
result: ${steps.both.sort()}`)
	r.after(time.Minute, func() {
		r.send("goods", "a", nil)
		r.send("money", "a", nil)
	})
	completed(t, r.run(), `["goods","money"]`)
}
