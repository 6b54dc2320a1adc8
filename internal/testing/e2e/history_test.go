package e2e_test

import (
	"encoding/json"
	"flag"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	enumspb "go.temporal.io/api/enums/v1"
	historypb "go.temporal.io/api/history/v1"
	"go.temporal.io/api/temporalproto"
	"go.temporal.io/sdk/client"

	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/storage/sqlitefile"
	"github.com/bridle/bridle/internal/storage/store"
	"github.com/bridle/bridle/internal/testing/testkit"
)

var saveAs = flag.String("save-histories", "", "save the histories of TestEveryKindOfStep under this new name, for the replay test")

func history(tb testing.TB, temporal client.Client, id, runID string) *historypb.History {
	tb.Helper()
	var h historypb.History
	for events := temporal.GetWorkflowHistory(tb.Context(), id, runID, false, enumspb.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT); events.HasNext(); {
		event, err := events.Next()
		require.NoError(tb, err)
		h.Events = append(h.Events, event)
	}
	return &h
}

// family returns the history of an execution, and of all that it has started or continued as.
func family(tb testing.TB, temporal client.Client, id, runID string) []*historypb.History {
	tb.Helper()
	all := []*historypb.History{history(tb, temporal, id, runID)}
	for _, event := range all[0].GetEvents() {
		if child := event.GetChildWorkflowExecutionStartedEventAttributes().GetWorkflowExecution(); child != nil {
			all = append(all, family(tb, temporal, child.GetWorkflowId(), child.GetRunId())...)
		} else if next := event.GetWorkflowExecutionContinuedAsNewEventAttributes().GetNewExecutionRunId(); next != "" {
			all = append(all, family(tb, temporal, id, next)...)
		}
	}
	return all
}

const everyKind = `
undo_on_failure: true
steps:
  - {id: order, call: erp.order, with: {id: a}, retry: {backoff: 10ms}}
  - {id: skipped, if: "false", finish: early}
  - {id: half, set: "${steps.order.total / 2}", verify: result == 50}
  - {id: caught, switch: [{when: "true", steps: [{id: stop, fail: No.}]}], on_error: {result: 1}}
  - {id: many, for_each: {over: range(101), parallel: 2, result: "${item}"}}
  - id: both
    parallel:
      timer: {steps: [{id: rounds, repeat: {max: 2, until: round == 2, steps: [{id: pause, sleep: 10ms}]}}]}
      event: {steps: [{id: goods, wait: {event: goods, key: a, timeout: 1d}}]}
  - {id: late, wait: {event: goods, key: b, timeout: 10ms}}
  - id: talk
    parallel:
      hear: {steps: [{id: goods, wait: {event: goods, key: c}}]}
      tell: {steps: [{id: pause, sleep: 200ms}, {id: goods, workflow: teller}]}
  - {id: inside, workflow: small}
  - {id: apart, workflow: {name: small, detach: true}}
  - {id: question, due: 2027-01-01, ask: {title: Go on?, output: {approved: boolean}}}
  - id: pay
    call: erp.pay
    with: {reference: a, amount: 20000}
    guard: {call: erp.order, with: {id: a}, holds: result.total > 0}
    verify: {call: erp.payments, with: {reference: a}, holds: size(result) == 1}
  - {id: remind, call: erp.remind, with: {supplier: a}}
  - {id: think, model: {prompt: Think., output: {summary: string}}}
  - id: work
    agent:
      goal: Work.
      tools: [erp.order, erp.pay]
      subagents: {finder: {goal: Find., tools: [erp.order]}}
      review: true
      shifts: {max: 1, passes: {call: erp.order, with: {id: a}, holds: "true"}}
      output: {summary: string}
  - id: usual
    agent:
      goal: Look.
      tools: [erp.order]
      shortcut: {mode: live, steps: [{id: look, call: erp.order, with: {id: a}}], when: steps.look.total > 0, result: {summary: fine}}
      output: {summary: string}
  - {id: last, agent: {goal: Wait., use: person, output: {summary: string}}}
-- workflows/teller.yaml --
name: teller
steps: [{id: goods, send: {event: goods, key: c}}]
-- workflows/small.yaml --
name: small
steps: [{id: over, finish: 1}]`

func TestEveryKindOfStep(t *testing.T) {
	s := erpSite(t, everyKind)
	s.erp.Next(testkit.GetOrder, testkit.Status(http.StatusServiceUnavailable))
	s.erp.Next(testkit.Pay, testkit.LoseReply)
	s.erp.Next(testkit.Remind, testkit.LoseReply)
	done := testkit.Say(`{"summary": "done"}`)
	s.model.Will(done, testkit.Say(`{"items": [{"id": "a", "task": "Pay."}]}`),
		testkit.Call("erp_order", `{"id": "long-30000"}`, "erp_order", `{"id": "b"}`, "write_note", `{"text": "Noted."}`),
		testkit.Call("delegate", `{"to": "finder", "task": "Look."}`), testkit.Say("Found."),
		testkit.Call("erp_pay", `{"reference": "b"}`), testkit.Say(`{"progress": "Paid."}`), done, done)
	s.startWorker()

	s.starter("run", "main", "--id", "all")
	s.starter("send", "goods", "--key", "a")
	for _, decision := range [][]string{{"approve"}, {"approve"}, {"resolve", "applied"}, {"approve"}} {
		s.starter(append([]string{decision[0], s.task("all").ID}, decision[1:]...)...)
	}
	require.Equal(t, "last", s.task("all").Step)
	require.Equal(t, wire.RunCancelled, s.starter("cancel", "all").Status)
	require.Equal(t, []string{"b", "a"}, s.erp.Cancelled())

	temporal := s.operator()
	require.Error(t, temporal.GetWorkflow(t.Context(), "all", "").Get(t.Context(), nil))
	saved := s.save(family(t, temporal, "all", ""))
	saved.Replay(t)
	if *saveAs != "" {
		saved.Write(t, filepath.Join("..", "..", "..", "workflows", "testdata", *saveAs+".json.gz"))
	}
}

func (s *site) save(histories []*historypb.History) testkit.Histories {
	saved := testkit.Histories{Blobs: map[string][]byte{}}
	host, _ := os.Hostname()
	for _, h := range histories {
		text, err := temporalproto.CustomJSONMarshalOptions{}.Marshal(h)
		require.NoError(s.tb, err)
		saved.Executions = append(saved.Executions, json.RawMessage(strings.NewReplacer("@"+host, "@host", `"`+host+":", `"host:`).Replace(string(text))))
	}

	db := sqlitefile.Open(s.path(".bridle/bridle.db"))
	defer db.Close()
	for _, hash := range s.column("bridle.db", "select hash from blobs") {
		data, err := store.New(db).Blob(s.tb.Context(), hash)
		require.NoError(s.tb, err)
		saved.Blobs[hash] = data
	}
	return saved
}
