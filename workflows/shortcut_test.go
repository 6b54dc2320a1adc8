package workflows_test

import (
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
