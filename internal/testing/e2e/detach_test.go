package e2e_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/client"

	"github.com/bridle/bridle/definitions"
	"github.com/bridle/bridle/internal/language/compiler"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

const detaching = `
steps:
  - id: each
    for_each:
      over: range(4)
      steps:
        - {id: go, wait: {event: go, key: k}}
        - id: apart
          workflow: {name: child, id: "${run.id}-${item}", detach: true}
          with: {n: "${item}"}
          on_error: {result: "${error.kind}"}
      result: ${steps.apart}
result: ${steps.each.slice(2, 4)}
-- workflows/child.yaml --
name: child
input: {n: number, unit: {type: string, default: old}}
steps: [{id: over, finish: "${input.unit} steps"}]`

func TestADetachedRunStartsOnTodaysDefinitions(t *testing.T) {
	s := erpSite(t, detaching)
	s.startWorker()
	s.starter("run", "main", "--id", "new")

	project, err := definitions.Load(os.DirFS(s.dir))
	require.NoError(t, err)
	start := wire.Start{Run: wire.RunFacts{ID: "old", Workflow: "main"}, Input: value.Object{}, Plan: compiler.ProjectOf(project).Plan("main")}
	start.Plan.Engine = 1
	temporal := s.operator()
	_, err = temporal.ExecuteWorkflow(t.Context(), client.StartWorkflowOptions{ID: "old", TaskQueue: wire.TaskQueue}, wire.RunWorkflow, start)
	require.NoError(t, err)
	s.until("the run of engine 1", func() bool {
		run, _ := s.api.Show(t.Context(), "old")
		return run.Status == wire.Waiting
	})

	goOn := func() { s.succeeds("send", "go", "--key", "k") }
	goOn()
	s.edit("workflows/child.yaml", "default: old", "default: new")
	s.edit("workflows/child.yaml", "} steps", "} ways")
	goOn()
	s.edit("workflows/child.yaml", "n: number", "m: number")
	s.edit("workflows/main.yaml", "{n: ", "{m: ")
	goOn()
	require.NoError(t, os.Remove(s.path("workflows/child.yaml")))
	require.NoError(t, os.Remove(s.path("workflows/main.yaml")))
	goOn()

	for _, parent := range []string{"new", "old"} {
		completed(t, s.end(parent), `["invalid","not_found"]`)
		completed(t, s.end(parent+"-0"), `"old steps"`)
		completed(t, s.end(parent+"-1"), `"new ways"`)
		timeline := s.succeeds("show", parent)
		assert.Contains(t, timeline, "does not fit workflow child as it is today")
		assert.Contains(t, timeline, "no longer has a workflow child")
		s.save(family(t, temporal, parent, "")).Replay(t)
	}
}
