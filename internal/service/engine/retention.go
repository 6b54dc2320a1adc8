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

// applyRetention goes on past a run that cannot be erased, which would otherwise hold up all others each time.
func (r *Runner) applyRetention(ctx context.Context, project *plan.Project) (err error) {
	keep := project.Retention.Std()
	for _, workflow := range project.Erase {
		listed := time.Now()
		ids, notListed := r.store.Erasable(ctx, workflow, keep)
		err = errors.Join(err, notListed, forEach(ids, func(id string) error {
			// Temporal comes first, since a run that the store has erased is not looked at again.
			if err := r.deleteHistories(ctx, id, listed); err != nil {
				return err
			}
			r.log.InfoContext(ctx, "the retention erases a run", "run", id, "workflow", workflow)
			return r.store.Erase(ctx, id, keep)
		}))
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return errors.Join(err, r.store.Prune(ctx, keep), r.store.Compact(ctx))
}

// deleteHistories spares the executions that began after a time, which are those of a retry.
func (r *Runner) deleteHistories(ctx context.Context, id string, before time.Time) error {
	request := &workflowservice.ListWorkflowExecutionsRequest{Query: fmt.Sprintf("WorkflowId = %q", id)}
	if r.searchable {
		request.Query = fmt.Sprintf("%s = %q", wire.RunAttribute, id) // which also finds its parts
	}
	for more := true; more; more = len(request.NextPageToken) > 0 {
		page, err := r.temporal.ListWorkflow(ctx, request)
		for _, found := range page.GetExecutions() {
			if found.GetStartTime().AsTime().After(before) {
				continue
			}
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
	return nil
}
