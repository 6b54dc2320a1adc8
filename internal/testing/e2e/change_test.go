package e2e_test

import (
	"database/sql"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	historypb "go.temporal.io/api/history/v1"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/storage/store"
	"github.com/bridle/bridle/internal/testing/testkit"
)

// These tests change the world under a run: its project, its input, its store.

func TestAWriteThatWasRenamedDoesNotEscapeItsPolicy(t *testing.T) {
	s := erpSite(t, `
steps:
  - {id: goods, wait: {event: goods, key: a}}
  - {id: remind, call: erp.remind, with: {supplier: a}}`)
	s.edit("bridle.yaml", "policy:\n", "policy:\n  - {tools: erp.remind, then: approve}\n")
	s.starter("run", "main")
	s.edit("bridle.yaml", "  erp.remind:", "  erp.nudge:")
	s.edit("bridle.yaml", "tools: erp.remind", "tools: erp.nudge")
	s.edit("workflows/main.yaml", "erp.remind", "erp.nudge")

	tasks := s.starter("send", "goods", "--key", "a").Tasks
	require.Len(t, tasks, 1)
	assert.Contains(t, tasks[0].Reason, "no longer has this run's tool erp.remind")
	assert.Zero(t, s.erp.Reminders())
}

func TestARetryAsksBeforeAWriteLikeOneThatItHasMade(t *testing.T) {
	const remindAll = `
steps:
  - {id: all, for_each: {over: "['a']", steps: [{id: remind, call: erp.remind, with: {supplier: "${item}"}}]}}
  - {id: stop, fail: Stop.}`
	for name, c := range map[string]struct {
		list            string
		asks            bool
		remindersByThen int
	}{
		"the list has grown":      {"['a', 'b']", false, 2},
		"the list has shifted":    {"['b', 'a']", true, 1},
		"an argument has changed": {"['A']", true, 1},
	} {
		t.Run(name, func(t *testing.T) {
			s := erpSite(t, remindAll)
			id := s.starter("run", "main").ID
			s.edit("workflows/main.yaml", "['a']", c.list)
			run := s.starter("retry", id)
			assert.Equal(t, c.asks, strings.Contains(value.JSON(run.Tasks), "already made a write like this one"), run.Tasks)
			assert.Equal(t, c.remindersByThen, s.erp.Reminders())
		})
	}
}

func TestARetryNeedsNoSecondApprovalForWhatItHasPaid(t *testing.T) {
	s := erpSite(t, `
steps:
  - {id: pay, call: erp.pay, with: {reference: a, amount: 20000}}
  - {id: stop, if: "true", fail: Stop.}`)
	run := s.starter("run", "main")
	s.starter("approve", run.Tasks[0].ID)
	s.edit("workflows/main.yaml", `"true"`, `"false"`)
	completed(t, s.starter("retry", run.ID), "null")
	assert.Len(t, s.erp.Payments(), 1)
}

func TestNoFallbackStandsInForAPartThatWasTerminated(t *testing.T) {
	s := erpSite(t, `
steps: [{id: pay, workflow: inner, on_error: {steps: [{id: instead, call: erp.pay, with: {reference: b}}]}}]
-- workflows/inner.yaml --
name: inner
steps: [{id: pay, call: erp.pay, with: {reference: a, amount: 20000}}]`)
	s.startWorker()
	id, temporal := s.start("main", "{}"), s.operator()
	s.task(id)
	described, err := temporal.DescribeWorkflowExecution(t.Context(), id, "")
	require.NoError(t, err)
	require.NoError(t, temporal.TerminateWorkflow(t.Context(), described.GetPendingChildren()[0].GetWorkflowId(), "", "test"))
	assert.Equal(t, wire.Terminated, s.end(id).Error.Kind)
	assert.Empty(t, s.erp.Payments())
}

