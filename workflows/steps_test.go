package workflows_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/testkit"
)

func TestValuesFlowThroughBlocks(t *testing.T) {
	r := steps(t, `
input: {text: string}
steps:
  - {id: order, call: erp.order, with: {id: "${input.text}"}}
  - {id: skipped, if: steps.order.total > 100, fail: Too much.}
  - id: route
    switch:
      - {when: steps.order.total < 100, result: small}
      - {steps: [{id: third, set: "${steps.order.total / 3}"}], result: "${steps.third.round(2)}"}
  - id: both
    parallel:
      sum: {result: "${0.1 + 0.2}"}
      due: {result: "${run.today.addWorkdays(1)}"}
  - id: doubled
    repeat: {max: 10, result: "${previous == null ? 1 : previous * 2}", until: result > 5}
result: {echo: "${steps.order.id}", route: "${steps.route}", both: "${steps.both}", doubled: "${steps.doubled}"}`)
	run := r.runWith("main", `{"text": "a/b?${vars.x}"}`)
	completed(t, run, `{"both":{"due":"2026-12-21","sum":0.3},"doubled":8,"echo":"a/b?${vars.x}","route":33.33}`)
}

func TestValuesAtTheEdges(t *testing.T) {
	r := steps(t, `
input:
  options: {type: object, default: {}, properties: {copies: {type: number, default: 3}}}
  rates: {type: object, default: {a: x, b: 1}, properties: {a: string}, additionalProperties: number}
steps:
  - {id: past, sleep: "${timestamp('2020-01-01') - run.now}"}
  - id: block
    set: >
      ${input.options.copies}
result: {line: "${steps.block}\n", kept: "${steps.block}", other: "${input.rates.b}"}`)
	completed(t, r.runWith("main", "{}"), `{"kept":3,"line":"3\n","other":1}`)
}

func TestALongBackoffIsNotCut(t *testing.T) {
	r := steps(t, `
steps: [{id: order, call: erp.order, with: {id: missing}, retry: {when: attempt < 3, backoff: 1d}, on_error: {result: null}}]`)
	assert.Equal(t, 2*day, took(r.runWith("main", "{}")))
}

func TestFailuresNameTheirStepAndKind(t *testing.T) {
	for name, c := range map[string]struct {
		step, message string
		kind          wire.Kind
	}{
		"fail":       {`fail: "Order ${1 + 1} is closed."`, "Order 2 is closed.", wire.Failed},
		"expression": {`set: "${1 / 0}"`, "cannot evaluate `1 / 0`", wire.Invalid},
		"verify":     {`set: 3, verify: result > 3`, "`result > 3` does not hold for 3", wire.VerifyFailed},
		"repeat":     {`repeat: {max: 3, until: "false"}`, "after 3 rounds", wire.Limit},
		"not found":  {`call: erp.order, with: {id: missing}`, "404", wire.NotFound},
		"path":       {`call: erp.order, with: {id: ".."}`, "would change which resource", wire.Invalid},
		"arguments":  {`call: erp.order, with: {id: "${dyn(1)}"}`, "do not fit erp.order", wire.Invalid},
		"denied":     {`call: erp.pay, with: {reference: a, amount: 250001}`, "bridle.yaml:", wire.Denied},
		"other kind": {`fail: No., on_error: {when: "error.kind == 'timeout'"}`, "No.", wire.Failed},
	} {
		t.Run(name, func(t *testing.T) {
			run := steps(t, "\nsteps: [{id: outer, switch: [{steps: [{id: inner, "+c.step+"}]}]}]").run()
			failed(t, run, c.kind, c.message)
			assert.Equal(t, "outer.inner", run.Error.Step)
			assert.Len(t, events(run, wire.EntryFailed), 1)
		})
	}
}

func TestForEachKeepsOrderAndHandlesEachError(t *testing.T) {
	r := steps(t, `
steps:
  - id: orders
    for_each:
      over: "range(250).map(i, i % 100 == 7 ? 'missing' : string(i))"
      parallel: 7
      steps: [{id: get, call: erp.order, with: {id: "${item}"}}]
      result: ${number(steps.get.id) == index}
      on_error: {when: error.status == 404, result: "${index}"}
result: ${steps.orders.filter(o, o != true)}`)
	completed(t, r.run(), `[7,107,207]`)
	assert.Len(t, r.erp.Requests(testkit.GetOrder), 250)
}

