package e2e_test

import (
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/definitions"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/testkit"
)

var articleInGoal = regexp.MustCompile(`for article (\d+)`)

// investigator is a model that reads the log of imports, and looks further if that shows nothing.
func investigator(q testkit.Request) testkit.Reply {
	article := articleInGoal.FindStringSubmatch(q.Text())[1]
	answer := func(cause, explanation string, more value.Object) testkit.Reply {
		return testkit.Say(value.JSON(value.Merge(more, value.Object{"cause": cause, "explanation": explanation})))
	}
	switch told := q.Last(); {
	case strings.Contains(told, `"status":"aborted"`):
		return answer("aborted_import", "The import of "+article+" was aborted.", value.Object{"job": "import-" + article + "-2"})
	case strings.Contains(told, `"status":"finished"`) && strings.Contains(q.Text(), "acoustics"):
		return testkit.Call("shop_settings", `{"category": "acoustics"}`)
	case strings.Contains(told, `"status":"finished"`):
		return answer("master_data", "The ERP exports another time.", nil)
	case strings.Contains(told, `"fixed_days":56`):
		return answer("shop_settings", "The category has a fixed time.", nil)
	default:
		return testkit.Call("shop_import_log", `{"article": "`+article+`"}`)
	}
}

func shopSite(tb testing.TB) *site {
	tb.Helper()
	s := builtInSite(tb)
	s.env = []string{"MODEL_URL=" + s.model.URL}
	s.model.Decides(investigator)
	return s
}

// investigate runs delivery-time for the articles from one to before another, and approves what they ask.
func (s *site) investigate(from, to int) (runs []wire.Run) {
	var ids []string
	for article := from; article < to; article++ {
		// Which runs a live shortcut leaves to the agent follows from their ids.
		request := api.StartRequest{Workflow: "delivery-time", ID: fmt.Sprint("article-", article), Input: value.Object{"article": fmt.Sprint(article)}}
		run, _, err := s.api.Start(s.tb.Context(), request)
		require.NoError(s.tb, err)
		ids = append(ids, run.ID)
	}
	for _, id := range ids {
		for _, task := range s.await(id, func(run wire.Run) bool { return run.Status != wire.Running }).Tasks {
			_, err := s.api.Decide(s.tb.Context(), wire.Decision{Task: task.ID, Action: wire.Approve})
			require.NoError(s.tb, err)
		}
		runs = append(runs, s.end(id))
	}
	return runs
}

func TestTheBuiltInCasesPassWithFaults(t *testing.T) {
	testkit.NeedSandbox(t)
	out := builtInSite(t).succeeds("test", "--faults")
	assert.Contains(t, out, "books.post, late commit: 1 effect of 1; settled by its check")
	workflows, err := fs.Glob(definitions.BuiltIn(), "workflows/*")
	require.NoError(t, err)
	for _, file := range workflows {
		assert.Contains(t, out, "tests/"+path.Base(file))
	}
}

func TestAWrongExpectationShowsExpectedAndActual(t *testing.T) {
	s := builtInSite(t)
	s.edit("tests/delivery-time.yaml", "result.cause == 'master_data'", "result.cause == 'none'")
	e := s.execute("starter", "test", "delivery-time")
	assert.Equal(t, 1, e.code)
	assert.Regexp(t, `tests/delivery-time.yaml:\d+.*\s+expected: "none"\s+actual: +"master_data"`, e.out)
	assert.Contains(t, e.progress, "3 passed, 1 failed")
}

func TestFaultsFindACheckThatIsBlind(t *testing.T) {
	s := erpSite(t, `
steps: [{id: pay, call: erp.pay, with: {reference: a}}]
-- tests/main.yaml --
workflow: main
mocks: [{tool: erp.pay, result: {id: p, amount: 1}}, {tool: erp.payments, result: []}]
cases: [{name: pays, expect: [size(effects) == 1]}]`)
	s.succeeds("test")
	e := s.execute("starter", "test", "--faults")
	assert.Equal(t, 1, e.code)
	assert.Contains(t, e.out, "erp.pay, lost reply: 2 effects of 1")
	assert.Empty(t, s.erp.Requests(testkit.Pay))
}

