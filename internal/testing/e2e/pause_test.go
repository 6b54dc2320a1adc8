package e2e_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/testkit"
)

const payThenLookUp = `
on_failure: pause
undo_on_failure: true
input: {reference: string}
steps:
  - {id: pay, call: erp.pay, with: {reference: "${input.reference}"}}
  - {id: order, call: erp.order, with: {id: missing}}
result: ${steps.order.total}
`

func (s *site) refuses(args ...string) string {
	s.tb.Helper()
	e := s.execute("starter", args...)
	require.Equal(s.tb, 2, e.code, "%s\n%s", e.out, e.progress)
	return e.progress
}

func TestAPausedRunIsResumedSkippedOrGivenUp(t *testing.T) {
	s := erpSite(t, payThenLookUp)
	s.startWorker()
	incidents := map[string]wire.Task{}
	for _, id := range []string{"resumed", "skipped", "answered", "cancelled", "kept", "rejected"} {
		run := s.starter("run", "main", "--id", id, "--input", `{"reference": "`+id+`"}`)
		require.Len(t, run.Tasks, 1)
		assert.Equal(t, wire.Waiting, run.Status)
		assert.Equal(t, []string{"order"}, run.At)
		assert.Equal(t, wire.NotFound, run.Tasks[0].Error.Kind)
		incidents[id] = run.Tasks[0]
	}
	assert.Empty(t, s.erp.Cancelled())

	again := s.starter("resume", "resumed")
	require.Len(t, again.Tasks, 1, "nothing was mended")
	assert.NotEqual(t, incidents["resumed"].ID, again.Tasks[0].ID)
	assert.Contains(t, s.refuses("approve", incidents["resumed"].ID), "already resumed by")

	assert.Contains(t, s.refuses("resume", "skipped", "--skip"), "skip it with a result")
	assert.Contains(t, s.refuses("resume", "skipped", "--skip", "--result", `{"total": "much"}`), "does not fit order")
	assert.Contains(t, s.refuses("resume", "skipped", "--skip", "--result", `{"id": "x"}`), "total")
	assert.Contains(t, s.refuses("resume", "skipped", "--at", "pay"), "it is paused at order")
	completed(t, s.starter("resume", "skipped", "--skip", "--result", `{"total": 7}`), "7")
	completed(t, s.starter("answer", incidents["answered"].ID, "--input", `{"total": 8}`), "8")
	assert.Contains(t, s.refuses("resume", "skipped"), "already completed")

	assert.Equal(t, wire.RunCancelled, s.starter("cancel", "cancelled").Status)
	assert.Equal(t, wire.RunCancelled, s.starter("cancel", "kept", "--no-undo").Status)
	assert.Equal(t, wire.NotFound, s.starter("reject", incidents["rejected"].ID).Error.Kind)

	s.edit("workflows/main.yaml", "id: missing", "id: PO-1")
	assert.Len(t, s.starter("resume", "resumed", "--keep-version").Tasks, 1)
	mended := s.starter("resume", "--workflow", "main")
	completed(t, mended, "100")
	assert.NotEqual(t, again.Version, mended.Version)

	assert.Equal(t, []string{"cancelled", "rejected"}, s.erp.Cancelled())
	assert.Equal(t, []string{"resumed", "skipped", "answered", "kept"}, s.paidReferences())
	assert.Len(t, s.erp.Requests(testkit.Pay), 6)
}

func TestItemsOfALoopPauseApart(t *testing.T) {
	s := erpSite(t, `
on_failure: pause
steps:
  - id: each
    for_each:
      over: "['a', 'missing-b', 'missing-c']"
      parallel: 3
      steps:
        - {id: one, workflow: one, with: {order: "${item}"}}
      result: ${steps.one}
result: ${steps.each}
-- workflows/one.yaml --
name: one
undo_on_failure: true
input: {order: string}
steps:
  - {id: pay, call: erp.pay, with: {reference: "${input.order}"}}
  - {id: look, call: erp.order, with: {id: "${input.order}"}}
result: ${steps.look.total}
`)
	s.startWorker()
	run := s.starter("run", "main", "--id", "r")
	assert.Equal(t, []string{"each[1].one.look", "each[2].one.look"}, run.At)
	assert.Contains(t, s.refuses("resume", "r", "--skip"), "say which step to skip")

	left := s.starter("resume", "r", "--at", "each[1].one.look", "--skip", "--result", `{"total": 1}`)
	require.Len(t, left.Tasks, 1)
	assert.Contains(t, run.Tasks, left.Tasks[0], "the other incident stays as it was")

	assert.Equal(t, wire.RunCancelled, s.starter("cancel", "r").Status)
	assert.Equal(t, []string{"missing-c"}, s.erp.Cancelled(), "only the sub-workflow that was stopped undoes its write")
}

func TestAnAgentPausesInItsTurn(t *testing.T) {
	s := erpSite(t, `
on_failure: pause
steps:
  - id: chase
    agent: {goal: Remind the supplier., tools: [erp.remind], output: {done: boolean}}
result: ${steps.chase.done}
`)
	s.model.Will(testkit.Call("erp_remind", `{"supplier": "Nordrohr"}`), testkit.Reply{Status: http.StatusBadRequest}, testkit.Say(`{"done": true}`))
	s.startWorker()
	run := s.starter("approve", s.starter("run", "main", "--id", "r").Tasks[0].ID)
	require.Len(t, run.Tasks, 1)
	assert.Equal(t, wire.IncidentTask, run.Tasks[0].Kind)

	completed(t, s.starter("resume", "r"), "true")
	assert.Equal(t, 1, s.erp.Reminders())
	assert.Len(t, s.model.Requests(), 3, "the first turn is not taken again")
}
