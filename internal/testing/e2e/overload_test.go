package e2e_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/codec"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/testkit"
)

// dieAt kills the worker each time that a request has reached the target, and starts another.
func (s *site) dieAt(reached <-chan struct{}, times int) {
	for range times {
		<-reached
		s.kill()
		s.startWorker()
	}
}

// hangs tells of a request, and never answers it.
func hangs(t *testing.T, reached chan<- struct{}) testkit.Fault {
	return func(http.ResponseWriter, func() []byte) {
		reached <- struct{}{}
		<-t.Context().Done()
	}
}

func TestACallThatHasTakenTwoWorkersDownIsNotMadeAgain(t *testing.T) {
	for route, step := range map[string]string{
		testkit.GetOrder: "call: erp.order, with: {id: a}",
		testkit.Pay:      "call: erp.pay, with: {reference: a}",
	} {
		t.Run(route, func(t *testing.T) {
			s := erpSite(t, "\nsteps: [{id: heavy, "+step+", on_error: {result: ignored}}]\nresult: done")
			s.edit("bridle.yaml", "timeout: 1s", "timeout: 5s")
			reached := make(chan struct{})
			s.erp.Next(route, hangs(t, reached), hangs(t, reached))
			s.startWorker()
			id := s.start("main", "{}")
			s.dieAt(reached, 2)

			incident := s.task(id)
			require.Equal(t, wire.IncidentTask, incident.Kind, "although the workflow neither pauses nor minds errors")
			assert.Contains(t, incident.Reason, "a worker has died 2 times")
			assert.Len(t, s.erp.Requests(route), 2)
			completed(t, s.starter("resume", id), `"done"`)
			assert.Len(t, s.erp.Requests(route), 3)
		})
	}
}

func TestCallsThatHangHoldUpOnlyTheirOwnConnection(t *testing.T) {
	const atOnce = 7
	s := erpSite(t, `
steps: [{id: pay, call: erp.pay, with: {reference: a}}]
-- workflows/hang.yaml --
name: hang
steps: [{id: all, for_each: {over: range(100), parallel: 100, steps: [{id: get, call: slow.get}]}}]
-- tools/slow.yaml --
tools: {slow.get: {effect: read, connection: slow, timeout: 9m, http: {method: GET, path: /orders/a}}}`)
	slow, reached := testkit.NewERP(t), make(chan struct{}, atOnce)
	slow.Always(testkit.GetOrder, hangs(t, reached))
	s.edit("bridle.yaml", "connections:\n", fmt.Sprintf("connections:\n  slow: {http: {base_url: %q, auth: {bearer: %s}}, at_once: %d}\n", slow.URL, testkit.Token, atOnce))
	s.startWorker()
	for range 11 {
		s.start("hang", "{}")
	}
	for range atOnce {
		<-reached
	}
	assert.Equal(t, wire.Completed, s.end(s.start("main", "{}")).Status)
	assert.Len(t, slow.Requests(testkit.GetOrder), atOnce)
}

func TestALongReadIsNoPartOfAWorkflowTask(t *testing.T) {
	s := erpSite(t, "\nsteps: [{id: order, call: erp.order, with: {id: a}}]\nresult: ${steps.order.total}")
	s.edit("bridle.yaml", "    input: {id: string}\n    returns", "    timeout: 1h\n    input: {id: string}\n    returns")
	reached := make(chan struct{})
	s.erp.Next(testkit.GetOrder, hangs(t, reached))
	s.startWorker()
	id := s.start("main", "{}")
	<-reached
	described, err := s.operator().DescribeWorkflowExecution(t.Context(), id, "")
	require.NoError(t, err)
	require.Len(t, described.GetPendingActivities(), 1)
	assert.EqualValues(t, wire.Read, described.GetPendingActivities()[0].GetActivityType().GetName())

	s.kill()
	s.startWorker()
	completed(t, s.end(id), "100")
}

func TestAPaymentWhoseReplyNestsTooDeeplyIsFoundByItsCheck(t *testing.T) {
	s := erpSite(t, "\nsteps: [{id: pay, call: erp.pay, with: {reference: a}}]\nresult: ${steps.pay.id}")
	deep := strings.Repeat("[", 9999) + strings.Repeat("]", 9999)
	s.erp.Next(testkit.Pay, func(w http.ResponseWriter, commit func() []byte) {
		commit()
		fmt.Fprintf(w, `{"id": "p1", "amount": 1, "x": %s}`, deep)
	})
	s.startWorker()
	run := s.starter("run", "main")
	completed(t, run, `"p1"`)
	assert.Contains(t, s.succeeds("show", run.ID), "nests over 500 levels")
	assert.Contains(t, s.execute("starter", "run", "main", "--input", `{"x": `+deep+`}`).progress, "nests over 500 levels")
}

func TestALoopStoresWhatItsBatchesShareOnce(t *testing.T) {
	s := erpSite(t, `
steps:
  - {id: order, call: erp.order, with: {id: long-500000}}
  - {id: all, for_each: {over: range(1000), parallel: 4, steps: [{id: size, set: {n: "${size(steps.order.note)}"}}], result: "${steps.size.n}"}}
result: ${size(steps.all.distinct())}`)
	completed(t, s.starter("run", "main"), "1")
	large := slices.DeleteFunc(s.column("bridle.db", "select data from blobs where packed"), func(packed string) bool {
		data, _ := codec.Unpack([]byte(packed))
		return len(data) < 400_000
	})
	assert.Len(t, large, 2, "the reply, and the loop's values")
}

func TestABriefListLeavesOutLargeValues(t *testing.T) {
	s := erpSite(t, `
input: {text: string}
steps: [{id: done, finish: {outcome: kept, summary: Kept., text: "${input.text}"}}]`)
	s.startWorker()
	for _, size := range []int{10, 100_000} {
		s.end(s.start("main", `{"text": "`+strings.Repeat("a", size)+`"}`))
	}
	whole := s.runs("")
	brief, err := s.api.Runs(t.Context(), api.RunFilter{Brief: true, Limit: 10})
	require.NoError(t, err)
	assert.Len(t, whole[1].Input["text"], 100_000)
	assert.Equal(t, whole[0], brief[0])
	assert.True(t, brief[1].Shortened)
	assert.Empty(t, brief[1].Input)
	completed(t, brief[1], `{"outcome":"kept","summary":"Kept."}`)
}

func TestARunThatCompletedAsItsWorkerDiedIsEndedByTheNext(t *testing.T) {
	s := erpSite(t, "\nsteps: [{id: pay, call: erp.pay, with: {reference: a}}]\nresult: ${steps.pay.id}")
	s.startWorker()
	s.changeDatabase("bridle.db", `create trigger late before update on runs when new.status = 'completed' begin select raise(fail, 'too late'); end`)
	id := s.start("main", "{}")
	require.NoError(t, s.operator().GetWorkflow(t.Context(), id, "").Get(t.Context(), nil))
	s.kill()
	s.changeDatabase("bridle.db", `drop trigger late`)
	assert.Contains(t, s.execute("starter", "cancel", id).progress, "completed")
	completed(t, s.starter("show", id), `"p1"`)
	assert.Len(t, s.erp.Payments(), 1)
}
