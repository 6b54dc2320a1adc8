package e2e_test

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/testkit"
)

// waitingSteps has a workflow for each place where a run can wait. A payment over 10,000 or after a model waits for approval.
const waitingSteps = `triggers: [{schedule: "0 3 29 2 *", workflow: scheduled}]
-- workflows/undo.yaml --
name: undo
undo_on_failure: true
steps:
  - {id: all, for_each: {over: range(101), steps: [{id: pay, call: erp.pay, with: {reference: "undo-${item}"}}]}}
  - {id: stop, fail: No.}
-- workflows/batch.yaml --
name: batch
steps:
  - id: all
    for_each:
      over: range(250)
      steps: [{id: pay, if: index % 60 == 0, call: erp.pay, with: {reference: "batch-${item}", amount: "${item == 120 ? 20000 : 1}"}}]
      result: ${item}
result: ${steps.all.sum()}
-- workflows/outer.yaml --
name: outer
steps: [{id: inner, workflow: inner}]
result: ${steps.inner}
-- workflows/inner.yaml --
name: inner
steps:
  - {id: first, call: erp.pay, with: {reference: inner-first}}
  - {id: question, ask: {title: Which?, output: {reference: string}}}
  - {id: second, call: erp.pay, with: {reference: "${steps.question.reference}"}}
result: ${steps.second.reference}
-- workflows/worded.yaml --
name: worded
steps:
  - {id: question, ask: {title: Go on?, output: {approved: boolean, reason: string}}}
  - {id: refused, call: erp.pay, with: {reference: refused, amount: 20000}, on_error: {result: "${error.message}"}}
  - {id: missed, set: "1", verify: result == 'x', on_error: {result: "${error.message}"}}
  - {id: pay, call: erp.pay, with: {reference: "${steps.question.reason} | ${steps.refused} | ${steps.missed}", amount: 20000}}
result: ${steps.pay.reference}
-- workflows/retried.yaml --
name: retried
steps:
  - {id: first, call: erp.pay, with: {reference: retried-first}}
  - {id: order, call: erp.order, with: {id: a}}
  - {id: second, call: erp.pay, with: {reference: retried-second, amount: 20000}}
result: ${steps.first.reference}
-- workflows/unknown.yaml --
name: unknown
steps: [{id: remind, call: erp.remind, with: {supplier: a}}]
result: done
-- workflows/scheduled.yaml --
name: scheduled
steps: [{id: goods, wait: {event: goods, key: "${run.id}"}}]
result: ${steps.goods.received}
-- workflows/agent.yaml --
name: agent
input: {reads: integer}
steps:
  - id: work
    agent: {goal: "Read ${input.reads} orders.", tools: [erp.order, erp.pay], without: [compaction], output: {summary: string}, limits: {turns: 1000}}
result: ${steps.work.summary}
-- workflows/shifts.yaml --
name: shifts
steps:
  - id: work
    agent:
      goal: Pay in shifts.
      tools: [erp.pay]
      shifts: {max: 2, passes: {call: erp.payments, with: {reference: "${item.id}"}, holds: size(result) == 1}}
      output: {summary: string}
result: ${steps.work.summary}`

// wordedReference has three of the engine's own sentences, as release 1 worded them.
const wordedReference = "approved by anna | erp.pay was rejected by anna: too much | `result == 'x'` does not hold for \"1\""

const (
	shortLoop = 6
	// longLoop is enough turns for the agent to continue as new.
	longLoop = 450
)

