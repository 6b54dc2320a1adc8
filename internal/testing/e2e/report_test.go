package e2e_test

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"

	"github.com/bridle/bridle/internal/analysis/study"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/testkit"
)

func TestTheReportCountsEveryEndAndEveryCall(t *testing.T) {
	s := erpSite(t, `
input: {then: string}
steps:
  - {id: read, if: "input.then == 'ask'", model: {prompt: Read., output: {fine: boolean}}}
  - {id: again, if: "input.then == 'ask'", model: {use: local, prompt: Read., output: {fine: boolean}}}
  - {id: question, if: "input.then == 'ask'", ask: {title: "Fine?", output: {fine: boolean}}}
  - {id: stop, if: "input.then == 'fail'", fail: "no"}
  - {id: pause, if: "input.then == 'sleep'", sleep: 1d}`)
	s.edit("bridle.yaml", "models:", "models:\n  local: {base_url: \""+s.model.URL+"\", model: local}")
	s.model.Decides(func(testkit.Request) testkit.Reply { return testkit.Say(`{"fine": true}`) })
	s.startWorker()
	s.end(s.start("main", `{"then": "end"}`))
	s.end(s.start("main", `{"then": "fail"}`))
	s.task(s.start("main", `{"then": "ask"}`))
	asleep := s.await(s.start("main", `{"then": "sleep"}`), func(run wire.Run) bool { return run.Status == wire.Waiting })
	s.starter("cancel", asleep.ID)
	s.end(asleep.ID)

	report := lines[study.WorkflowReport](t, s.succeeds("report", "--json"))[0]
	assert.Equal(t, []int{3, 1, 1, 1, 1, 1}, []int{report.Times, report.Untouched, report.Failed, report.Cancelled, report.Open, report.Unpriced})
	assert.Equal(t, report.Spending, report.OpenSpending)
	text := s.succeeds("report")
	assert.Regexp(t, `\(whole run\) +3 +33% +- +- +1 +1 +2200 +over 0.0028`, text)
	assert.Regexp(t, `again +model .* 1100 +unknown`, text)
	assert.Regexp(t, `pause +sleep +1 +- +- +- +- +1 `, text)
	assert.Contains(t, text, "open runs have used so far: 2200 tokens, cost over 0.0028.\nCalls of a model without a price: 1.")

	s.addUser("anna")
	b := newBrowser(t)
	b.do(chromedp.Navigate(s.api.URL + "/report"))
	b.signIn("anna")
	assert.Regexp(t, `(?s)No model, no person\s+33%.*Failed\s+33%\s+Cancelled\s+33%.*Cost\s+over 0.0028.*open runs have used so far: 2200 tokens.*missing here: 1`, b.text())
	b.inspect("report")
	b.press("Deutsch")
	assert.Contains(t, b.text(), "über 0,0028")
	b.inspect("report")
	b.press("Schritte und Empfehlungen")
	assert.Regexp(t, `again\s+model\s+0\s+1100\s+unbekannt`, b.text())
	b.accessible("report-steps")
}