func TestTheRetryGateDecides(t *testing.T) {
	const flaky = `
steps:
  - {id: get, call: erp.order, with: {id: a}, retry: {when: "error.status == 503 && attempt < 4", backoff: 1m}}
result: ${steps.get.total}`
	down := testkit.Status(http.StatusServiceUnavailable)

	t.Run("the backoff doubles, and Retry-After wins", func(t *testing.T) {
		r := steps(t, flaky)
		r.erp.Next(testkit.GetOrder, down, down, testkit.Status(http.StatusServiceUnavailable, "Retry-After", "3600"))
		run := r.run()
		completed(t, run, "100")
		assert.Equal(t, time.Hour+3*time.Minute, took(run))
	})
	t.Run("a missing permission waits for a person", func(t *testing.T) {
		r := steps(t, flaky)
		r.erp.Next(testkit.GetOrder, testkit.Status(http.StatusForbidden))
		r.will(wire.Approve, "")
		completed(t, r.run(), "100")
		assert.Equal(t, wire.BlockedTask, r.tasks[0].Kind)
	})
}

func TestAQuestionStaysOpenUntilItsAnswerFits(t *testing.T) {
	r := steps(t, `
steps:
  - id: coding
    ask: {title: Which centre?, by: accounting, output: {centre: string, share: {type: number, default: 1}}}
    verify: result.centre.startsWith('K')
result: ${steps.coding}`)
	r.onTask(func(task wire.Task) { r.decide(task, wire.Answer, `{"center": "K1"}`) })
	r.after(day, func() { r.decide(r.tasks[0], wire.Answer, `{"centre": "1"}`) })
	r.after(2*day, func() {
		assert.Equal(t, wire.Waiting, r.status())
		r.decide(r.tasks[0], wire.Answer, `{"centre": "K1"}`)
	})
	completed(t, r.run(), `{"centre":"K1","share":1}`)
	require.Len(t, r.refusals, 2)
	assert.Contains(t, r.refusals[0], `missing field "centre"`)
	assert.Contains(t, r.refusals[1], "stays open")
}

func TestWaits(t *testing.T) {
	const twice = `
steps:
  - {id: pause, sleep: {until: 2026-12-20}}
  - {id: first, wait: {event: goods, key: "7", timeout: 5d}}
  - {id: second, wait: {event: goods, key: "7", timeout: 5d}}
result: ["${steps.first}", "${steps.second.received}"]`

	t.Run("an early event is kept, and taken once", func(t *testing.T) {
		r := steps(t, twice)
		r.after(time.Hour, func() { r.send("goods", "7", value.Object{"pallets": value.Whole(2)}) })
		run := r.run()
		completed(t, run, `[{"data":{"pallets":2},"received":true},false]`)
		assert.Equal(t, 38*time.Hour+5*day, took(run), "the day begins in the project's time zone")
	})
	t.Run("only its own key ends a wait", func(t *testing.T) {
		r := steps(t, twice)
		r.after(3*day, func() { r.send("goods", "8", "other") })
		r.after(4*day, func() { r.send("goods", "7", "one") })
		r.after(5*day, func() { r.send("goods", "7", "two") })
		run := r.run()
		completed(t, run, `[{"data":"one","received":true},true]`)
		assert.Equal(t, 5*day, took(run))
	})
}

func TestAThirtyDayRun(t *testing.T) {
	r := steps(t, `
steps:
  - id: days
    repeat:
      max: 30
      steps:
        - {id: pay, call: erp.pay, with: {reference: "rent-${run.today}"}}
        - {id: night, sleep: 1d}
      until: round == 30
result: ${run.today}`)
	run := r.run()
	completed(t, run, `"2027-01-17"`)
	assert.Len(t, r.erp.Payments(), 30)
}

func TestFinishInOneBranchWithdrawsTheOthersTasks(t *testing.T) {
	r := steps(t, `
steps:
  - id: race
    parallel:
      slow: {steps: [{id: nested, workflow: paying}]}
      fast: {steps: [{id: pause, sleep: 1d}, {id: over, finish: early}]}
result: late
-- workflows/paying.yaml --
name: paying
steps: [{id: pay, call: erp.pay, with: {reference: a, amount: 20000}}]`)
	run := r.run()
	completed(t, run, `"early"`)
	assert.Len(t, r.tasks, 1)
	assert.Empty(t, run.Tasks)
	assert.Empty(t, r.erp.Payments())
}

func TestChildAndDetachedWorkflows(t *testing.T) {
	r := steps(t, `
steps:
  - {id: inside, workflow: double, with: {n: 2}}
  - {id: apart, workflow: {name: double, id: the-one, detach: true}, with: {n: 5}}
  - {id: pause, sleep: 1h}
  - {id: again, workflow: {name: double, id: the-one, detach: true}, with: {n: 6}}
result: ["${steps.inside}", "${steps.apart.started}", "${steps.again.started}"]
-- workflows/double.yaml --
name: double
input: {n: number}
steps: [{id: over, finish: "${input.n * 2}"}]`)
	completed(t, r.run(), `[4,true,false]`)
	detached, err := r.store.Run(t.Context(), "the-one")
	require.NoError(t, err)
	completed(t, detached, "10")
	assert.Equal(t, r.id, detached.Parent)
}