// stepsModel answers from the request alone, so it can take up a conversation that an earlier release began.
func stepsModel(request testkit.Request) testkit.Reply {
	// The calls that were made at another address come as text.
	goal, results := request.Messages[1].Content, strings.Count(request.Text(), "The result of erp_")
	for _, message := range request.Messages {
		if message.Role == "tool" {
			results++
		}
	}
	var reads int
	_, _ = fmt.Sscanf(goal, "Read %d orders.", &reads)
	switch {
	case results < reads:
		return testkit.Call("erp_order", fmt.Sprintf(`{"id": "%d"}`, results))
	case results == reads && reads > 0:
		return testkit.Call("erp_pay", fmt.Sprintf(`{"reference": "agent-%d"}`, reads))
	case strings.Contains(goal, "you are the first"):
		return testkit.Say(`{"items": [{"id": "shift-a", "task": "Pay shift-a."}, {"id": "shift-b", "task": "Pay shift-b."}]}`)
	case !strings.Contains(goal, "your_item"):
		return testkit.Say(`{"summary": "done"}`)
	case results > 0:
		return testkit.Say(`{"progress": "Paid."}`)
	case strings.Contains(request.Text(), "Pay shift-a."):
		return testkit.Call("erp_pay", `{"reference": "shift-a"}`)
	default:
		return testkit.Call("erp_pay", `{"reference": "shift-b"}`)
	}
}

func (s *site) startStepsWorker() {
	s.env = []string{"ERP_URL=" + s.erp.URL, "MODEL_URL=" + s.model.URL}
	s.model.Decides(stepsModel)
	s.startWorker()
}

func (s *site) writeWaitingSteps() {
	testkit.Write(s.tb, s.dir, testkit.ERPProject(`"${env.ERP_URL}"`, "${env.MODEL_URL}")+waitingSteps)
	s.edit("bridle.yaml", ", expires: 3d", "")
	s.edit("bridle.yaml", "context_window: 16000", "context_window: 200000")
}

// nextTask waits for the task that follows one which was decided.
func (s *site) nextTask(id, decided string) wire.Task {
	s.tb.Helper()
	return s.await(id, func(run wire.Run) bool { return len(run.Tasks) > 0 && run.Tasks[0].ID != decided }).Tasks[0]
}

// beginWorded leaves a run whose open task has the engine's own words among its arguments.
func (s *site) beginWorded() {
	anna := s.as("anna", "controller")
	task := s.starter("run", "worded", "--id", "worded").Tasks[0]
	for _, decision := range []wire.Decision{{Action: wire.Approve}, {Action: wire.Reject, Reason: "too much"}} {
		decision.Task = task.ID
		_, err := anna.Decide(s.tb.Context(), decision)
		require.NoError(s.tb, err)
		task = s.nextTask("worded", task.ID)
	}
	require.Equal(s.tb, wordedReference, task.Args["reference"])
}

func beginSteps(s *site) {
	s.writeWaitingSteps()
	s.startStepsWorker()

	s.erp.Next(testkit.Cancel, testkit.Behave, testkit.Behave, testkit.Status(http.StatusBadRequest))
	require.Equal(s.tb, wire.BlockedTask, s.starter("run", "undo", "--id", "undo").Tasks[0].Kind)
	require.Equal(s.tb, "all[120].pay", s.starter("run", "batch", "--id", "batch").Tasks[0].Step)
	require.Equal(s.tb, "inner.question", s.starter("run", "outer", "--id", "outer").Tasks[0].Step)
	s.beginWorded()

	s.erp.Next(testkit.GetOrder, testkit.Status(http.StatusBadRequest))
	require.Equal(s.tb, wire.RunFailed, s.starter("run", "retried", "--id", "retried").Status)
	require.Equal(s.tb, "second", s.starter("retry", "retried").Tasks[0].Step)

	s.erp.Next(testkit.Remind, testkit.LoseReply)
	require.Equal(s.tb, wire.UnknownWriteTask, s.starter("run", "unknown", "--id", "unknown").Tasks[0].Kind)
	s.fireSchedule(1)

	first := s.starter("run", "shifts", "--id", "shifts").Tasks[0]
	require.Equal(s.tb, "shift-b", s.starter("approve", first.ID).Tasks[0].Args["reference"])

	require.Len(s.tb, s.starter("run", "agent", "--id", "continued", "--input", fmt.Sprintf(`{"reads": %d}`, longLoop)).Tasks, 1)
	require.Greater(s.tb, len(family(s.tb, s.operator(), "continued", "")), 2, "the loop has continued as new")

	// The worker dies while the model is at its fourth turn.
	inFlight := make(chan struct{})
	s.model.Decides(func(request testkit.Request) testkit.Reply {
		if strings.Contains(request.Last(), `"id":"2"`) {
			close(inFlight)
			<-s.tb.Context().Done()
		}
		return stepsModel(request)
	})
	s.succeeds("run", "agent", "--id", "mid-loop", "--input", fmt.Sprintf(`{"reads": %d}`, shortLoop), "--detach")
	<-inFlight
}

