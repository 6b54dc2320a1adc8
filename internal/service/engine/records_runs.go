package engine

import (
	"context"
	"errors"

	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/service/people"
	"github.com/bridle/bridle/internal/storage/store"
)

// Run returns a run as it stands, with nothing hidden. People go by a Reader.
func (r *Records) Run(ctx context.Context, id string) (wire.Run, error) {
	run, err := r.store.Run(ctx, id)
	if errors.Is(err, store.ErrNotFound) {
		return run, unknownRun(id)
	}
	return run, err
}

// Task returns a task in any state, with nothing hidden.
func (r *Records) Task(ctx context.Context, id string) (wire.Task, error) {
	task, err := r.store.Task(ctx, id)
	if errors.Is(err, store.ErrNotFound) {
		return task, unknownTask(id)
	}
	return task, err
}

func unknownRun(id string) error {
	return wire.Fail(wire.NotFound, "unknown_run", "there is no run {run:q}", id).WithHint("`starter list` shows the runs")
}

func unknownTask(id string) error {
	return wire.Fail(wire.NotFound, "unknown_task", "there is no task {task:q}", id).WithHint("`starter inbox` shows the open ones")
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