func TestFaultsFindACheckThatGivesAnotherResult(t *testing.T) {
	s := erpSite(t, `
steps: [{id: pay, call: erp.pay, with: {reference: a}}]
result: ${steps.pay.id + run.started_by}
-- tests/main.yaml --
workflow: main
mocks: [{tool: erp.pay, result: {id: p, amount: 1}}, {tool: erp.payments, result: "${effects.map(e, {'id': 'q', 'amount': 1})}"}]
cases: [{name: pays, started_by: anna, expect: [result == 'panna']}]`)
	s.succeeds("test")
	assert.Regexp(t, `actual: +"qanna"`, s.execute("starter", "test", "--faults").out)
}

func TestAPastRunBecomesACase(t *testing.T) {
	s := shopSite(t)
	s.startWorker()
	runs := append(s.investigate(4711, 4712), s.starter("run", "invoice-check", "samples/1-clean.xml"))
	asked := len(s.model.Requests())
	for _, run := range runs {
		assert.Contains(t, s.succeeds("test", "--from-run", run.ID), "ok ")
	}
	assert.Len(t, s.model.Requests(), asked)

	s.edit("workflows/delivery-time.yaml", "if: steps.why.cause == 'aborted_import'", "if: steps.why.cause == 'master_data'")
	assert.Contains(t, s.execute("starter", "test", runs[0].ID+".yaml").out, "FAIL")
}

func TestEvalTellsADifferenceFromNoise(t *testing.T) {
	s := shopSite(t)
	s.model.Decides(func(q testkit.Request) testkit.Reply {
		if q.Model == "gpt-6-luna" {
			return testkit.Say(`{"cause": "shop_settings", "explanation": "A guess."}`)
		}
		return investigator(q)
	})
	worse := s.succeeds("eval", "delivery-time", "-k", "4", "--against", "model=small")
	assert.Regexp(t, `pass\^1 +100% \(76% to 100%\) +0% .* -100%, beyond noise`, worse, "a guess is never taken, not even a lucky one")
	assert.Regexp(t, `pass\^1 .* 0%, within noise`, s.succeeds("eval", "delivery-time", "-k", "2", "--against", "without=preload"))

	s.env = nil
	assert.Contains(t, s.execute("starter", "eval", "delivery-time").progress, "no model is configured")
}

func TestEvalWaitsForAModelThatIsSlowerThanAHeartbeat(t *testing.T) {
	s := shopSite(t)
	slowly := sync.OnceFunc(func() { time.Sleep(8 * time.Second) })
	s.model.Decides(func(q testkit.Request) testkit.Reply {
		slowly()
		return investigator(q)
	})
	assert.Regexp(t, `INTERVAL.*\npass\^1 +100% .*\nturns`, s.succeeds("eval", "delivery-time", "-k", "1"))
}

// The manual's own workflow and cases.
func TestAFaultPassesOverAnAttemptThatIsMockedToFail(t *testing.T) {
	example := func(page string) string {
		return regexp.MustCompile("(?s)```yaml\n(.*?)```").FindStringSubmatch(testkit.ReadPage(t, page))[1]
	}
	s := emptySite(t)
	testkit.Write(t, s.dir, testkit.ERPProject(s.erp.URL, s.model.URL)+"-- workflows/pay.yaml --\n"+example("docs/reference/language.md")+"-- tests/pay.yaml --\n"+example("docs/guides/testing.md"))
	assert.Contains(t, s.succeeds("test", "--faults"), "late commit: 1 effect of 1")

	s.edit("tests/pay.yaml", "times: 2", "when: args.amount == 1")
	assert.Contains(t, s.execute("starter", "test").out, "no call met the error unavailable")
}
