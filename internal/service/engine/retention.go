package engine

import (
	"context"
	"errors"
	"fmt"
	"time"

	"go.temporal.io/api/workflowservice/v1"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/protocol/wire"
)

const retentionInterval = time.Hour

// keepRetention is apart from the sweep, which it could hold up for long.
func (r *Runner) keepRetention(ctx context.Context) {
	var last time.Time
	for ticks := time.Tick(sweepInterval); ; {
		if project := r.project.Current(); project.Retention > 0 && time.Since(last) > retentionInterval {
			last = time.Now()
			if err := r.applyRetention(ctx, project.Project); err != nil && ctx.Err() == nil {
				r.log.WarnContext(ctx, "the retention was not applied whole, and will be again", "error", err)
			}
		}
		select {
		case <-ticks:
		case <-ctx.Done():
			return
		}
	}
}

func (r *Runner) applyRetention(ctx context.Context, project *plan.Project) error {
	for _, workflow := range project.Erase {
		ids, err := r.store.Erasable(ctx, workflow, project.Retention.Std())
		for i := 0; i < len(ids) && err == nil; i++ {
			err = r.erase(ctx, ids[i])
		}
		if err != nil {
			return err
		}
	}
	return errors.Join(r.store.Prune(ctx, project.Retention.Std()), r.store.Compact(ctx))
}

// erase begins in Temporal, since a run that the store has erased is not looked at again.
func (r *Runner) erase(ctx context.Context, id string) error {
	request := &workflowservice.ListWorkflowExecutionsRequest{Query: fmt.Sprintf("WorkflowId = %q", id)}
	if r.searchable {
		request.Query = fmt.Sprintf("%s = %q", wire.RunAttribute, id) // which also finds its parts
	}
	for more := true; more; more = len(request.NextPageToken) > 0 {
		page, err := r.temporal.ListWorkflow(ctx, request)
		for _, found := range page.GetExecutions() {
			_, failed := r.temporal.WorkflowService().DeleteWorkflowExecution(ctx,
				&workflowservice.DeleteWorkflowExecutionRequest{Namespace: r.namespace, WorkflowExecution: found.GetExecution()})
			if !gone(failed) {
				err = errors.Join(err, failed)
			}
		}
		if err != nil {
			return fmt.Errorf("delete the histories of run %s: %w", id, err)
		}
		request.NextPageToken = page.GetNextPageToken()
	}
	return r.store.Erase(ctx, id)
}
