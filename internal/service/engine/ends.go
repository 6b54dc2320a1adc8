package engine

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	enumspb "go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/activity"

	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/storage/store"
)

// awaitClose has a run's end stored as soon as Temporal has it. If that fails, or this worker dies first, a sweep does it.
func (r *Runner) awaitClose(ctx context.Context, _ wire.None) (wire.None, error) {
	execution := activity.GetInfo(ctx).WorkflowExecution
	r.closings.Go(func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), sweepInterval)
		defer cancel()
		if run, open, _ := r.openRun(ctx, execution.ID); open {
			_ = r.endCompleted(ctx, run, execution.RunID, time.Time{})
		}
	})
	return wire.None{}, nil
}

// endCompleted waits for an incarnation of a run to complete, and stores its result.
func (r *Runner) endCompleted(ctx context.Context, run wire.Run, incarnation string, at time.Time) error {
	if err := r.temporal.GetWorkflow(ctx, run.ID, incarnation).Get(ctx, &run.Result); err != nil {
		return err
	}
	run.Status, run.EndedAt = wire.Completed, cmp.Or(at, time.Now().UTC())
	return r.end(ctx, run)
}

// end stores the end of a run that has not done so itself.
func (r *Runner) end(ctx context.Context, run wire.Run) error {
	defer r.records.ends.announce(run.ID)
	open, err := r.store.End(ctx, run)
	if open {
		r.log.InfoContext(ctx, "a run has ended", "run", run.ID, "workflow", run.Workflow, "status", run.Status)
	}
	return err
}

func (r *Runner) openRun(ctx context.Context, id string) (_ wire.Run, open bool, _ error) {
	run, err := r.store.Run(ctx, id)
	if errors.Is(err, store.ErrNotFound) {
		return run, false, nil
	}
	return run, err == nil && !run.Status.Ended(), err
}

// reconcile ends a run in the store if Temporal has closed or forgotten it.
func (r *Runner) reconcile(ctx context.Context, id string) error {
	run, open, err := r.openRun(ctx, id)
	if !open {
		return err
	}
	if moving, err := r.store.IsMoving(ctx, id); err != nil || moving {
		return err
	}
	described, err := r.temporal.DescribeWorkflowExecution(ctx, id, "")
	switch info := described.GetWorkflowExecutionInfo(); {
	case !gone(err) && info.GetCloseTime() == nil:
		return err
	case info.GetStatus() == enumspb.WORKFLOW_EXECUTION_STATUS_COMPLETED:
		return r.endCompleted(ctx, run, info.GetExecution().GetRunId(), info.GetCloseTime().AsTime())
	}
	run.Status, run.EndedAt = wire.RunFailed, time.Now().UTC()
	run.Error = wire.Fail(wire.Terminated, "run_terminated", "the run was terminated in Temporal, so nothing was undone").WithHint("`starter retry` starts it again")
	return r.end(ctx, run)
}

// ends wakes those who follow a run that this process has ended, so that they need not wait for their next look.
type ends struct{ followed sync.Map }

// follow returns a channel that may be closed at the run's end.
func (e *ends) follow(id string) (ended <-chan struct{}, stop func()) {
	shared, _ := e.followed.LoadOrStore(id, make(chan struct{}))
	return shared.(chan struct{}), func() { e.followed.CompareAndDelete(id, shared) }
}

func (e *ends) announce(id string) {
	if shared, followed := e.followed.LoadAndDelete(id); followed {
		close(shared.(chan struct{}))
	}
}
