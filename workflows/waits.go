package workflows

import (
	"cmp"
	"time"

	"go.temporal.io/sdk/workflow"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

func (f frame) sleep(sleep *plan.Sleep) outcome {
	e, c := f.opening(), f.checkpoint
	var until time.Time
	if sleep.Until != "" {
		until = e.moment(sleep.Until)
	} else {
		until = c.Began.Add(e.duration(sleep.For))
	}
	if e.failure != nil {
		return failed(e.failure)
	}
	until = cmp.Or(c.Deadline, until)
	c.Deadline = until
	if until.After(f.now()) {
		defer f.announce(wire.Wait{Run: f.Run.ID, Step: f.path, Until: until.UTC()})()
		f.pause(until.Sub(f.now()))
	}
	return failed(f.stopped())
}

// announce shows a wait to people and to senders of events, until its result is called.
func (f frame) announce(w wire.Wait) (withdraw func()) {
	w.Title = f.title
	if !f.checkpoint.resumed || f.checkpoint.askedAnew {
		f.log(wire.Entry{Kind: wire.EntryWait}.Saying(w.Describe(f.Plan.Calendar.Location())))
	}
	f.pending.Waits = append(f.pending.Waits, w)
	return func() { f.pending.Woken = append(f.pending.Woken, w.Step) }
}

// waitFor takes an event from the store. A signal only says to look again, so
// one that comes early, twice or not at all loses nothing.
func (f frame) waitFor(step *plan.Wait) outcome {
	e, c := f.opening(), f.checkpoint
	w := wire.Wait{Run: f.Run.ID, Step: f.path, Event: step.Event, Key: e.text(step.Key)}
	if step.Since != "" {
		w.Since = e.moment(step.Since).UTC()
	}
	if step.Timeout != "" {
		w.Until = cmp.Or(c.Deadline, f.now().Add(e.duration(step.Timeout)))
	}
	if e.failure != nil {
		return failed(e.failure)
	}
	c.Deadline = w.Until
	if out, kept := f.recall(w.Event, w.Key); kept {
		return out
	}
	arrival := local(f, wire.TakeEvent, w)
	if !arrival.Received {
		defer f.announce(w)()
		f.sync()
		arrival = f.awaitEvent(w)
	}
	if !arrival.Received {
		return outcome{Value: value.Object{"received": false, "data": nil}, Failure: f.stopped()}
	}
	if stopped := f.stopped(); stopped != nil && !f.onEngine1() {
		local(f, wire.ReturnEvent, w) // another branch has ended first, and a later step may want the event
		return failed(stopped)
	}
	f.log(wire.Entry{Kind: wire.EntryArrival, Args: value.Object{"event": w.Event, "key": w.Key}, Result: arrival.Data})
	data, err := step.Fit(arrival.Data)
	if err != nil {
		return failed(wire.Fail(wire.Invalid, "event_data_unfit", "the data of event {event} with key {key:q} does not fit: {cause}", w.Event, w.Key, err))
	}
	return outcome{Value: value.Object{"received": true, "data": data}}
}

func (f frame) awaitEvent(w wire.Wait) wire.Arrival {
	for timedOut := false; f.stopped() == nil; {
		seen := f.signals
		arrival := local(f, wire.TakeEvent, w)
		var left time.Duration
		if !w.Until.IsZero() {
			left = w.Until.Sub(f.now())
			timedOut = timedOut || left <= 0
		}
		if arrival.Received || timedOut {
			return arrival
		}
		timedOut = !f.await(wait{until: func() bool { return f.signals != seen }, timeout: left})
	}
	return wire.Arrival{}
}

// send keeps an event, and wakes those who wait for it. Its id makes a retry of the run send no second one.
func (f frame) send(step *plan.Send) outcome {
	e := f.opening()
	event := wire.Event{Name: step.Event, Key: e.text(step.Key), Data: e.value(step.Data)}
	if e.failure != nil {
		return failed(e.failure)
	}
	event.ID = value.Hash(f.Run.ID, f.path, event)
	for _, waiter := range local(f, wire.AddEvent, event) {
		// If this is lost, the worker's sweep wakes the run.
		signalled := workflow.SignalExternalWorkflow(f.uncancellable().ctx, waiter.Execution, "", wire.EventSignal, nil)
		f.awaitWork(signalled.IsReady)
		f.log(wire.Entry{Kind: wire.EntryWoke, Woke: waiter.Run, Text: waiter.Run})
	}
	return outcome{}
}
