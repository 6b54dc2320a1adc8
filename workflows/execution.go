package workflows

import (
	"fmt"
	"slices"
	"time"

	"go.temporal.io/sdk/workflow"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// A part is what an execution is started with, and hands on when it continues as new.
type part struct {
	Run   wire.RunFacts `json:"run"`
	Round int           `json:"round,omitempty"`
	Leg   int           `json:"leg,omitempty"`
	// Moved is set unless the leg is the first of its attempt.
	Moved bool       `json:"moved,omitempty"`
	Plan  *plan.Plan `json:"plan"`
	// Name is unique among the run's executions, and empty for the root.
	Name string `json:"name,omitempty"`
	// Step is the path of the step that the execution works for.
	Step   string       `json:"step,omitempty"`
	Due    string       `json:"due,omitempty"`
	BestBy *wire.BestBy `json:"best_by,omitempty"`
	Proxy  *proxy       `json:"proxy,omitempty"`
	// Pauses is set if this workflow or one around it has on_failure: pause.
	Pauses   bool      `json:"pauses,omitempty"`
	Catchers []catcher `json:"catchers,omitempty"`

	// Carried is what earlier legs have left for this execution, less what it has come to.
	Carried wire.Carried   `json:"carried,omitzero"`
	Effects []wire.Effect  `json:"effects,omitempty"`
	Left    []wire.RowID   `json:"left,omitempty"`  // writes that were undone or given up
	Asked   map[string]int `json:"asked,omitempty"` // tasks opened, by step
}

// Split implements codec.Sharer.
func (p part) Split() (rest, shared any) {
	shared, p.Plan = p.Plan, nil
	return p, shared
}

// Join undoes Split.
func (p *part) Join(load func(field any) error) error { return load(&p.Plan) }

// An execution is one Temporal workflow execution: a run, or a part of one.
type execution struct {
	part
	outbox
	reconciliation
	position
	checkpoints map[string]*checkpoint // by path
	background  workflow.Context       // outlives cancellation

	busy     int // activities in flight, and branches about to start
	waits    []*wait
	tasks    map[string]*openTask
	signals  int // received
	children int // started
	sends    int // real activities scheduled

	awaitedPeople time.Duration
	// about is kept by the run's root.
	about wire.About
	// retelling is set while an agent goes again through what the journal already has.
	retelling bool
}

func begin(ctx workflow.Context, p part) frame {
	if p.Plan.Engine > plan.EngineVersion {
		// A panic holds the run up until a worker that knows this version takes it.
		panic(fmt.Sprintf("run %s needs engine version %d; upgrade this worker", p.Run.ID, p.Plan.Engine))
	}
	x := &execution{part: p, tasks: map[string]*openTask{}, checkpoints: map[string]*checkpoint{}}
	x.Effects, x.Left, x.Run.UsedModel = append(x.Effects, p.Carried.Effects...), append(x.Left, p.Carried.Left...), x.Run.UsedModel || p.Carried.UsedModel
	x.Run.Deciders = x.Run.Deciders.And(p.Carried.Deciders)
	x.Carried = wire.Carried{Checkpoints: p.Carried.Checkpoints, Tasks: p.Carried.Tasks}
	if x.onEngine1() {
		x.Plan = new(*x.Plan) // other executions have the same
		x.Plan.Calendar.Release1 = true
	}
	x.background, _ = workflow.NewDisconnectedContext(ctx)
	x.recorded = wire.Part{Name: p.Name}
	if x.Asked == nil {
		x.Asked = map[string]int{}
	}
	x.acceptDecisions(ctx)
	x.offerSnapshots(ctx)
	workflow.Go(x.background, x.sendOutbox)

	workflow.Go(x.background, func(background workflow.Context) { x.listen(background, ctx.Done()) })
	return frame{execution: x, ctx: ctx, path: p.Step, due: p.Due, bestBy: p.BestBy, proxy: p.Proxy, catchers: p.Catchers, checkpoint: &checkpoint{}}
}

// listen has the execution say again where it stands after a signal or a cancellation, since the sender has marked it busy.
func (x *execution) listen(ctx workflow.Context, cancelled workflow.ReceiveChannel) {
	for heardOfCancel := false; ; x.urgent = true {
		next := workflow.NewSelector(ctx).AddReceive(workflow.GetSignalChannel(ctx, wire.EventSignal), func(events workflow.ReceiveChannel, _ bool) {
			events.Receive(ctx, nil)
			x.signals++
		})
		if !heardOfCancel {
			next.AddReceive(cancelled, func(workflow.ReceiveChannel, bool) { heardOfCancel = true })
		}
		next.Select(ctx)
	}
}

// A wait is a branch that has nothing to do until something happens.
type wait struct {
	until func() bool
	// timeout is forever if it is zero.
	timeout time.Duration
	// onPerson keeps a short timeout from counting as work.
	onPerson bool

	over   func() bool
	wakeAt time.Time
}

// longestRunningWait is the longest wait that counts as running.
const longestRunningWait = time.Minute

// await blocks until w.until holds, w times out or f is cancelled, and reports whether the first happened.
func (f frame) await(w wait) bool {
	ctx, stopTimer := workflow.WithCancel(f.ctx)
	defer stopTimer()
	timedOut := func() bool { return false }
	if w.timeout > 0 {
		timedOut, w.wakeAt = workflow.NewTimerWithOptions(ctx, w.timeout, workflow.TimerOptions{Summary: f.summary()}).IsReady, f.now().Add(w.timeout)
	}
	w.over = func() bool { return w.until() || timedOut() || ctx.Err() != nil }

	f.waits = append(f.waits, &w)
	f.publish()
	_ = workflow.Await(f.ctx, w.over) // fails only on cancellation
	f.waits = slices.DeleteFunc(f.waits, func(other *wait) bool { return other == &w })
	return w.until()
}

// pause sleeps, and reports whether the frame is still wanted afterwards.
func (f frame) pause(d time.Duration) bool {
	if d > 0 {
		f.await(wait{until: func() bool { return false }, timeout: d})
	}
	return f.stopped() == nil
}

// standing says whether the execution has anything to do.
func (x *execution) standing() wire.Part {
	working := wire.Part{Name: x.Name}
	if x.busy > 0 || len(x.waits) == 0 {
		return working
	}
	idle := wire.Part{Name: x.Name, Idle: true}
	for _, w := range x.waits {
		if w.over() || w.timeout > 0 && w.timeout <= longestRunningWait && !w.onPerson {
			return working
		}
		if w.timeout > 0 && (idle.WakeAt.IsZero() || w.wakeAt.Before(idle.WakeAt)) {
			idle.WakeAt = w.wakeAt
		}
	}
	return idle
}

// awaitWork waits for something that is sure to happen soon.
func (f frame) awaitWork(until func() bool) {
	f.busy++
	_ = workflow.Await(f.uncancellable().ctx, until) // cannot fail
	f.busy--
}

// close waits for what must not be cut off by the end of the execution.
func (f frame) close() {
	f.awaitWork(func() bool { return workflow.AllHandlersFinished(f.ctx) })
}
