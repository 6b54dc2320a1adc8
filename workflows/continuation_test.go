package workflows_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/testsuite"

	"github.com/bridle/bridle/definitions"
	"github.com/bridle/bridle/internal/language/compiler"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/protocol/continuation"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/testkit"
)

func recordOf(env *testsuite.TestWorkflowEnvironment, run string) (continuation.Record, error) {
	return continuation.Gather(run, func(execution string) (snapshot *wire.Snapshot, _ error) {
		answer, err := env.QueryWorkflowByID(execution, wire.SnapshotQuery)
		if err != nil {
			return nil, err
		}
		return snapshot, answer.Get(&snapshot)
	})
}

// recordAfterAnHour runs main, and returns its record as it stands by then.
func (r *rig) recordAfterAnHour() (record continuation.Record) {
	r.after(time.Hour, func() {
		var err error
		record, err = recordOf(r.env, r.id)
		assert.NoError(r.t, err)
		r.env.CancelWorkflow()
	})
	require.Equal(r.t, wire.RunCancelled, r.run().Status)
	return record
}

// planWith returns the plan that main would have after an edit of one of the project's files.
func (r *rig) planWith(t *testing.T, old, replacement string) *plan.Plan {
	t.Helper()
	dir, edited := t.TempDir(), false
	require.NoError(t, os.CopyFS(dir, os.DirFS(r.dir)))
	for _, file := range []string{"workflows/main.yaml", "workflows/inner.yaml", "bridle.yaml"} {
		if text, _ := os.ReadFile(filepath.Join(dir, file)); !edited && strings.Contains(string(text), old) {
			testkit.Edit(t, filepath.Join(dir, file), old, replacement)
			edited = true
		}
	}
	require.True(t, edited, old)
	project, err := definitions.Load(os.DirFS(dir))
	require.NoError(t, err)
	return compiler.ProjectOf(project).Plan("main")
}

// An edit is taken if it has no refusal. One is given as the step and a part of the reason.
type edit struct{ old, replacement, step, reason string }

func (r *rig) judges(edits map[string]edit) {
	record := r.recordAfterAnHour()
	for name, e := range edits {
		r.t.Run(name, func(t *testing.T) {
			next, refusal := record.Next(r.planWith(t, e.old, e.replacement), nil)
			if e.reason == "" {
				require.Nil(t, refusal)
				assert.Equal(t, record.Carried.Tasks, next.Carried.Tasks)
				return
			}
			require.NotNil(t, refusal)
			assert.Equal(t, e.step, refusal.Step)
			assert.Contains(t, refusal.Message, e.reason)
		})
	}
}

func TestWhichEditsARunAtAnApprovalCanMoveTo(t *testing.T) {
	const before = "  - {id: deposit"
	steps(t, `
input: {note: {type: string, optional: true}}
steps:
  - {id: order, call: erp.order, with: {id: a}}
  - {id: sums, set: {rest: 20000}}
  - {id: deposit, call: erp.pay, with: {reference: deposit}}
  - {id: rest, call: erp.pay, with: {reference: "rest-${run.now}", amount: "${steps.sums.rest}"}}
  - {id: tell, call: erp.remind, with: {supplier: a}}
result: done
`).judges(map[string]edit{
		"a later step":                {old: "supplier: a", replacement: "supplier: b"},
		"a finished write":            {old: "reference: deposit", replacement: "reference: other"},
		"a finished value":            {old: "rest: 20000", replacement: "rest: 30000"},
		"a field added to a set":      {old: "rest: 20000}}", replacement: "rest: 20000, more: 1}}\n  - {id: more, set: '${steps.sums.more}'}"},
		"a finished read removed":     {old: "  - {id: order, call: erp.order, with: {id: a}}\n", replacement: ""},
		"a new read before":           {old: before, replacement: "  - {id: new, call: erp.order, with: {id: b}}\n" + before},
		"a field that may be missing": {old: "with: {id: a}}", replacement: "with: {id: b}}\n  - {id: new, set: '${has(steps.order.note) ? steps.order.note : steps.order.?note.orValue(\"\")}'}"},
		"a new question before":       {before, "  - {id: new, ask: {title: Sure, output: {approved: boolean}}}\n" + before, "new", "deposit has made the write erp.pay"},
		"a finished write renamed":    {"id: deposit", "id: advance", "advance", "comes before what has happened"},
		"a finished write removed":    {"  - {id: deposit, call: erp.pay, with: {reference: deposit}}\n", "", "deposit", "would not come to that step again"},
		"the waiting step renamed":    {"id: rest", "id: remainder", "rest", "is open at rest"},
		"its arguments":               {`${steps.sums.rest}`, `${steps.sums.rest + 1}`, "rest", "it would now call erp.pay"},
		"its tool":                    {"rest, call: erp.pay", "rest, call: erp.pay_carefully", "rest", "it would now call erp.pay_carefully"},
		"a condition that skips it":   {"id: rest,", "id: rest, if: has(input.note),", "rest", "would skip it"},
		"a new default of its tool":   {"amount: {type: number, default: 1}}", "amount: {type: number, default: 1}, urgent: {type: boolean, default: true}}", "rest", "no longer takes the arguments"},
		"what a read returns":         {"id: string, supplier: string, total: number", "id: string, supplier: string, total: string", "order", "does not fit"},
		"the input":                   {"optional: true", "description: Needed.", "", "its input does not fit"},
	})
}

