package e2e_test

import (
	"database/sql"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	commonpb "go.temporal.io/api/common/v1"
	enumspb "go.temporal.io/api/enums/v1"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"

	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/testkit"
)

const payOnce = `
input: {reference: {type: string, default: a}}
steps:
  - {id: order, call: erp.order, with: {id: a}, on_error: {result: null}, retry: {when: "false"}}
  - {id: pay, call: erp.pay, with: {reference: "${input.reference}", amount: 12.50}, retry: {backoff: 200ms, when: attempt < 20}}
result: ${steps.pay.id}`

// paidOnce checks the result against the ERP's only payment.
func (s *site) paidOnce(id string) {
	s.tb.Helper()
	run := s.end(id)
	payments := s.erp.Payments()
	require.Len(s.tb, payments, 1)
	completed(s.tb, run, `"`+payments[0].ID+`"`)
}

func (s *site) awaitEntry(id string, event wire.EntryKind) {
	s.tb.Helper()
	s.until("the journal", func() bool { return s.count(id, event) > 0 })
}

func (s *site) count(id string, event wire.EntryKind) int { return len(s.timeline(id, event)) }

func TestAFaultOfTheTargetLeavesOneEffect(t *testing.T) {
	for name, c := range map[string]struct {
		fault testkit.Fault
		sends int
	}{
		"reply lost":               {testkit.LoseReply, 1},
		"request lost":             {testkit.LoseRequest, 2},
		"500 after commit":         {testkit.FailAfterCommit, 1},
		"garbled reply":            {testkit.Garble, 1},
		"commit after the timeout": {testkit.CommitAfter(1300 * time.Millisecond), 1},
		"429":                      {testkit.Status(http.StatusTooManyRequests, "Retry-After", "1"), 2},
	} {
		t.Run(name, func(t *testing.T) {
			s := erpSite(t, payOnce)
			s.edit("bridle.yaml", "settle: 1s", "settle: 3s")
			s.erp.Next(testkit.Pay, c.fault)
			s.startWorker()
			s.paidOnce(s.start("main", "{}"))
			assert.Len(t, s.erp.Requests(testkit.Pay), c.sends)
		})
	}

	t.Run("connection refused", func(t *testing.T) {
		s := erpSite(t, payOnce)
		s.startWorker()
		up := s.erp.Down(t)
		id := s.start("main", "{}")
		s.awaitEntry(id, wire.EntrySend)
		up()
		s.paidOnce(id)
	})

	t.Run("check down", func(t *testing.T) {
		s := erpSite(t, payOnce)
		s.erp.Next(testkit.Pay, testkit.LoseReply)
		s.erp.Always(testkit.FindPayments, testkit.Status(http.StatusNotFound))
		s.startWorker()
		id := s.start("main", "{}")
		task := s.task(id)
		assert.Contains(t, s.succeeds("inbox"), "resolve "+task.ID+" applied --result")
		s.succeeds("resolve", task.ID, "applied", "--result", `{"id": "p1", "amount": 12.50}`)
		s.paidOnce(id)
	})
}

// stall is a fault that does the work, reports that, and does not answer until it is released.
func stall(tb testing.TB) (fault testkit.Fault, reached <-chan struct{}, release func()) {
	arrived, released := make(chan struct{}), make(chan struct{})
	release = sync.OnceFunc(func() { close(released) })
	tb.Cleanup(release)
	return func(w http.ResponseWriter, commit func() []byte) {
		reply := commit()
		close(arrived)
		<-released
		_, _ = w.Write(reply)
	}, arrived, release
}

