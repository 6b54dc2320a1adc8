package pages

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

func TestARejectedWriteIsNotDrawnAsDone(t *testing.T) {
	states := trailOf(wire.Run{Status: wire.Completed}, []wire.Entry{
		{Step: "post", Kind: wire.EntryDecision, Action: wire.Reject},
		{Step: "post", Kind: wire.EntryFailed},
		{Step: "post", Kind: wire.EntryDone},
		{Step: "mail", Kind: wire.EntryFailed},
		{Step: "mail", Kind: wire.EntryDone},
		{Step: "ask", Kind: wire.EntryDecision, Action: wire.Answer, Result: value.Object{"approved": false}},
		{Step: "ask", Kind: wire.EntryDone},
		{Step: "mended", Kind: wire.EntryFailed},
		{Step: "mended", Kind: wire.EntryDecision, Action: wire.Approve},
		{Step: "mended", Kind: wire.EntryDone},
	}).states
	assert.Equal(t, map[string]string{"post": "rejected", "mail": "handled", "ask": "rejected", "mended": "done"}, states)
}

func (o *office) record(run wire.Run, task wire.Task, entries ...wire.Entry) {
	run.StartedAt, run.Workflow = time.Now(), "filed"
	progress := wire.Progress{Run: run.ID, Part: wire.Part{Idle: true}, State: &run, Entries: entries}
	if task.ID != "" {
		task.Run = run.ID
		progress.Tasks = []wire.Task{task}
	}
	require.NoError(o.tb, o.store.Record(o.tb.Context(), progress))
}

var yesOrNo = schema.Object(value.Object{"approved": value.Object{"type": "boolean"}}, "approved")

func TestARejectedQuestionSaysSo(t *testing.T) {
	o := newOffice(t)
	o.signIn(password, "")
	no := wire.Decision{Action: wire.Answer, By: "ben", Reason: "too dear", Input: value.Object{"approved": false}}
	task := wire.Task{ID: "t-a", Kind: wire.QuestionTask, State: wire.TaskDecided, Schema: yesOrNo, Decision: &no}
	o.record(wire.Run{ID: "a", Status: wire.Running}, task, task.Record(no))
	for _, path := range []string{"/tasks/t-a", "/runs/a"} {
		assert.Contains(t, o.get(path), `class="error" href="/tasks/t-a">Rejected by ben: too dear.`, path)
	}
}

func TestADecisionThatIsSentTwiceIsNoError(t *testing.T) {
	o := newOffice(t)
	o.signIn(password, "")
	yes := wire.Decision{Action: wire.Answer, By: "anna", Input: value.Object{"approved": true}}
	o.record(wire.Run{ID: "a", Status: wire.Completed}, wire.Task{
		ID: "t-a", Kind: wire.QuestionTask, State: wire.TaskDecided, Schema: yesOrNo, Decision: &yes, Actions: []wire.Action{wire.Approve, wire.Reject, wire.Answer},
	})
	assert.Equal(t, http.StatusSeeOther, o.visit(http.MethodPost, "/tasks/t-a", url.Values{"action": {"approve"}}).Code)
	assert.Equal(t, http.StatusConflict, o.visit(http.MethodPost, "/tasks/t-a", url.Values{"action": {"reject"}, "reason": {"no"}}).Code)
}

func TestAMissedDiscountIsNotOverdue(t *testing.T) {
	o := newOffice(t)
	o.signIn(password, "")
	o.record(wire.Run{ID: "a", Status: wire.Running}, wire.Task{
		ID: "t-a", Kind: wire.QuestionTask, State: wire.TaskOpen, Due: "2999-01-31", BestBy: &wire.BestBy{Date: "2020-01-10", For: "the cash discount"},
	})
	assert.Contains(t, o.get("/"), "too late for the cash discount")
	assert.NotContains(t, o.get("/"), "overdue since")
	assert.NotContains(t, o.get("/?whose=overdue"), "t-a")
}

func TestAWaitDoesNotShowItsNextLookAsItsEnd(t *testing.T) {
	v := visit{look: &look{Locale: english.Locale}}
	nextLook := time.Date(2026, 3, 1, 6, 0, 0, 0, time.UTC)
	assert.Equal(t, "Waits for the goods until 10 March.", v.Waiting(wire.Wait{Title: "Waits for the goods until 10 March.", Event: "goods", Until: nextLook}))
}

func TestAnOutcomeCanBeFilteredAndIsNotGreenUnlessDeclared(t *testing.T) {
	o := newOffice(t)
	o.signIn(password, "")
	for _, outcome := range []string{"refused", "posted"} {
		o.record(wire.Run{ID: "run-" + outcome, Status: wire.Completed, Result: value.Object{"outcome": outcome}}, wire.Task{})
	}
	list := o.get("/runs?outcome=refused")
	assert.Contains(t, list, `class="tag completed neutral">Refused`)
	assert.NotContains(t, list, "run-posted")
}

func TestANumberThatAModelReadIsMarked(t *testing.T) {
	o := newOffice(t)
	o.signIn(password, "")
	total := value.Object{"amount": json.Number("1190.50"), "currency": "EUR"}
	o.record(wire.Run{ID: "a", Status: wire.Running}, wire.Task{ID: "t-a", Kind: wire.QuestionTask, State: wire.TaskOpen, Show: value.Object{"total": total}},
		wire.Entry{ID: "1", Kind: wire.EntryDone, Code: "done", Doer: wire.ByModel, Result: value.Object{"gross": json.Number("1190.5")}})
	assert.Contains(t, o.get("/tasks/t-a"), "model</span> <span class=\"text\">1,190.50\u00a0EUR")
}

func TestAFailureIsSaidPlainlyWithItsDetailsFolded(t *testing.T) {
	o := newOffice(t)
	o.signIn(password, "")
	o.record(wire.Run{ID: "a", Status: wire.RunFailed, Error: &wire.Failure{Kind: wire.Unavailable, Step: "pay[3].send", Message: "erp.pay answered 503"}}, wire.Task{})
	assert.NotContains(t, o.get("/runs"), "erp.pay")
	assert.Contains(t, o.get("/runs/a"), "does not answer.</span><details><summary>Details</summary><pre>pay[3].send: erp.pay answered 503")
}

func BenchmarkPagesWithAHundredThousandRuns(b *testing.B) {
	const runs, open = 100_000, 10_000
	o := newOffice(b)
	o.signIn(password, "")
	for i := range runs {
		run := wire.Run{
			ID: fmt.Sprint("run-", i), Status: wire.Completed, Result: value.Object{"outcome": "posted", "summary": fmt.Sprint("Posted R-", i, " from Nordrohr Stahl GmbH.")},
			About: wire.About{Title: fmt.Sprint("Invoice R-", i, " from Nordrohr Stahl GmbH"), Labels: map[string]string{"order": fmt.Sprint("PO-", i)}},
		}
		var task wire.Task
		if i%(runs/open) == 0 {
			run.Status, run.Result = wire.Running, nil
			task = wire.Task{ID: "t-" + run.ID, Kind: wire.ApprovalTask, State: wire.TaskOpen, Title: run.Title, Roles: []string{"controller"}}
		}
		o.record(run, task)
	}
	for name, path := range map[string]string{
		"inbox": "/", "inbox search": "/?search=PO-77770", "list": "/runs", "search": "/runs?search=nordrohr+PO-77", "search in vain": "/runs?search=nobody",
		"rare outcome": "/runs?outcome=refused", "last page": "/runs?offset=99950",
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				o.get(path)
			}
		})
	}
}