func TestWhichEditsARunDeepInsideCanMoveTo(t *testing.T) {
	steps(t, `
steps:
  - id: which
    switch:
      - when: run.id == 'other'
        result: none
      - when: run.id != ''
        steps:
          - id: each
            for_each:
              over: range(150)
              steps:
                - {id: pay, if: item == 3, call: erp.pay, with: {reference: early}}
                - {id: inner, if: item == 140, workflow: inner, with: {times: 2}}
result: done
-- workflows/inner.yaml --
name: inner
input: {times: integer}
steps:
  - id: loop
    repeat:
      max: 5
      steps:
        - id: look
          call: erp.order
          with: {id: "${round == input.times ? 'missing' : 'a'}"}
          on_error:
            when: error.kind == 'not_found'
            steps: [{id: nap, sleep: 3d}]
      until: round == 4
`).judges(map[string]edit{
		"the length of the timer":   {old: "sleep: 3d", replacement: "sleep: 1d"},
		"a case that is not taken":  {old: "      - when: run.id == 'other'\n        result: none\n", replacement: ""},
		"a step for the later ones": {old: "with: {times: 2}}", replacement: "with: {times: 2}}\n                - {id: tell, call: erp.remind, with: {supplier: a}}"},
		"the input of the workflow": {old: "times: 2", replacement: "times: 3"},
		"another case":              {"== 'other'", "!= 'other'", "which", "took case 2 and would now take case 1"},
		"another list":              {"range(150)", "range(151)", "which.each", "another list"},
		"detaching":                 {"workflow: inner", "workflow: {name: inner, detach: true}", "which.each[140].inner", "detach"},
		"fewer rounds":              {"max: 5", "max: 1", "which.each[140].inner.loop[2].look.on_error.nap", "is waiting"},
		"the on_error":              {"== 'not_found'", "== 'conflict'", "which.each[140].inner.loop[2].look", "no on_error takes its error"},
		"the kind of the step":      {"sleep: 3d", "wait: {event: goods, key: a}", "which.each[140].inner.loop[2].look.on_error.nap", "was a sleep step"},
	})
}

func TestWhichEditsAnAgentAtAnApprovalCanMoveTo(t *testing.T) {
	r := steps(t, `
steps:
  - id: settle
    agent: {goal: Pay., tools: [erp.order, erp.pay], output: {done: boolean}}
`)
	r.model.Will(testkit.Call("erp_pay", `{"reference": "a"}`))
	r.judges(map[string]edit{
		"its goal":          {old: "Pay.", replacement: "Pay with care."},
		"another tool":      {old: "erp.order, ", replacement: ""},
		"the tool in use":   {", erp.pay]", "]", "settle", "could no longer make the same call"},
		"a fixed argument":  {"erp.pay]", "{tool: erp.pay, fix: {reference: b}}]", "settle", "could no longer make the same call"},
		"a person to do it": {"goal:", "use: person, goal:", "settle", "a person would now do it"},
	})
}
