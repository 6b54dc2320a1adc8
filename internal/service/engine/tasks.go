package engine

import (
	"context"
	"errors"
	"time"

	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/temporal"

	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/storage/store"
)

// Inbox returns the open tasks, oldest first.
func (e *Engine) Inbox(ctx context.Context) ([]wire.Task, error) { return e.store.Inbox(ctx) }

// Tasks returns a page of the open tasks that fit, the soonest due first, and how many there are.
func (e *Engine) Tasks(ctx context.Context, filter api.TaskFilter) ([]wire.Task, int, error) {
	return e.store.Tasks(ctx, filter)
}

// Today is the date in the project's time zone.
func (e *Engine) Today() string {
	project, _ := e.Project()
	return time.Now().In(project.Calendar().Location()).Format(time.DateOnly)
}

// Tell has each alert sent that the channel has not yet taken, up to the first failure. A send may take a minute.
func (e *Engine) Tell(ctx context.Context, channel string, send func(store.Alert) error) error {
	const atOnce = 100
	alerts, err := e.store.Untold(ctx, channel, e.Today(), atOnce)
	for _, alert := range alerts {
		mine, err := e.store.Telling(ctx, channel, alert, time.Minute)
		if mine {
			err = send(alert)
		}
		if mine && err == nil {
			err = e.store.Told(ctx, channel, alert)
		}
		if err != nil {
			return err
		}
	}
	return err
}

// Task returns a task in any state.
func (e *Engine) Task(ctx context.Context, id string) (wire.Task, error) {
	task, err := e.store.Task(ctx, id)
	if errors.Is(err, store.ErrNotFound) {
		return task, wire.Failf(wire.NotFound, "there is no task %q; `starter inbox` shows the open ones", id)
	}
	return task, err
}

// Decide returns once the task's run has taken the decision. The first decision wins.
func (e *Engine) Decide(ctx context.Context, decision wire.Decision) (wire.Run, error) {
	e.Project() // the policy is asked again, and may have just been edited
	task, err := e.Task(ctx, decision.Task)
	switch {
	case err != nil:
	case task.State != wire.TaskOpen:
		err = closed(task)
	case task.Standalone:
		err = e.decideAlone(ctx, task, decision)
	default:
		err = e.decideInRun(ctx, task, decision)
	}
	if err != nil {
		return wire.Run{}, err
	}
	return e.Run(ctx, task.Run)
}

func closed(task wire.Task) error {
	switch {
	case task.Decision != nil:
		return wire.Failf(wire.Conflict, "task %s was already %s", task.ID, task.Decision.Describe())
	case task.State == wire.TaskExpired:
		return wire.Failf(wire.Conflict, "task %s has expired", task.ID)
	default:
		return wire.Failf(wire.Conflict, "task %s is no longer open; `starter show %s` says why", task.ID, task.Run)
	}
}

func (e *Engine) decideInRun(ctx context.Context, task wire.Task, decision wire.Decision) error {
	// A timer that fell due while no worker ran may not have fired yet.
	if !task.ExpiresAt.IsZero() && time.Now().After(task.ExpiresAt) {
		task.State = wire.TaskExpired
		return closed(task)
	}
	update, err := e.temporal.UpdateWorkflow(ctx, client.UpdateWorkflowOptions{
		WorkflowID: task.Execution, UpdateName: wire.DecideUpdate, Args: []any{decision}, WaitForStage: client.WorkflowUpdateStageCompleted,
	})
	if err == nil {
		err = update.Get(ctx, nil)
	}
	refusal, refused := errors.AsType[*temporal.ApplicationError](err)
	switch {
	case refused && refusal.Type() != wire.TaskClosed:
		return wire.Failf(wire.Kind(refusal.Type()), "%s", refusal.Message())
	case refused || gone(err):
		e.awaitRecord(ctx, task.ID)
		if err := errors.Join(e.reconcile(ctx, task.Run), e.store.Withdraw(ctx, task.ID)); err != nil {
			return err
		}
		return e.lost(ctx, task.ID)
	default:
		return err
	}
}

// awaitRecord gives the decision that came first a moment to reach the store, so that the second can be told whose it was.
func (e *Engine) awaitRecord(ctx context.Context, id string) {
	for range 100 {
		if task, err := e.store.Task(ctx, id); err != nil || task.State != wire.TaskOpen {
			return
		}
		time.Sleep(20 * time.Millisecond)
	}
}

// lost tells the one whose decision came second.
func (e *Engine) lost(ctx context.Context, id string) error {
	task, err := e.Task(ctx, id)
	if err != nil {
		return err
	}
	return closed(task)
}

func (e *Engine) decideAlone(ctx context.Context, task wire.Task, decision wire.Decision) error {
	decision, refusal := task.Fit(decision)
	if refusal != nil {
		return refusal
	}
	entry := task.Record(decision)
	entry.ID, entry.At = task.ID, time.Now().UTC()
	if taken, err := e.store.Decide(ctx, task, decision, entry); err != nil || taken {
		return err
	}
	return e.lost(ctx, task.ID)
}