func TestARunOutlastsAStoreThatCannotGiveItsInput(t *testing.T) {
	s := erpSite(t, `
input: {text: string}
steps: [{id: goods, wait: {event: goods, key: a}}]
result: ${size(input.text)}`)
	id := s.starter("run", "main", "--input", `{"text": "`+strings.Repeat("x", 20_000)+`"}`).ID
	db, err := sql.Open("sqlite", s.path(".bridle/bridle.db")+"?_pragma=busy_timeout(10000)")
	require.NoError(t, err)
	defer db.Close()
	_, err = db.ExecContext(t.Context(), "alter table blobs rename to away")
	require.NoError(t, err)

	s.startWorker()
	_, err = s.api.Send(t.Context(), wire.Event{Name: "goods", Key: "a"})
	require.NoError(t, err)
	temporal := s.operator()
	s.until("the replay to fail", func() bool {
		return slices.ContainsFunc(history(t, temporal, id, "").GetEvents(), func(e *historypb.HistoryEvent) bool {
			require.Nil(t, e.GetWorkflowExecutionFailedEventAttributes())
			return strings.Contains(e.GetWorkflowTaskFailedEventAttributes().GetFailure().GetMessage(), "waits for the store")
		})
	})
	_, err = db.ExecContext(t.Context(), "alter table away rename to blobs")
	require.NoError(t, err)
	completed(t, s.end(id), "20000")
}

func TestCancellingWithNoWorkerUpComesBeforeAnOverdueStep(t *testing.T) {
	s := erpSite(t, `
steps:
  - {id: pause, wait: {event: go, key: a}}
  - {id: pay, call: erp.pay, with: {reference: a}}`)
	id := s.starter("run", "main").ID
	// An event that is stored but not yet announced makes the run due, as a timer would.
	db, err := store.Open(t.Context(), s.path(".bridle/bridle.db"))
	require.NoError(t, err)
	_, err = store.New(db).AddEvent(t.Context(), wire.Event{ID: "1", Name: "go", Key: "a"})
	require.NoError(t, errors.Join(err, db.Close()))

	assert.Equal(t, wire.RunCancelled, s.starter("cancel", id).Status)
	assert.Empty(t, s.erp.Payments())
	assert.Equal(t, 1, strings.Count(s.succeeds("audit"), "cancelled by"))
}

func TestARunKeepsTheRetryDefaultsThatItBeganWith(t *testing.T) {
	const usual = "retry: {when: attempt < 3, backoff: 10ms}"
	s := triggered(t, usual, `
steps:
  - {id: first, call: erp.order, with: {id: missing}, on_error: {result: null}}
  - {id: goods, wait: {event: goods, key: a}}
  - {id: second, call: erp.order, with: {id: missing}}`)
	s.starter("run", "main")
	s.edit("bridle.yaml", usual, "retry: {when: attempt < 2, backoff: 20ms}")

	assert.Equal(t, wire.RunFailed, s.starter("send", "goods", "--key", "a").Status)
	assert.Len(t, s.erp.Requests(testkit.GetOrder), 3+3)
	s.starter("run", "main")
	assert.Len(t, s.erp.Requests(testkit.GetOrder), 3+3+2+2)
}

func TestAMigratedRunTakesTodaysRetryDefaults(t *testing.T) {
	s := erpSite(t, `
steps:
  - {id: pay, call: erp.pay, with: {reference: a}}
  - {id: goods, wait: {event: goods, key: a}}
  - {id: order, call: erp.order, with: {id: missing}}
result: ${steps.pay.id}`)
	id := s.starter("run", "main").ID
	s.edit("bridle.yaml", "policy:", "retry: {when: attempt < 3, backoff: 10ms}\npolicy:")
	s.succeeds("migrate", id)

	assert.Equal(t, wire.RunFailed, s.starter("send", "goods", "--key", "a").Status)
	assert.Len(t, s.erp.Requests(testkit.GetOrder), 3)
	assert.Len(t, s.erp.Requests(testkit.Pay), 1)
}
