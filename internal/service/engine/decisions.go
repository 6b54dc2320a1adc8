package engine

import (
	"context"
	"errors"
	"time"

	"go.temporal.io/sdk/temporal"

	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/service/people"
)

func (r *Runner) decide(ctx context.Context, by people.Person, decision wire.Decision) (wire.Run, error) {
	r.project.Refresh() // the policy is asked again, and may have just been edited
	task, err := r.records.Task(ctx, decision.Task)
	if err != nil {
		return wire.Run{}, err
	}
	way, err := r.reader(by).Capacity(ctx, task)
	decision = decision.MadeBy(way)
	switch {
	case err != nil:
	case task.State != wire.TaskOpen:
		err = api.CheckOpen(task)
	case task.Standalone:
		err = r.decideAlone(ctx, task, decision)
	case task.Kind == wire.IncidentTask && decision.Action != wire.Reject:
		return r.decideIncident(ctx, by, task, decision)
	default:
		err = r.decideAcrossLegs(ctx, task, decision)
	}
	if err != nil {
		return wire.Run{}, err
	}
	return r.records.Run(ctx, task.Run)
}

// decideIncident resumes the step for an approval, and skips it for an answer.
func (r *Runner) decideIncident(ctx context.Context, by people.Person, incident wire.Task, decision wire.Decision) (wire.Run, error) {
	incident.Schema = nil // the answer is held to today's definitions
	if _, refusal := incident.Fit(decision, message.Message.String); refusal != nil {
		return wire.Run{}, refusal
	}
	resumption := wire.Resumption{Step: incident.Step, Skip: decision.Action == wire.Answer, Result: decision.Input, Reason: decision.Reason}
	return r.Resume(ctx, by, incident.Run, api.ResumeRequest{Resumption: resumption})
}

// decideAcrossLegs follows a task into the next leg, if its run is moved while the decision is on its way.
func (r *Runner) decideAcrossLegs(ctx context.Context, task wire.Task, decision wire.Decision) error {
	hadVoted := task.HasVoteOf(decision.Decider())
	for sent := false; ; sent = true {
		task, leg, err := r.takenUp(ctx, task)
		switch {
		case err != nil:
			return err
		case sent && (task.WasDecidedBy(decision.Decider()) || !hadVoted && task.HasVoteOf(decision.Decider())):
			return nil // the leg that ended had taken it
		case task.State == wire.TaskOpen && !task.ExpiresAt.IsZero() && time.Now().After(task.ExpiresAt):
			task.State = wire.TaskExpired // a timer that fell due while no worker ran may not have fired yet
		}
		if err := api.CheckOpen(task); err != nil {
			return err
		}
		failed := r.update(ctx, task.Execution, wire.DecideUpdate, decision)
		if failed == nil {
			return nil
		}
		run, err := r.settled(ctx, task.Run)
		if err != nil {
			return err
		}
		if run.Leg == leg {
			return r.explain(ctx, task, failed)
		}
	}
}

// takenUp returns a task once it has an execution or has closed, with the leg that its run was on just before.
func (r *Runner) takenUp(ctx context.Context, task wire.Task) (_ wire.Task, leg int, _ error) {
	for began := time.Now(); time.Since(began) < moveTimeout; time.Sleep(10*time.Millisecond + time.Since(began)/8) {
		run, err := r.settled(ctx, task.Run)
		if err == nil {
			task, err = r.records.Task(ctx, task.ID)
		}
		if err != nil || task.State != wire.TaskOpen || task.Execution != "" {
			return task, run.Leg, err
		}
	}
	return task, 0, wire.Fail(wire.Conflict, "task_not_taken_up", "run {run} was moved, and has not come back to task {task} yet", task.Run, task.ID).
		WithHint("`starter show " + task.Run + "` says where it stands")
}

// explain says why a run has not taken a decision.
func (r *Runner) explain(ctx context.Context, task wire.Task, err error) error {
	refusal, refused := errors.AsType[*temporal.ApplicationError](err)
	switch {
	case refused && refusal.Type() != wire.TaskClosed:
		return failureOf(refusal)
	case refused || gone(err):
		r.awaitRecord(ctx, task.ID)
		if err := errors.Join(r.reconcile(ctx, task.Run), r.store.Withdraw(ctx, task.ID)); err != nil {
			return err
		}
		return r.lost(ctx, task.ID)
	default:
		return err
	}
}

// failureOf returns why a run has refused a decision.
func failureOf(refusal *temporal.ApplicationError) *wire.Failure {
	failure := &wire.Failure{Kind: wire.Kind(refusal.Type()), Message: refusal.Message()}
	_ = refusal.Details(failure) // a worker of release 1 sends none
	return failure
}

// awaitRecord gives the decision that came first a moment to reach the store, so that the second can be told whose it was.
func (r *Runner) awaitRecord(ctx context.Context, id string) {
	for range 100 {
		if task, err := r.store.Task(ctx, id); err != nil || task.State != wire.TaskOpen {
			return
		}
		time.Sleep(20 * time.Millisecond)
	}
}

// lost tells the one whose decision came second.
func (r *Runner) lost(ctx context.Context, id string) error {
	task, err := r.records.Task(ctx, id)
	if err != nil {
		return err
	}
	if task.State == wire.TaskOpen {
		task.State = wire.TaskWithdrawn // the decision was not taken, whatever the store has heard since
	}
	return api.CheckOpen(task)
}

func (r *Runner) decideAlone(ctx context.Context, task wire.Task, decision wire.Decision) error {
	decision, refusal := task.Fit(decision, message.Message.String)
	if refusal != nil {
		return refusal
	}
	entry := task.Record(decision)
	entry.ID, entry.At = task.ID, time.Now().UTC()
	if taken, err := r.store.Decide(ctx, task, decision, entry); err != nil || taken {
		return err
	}
	return r.lost(ctx, task.ID)
}
