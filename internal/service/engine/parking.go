package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"

	enumspb "go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/client"
	"golang.org/x/sync/errgroup"

	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/service/people"
	"github.com/bridle/bridle/internal/storage/datadir"
	"github.com/bridle/bridle/internal/storage/sqlitefile"
)

// A parked run is between two legs, and the store has all that the next one needs. Any worker on that store begins it, on whatever Temporal it has.

const parkedAtOnce = 8

// Park ends the leg of every open run. Its error names those that cannot be parked now.
func (r *Runner) Park(ctx context.Context, by people.Person) error {
	r.parking.Store(true)
	moves, err := r.store.Moves(ctx, 0) // of a command that was killed
	if err := cmp.Or(err, forEach(moves, func(move wire.Move) error { return r.finishAbandoned(ctx, move) })); err != nil {
		return err
	}
	for { // Runs that have not been parked yet may start others.
		ids, err := r.store.Unparked(ctx)
		if err != nil || len(ids) == 0 {
			return err
		}
		if err := forEach(ids, func(id string) error { return r.park(ctx, by, id) }); err != nil {
			return err
		}
	}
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
	if r.parking.Load() {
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

// forEach goes on past errors, and returns the first few.
func forEach[T any](all []T, do func(T) error) error {
	const shown = 10
	var lanes errgroup.Group
	lanes.SetLimit(parkedAtOnce)
	errs := make([]error, len(all))
	for i, item := range all {
		lanes.Go(func() error {
			errs[i] = do(item)
			return nil
		})
	}
	_ = lanes.Wait()
	errs = slices.DeleteFunc(errs, func(err error) bool { return err == nil })
	if len(errs) > shown {
		errs = append(errs[:shown], fmt.Errorf("and %d more", len(errs)-shown))
	}
	return errors.Join(errs...)
}

// GiveUpTemporal removes the database of a folder's embedded server, which must be stopped. It fails unless all runs are parked.
func GiveUpTemporal(ctx context.Context, dir datadir.Dir) error {
	records, err := Open(ctx, Home{Dir: dir})
	if err != nil {
		return err
	}
	open, err := records.store.Unparked(ctx)
	if err := errors.Join(err, records.Close()); err != nil {
		return err
	} else if len(open) > 0 {
		return fmt.Errorf("run %s has just been started; run the command again", open[0])
	}
	return sqlitefile.Remove(dir.File(datadir.TemporalFile))
}
