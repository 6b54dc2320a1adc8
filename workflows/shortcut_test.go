package workflows_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/testkit"
)

// withShortcut has an agent that pays for an order, and a shortcut that does the same for an order of 100.
func withShortcut(t *testing.T, mode string) *rig {
	t.Helper()
	return steps(t, `
steps:
  - id: work
    agent:
      goal: Pay.
      tools: [erp.order, erp.pay]
      output: {summary: string}
      shortcut:
        mode: `+mode+`
        steps:
          - {id: order, call: erp.order, with: {id: a}}
          - {id: pay, call: erp.pay, with: {reference: a}}
        when: steps.order.total == 100
        result: {summary: done}
result: ${steps.work.summary}`)
}

func trial(run wire.Run) string {
	for _, entry := range run.Timeline {
		if entry.Kind == wire.EntryShortcut {
			return entry.Text
		}
	}
	return ""
}

func TestALiveShortcut(t *testing.T) {
	t.Run("needs no model, and the agent's approval", func(t *testing.T) {
		r := withShortcut(t, "live")
		r.will(wire.Approve, "")
		completed(t, r.run(), `"done"`)
		assert.Empty(t, r.model.Requests())
		assert.Len(t, r.erp.Payments(), 1)
	})
	t.Run("leaves a later step the approval that the agent would have", func(t *testing.T) {
		r := withShortcut(t, "live")
		r.edit("workflows/main.yaml", "\nresult:", "\n  - {id: later, call: erp.pay, with: {reference: b}}\nresult:")
		r.will(wire.Approve, "")
		r.will(wire.Approve, "")
		completed(t, r.run(), `"done"`)
	})
	t.Run("writes nothing unless its condition holds", func(t *testing.T) {
		r := withShortcut(t, "live")
		r.edit("workflows/main.yaml", "== 100", "== 5")
		r.model.Will(testkit.Say(`{"summary": "by the agent"}`))
		completed(t, r.run(), `"by the agent"`)
		assert.Empty(t, r.erp.Payments())
	})
	t.Run("hands over to the agent if verify fails, with what it has written", func(t *testing.T) {
		r := withShortcut(t, "live")
		r.edit("workflows/main.yaml", "\nresult:", "\n    verify: result.summary != 'done'\nresult:")
		r.will(wire.Approve, "")
		r.model.Will(testkit.Call("erp_pay", `{"reference": "a"}`), testkit.Say(`{"summary": "by the agent"}`))
		completed(t, r.run(), `"by the agent"`)
		assert.Contains(t, r.model.Requests()[0].Text(), "already done for this task: erp_pay")
		assert.Len(t, r.erp.Payments(), 1)
	})
	t.Run("cannot change an argument that the step fixes", func(t *testing.T) {
		r := withShortcut(t, "live")
		r.edit("workflows/main.yaml", "erp.pay]", "{tool: erp.pay, fix: {amount: 7}}]")
		r.will(wire.Approve, "")
		completed(t, r.run(), `"done"`)
		assert.EqualValues(t, "7", r.erp.Payments()[0].Amount)
	})
}

func TestAShadowOnlyWatches(t *testing.T) {
	for reference, verdict := range map[string]string{"a": "^agreed$", "b": "^disagreed: only the shortcut would make the write"} {
		t.Run(reference, func(t *testing.T) {
			r := withShortcut(t, "shadow")
			r.model.Will(testkit.Call("erp_pay", `{"reference": "`+reference+`"}`), done)
			r.will(wire.Approve, "")
			assert.Regexp(t, verdict, trial(r.run()))
			require.Len(t, r.erp.Payments(), 1)
			assert.Equal(t, reference, r.erp.Payments()[0].Reference)
		})
	}
}

const branching = `
input: {order: string}
steps:
  - id: work
    agent:
      goal: Pay.
      tools: [erp.order, erp.payments, erp.pay]
      output: {summary: string}
      shortcut:
        mode: live
        steps: [{id: order, call: erp.order, with: {id: a}}]
        branches:
          - {when: input.order == 'free', result: {summary: free}}
          - steps: [{id: last, call: erp.payments, with: {reference: a}}]
            when: input.order == 'due' && size(steps.last) > 0
            result: {summary: paid before}
          - steps: [{id: last, call: erp.pay, with: {reference: a, amount: "${steps.order.total}"}}]
            when: input.order == 'due'
            result: {summary: "paid ${steps.last.amount}"}
result: ${steps.work.summary}`

