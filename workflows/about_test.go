package workflows_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

func TestARunsTitleAndLabelsFillInAsItsStepsFinish(t *testing.T) {
	r := steps(t, `
title: ["Order ${steps.which.order}", An order]
labels: {size: "${steps.which.size}", never: "${steps.skipped}"}
steps:
  - {id: skipped, if: "false", set: 1}
  - id: which
    ask: {title: "Which?", prefill: {size: 3}, output: {order: string, size: number}}
result: {outcome: refused}
`)
	r.onTask(func(task wire.Task) {
		assert.Equal(t, "An order", task.About.Title)
		assert.Equal(t, `{"size":3}`, value.JSON(task.Prefill))
		r.decide(task, wire.Answer, `{"order": "PO-7", "size": 4}`)
	})
	run := r.run()
	assert.Equal(t, wire.About{Title: "Order PO-7", Labels: map[string]string{"size": "4"}}, run.About)
	assert.Equal(t, "refused", run.Outcome)
}

func TestAnAnswerHearsOfEveryRuleThatItMisses(t *testing.T) {
	r := steps(t, `
steps:
  - id: sums
    ask: {title: "Sums?", output: {net: number, gross: number}}
    verify:
      rules:
        - {field: net, holds: result.net > 0, say: The net is nothing.}
        - {field: gross, holds: result.gross > result.net, say: "${result.gross} is no more than the net."}
`)
	r.onTask(func(task wire.Task) {
		r.decide(task, wire.Answer, `{"net": 0, "gross": -1}`)
		r.env.RegisterDelayedCallback(func() { r.decide(task, wire.Answer, `{"net": 1, "gross": 2}`) }, time.Hour)
	})
	assert.Equal(t, wire.Completed, r.run().Status)
	require.Len(t, r.refusals, 1)
	assert.Contains(t, r.refusals[0], "The net is nothing. -1 is no more than the net.")
}
