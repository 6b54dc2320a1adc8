package engine

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	commonpb "go.temporal.io/api/common/v1"
	"go.temporal.io/api/serviceerror"
	workflowpb "go.temporal.io/api/workflow/v1"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"

	"github.com/bridle/bridle/definitions"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/service/people"
	"github.com/bridle/bridle/internal/service/reload"
	"github.com/bridle/bridle/internal/storage/datadir"
)

func newRunner(t *testing.T, temporal client.Client) *Runner {
	t.Helper()
	dir := t.TempDir()
	records, err := Open(t.Context(), Home{Dir: datadir.Dir(dir)})
	require.NoError(t, err)
	project, err := records.Load(reload.Source{Dir: dir, Load: func() (*definitions.Project, error) {
		return definitions.Load(fstest.MapFS{"bridle.yaml": {Data: []byte("version: 1")}})
	}}, nil, slog.New(slog.DiscardHandler))
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, errors.Join(project.Close(), records.Close())) })
	return project.Runner(temporal)
}

// breakTable makes every use of a table fail until the result is called.
func (r *Runner) breakTable(t *testing.T, table string) (mend func()) {
	t.Helper()
	rename := func(from, to string) {
		_, err := r.records.db.ExecContext(t.Context(), "alter table "+from+" rename to "+to)
		require.NoError(t, err)
	}
	rename(table, "away")
	return func() { rename("away", table) }
}

// terminating is a Temporal in which the run named a was terminated, at a time before any sweep's cursor.
type terminating struct{ client.Client }

func (terminating) ListWorkflow(_ context.Context, request *workflowservice.ListWorkflowExecutionsRequest) (*workflowservice.ListWorkflowExecutionsResponse, error) {
	page := &workflowservice.ListWorkflowExecutionsResponse{}
	if !strings.Contains(request.GetQuery(), "CloseTime") {
		page.Executions = []*workflowpb.WorkflowExecutionInfo{{Execution: &commonpb.WorkflowExecution{WorkflowId: "a"}}}
	}
	return page, nil
}

func (terminating) DescribeWorkflowExecution(context.Context, string, string) (*workflowservice.DescribeWorkflowExecutionResponse, error) {
	return nil, serviceerror.NewNotFound("no such workflow")
}

func TestATerminationIsNotPassedWhileTheStoreIsDown(t *testing.T) {
	s := &sweeper{Runner: newRunner(t, terminating{})}
	require.NoError(t, s.store.Begin(t.Context(), wire.Run{ID: "a", Workflow: "pay", Status: wire.Running}))

	mend := s.breakTable(t, "runs")
	require.Error(t, s.endTerminated(t.Context()))
	mend()
	require.NoError(t, s.endTerminated(t.Context()))

	run, err := s.records.Run(t.Context(), "a")
	require.NoError(t, err)
	require.Equal(t, wire.RunFailed, run.Status)
	assert.Equal(t, wire.Terminated, run.Error.Kind)
}

func TestAnEndThatTheEngineStoresIsLoggedOnce(t *testing.T) {
	var logged strings.Builder
	r := newRunner(t, nil)
	r.log = slog.New(slog.NewTextHandler(&logged, nil))
	run := wire.Run{ID: "a", Workflow: "pay", Status: wire.Running}
	require.NoError(t, r.store.Begin(t.Context(), run))

	run.Status = wire.Completed
	require.NoError(t, r.end(t.Context(), run))
	require.NoError(t, r.end(t.Context(), run))

	assert.Equal(t, 1, strings.Count(logged.String(), `msg="a run has ended" run=a workflow=pay status=completed`))
}

func TestATranscriptIsMissingOnlyIfTheStoreSaysSo(t *testing.T) {
	r := newRunner(t, nil)
	other, err := r.store.PutBlob(t.Context(), []byte("%PDF"))
	require.NoError(t, err)
	for _, hash := range []string{"nothing", other} {
		_, err := r.reader(people.Named("anna")).Transcript(t.Context(), hash)
		var failure *wire.Failure
		require.ErrorAs(t, err, &failure)
		assert.Equal(t, wire.NotFound, failure.Kind)
	}

	r.breakTable(t, "blobs")
	_, err = r.reader(people.Named("anna")).Transcript(t.Context(), "nothing")
	require.ErrorContains(t, err, "no such table")
	assert.NotErrorAs(t, err, new(*wire.Failure))
}
