package engine

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"slices"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// Send keeps an event for the runs that wait for it, now or later, and returns the ids of those it woke.
func (e *Engine) Send(ctx context.Context, event wire.Event) ([]string, error) {
	if err := e.vetEvent(ctx, event); err != nil {
		return nil, err
	}
	event.ID = value.Hash(event.Name, event.Key, cmp.Or(event.ID, rand.Text()))
	waiters, err := e.store.AddEvent(ctx, event)
	if err != nil {
		return nil, err
	}
	return e.wake(ctx, waiters)
}

// vetEvent refuses what no run would take, or what would fail the one that did.
func (e *Engine) vetEvent(ctx context.Context, event wire.Event) error {
	if event.Key == "" {
		return wire.Failf(wire.Invalid, "event %s needs a key, which says what it is about", event.Name)
	}
	known := map[string]bool{}
	project, _ := e.Project()
	for _, name := range value.Keys(project.Workflows) {
		for step := range plan.AllSteps(project.Workflows[name].Steps) {
			if step.Wait == nil {
				continue
			}
			known[step.Wait.Event] = true
			if _, err := step.Wait.Fit(event.Data); err != nil && step.Wait.Event == event.Name {
				return wire.Failf(wire.Invalid, "the data does not fit event %s in workflow %s: %v; it should look like %s", event.Name, name, err, step.Wait.Data.Sketch())
			}
		}
	}
	awaited, err := e.store.Awaited(ctx, event.Name)
	if err == nil && !awaited && !known[event.Name] {
		return wire.Failf(wire.NotFound, "no workflow waits for an event %q; they wait for %s", event.Name, value.Choices(value.Keys(known)))
	}
	return err
}

func (e *Engine) wake(ctx context.Context, waiters []wire.Waiter) (_ []string, err error) {
	runs := []string{}
	for _, waiter := range waiters {
		failed := e.temporal.SignalWorkflow(ctx, waiter.Execution, "", wire.EventSignal, nil)
		if gone(failed) {
			failed = e.reconcile(ctx, waiter.Run)
		}
		runs, err = append(runs, waiter.Run), errors.Join(err, failed)
	}
	slices.Sort(runs)
	return slices.Compact(runs), err
}
