package engine

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"maps"
	"slices"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/service/people"
	"github.com/bridle/bridle/internal/service/veil"
)

// Send keeps an event for the runs that wait for it, now or later, and returns the ids of those it woke.
func (r *Runner) Send(ctx context.Context, by people.Person, event wire.Event) ([]string, error) {
	if err := by.Can(people.SendEvents); err != nil {
		return nil, err
	}
	r.project.Refresh()
	reader := r.reader(by)
	if err := cmp.Or(r.checkEvent(ctx, reader, event), reader.reachFilesIn(ctx, event.Data)); err != nil {
		return nil, err
	}
	event.ID = storedID(event)
	waiters, err := r.store.AddEvent(ctx, event)
	if err != nil {
		return nil, err
	}
	// The event is kept, and a sender who saw an error would send a second.
	runs, err := r.wake(ctx, waiters)
	if err != nil {
		r.log.WarnContext(ctx, "an event's runs were not woken, and the sweep will do it", "event", event.Name, "error", err)
	}
	return slices.DeleteFunc(runs, func(run string) bool { return reader.reach(ctx, run) != nil }), nil
}

func storedID(event wire.Event) string {
	return value.Hash(event.Name, event.Key, cmp.Or(event.ID, rand.Text()))
}

// Fate is what has become of an event.
type Fate int

// The fates.
const (
	// Unwanted is an event that no workflow would take.
	Unwanted Fate = iota
	Kept
	Taken
)

// Offer is Send for an event with an id, whose sender has another use for it if no run takes it. It may be repeated until one has.
func (r *Runner) Offer(ctx context.Context, by people.Person, event wire.Event) (Fate, error) {
	if taken, err := r.store.EventTaken(ctx, storedID(event)); err != nil {
		return Kept, err
	} else if taken {
		return Taken, nil
	}
	_, err := r.Send(ctx, by, event)
	if failure, ok := errors.AsType[*wire.Failure](err); ok && (failure.Kind == wire.NotFound || failure.Kind == wire.Invalid) {
		return Unwanted, nil
	}
	return Kept, err
}

// checkEvent refuses what no run would take, or what would fail the one that did.
func (r *Runner) checkEvent(ctx context.Context, reader *Reader, event wire.Event) error {
	if event.Key == "" {
		return wire.Fail(wire.Invalid, "event_without_key", "event {event} needs a key, which says what it is about", event.Name)
	}
	steps := r.project.Current().AwaitedEvents()
	waiters := steps[event.Name]
	maps.DeleteFunc(steps, func(_ string, waiters []plan.Waiter) bool {
		return !slices.ContainsFunc(waiters, func(w plan.Waiter) bool { return reader.sees(w.Workflow) })
	})
	for _, step := range steps[event.Name] {
		if _, err := step.Fit(event.Data); err != nil {
			if !reader.sees(step.Workflow) {
				step.Workflow = veil.Hidden
			}
			return wire.Fail(wire.Invalid, "event_unfit", "the data does not fit event {event} in workflow {workflow}: {cause}", event.Name, step.Workflow, err).Expecting(step.Data)
		}
	}
	awaited, err := r.store.Awaited(ctx, event.Name) // by a run on older definitions
	if err == nil && steps[event.Name] == nil && (!awaited || waiters != nil) {
		return wire.Fail(wire.NotFound, "unknown_event", "no workflow waits for an event {event:q}; they wait for {choices}", event.Name, value.Choices(value.Keys(steps)))
	}
	return err
}

func (r *Runner) wake(ctx context.Context, waiters []wire.Waiter) (_ []string, err error) {
	runs := []string{}
	for _, waiter := range waiters {
		failed := r.temporal.SignalWorkflow(ctx, waiter.Execution, "", wire.EventSignal, nil)
		if gone(failed) {
			failed = r.reconcile(ctx, waiter.Run)
		}
		runs, err = append(runs, waiter.Run), errors.Join(err, failed)
	}
	slices.Sort(runs)
	return slices.Compact(runs), err
}
