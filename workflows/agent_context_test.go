package workflows_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/testkit"
)

// windowBytes is the ERP project's 16,000 tokens at three bytes each.
const windowBytes = 48_000

func TestAFourMegabyteResultCanBeSearchedAndPaged(t *testing.T) {
	r := agent(t, "tools: [erp.order]")
	handle := func(q testkit.Request) string { return regexp.MustCompile(`r-\w{8}`).FindString(q.Text()) }
	r.model.Will(testkit.Call("erp_order", `{"id": "long-4000000"}`))
	r.model.Decides(func(q testkit.Request) testkit.Reply {
		assert.Less(t, len(q.Body), windowBytes)
		switch len(q.Messages) {
		case 4:
			return testkit.Call("search_result", fmt.Sprintf(`{"handle": %q, "text": "CODE WORD"}`, handle(q)))
		case 6:
			return testkit.Call("read_result", fmt.Sprintf(`{"handle": %q, "offset": 3999000}`, handle(q)))
		default:
			return done
		}
	})
	completed(t, r.run(), `"done"`)
	assertEachContains(t, r.told(), "This is the beginning of 4000", "The code word is heron.", `"total":100}`)
}

func TestManyResultsOfOneTurnShareTheWindow(t *testing.T) {
	r := agent(t, "tools: [erp.order]")
	var calls []string
	for i := range 30 {
		calls = append(calls, "erp_order", fmt.Sprintf(`{"id": "long-%d"}`, 3000+i))
	}
	r.model.Will(testkit.Call(calls...), done)
	completed(t, r.run(), `"done"`)
	assert.Less(t, len(r.model.Requests()[1].Body), windowBytes)
}

// reading asks for so many results of 3 KB, and refuses a request over the size.
func reading(turns, size int) func(testkit.Request) testkit.Reply {
	return func(q testkit.Request) testkit.Reply {
		switch {
		case len(q.Body) > size:
			return testkit.Reply{Status: http.StatusBadRequest, Body: `{"error": {"code": "context_length_exceeded", "message": "Too long."}}`}
		case q.IsSummary():
			return testkit.Say("So far, nothing.")
		case turns == 0:
			return done
		default:
			turns--
			return testkit.Call("erp_order", fmt.Sprintf(`{"id": "long-%d"}`, 3000+turns))
		}
	}
}

func TestCompactionKeepsTheTaskTheNotesAndWholeTurns(t *testing.T) {
	r := agent(t, "tools: [erp.order]\nnotes: true\nlimits: {turns: 32}")
	r.model.Will(testkit.Call("write_note", `{"text": "Remember the heron."}`))
	r.model.Decides(reading(30, windowBytes))
	completed(t, r.run(), `"done"`)

	requests, summaries := r.model.Requests(), 0
	for _, q := range requests {
		assert.Less(t, len(q.Body), windowBytes)
		if q.IsSummary() {
			summaries++
			assert.Empty(t, q.Tools)
		}
	}
	assert.InDelta(t, 3, summaries, 1)
	last := requests[len(requests)-1]
	assert.Equal(t, requests[0].Messages[0], last.Messages[0])
	assert.Contains(t, last.Messages[1].Content, requests[0].Messages[1].Content)
	assert.Contains(t, last.Messages[1].Content, "So far, nothing.")
	assert.Contains(t, last.Messages[1].Content, "Remember the heron.")
}

func TestAWindowSmallerThanStatedIsLearned(t *testing.T) {
	r := agent(t, "tools: [erp.order]\nlimits: {turns: 31}")
	r.model.Decides(reading(30, 16_000))
	completed(t, r.run(), `"done"`)
	overflows := 0
	for _, q := range r.model.Requests() {
		if len(q.Body) > 16_000 {
			overflows++
		}
	}
	assert.InDelta(t, 2, overflows, 1)
}

func TestWhatCannotFitGoesToAPerson(t *testing.T) {
	r := steps(t, `
steps:
  - {id: order, call: erp.order, with: {id: long-200000}}
  - {id: think, model: {prompt: Summarise., with: "${steps.order}", output: {summary: string}}}`)
	r.will(wire.Answer, byHand)
	completed(t, r.run(), "null")
	assert.Contains(t, r.tasks[0].Reason, "do not fit the window")
	assert.Empty(t, r.model.Requests())
}

const inShifts = `tools: [erp.pay_carefully]
shifts:
  max: 4
  start: {call: erp.order, with: {id: start}}
  passes: {call: erp.payments, with: {reference: "${item.id}"}, holds: size(result) == 1}
  done: {call: erp.remind, with: {supplier: "${item.id}"}}`

var (
	checklist = testkit.Say(`{"items": [{"id": "a", "task": "Pay a."}, {"id": "b", "task": "Pay b."}]}`)
	boast     = testkit.Say(`{"progress": "Surely done."}`)
)

func TestShiftsPassAnItemOnlyByItsCheck(t *testing.T) {
	r := agent(t, inShifts)
	r.edit("bridle.yaml", "policy:\n", "policy:\n  - {tools: erp.pay_carefully, then: allow}\n")
	pay := func(id string) testkit.Reply { return testkit.Call("erp_pay_carefully", `{"reference": "`+id+`"}`) }
	r.model.Will(checklist, boast, pay("a"), testkit.Say(`{"progress": "Paid a."}`), pay("b"), boast, done)
	completed(t, r.run(), `"done"`)
	assert.Equal(t, 2, r.erp.Reminders())

	requests := r.model.Requests()
	require.Len(t, requests, 7)
	again, next := requests[2], requests[4]
	assert.Contains(t, again.Text(), `"failing":"`+"`size(result) == 1` does not hold")
	assert.Contains(t, next.Text(), `"your_item":{"id":"b"`)
	assert.Contains(t, next.Text(), "Shift 2, a: Paid a.")
	assert.Contains(t, next.Text(), `"id":"start"`)
	for _, m := range next.Messages {
		assert.NotContains(t, []string{"assistant", "tool"}, m.Role, "a shift begins with an empty context")
	}
}

func TestShiftsEndWithAPerson(t *testing.T) {
	r := agent(t, inShifts)
	r.model.Will(checklist)
	r.model.Decides(func(testkit.Request) testkit.Reply { return boast })
	r.will(wire.Answer, byHand)
	r.run()
	assert.True(t, strings.HasPrefix(r.tasks[0].Reason, `After 4 shifts, item "a"`), r.tasks[0].Reason)
	assert.Zero(t, r.erp.Reminders())
}
