package e2e_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/testkit"
)

const askTwice = `
input: {who: string}
steps:
  - {id: first, ask: {title: "First for ${input.who}?", output: {approved: boolean}}}
  - {id: second, ask: {title: "Second for ${input.who}?", output: {approved: boolean}}}
  - {id: stop, if: "input.who == 'bad'", fail: no luck}
result: done
`

func idsOf(runs []wire.Run) (ids []string) {
	for _, run := range runs {
		ids = append(ids, run.ID)
	}
	return ids
}

func TestManyAtOnce(t *testing.T) {
	s := erpSite(t, askTwice)
	s.startWorker()
	for _, who := range []string{"anna", "ben", "bad"} {
		s.starter("run", "main", "--id", who, "--input", fmt.Sprintf(`{"who": %q}`, who))
	}
	runs := func(args ...string) []wire.Run { return lines[wire.Run](t, s.succeeds(append(args, "--json")...)) }

	for says, args := range map[string][]string{
		"name a run":       {"cancel"},
		"name a task":      {"approve", "--dry-run"},
		"not both":         {"retry", "anna", "--workflow", "main"},
		"--search is empt": {"approve", "--workflow", "main", "--search", " "},
		"no kind of task":  {"cancel", "--task", "qestion"},
		"of one task":      {"approve", "--workflow", "main", "--edit", "{}"},
		"from 1 to 64":     {"cancel", "anna", "--parallel", "0"},
	} {
		e := s.execute("starter", args...)
		assert.Equal(t, 2, e.code, args)
		assert.Contains(t, e.progress, says)
	}

	assert.Contains(t, s.succeeds("approve", "--search", "BEN", "--dry-run"), "First for ben?")
	assert.Len(t, lines[wire.Task](t, s.succeeds("approve", "--workflow", "main", "--step", "first", "--dry-run", "--json")), 3)
	assert.Empty(t, s.succeeds("approve", "--kind", "approval"))
	assert.Empty(t, s.succeeds("approve", "--workflow", "other"))
	assert.Empty(t, runs("list", "--task", "approval"))
	assert.Len(t, runs("list", "--task", "question"), 3)

	decided := s.task("anna").ID
	for _, run := range runs("approve", "--workflow", "main") {
		require.Len(t, run.Tasks, 1)
		assert.Equal(t, "second", run.Tasks[0].Step, "a task that the approval led to stays open")
	}

	e := s.execute("starter", "approve", decided, s.task("bad").ID, "t-none", s.task("anna").ID, "--json")
	assert.Equal(t, 2, e.code)
	type line struct {
		ID      string        `json:"id"`
		Status  wire.Status   `json:"status"`
		Refused *wire.Failure `json:"refused"`
	}
	got := lines[line](t, e.out)
	require.Len(t, got, 4)
	assert.EqualValues(t, "task_decided", got[0].Refused.Code)
	assert.EqualValues(t, "unknown_task", got[1].Refused.Code)
	assert.Equal(t, []line{{ID: "bad", Status: wire.RunFailed}, {ID: "anna", Status: wire.Completed}}, got[2:])

	assert.Equal(t, []string{"ben"}, idsOf(runs("cancel", "--workflow", "main", "--dry-run")))
	assert.Equal(t, wire.RunCancelled, runs("cancel", "--step", "second")[0].Status)
	assert.Equal(t, []string{"bad"}, idsOf(runs("retry", "--workflow", "main", "--dry-run")))
	assert.Equal(t, []string{"ben"}, idsOf(runs("retry", "--status", "cancelled")))
	assert.Contains(t, s.execute("starter", "retry", "anna", "--dry-run").progress, "only a failed or cancelled run")
}

func TestCancelByFilterComesBeforeOverdueTimers(t *testing.T) {
	s := erpSite(t, `
steps:
  - {id: nap, sleep: 3s}
  - {id: stop, fail: the timer fired}
`)
	s.startWorker()
	ids := []string{s.start("main", "{}"), s.start("main", "{}"), s.start("main", "{}")}
	var last wire.Run
	for _, id := range ids {
		last = s.await(id, func(run wire.Run) bool { return len(run.Waits) > 0 })
	}
	s.kill()
	s.until("the timers to be due", func() bool { return time.Now().After(last.Waits[0].Until) })

	cancelled := lines[wire.Run](t, s.succeeds("cancel", "--workflow", "main", "--json"))
	assert.Equal(t, ids, idsOf(cancelled))
	for _, run := range cancelled {
		assert.Equal(t, wire.RunCancelled, run.Status)
	}
}

// Temporal takes ten updates of one execution at a time, and a server of one's own cannot be told otherwise.
func TestFortyDecisionsAtOnceAllLand(t *testing.T) {
	const payments = 40
	for _, server := range []string{"embedded", "separate"} {
		t.Run(server, func(t *testing.T) {
			s := erpSite(t, fmt.Sprintf(`
steps:
  - id: all
    for_each:
      over: range(%d)
      parallel: 100
      steps: [{id: pay, call: erp.pay, with: {reference: "r${item}", amount: 20000}}]
result: paid`, payments))
			s.edit("bridle.yaml", "timeout: 1s", "timeout: 30s")
			if server == "separate" {
				s.env = append(s.env, s.cluster()...)
			}
			s.startWorker()
			id := s.start("main", "{}")
			s.await(id, func(run wire.Run) bool { return len(run.Tasks) == payments })

			s.succeeds("approve", "--run", id, "--parallel", fmt.Sprint(payments))
			completed(t, s.end(id), `"paid"`)
			assert.Len(t, s.erp.Payments(), payments)
			assert.Equal(t, payments, strings.Count(s.succeeds("audit"), "approved by"))
		})
	}
}

func TestACancelThatComesTooLateSaysSo(t *testing.T) {
	s := erpSite(t, `
undo_on_failure: true
input: {fails: boolean}
steps:
  - {id: remind, call: erp.remind, with: {supplier: a}}
  - {id: pay, call: erp.pay, with: {reference: "${run.id}"}}
  - {id: stop, if: input.fails, fail: no luck}
  - {id: nap, sleep: 1d}`)
	s.startWorker()

	s.starter("run", "main", "--id", "sleeping", "--input", `{"fails": false}`)
	e := s.execute("starter", "cancel", "sleeping")
	assert.Zero(t, e.code)
	assert.Contains(t, e.progress, "This stays: 1 write of erp.remind.", "the payment was undone")

	// This run has failed already, and is open only since its undo waits for a person.
	s.erp.Next(testkit.Cancel, testkit.Status(http.StatusBadRequest))
	undo := s.starter("run", "main", "--id", "failing", "--input", `{"fails": true}`).Tasks[0]
	s.succeeds("cancel", "failing")
	assert.Equal(t, wire.RunFailed, s.starter("approve", undo.ID).Status)
	assert.Contains(t, s.succeeds("show", "failing"), "the cancel came too late: run failing has failed")

	e = s.execute("starter", "cancel", "failing")
	assert.Equal(t, 2, e.code)
	assert.Contains(t, e.progress, "has already failed")
}
