package workflows_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/testkit"
)

func TestAnIncidentClearsWhenTheOutageEnds(t *testing.T) {
	for _, outage := range []time.Duration{10 * time.Minute, 3 * day} {
		t.Run(outage.String(), func(t *testing.T) {
			r := steps(t, `
on_failure: pause
undo_on_failure: true
steps:
  - {id: pay, call: erp.pay, with: {reference: a}}
  - {id: tell, call: erp.remind, with: {supplier: a}}
result: done
`)
			r.erp.Always(testkit.Remind, testkit.Status(http.StatusTooManyRequests))
			r.after(outage, func() { r.erp.Always(testkit.Remind, nil) })
			run := r.run()
			completed(t, run, `"done"`)
			assert.Less(t, took(run), outage+min(outage/3, time.Hour)+time.Minute)
			require.Len(t, r.tasks, 1, "one incident for the whole outage")
			assert.False(t, r.tasks[0].RetryAt.IsZero())
			assert.Empty(t, run.Tasks)
			assert.Empty(t, r.erp.Cancelled())
			assert.Equal(t, 1, r.erp.Reminders())
		})
	}
}

func TestWhatPausesARun(t *testing.T) {
	const missing = "call: erp.order, with: {id: missing}"
	for name, c := range map[string]struct{ step, pausesAt string }{
		"an error":                     {missing, "it"},
		"an expression":                {`set: "${1 / (size(run.id) - size(run.id))}"`, "it"},
		"a verify":                     {"set: 1, verify: result == 2", "it"},
		"an on_error for another kind": {missing + ", on_error: {when: error.kind == 'conflict'}", "it"},
		"an error in an on_error":      {missing + ", on_error: {steps: [{id: again, " + missing + "}]}", "it.on_error.again"},
		"an error in a sub-workflow":   {"workflow: inner", "it.look"},
		"a fail step":                  {"fail: No.", ""},
		"a step that is to fail":       {missing + ", on_failure: fail", ""},
		"a sub-workflow that is to":    {"workflow: inner, on_failure: fail", ""},
		"an on_error further out":      {"workflow: inner, on_error: {when: error.kind == 'not_found', steps: [{id: stop, fail: No.}]}", ""},
	} {
		t.Run(name, func(t *testing.T) {
			r := steps(t, "\nsteps: [{id: it, "+c.step+"}]\n-- workflows/inner.yaml --\nname: inner\nsteps: [{id: look, "+missing+"}]\n")
			r.edit("bridle.yaml", "version: 1", "version: 1\non_failure: pause")
			if c.pausesAt != "" {
				r.onTask(func(task wire.Task) {
					assert.Equal(t, []any{wire.IncidentTask, c.pausesAt, true}, []any{task.Kind, task.Step, task.RetryAt.IsZero()})
					r.decide(task, wire.Reject, "")
				})
			}
			assert.Equal(t, wire.RunFailed, r.run().Status)
			assert.LessOrEqual(t, len(r.tasks), 1, "giving up opens no second incident further out")
		})
	}
}
