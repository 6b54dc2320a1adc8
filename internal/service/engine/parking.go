package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"

	enumspb "go.temporal.io/api/enums/v1"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"

	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/service/people"
	"github.com/bridle/bridle/internal/storage/datadir"
	"github.com/bridle/bridle/internal/storage/sqlitefile"
)

// A parked run is between two legs, and the store has all that the next one needs. Any worker on that store begins it, on whatever Temporal it has.

// Park ends the leg of every open run, in a project that is Parking. Its error names those that cannot be parked now.
func (r *Runner) Park(ctx context.Context, by people.Person) error {
	if err := r.checkNoGuests(ctx); err != nil {
		return err
	}
	moves, err := r.store.Moves(ctx, 0) // of a command that was killed
	if err := cmp.Or(err, forEach(moves, func(move wire.Move) error { return r.finishAbandoned(ctx, move) })); err != nil {
		return err
	}
	for { // Runs that have not been parked yet may start others.
		ids, err := r.store.Unparked(ctx)
		if err != nil {
			return err
		} else if len(ids) == 0 {
			return r.keepDueTimes(ctx)
		}
		if err := forEach(ids, func(id string) error { return r.park(ctx, by, id) }); err != nil {
			return err
		}
	}
}

// checkNoGuests fails while a program has workflows of its own open, which would be left behind.
func (r *Runner) checkNoGuests(ctx context.Context) error {
	const guests = "ExecutionStatus = 'Running' AND WorkflowType NOT STARTS_WITH 'bridle.'"
	page, err := r.temporal.ListWorkflow(ctx, &workflowservice.ListWorkflowExecutionsRequest{Query: guests})
	for _, guest := range page.GetExecutions() {
		id := guest.GetExecution().GetWorkflowId()
		if described, err := r.temporal.DescribeWorkflowExecution(ctx, id, ""); !gone(err) && described.GetWorkflowExecutionInfo().GetCloseTime() == nil { // The list lags behind.
			return cmp.Or(err, fmt.Errorf("the workflow %s in Temporal is open and is no run of Bridle's, so it cannot go along; let it end, or terminate it", id))
		}
	}
	return err
}

func (r *Runner) park(ctx context.Context, by people.Person, id string) error {
	_, err := r.move(ctx, by, wire.Move{Run: id, Parks: true}, false)
	if run, _ := r.store.Run(ctx, id); run.Status.Ended() {
		return nil
	}
	return err
}

// unpark begins the next leg, unless that has been done.
func (r *Runner) unpark(ctx context.Context, move wire.Move) error {
	if r.project.Parking {
		return nil
	}
	if latest, err := r.incarnation(ctx, move.Run); err == nil && latest != move.Incarnation {
		return nil // The leg drops the move with its first word.
	} else if err != nil && !gone(err) {
		return err
	}
	next, err := r.store.Parked(ctx, move)
	if err == nil {
		_, err = r.execute(ctx, next, enumspb.WORKFLOW_ID_REUSE_POLICY_ALLOW_DUPLICATE_FAILED_ONLY)
	}
	return err
}

// cancelParked begins the next leg with the cancel in its history, so that it takes no step that has fallen due meanwhile.
func (r *Runner) cancelParked(ctx context.Context, move wire.Move) error {
	if err := r.unpark(ctx, move); err != nil {
		return err
	}
	return r.cancel(ctx, move.Run)
}

// Unpark hands the parked runs of a store to a Temporal, where they wait for a worker.
func (r *Records) Unpark(ctx context.Context, options client.Options, log *slog.Logger) (runs int, _ error) {
	runner, err := (&Project{records: r, log: log}).dial(ctx, options)
	if err != nil {
		return 0, err
	}
	defer runner.temporal.Close()
	moves, err := r.store.Moves(ctx, 0)
	if err != nil {
		return 0, err
	}
	moves = slices.DeleteFunc(moves, func(move wire.Move) bool { return move.Next == "" })
	return len(moves), forEach(moves, func(move wire.Move) error { return runner.unpark(ctx, move) })
}

// GiveUpTemporal removes the database of a folder's embedded server, which must be stopped. It fails unless all runs are parked.
func GiveUpTemporal(ctx context.Context, dir datadir.Dir) error {
	records, err := Open(ctx, Home{Dir: dir})
	if err != nil {
		return err
	}
	if err := errors.Join(records.store.CheckAllParked(ctx), records.Close()); err != nil {
		return err
	}
	return sqlitefile.Remove(dir.File(datadir.TemporalFile))
}