func TestTheFirstBranchThatFitsIsTaken(t *testing.T) {
	r := steps(t, branching)
	completed(t, r.runWith("main", `{"order": "free"}`), `"free"`)
	r.will(wire.Approve, "")
	completed(t, r.runWith("main", `{"order": "due"}`), `"paid 100"`)
	completed(t, r.runWith("main", `{"order": "due"}`), `"paid before"`)
	assert.Empty(t, r.model.Requests())

	r.model.Will(testkit.Say(`{"summary": "by the agent"}`))
	completed(t, r.runWith("main", `{"order": "odd"}`), `"by the agent"`)
	assert.Len(t, r.erp.Payments(), 1)
}

func TestWhichEditsAShortcutAtAnApprovalCanMoveTo(t *testing.T) {
	r := steps(t, strings.Replace(branching, "{order: string}", "{order: {type: string, default: due}}", 1))
	r.judges(map[string]edit{
		"another branch's result": {old: "summary: free", replacement: "summary: gift"},
		"its write":               {"${steps.order.total}", "${steps.order.total + 1}", "work.shortcut.3.last", "it would now call erp.pay with"},
	})
}

// coding asks for an account, and has a rule for each of two suppliers.
func coding(t *testing.T, action, keys string) *rig {
	t.Helper()
	return steps(t, `
input: {supplier: string}
steps:
  - id: code
    `+action+`
      output: {account: string}
      shortcut:
        `+keys+`
        branches:
          - {when: input.supplier == 'landlord', result: {account: "4210"}}
          - {when: input.supplier == 'utility', result: {account: "4240"}}
    verify: result.account != '0'
result: ["${steps.code.account}", "${run.used_model}"]`)
}

const (
	byPerson = "ask:\n      title: Which account?"
	byModel  = "model:\n      prompt: Which account?"
)

func (r *rig) code(supplier string) wire.Run {
	return r.runWith("main", `{"supplier": "`+supplier+`"}`)
}

func TestARuleAnswersInPlaceOf(t *testing.T) {
	t.Run("a person", func(t *testing.T) {
		r := coding(t, byPerson, "mode: live")
		completed(t, r.code("landlord"), `["4210",false]`)
		assert.Empty(t, r.tasks)
	})
	t.Run("nobody, if it misses verify", func(t *testing.T) {
		r := coding(t, byPerson, "mode: live")
		r.edit("workflows/main.yaml", `"4240"`, `"0"`)
		r.will(wire.Answer, `{"account": "4250"}`)
		run := r.code("utility")
		completed(t, run, `["4250",false]`)
		assert.Equal(t, "missed", trial(run))
	})
	t.Run("a model, with the approvals that its answer would need", func(t *testing.T) {
		r := coding(t, byModel, "mode: live")
		completed(t, r.code("landlord"), `["4210",true]`)
		assert.Empty(t, r.model.Requests())
	})
}

func TestARejectionDisagreesWithAShadow(t *testing.T) {
	r := coding(t, byPerson, "mode: shadow")
	r.will(wire.Reject, "")
	assert.Regexp(t, `^disagreed: .* was rejected by clerk`, trial(r.code("landlord")))
}

func TestALiveBranchIsSampledAndStandsDown(t *testing.T) {
	r := coding(t, byPerson, "mode: live\n        sample: 0.25")
	answer := "4210"
	r.otherwise = func(task wire.Task) { r.decide(task, wire.Answer, `{"account": "`+answer+`"}`) }
	// asked counts in how many of some runs a person was asked.
	asked := func(supplier string, runs int) int {
		before := len(r.tasks)
		for range runs {
			r.code(supplier)
		}
		return len(r.tasks) - before
	}
	untilAsked := func() {
		for asked("landlord", 1) == 0 {
			require.Less(t, r.runs, 200)
		}
	}
	assert.InDelta(t, 10, asked("landlord", 40), 5)

	answer = "4220"
	untilAsked()
	answer = "4210"
	assert.Equal(t, 8, asked("landlord", 8), "agreeing again does not bring it back")
	notes, err := r.store.Notes(t.Context(), "")
	require.NoError(t, err)
	require.Len(t, notes, 1)

	answer = "4240"
	assert.Less(t, asked("utility", 8), 8, "the other branch stays live")

	_, err = r.store.Forget(t.Context(), notes[0].Key)
	require.NoError(t, err)
	answer = "4210"
	assert.Less(t, asked("landlord", 8), 8)

	answer = "4220"
	untilAsked()
	r.edit("workflows/main.yaml", `"4210"`, `"4220"`)
	assert.Less(t, asked("landlord", 8), 8, "a mended branch is live again")
}
