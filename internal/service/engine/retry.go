package engine

import (
	"context"
	"errors"
	"maps"
	"time"

	enumspb "go.temporal.io/api/enums/v1"

	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/continuation"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/service/people"
	"github.com/bridle/bridle/internal/storage/store"
)

func (r *Runner) retry(ctx context.Context, by people.Person, id string, request api.RetryRequest) (wire.Run, error) {
	run, err := r.records.Run(ctx, id)
	if err != nil {
		return run, err
	}
	if err := api.CheckRetry(run); err != nil {
		return run, err
	}
	if _, err := api.Find(r.reader(by).Catalog().Workflows, "workflow", run.Workflow); err != nil {
		return run, err
	}
	start, err := r.prepare(wire.RunFacts{ID: id, Workflow: run.Workflow, StartedBy: run.StartedBy, StartedAt: run.StartedAt, UsedModel: run.FromModel}, run.Input)
	if err != nil {
		return run, err
	}
	start.Round, start.Leg, start.Parent = run.Round+1, run.Leg+1, run.Parent
	start.Run.Deciders, err = r.store.Deciders(ctx, id)
	if err != nil {
		return run, err
	}
	if parent, err := r.store.Run(ctx, run.Parent); err == nil {
		start.Run.ParentBegan = parent.StartedAt
	} else if !errors.Is(err, store.ErrNotFound) {
		return run, err
	}

	// A run that fails records its end just before Temporal closes it.
	closing, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	_ = r.temporal.GetWorkflow(closing, id, "").Get(closing, nil)
	if closing.Err() != nil {
		return run, wire.Fail(wire.Conflict, "run_still_closing", "run {run} is still open in Temporal; try again", id)
	}
	said := message.New("retried_anew", "retried anew by {person}", by.Name)
	if !request.Anew {
		said = message.New("retried", "retried by {person}", by.Name)
		start.Carried.Checkpoints, err = r.keptFor(ctx, run)
		if err != nil {
			return run, err
		}
	}
	if _, err := r.execute(ctx, start, enumspb.WORKFLOW_ID_REUSE_POLICY_ALLOW_DUPLICATE_FAILED_ONLY); err != nil {
		return run, err
	}
	if err := r.store.AddEntry(ctx, id, by.Did(wire.EntryDecision, said)); err != nil {
		return run, err
	}
	return r.records.Run(ctx, id)
}

// keptFor returns what the next attempt takes over from one that has ended.
func (r *Runner) keptFor(ctx context.Context, run wire.Run) (wire.Checkpoints, error) {
	checkpoints, whole, err := r.store.Checkpoints(ctx, run.ID)
	if err != nil {
		return nil, err
	}
	if !whole { // it was terminated, or release 1 ran it
		record, err := r.record(ctx, run.ID)
		if err != nil {
			return nil, wire.Fail(wire.Unavailable, "record_unreadable", "what run {run} has done cannot be read: {cause}", run.ID, err).WithHint("try again, or retry it anew")
		}
		maps.Copy(checkpoints, record.Carried.Checkpoints)
	}
	attempt := continuation.Attempt{Checkpoints: checkpoints, Undone: map[wire.RowID]bool{}}
	if run.Error != nil {
		attempt.FailedAt = run.Error.Step
	}
	effects := attempt.Effects()
	undone, err := r.store.FindUndone(ctx, effects)
	for _, i := range undone {
		attempt.Undone[effects[i].RowID] = true
	}
	return attempt.ForRetry(), err
}