// fireSchedule has Temporal's one schedule fire now, and returns once so many of its runs wait.
func (s *site) fireSchedule(total int) (scheduled []wire.Run) {
	schedules := s.operator().ScheduleClient()
	var ids []string
	s.until("the schedule", func() bool {
		all, err := schedules.List(s.tb.Context(), client.ScheduleListOptions{})
		for err == nil && all.HasNext() {
			entry, _ := all.Next()
			ids = append(ids, entry.ID)
		}
		return len(ids) > 0
	})
	require.Len(s.tb, ids, 1)
	require.NoError(s.tb, schedules.GetHandle(s.tb.Context(), ids[0]).Trigger(s.tb.Context(), client.ScheduleTriggerOptions{}))
	s.until("the scheduled run", func() bool {
		scheduled = slices.DeleteFunc(s.runs(wire.Waiting), func(run wire.Run) bool { return run.Workflow != "scheduled" })
		return len(scheduled) >= total
	})
	return scheduled
}

// ticks returns the ids of the workflows that schedules have started.
func (s *site) ticks(temporal client.Client) (ids []string) {
	page, err := temporal.ListWorkflow(s.tb.Context(), &workflowservice.ListWorkflowExecutionsRequest{Query: fmt.Sprintf("WorkflowType = '%s'", wire.TickWorkflow)})
	require.NoError(s.tb, err)
	for _, execution := range page.GetExecutions() {
		ids = append(ids, execution.GetExecution().GetWorkflowId())
	}
	return ids
}

func finishSteps(s *site) {
	// This ERP has what the runs will look for, and none of their other writes.
	const toUndo = 99
	var undone []string
	for i := range toUndo {
		reference := "undo-" + strconv.Itoa(i)
		s.erp.Book(testkit.Payment{ID: "p" + strconv.Itoa(i+1), Reference: reference, Amount: "1"})
		undone = slices.Insert(undone, 0, reference)
	}
	s.erp.Book(testkit.Payment{ID: "earlier", Reference: "shift-a", Amount: "1"})
	s.startStepsWorker()

	s.succeeds("answer", s.task("outer").ID, "--input", `{"reference": "inner-second"}`)
	s.succeeds("resolve", s.task("unknown").ID, "applied")
	for _, id := range []string{"batch", "worded", "retried", "shifts", "continued", "mid-loop"} {
		s.succeeds("approve", s.task(id).ID)
	}
	for id, result := range map[string]string{
		"outer": `"inner-second"`, "unknown": `"done"`, "batch": "31125", "worded": value.JSON(wordedReference), "retried": `"retried-first"`,
		"shifts": `"done"`, "continued": `"done"`, "mid-loop": `"done"`,
	} {
		completed(s.tb, s.end(id), result)
	}
	assert.Equal(s.tb, wire.RunFailed, s.starter("approve", s.task("undo").ID).Status)
	for _, run := range s.fireSchedule(2) {
		completed(s.tb, s.starter("send", "goods", "--key", run.ID), "true")
	}

	var paid []string
	for _, payment := range s.erp.Payments() {
		paid = append(paid, payment.Reference)
	}
	assert.ElementsMatch(s.tb, []string{
		"inner-second", "batch-120", "batch-180", "batch-240", wordedReference, "retried-second", "shift-a", "shift-b", "agent-6", "agent-450",
	}, paid)
	assert.Equal(s.tb, undone, s.erp.Cancelled())
	assert.Zero(s.tb, s.erp.Reminders())
	assert.Len(s.tb, s.erp.Requests(testkit.GetOrder), shortLoop-3, "no read of an agent is made again")
}
