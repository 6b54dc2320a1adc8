package engine

import (
	"context"
	"fmt"
	"time"

	"github.com/bridle/bridle/internal/protocol/continuation"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// snapshot asks an execution, open or closed, what it has done. Without an incarnation, the latest is meant.
func (r *Runner) snapshot(ctx context.Context, execution, incarnation string) (snapshot *wire.Snapshot, _ error) {
	answer, err := r.temporal.QueryWorkflow(ctx, execution, incarnation, wire.SnapshotQuery)
	if gone(err) {
		return nil, nil
	}
	if err == nil {
		err = answer.Get(&snapshot)
	}
	if err != nil {
		return nil, fmt.Errorf("ask %s in Temporal what it has done: %w", execution, err)
	}
	return snapshot, nil
}

func (r *Runner) record(ctx context.Context, id string) (continuation.Record, error) {
	return continuation.Gather(id, func(execution string) (*wire.Snapshot, error) { return r.snapshot(ctx, execution, "") })
}

// recordAtRest returns the record of a run once it has nothing in flight. A send that is cut off would need a check, or a person.
func (r *Runner) recordAtRest(ctx context.Context, id string) (continuation.Record, error) {
	for began := time.Now(); ; time.Sleep(20*time.Millisecond + time.Since(began)/4) {
		record, err := r.record(ctx, id)
		switch {
		case err != nil:
			return record, err
		case record.Plan == nil:
			return record, wire.Fail(wire.Conflict, "run_not_in_temporal", "Temporal no longer has run {run}; cancel it, and retry it", id)
		case !record.Working:
			return record, nil
		case time.Since(began) > restTimeout:
			return record, wire.Fail(wire.Conflict, "run_at_work", "run {run} is at work; try again once it waits", id)
		}
	}
}

// endLeg terminates each execution of a leg before asking it, so that the record is the last word.
func (r *Runner) endLeg(ctx context.Context, move wire.Move) (continuation.Record, error) {
	reason := fmt.Sprintf("run %s goes on in leg %d", move.Run, move.Leg+1)
	record, err := continuation.Gather(move.Run, func(execution string) (*wire.Snapshot, error) {
		incarnation := ""
		if execution == move.Run {
			incarnation = move.Incarnation
		}
		if err := r.temporal.TerminateWorkflow(ctx, execution, incarnation, reason); err != nil && !gone(err) {
			return nil, fmt.Errorf("end %s in Temporal: %w", execution, err)
		}
		return r.snapshot(ctx, execution, incarnation)
	})
	if err == nil && record.Plan == nil {
		err = fmt.Errorf("the history of run %s is gone from Temporal", move.Run)
	}
	return record, err
}
