package e2e_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/testkit"
)

const bugAhead = `
undo_on_failure: true
input: {reference: string}
steps:
  - {id: deposit, call: erp.pay, with: {reference: "${input.reference}-deposit"}}
  - {id: rest, call: erp.pay, with: {reference: "${input.reference}-rest", amount: 20000}}
  - {id: order, call: erp.order, with: {id: missing}}
result: ${steps.order.total}
`

func (s *site) timeline(id string, kind wire.EntryKind) (found []wire.Entry) {
	run, err := s.api.Show(s.tb.Context(), id)
	require.NoError(s.tb, err)
	for _, entry := range run.Timeline {
		if entry.Kind == kind {
			found = append(found, entry)
		}
	}
	return found
}

func TestFiftyRunsAreMigratedPastABug(t *testing.T) {
	const runs = 50
	s := erpSite(t, bugAhead)
	s.startWorker()
	tasks := map[string]wire.Task{}
	for i := range runs {
		tasks[s.start("main", fmt.Sprintf(`{"reference": "r%d"}`, i))] = wire.Task{}
	}
	for id := range tasks {
		tasks[id] = s.task(id)
	}
	s.edit("workflows/main.yaml", "id: missing", "id: PO-1")

	before := lines[wire.Run](t, s.succeeds("migrate", "--workflow", "main", "--dry-run", "--json"))
	require.Len(t, before, runs)
	assert.Equal(t, before, lines[wire.Run](t, s.succeeds("list", "--json")), "a dry run changes nothing")

	moved := lines[wire.Run](t, s.succeeds("migrate", "--workflow", "main", "--json"))
	require.Len(t, moved, runs)
	for _, run := range moved {
		assert.NotEqual(t, before[0].Version, run.Version)
		assert.Equal(t, []wire.Task{tasks[run.ID]}, run.Tasks)
	}
	assert.Equal(t, 1, s.starter("migrate", moved[0].ID).Leg, "a run on today's definitions stays as it is")

	for _, run := range lines[wire.Run](t, s.succeeds("approve", "--workflow", "main", "--json")) {
		completed(t, run, "100")
		assert.Len(t, s.timeline(run.ID, wire.EntryTask), 1, "nobody is asked twice")
	}
	assert.Len(t, s.erp.Payments(), 2*runs)
	assert.Len(t, s.erp.Requests(testkit.Pay), 2*runs)
	assert.Empty(t, s.erp.Cancelled())
}

func TestMigratingKeepsVotesDeadlinesAndConversations(t *testing.T) {
	s := erpSite(t, `
steps:
  - id: all
    parallel:
      timer: {steps: [{id: nap, wait: {event: goods, key: k, timeout: 3d}}]}
      rounds:
        steps:
          - id: loop
            repeat:
              max: 3
              steps: [{id: more, ask: {title: "Round ${round}?", output: {approved: boolean}, expires: 2d}}]
              result: ${round}
              until: result == 2
      agent:
        steps: [{id: settle, agent: {goal: Pay., tools: [erp.pay], output: {done: boolean}}}]
result: old
`)
	s.edit("bridle.yaml", "by: controller,", "by: controller, approvals: 2,")
	s.model.Will(testkit.Call("erp_pay", `{"reference": "a"}`), testkit.Say(`{"done": true}`))
	s.startWorker()
	taskAt := func(step string) (found wire.Task) {
		s.await("r", func(run wire.Run) bool {
			for _, task := range run.Tasks {
				if task.Step == step {
					found = task
				}
			}
			return found.ID != ""
		})
		return found
	}
	s.starter("run", "main", "--id", "r")
	s.starter("approve", taskAt("all.rounds.loop[1].more").ID)
	before := s.starter("approve", taskAt("all.agent.settle").ID)
	require.Len(t, before.Tasks, 2)

	s.edit("workflows/main.yaml", "result: old", "result: new")
	s.edit("workflows/main.yaml", "timeout: 3d", "timeout: 9d")
	s.edit("workflows/main.yaml", "expires: 2d", "expires: 9d")
	after := s.starter("migrate", "r")
	assert.Equal(t, before.Tasks, after.Tasks)
	assert.Equal(t, before.Waits, after.Waits)

	s.starter("approve", taskAt("all.rounds.loop[2].more").ID)
	s.starter("send", "goods", "--key", "k")
	_, err := s.as("anna", "controller").Decide(t.Context(), wire.Decision{Task: taskAt("all.agent.settle").ID, Action: wire.Approve})
	require.NoError(t, err)
	completed(t, s.end("r"), `"new"`)
	assert.Len(t, s.model.Requests(), 2)
	assert.Equal(t, []string{"a"}, s.paidReferences())
}

func TestARefusedRunIsNotTouched(t *testing.T) {
	s := erpSite(t, bugAhead)
	s.startWorker()
	before := s.starter("run", "main", "--id", "r", "--input", `{"reference": "r"}`)

	s.edit("workflows/main.yaml", "amount: 20000", "amount: 30000")
	assert.Contains(t, s.refuses("migrate", "r"), "because of step rest: it would now call erp.pay")
	s.edit("workflows/main.yaml", "amount: 30000", "amuont: 20000")
	assert.Contains(t, s.refuses("migrate", "r"), "have mistakes")
	assert.Equal(t, before, s.starter("wait", "r"))
}

func TestDecisionsFollowARunThatIsMoved(t *testing.T) {
	const items = 20
	s := erpSite(t, `
input: {items: {type: array, items: string}}
steps:
  - id: each
    for_each:
      over: input.items
      parallel: 20
      steps: [{id: sure, ask: {title: "${item}?", output: {approved: boolean}}}]
result: v0
`)
	s.startWorker()
	id := s.start("main", fmt.Sprintf(`{"items": [%s"last"]}`, strings.Repeat(`"some", `, items-1)))
	tasks := s.await(id, func(run wire.Run) bool { return len(run.Tasks) == items }).Tasks

	var deciding sync.WaitGroup
	for i, task := range tasks[1:] {
		s.edit("workflows/main.yaml", fmt.Sprint("result: v", i), fmt.Sprint("result: v", i+1))
		deciding.Go(func() {
			_, err := s.api.Migrate(t.Context(), id, api.MigrateRequest{})
			assert.NoError(t, err)
		})
		deciding.Go(func() {
			time.Sleep(time.Duration(i) * 2 * time.Millisecond) // so that they meet the move at different points
			_, err := s.api.Decide(t.Context(), wire.Decision{Task: task.ID, Action: wire.Approve})
			assert.NoError(t, err)
		})
		deciding.Wait()
	}
	completed(t, s.starter("approve", tasks[0].ID), fmt.Sprintf(`"v%d"`, items-1))
	assert.Len(t, s.timeline(id, wire.EntryTask), items)
}