func TestKillingTheWorkerLeavesOneEffect(t *testing.T) {
	t.Run("before the claim", func(t *testing.T) {
		s := erpSite(t, payOnce)
		s.edit("bridle.yaml", "erp: {http:", "erp: {rate: {calls: 1, per: 2900ms}, http:") // the send queues behind the read
		s.startWorker()
		temporal, id := s.operator(), s.start("main", "{}")
		s.until("the send", func() bool {
			described, err := temporal.DescribeWorkflowExecution(t.Context(), id, "")
			require.NoError(t, err)
			pending := described.GetPendingActivities()
			return len(pending) > 0 && pending[0].GetState() == enumspb.PENDING_ACTIVITY_STATE_STARTED
		})
		s.kill()
		s.startWorker()
		s.paidOnce(id)
	})

	t.Run("after the send", func(t *testing.T) {
		s := erpSite(t, payOnce)
		fault, reached, _ := stall(t)
		s.erp.Next(testkit.Pay, fault)
		s.startWorker()
		id := s.start("main", "{}")
		<-reached
		s.kill()
		s.startWorker()
		s.paidOnce(id)
	})

	t.Run("before the record", func(t *testing.T) {
		s := erpSite(t, payOnce)
		s.startWorker()
		store, err := sql.Open("sqlite", s.path(".bridle/bridle.db")+"?_txlock=immediate&_pragma=busy_timeout(10000)")
		require.NoError(t, err)
		defer store.Close()

		// The store is locked before the reply goes out, and the worker hangs up once it has read that.
		locked := make(chan *sql.Tx)
		s.erp.Next(testkit.Pay, func(w http.ResponseWriter, commit func() []byte) {
			lock, err := store.BeginTx(t.Context(), nil)
			assert.NoError(t, err)
			connection, _, _ := http.NewResponseController(w).Hijack()
			defer connection.Close()
			reply := commit()
			fmt.Fprintf(connection, "HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s", len(reply), reply)
			_, _ = io.Copy(io.Discard, connection)
			locked <- lock
		})
		go s.execute("starter", "run", "main", "--id", "one", "--detach")
		lock := <-locked
		s.kill()
		var state string
		require.NoError(t, lock.QueryRowContext(t.Context(), "select state from ledger").Scan(&state))
		assert.Equal(t, "claimed", state)
		require.NoError(t, lock.Rollback())
		s.startWorker()
		s.paidOnce("one")
	})
}

func TestAWorkerThatIsStoppedFinishesItsWrite(t *testing.T) {
	s := erpSite(t, payOnce)
	s.edit("bridle.yaml", "timeout: 1s", "timeout: 1m")
	fault, reached, release := stall(t)
	s.erp.Next(testkit.Pay, fault)
	s.startWorker()
	id := s.start("main", "{}")
	<-reached
	require.NoError(t, s.worker.Process.Signal(syscall.SIGTERM))
	s.until("the API to close", func() bool {
		_, err := s.api.Inbox(t.Context())
		return err != nil
	})
	release()
	require.NoError(t, s.worker.Wait())

	completed(t, s.starter("wait", id), `"p1"`)
	assert.Empty(t, s.erp.Requests(testkit.FindPayments), "the outcome was on record")
}

func TestSixRunsWithOneKeyMakeOneEffect(t *testing.T) {
	s := erpSite(t, payOnce)
	s.erp.Next(testkit.Pay, testkit.LoseRequest, testkit.LoseReply)
	s.startWorker()
	var ids []string
	for range 6 {
		ids = append(ids, s.start("main", "{}"))
	}
	for _, id := range ids {
		s.paidOnce(id)
	}
	audit := s.succeeds("audit")
	assert.Equal(t, []int{1, 5}, []int{strings.Count(audit, ",written,"), strings.Count(audit, ",reused,")})
}

// reset takes a run back to the end of the workflow task that precedes its last event of a type.
func reset(t *testing.T, temporal client.Client, id string, before enumspb.EventType) {
	t.Helper()
	var task, point int64
	for _, event := range history(t, temporal, id, "").GetEvents() {
		if event.GetEventType() == enumspb.EVENT_TYPE_WORKFLOW_TASK_COMPLETED {
			task = event.GetEventId()
		} else if event.GetEventType() == before && (point == 0 || before != enumspb.EVENT_TYPE_ACTIVITY_TASK_SCHEDULED) {
			point = task
		}
	}
	_, err := temporal.ResetWorkflowExecution(t.Context(), &workflowservice.ResetWorkflowExecutionRequest{
		Namespace: client.DefaultNamespace, WorkflowExecution: &commonpb.WorkflowExecution{WorkflowId: id}, WorkflowTaskFinishEventId: point, Reason: "test",
	})
	require.NoError(t, err)
}

const payThenRead = `
undo_on_failure: true
steps:
  - {id: pay, call: erp.pay, with: {reference: a}}
  - {id: pause, sleep: 10ms}
  - {id: order, call: erp.order, with: {id: a}}
result: ${steps.pay.id}`

