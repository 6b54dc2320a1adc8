package engine

import (
	"context"
	"errors"
	"time"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/service/people"
	"github.com/bridle/bridle/internal/storage/store"
)

// Run returns a run as it stands.
func (r *Records) Run(ctx context.Context, id string) (wire.Run, error) {
	run, err := r.store.Run(ctx, id)
	if errors.Is(err, store.ErrNotFound) {
		return run, wire.Fail(wire.NotFound, "unknown_run", "there is no run {run:q}", id).WithHint("`starter list` shows the runs")
	}
	return run, err
}

// Follow returns a run once it has nothing to do, or when the time is up.
func (r *Records) Follow(ctx context.Context, id string, atMost time.Duration) (wire.Run, error) {
	// Polling the store also sees what other workers do.
	for began := time.Now(); time.Since(began) < atMost && ctx.Err() == nil; {
		if running, err := r.store.IsRunning(ctx, id); err != nil || !running {
			break
		}
		select {
		case <-time.After(min(3*time.Millisecond+time.Since(began)/8, 250*time.Millisecond)):
		case <-ctx.Done():
		}
	}
	return r.Run(ctx, id)
}

// Timeline returns a run's journal.
func (r *Records) Timeline(ctx context.Context, id string) ([]wire.Entry, error) {
	return r.store.Timeline(ctx, id)
}

// Outline returns the shape of the workflow that a run is on.
func (r *Records) Outline(ctx context.Context, id string) ([]plan.Shape, error) {
	return r.store.Outline(ctx, id)
}

// Runs returns the newest runs that fit, oldest first.
func (r *Records) Runs(ctx context.Context, filter api.RunFilter) ([]wire.Run, error) {
	return r.store.Runs(ctx, filter)
}

// Inbox returns the open tasks, oldest first.
func (r *Records) Inbox(ctx context.Context) ([]wire.Task, error) { return r.store.Inbox(ctx) }

// Tasks returns a page of the open tasks that fit, the soonest due first, and how many there are.
func (r *Records) Tasks(ctx context.Context, filter api.TaskFilter) ([]wire.Task, int, error) {
	return r.store.Tasks(ctx, filter)
}

// Task returns a task in any state.
func (r *Records) Task(ctx context.Context, id string) (wire.Task, error) {
	task, err := r.store.Task(ctx, id)
	if errors.Is(err, store.ErrNotFound) {
		return task, wire.Fail(wire.NotFound, "unknown_task", "there is no task {task:q}", id).WithHint("`starter inbox` shows the open ones")
	}
	return task, err
}

// AskToStop is the half of Cancel that needs no Temporal. A Runner does the rest before any run moves.
func (r *Records) AskToStop(ctx context.Context, by people.Person, id string, request api.CancelRequest) error {
	if err := by.Can(people.OperateRuns); err != nil {
		return err
	}
	said := message.New("cancelled", "cancelled by {person}", by.Name)
	if request.NoUndo {
		said = message.New("cancelled_without_undo", "cancelled by {person}, with nothing to be undone", by.Name)
	}
	return r.store.Cancelling(ctx, id, request, by.Did(wire.EntryDecision, said))
}
