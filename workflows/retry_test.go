package workflows_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/testkit"
)

func (r *rig) projectHas(keys string) { r.edit("bridle.yaml", "policy:", keys+"\npolicy:") }

func (r *rig) toolHas(tool, key string) {
	r.edit("bridle.yaml", "  "+tool+":\n", "  "+tool+":\n    "+key+"\n")
}

func TestEachKeyOfARetryComesFromTheNearestPlaceThatHasIt(t *testing.T) {
	const twice, thrice, fourTimes = "when: attempt < 2", "when: attempt < 3", "when: attempt < 4"
	for name, c := range map[string]struct {
		step, tool, workflow, project string
		attempts                      int
		took                          time.Duration
	}{
		"none":                   {attempts: 5, took: 15 * time.Second},
		"project":                {project: thrice + ", backoff: 1m", attempts: 3, took: 3 * time.Minute},
		"workflow over project":  {workflow: twice, project: thrice + ", backoff: 1m", attempts: 2, took: time.Minute},
		"tool over workflow":     {tool: fourTimes, workflow: twice + ", backoff: 1m", attempts: 4, took: 7 * time.Minute},
		"step over tool":         {step: twice, tool: fourTimes + ", backoff: 1m", attempts: 2, took: time.Minute},
		"a key from each":        {step: "max_backoff: 3m", tool: "backoff: 2m", project: fourTimes, attempts: 4, took: 8 * time.Minute},
		"zero is a value":        {step: "backoff: 0s", project: "backoff: 1m", attempts: 5},
		"a farther cap yields":   {step: "backoff: 2m", project: thrice + ", max_backoff: 1m", attempts: 3, took: 4 * time.Minute},
		"and still stops growth": {step: "backoff: 1m", workflow: "backoff: 9m", project: fourTimes + ", max_backoff: 2m", attempts: 4, took: 5 * time.Minute},
	} {
		t.Run(name, func(t *testing.T) {
			r := steps(t, "\nretry: {"+c.workflow+"}\nsteps: [{id: get, call: erp.order, with: {id: a}, retry: {"+c.step+"}}]")
			r.toolHas("erp.order", "retry: {"+c.tool+"}")
			r.projectHas("retry: {" + c.project + "}")
			r.erp.Always(testkit.GetOrder, testkit.Status(http.StatusServiceUnavailable))
			run := r.run()
			failed(t, run, wire.Unavailable, "503")
			assert.Len(t, r.erp.Requests(testkit.GetOrder), c.attempts)
			assert.Equal(t, c.took, took(run))
		})
	}
}

func TestADefaultRetrySeesVarsInABatchAndStaysOutOfASubWorkflow(t *testing.T) {
	r := steps(t, `
retry: {when: attempt < vars.tries}
steps:
  - id: all
    for_each:
      over: range(150)
      steps: [{id: get, if: item == 149, call: erp.order, with: {id: missing}, on_error: {result: null}}]
  - {id: inner, workflow: inner}
-- workflows/inner.yaml --
name: inner
steps: [{id: get, call: erp.order, with: {id: missing}}]`)
	r.projectHas("vars: {tries: 3}")
	failed(t, r.run(), wire.NotFound, "404")
	assert.Len(t, r.erp.Requests(testkit.GetOrder), 3+1)
}

func TestAnUndoFollowsItsToolsRetry(t *testing.T) {
	r := steps(t, `
undo_on_failure: true
retry: {when: "false"}
steps:
  - {id: pay, call: erp.pay, with: {reference: a}}
  - {id: stop, fail: enough}`)
	r.projectHas("vars: {tries: 9}\nretry: {when: attempt < vars.tries}")
	r.toolHas("erp.cancel", "retry: {backoff: 1h}")
	busy := testkit.Status(http.StatusTooManyRequests)
	r.erp.Next(testkit.Cancel, busy, busy, busy, busy, busy, busy)
	run := r.run()
	failed(t, run, wire.Failed, "enough")
	assert.Equal(t, []string{"a"}, r.erp.Cancelled())
	assert.Equal(t, 6*time.Hour, took(run))
}

func TestAnAgentsCallsFollowTheirToolsAndItsTurnsDoNot(t *testing.T) {
	r := agent(t, "tools: [erp.order]")
	r.edit("workflows/main.yaml", "    verify:", "    retry: {backoff: 1m}\n    verify:")
	r.projectHas("vars: {calls: 3, turns: 2}\nretry: {when: attempt < vars.turns}")
	r.toolHas("erp.order", "retry: {when: attempt < vars.calls, backoff: 1h}")
	r.erp.Always(testkit.GetOrder, testkit.Status(http.StatusServiceUnavailable))
	down := testkit.Reply{Status: http.StatusServiceUnavailable}
	r.model.Will(getOrder, down, down)
	run := r.run()
	failed(t, run, wire.Unavailable, "503")
	assert.Len(t, r.erp.Requests(testkit.GetOrder), 3)
	assert.Len(t, r.model.Requests(), 1+2)
	assert.Equal(t, (1+2+1)*time.Minute, took(run))
}