func TestAResetInTemporalLeavesOneEffect(t *testing.T) {
	t.Run("to before the send", func(t *testing.T) {
		s := erpSite(t, payOnce)
		s.startWorker()
		temporal, id := s.operator(), s.start("main", "{}")
		require.NoError(t, temporal.GetWorkflow(t.Context(), id, "").Get(t.Context(), nil))
		reset(t, temporal, id, enumspb.EVENT_TYPE_ACTIVITY_TASK_SCHEDULED)
		require.NoError(t, temporal.GetWorkflow(t.Context(), id, "").Get(t.Context(), nil))
		s.paidOnce(id)
		assert.Len(t, s.erp.Requests(testkit.Pay), 1)
	})

	t.Run("to between the send and its undo", func(t *testing.T) {
		s := erpSite(t, payThenRead)
		s.erp.Next(testkit.GetOrder, testkit.Status(http.StatusBadRequest))
		s.startWorker()
		temporal, id := s.operator(), s.start("main", "{}")
		require.Error(t, temporal.GetWorkflow(t.Context(), id, "").Get(t.Context(), nil))
		require.Empty(t, s.erp.Payments())
		reset(t, temporal, id, enumspb.EVENT_TYPE_TIMER_FIRED)
		require.NoError(t, temporal.GetWorkflow(t.Context(), id, "").Get(t.Context(), nil))
		assert.Equal(t, wire.Completed, s.end(id).Status)
		assert.Len(t, s.erp.Payments(), 1)
	})
}

func TestAfterAnUndoANewRunAndARetryMakeOneEffect(t *testing.T) {
	s := erpSite(t, payThenRead)
	s.erp.Next(testkit.GetOrder, testkit.Status(http.StatusBadRequest))
	first := s.execute("starter", "run", "main", "--id", "first")
	assert.Equal(t, 1, first.code)
	assert.Empty(t, s.erp.Payments())
	completed(t, s.starter("run", "main"), `"p2"`)
	completed(t, s.starter("retry", "first"), `"p2"`)
	assert.Len(t, s.erp.Payments(), 1)
}

func TestTheSweepCleansUpAfterATermination(t *testing.T) {
	s := erpSite(t, `
steps:
  - id: both
    parallel:
      asking: {steps: [{id: pay, call: erp.pay, with: {reference: a, amount: 20000}}]}
      sending: {steps: [{id: remind, call: erp.remind, with: {supplier: a}}]}`)
	s.erp.Next(testkit.Remind, testkit.LoseReply)
	s.startWorker()
	id := s.start("main", "{}")
	s.await(id, func(run wire.Run) bool { return len(run.Tasks) == 2 })
	require.NoError(t, s.operator().TerminateWorkflow(t.Context(), id, "", "test"))

	run := s.await(id, func(run wire.Run) bool { return run.Status.Ended() && len(run.Tasks) > 0 })
	assert.Equal(t, wire.Terminated, run.Error.Kind)
	require.Len(t, run.Tasks, 1)
	assert.Equal(t, wire.UnknownWriteTask, run.Tasks[0].Kind)

	s.execute("starter", "resolve", run.Tasks[0].ID, "applied")
	s.succeeds("approve", s.starter("retry", id).Tasks[0].ID)
	assert.Equal(t, wire.Completed, s.end(id).Status)
	assert.Equal(t, 1, s.erp.Reminders())
}

func TestARunInNestedBlocksSurvivesARestartAndAnEdit(t *testing.T) {
	s := erpSite(t, `
steps:
  - id: each
    for_each:
      over: "['a', 'b']"
      steps:
        - id: route
          switch:
            - steps:
                - id: both
                  parallel:
                    one:
                      steps: [{id: rounds, repeat: {max: 1, until: "true", steps: [{id: inner, workflow: inner, with: {name: "${item}"}}]}}]
result: as it was
-- workflows/inner.yaml --
name: inner
input: {name: string}
steps:
  - {id: before, call: erp.remind, with: {supplier: "${input.name}"}}
  - {id: goods, wait: {event: goods, key: "${input.name}"}}
  - {id: pay, call: erp.pay, with: {reference: "${input.name}"}}`)
	s.startWorker()
	id := s.starter("run", "main").ID
	s.kill()
	s.edit("workflows/main.yaml", "as it was", "edited")
	s.edit("workflows/inner.yaml", "steps:\n", "steps:\n  - {id: new, call: erp.remind, with: {supplier: new}}\n")
	s.edit("bridle.yaml", "policy:\n", "policy:\n  - {tools: erp.pay, when: args.reference == 'b', then: approve}\n")

	assert.Equal(t, wire.Waiting, s.starter("send", "goods", "--key", "a").Status)
	task := s.starter("send", "goods", "--key", "b").Tasks[0] // the policy is today's
	completed(t, s.starter("approve", task.ID), `"as it was"`)
	assert.Equal(t, 2, s.erp.Reminders())
	assert.Len(t, s.erp.Payments(), 2)
	assert.Equal(t, 2, strings.Count(s.succeeds("show", id), "waits for event goods"))
}
