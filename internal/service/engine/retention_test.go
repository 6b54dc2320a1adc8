package engine

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	workflowpb "go.temporal.io/api/workflow/v1"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/storage/store"
)

// meddling is a Temporal that cannot list the run named broken, and in which the one named retried has just begun again. It deletes nothing.
type meddling struct {
	client.Client
	store *store.Store
}

func (m meddling) ListWorkflow(ctx context.Context, request *workflowservice.ListWorkflowExecutionsRequest) (*workflowservice.ListWorkflowExecutionsResponse, error) {
	page := &workflowservice.ListWorkflowExecutionsResponse{}
	switch {
	case strings.Contains(request.GetQuery(), "broken"):
		return nil, errors.New("no list")
	case strings.Contains(request.GetQuery(), "retried"):
		page.Executions = []*workflowpb.WorkflowExecutionInfo{{StartTime: timestamppb.Now()}}
		return page, m.store.Begin(ctx, wire.Run{ID: "retried", Workflow: "pay", Round: 1})
	default:
		return page, nil
	}
}

func TestTheRetentionSparesARetryAndGoesOnPastAnError(t *testing.T) {
	r := newRunner(t, nil)
	r.temporal = meddling{store: r.store}
	ids := []string{"broken", "retried", "old"}
	for _, id := range ids {
		require.NoError(t, r.store.Record(t.Context(), wire.Progress{Run: id, State: &wire.Run{ID: id, Workflow: "pay", Status: wire.RunFailed}}))
	}
	require.NoError(t, r.store.SetClock(t.Context(), time.Now().Add(2*time.Hour)))

	require.ErrorContains(t, r.applyRetention(t.Context(), &plan.Project{Retention: value.Duration(time.Hour), Erase: []string{"pay"}}), "run broken")
	for _, id := range ids {
		run, err := r.store.Run(t.Context(), id)
		require.NoError(t, err)
		assert.Equal(t, id == "old", run.Erased, id)
	}
}
