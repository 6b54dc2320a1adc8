package engine

import (
	"context"
	"errors"
	"time"

	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/storage/store"
)

// A run is in Temporal before it is in the store, and for long if the store is down or full.
// Nobody may be told meanwhile that it does not exist, or they would start it a second time.

// justStarted returns a run that Temporal has taken, even if the store has failed to record it.
func (r *Runner) justStarted(ctx context.Context, start wire.Start, notRecorded error) wire.Run {
	run, notRead := r.store.Run(ctx, start.Run.ID)
	if notRead != nil {
		r.log.ErrorContext(ctx, "a run has started, and waits for the store", "run", start.Run.ID, "error", errors.Join(notRecorded, notRead))
		run = start.Record()
		run.Tasks = []wire.Task{}
	}
	return run
}

// recorded waits for a run that another has started. They or the run itself will record it.
func (r *Runner) recorded(ctx context.Context, id string) (wire.Run, error) {
	const patience = 5 * time.Second
	for began := time.Now(); ; time.Sleep(50 * time.Millisecond) {
		open, err := r.isOpenInTemporal(ctx, id) // first, since a run records itself before it closes
		run, notRead := r.store.Run(ctx, id)
		switch {
		case notRead == nil:
			return run, nil
		case err != nil || !errors.Is(notRead, store.ErrNotFound):
			return run, api.MayHaveStarted(id, errors.Join(err, notRead))
		case !open:
			return run, wire.Fail(wire.Conflict, "id_taken_in_temporal", "Temporal has a workflow with the id {id}, which is not a run of this store; choose another id", id)
		case time.Since(began) > patience:
			return run, unrecorded(id)
		}
	}
}

// ExplainMissing returns the error of a look at a run, or a truer one if the run has started and the store lacks it.
func (r *Runner) ExplainMissing(ctx context.Context, id string, err error) error {
	if failure, ok := errors.AsType[*wire.Failure](err); !ok || failure.Kind != wire.NotFound {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	open, _ := r.isOpenInTemporal(ctx, id)
	if recorded, _ := r.store.RunExists(ctx, id); open && !recorded { // one that is recorded is hidden
		return unrecorded(id)
	}
	return err
}

func (r *Runner) isOpenInTemporal(ctx context.Context, id string) (bool, error) {
	described, err := r.temporal.DescribeWorkflowExecution(ctx, id, "")
	if gone(err) {
		return false, nil
	}
	info := described.GetWorkflowExecutionInfo()
	return info.GetType().GetName() == wire.RunWorkflow && info.GetCloseTime() == nil, err
}

func unrecorded(id string) *wire.Failure {
	return wire.Fail(wire.Unavailable, "run_unrecorded",
		"run {run} has started, and goes on once the store has recorded it; do not start it anew, and see whether the store is down or its disk is full", id).Maybe()
}
