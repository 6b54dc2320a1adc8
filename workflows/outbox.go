package workflows

import (
	"go.temporal.io/sdk/workflow"

	"github.com/bridle/bridle/internal/protocol/wire"
)

// maxUnsentSteps is how many steps may end before the store hears of them.
const maxUnsentSteps = 32

// An outbox is what an execution has yet to tell the store. One goroutine does the
// telling, so the store hears of things in order, and of several at once.
//
// Each send is a command in the history. So that the journal can change without
// breaking replay, when to send must never depend on the entries that are pending.
type outbox struct {
	pending  wire.Progress
	sending  wire.Progress
	recorded wire.Part
	urgent   bool
	durable  bool // what is pending must not show before Temporal has stored it

	unsentSteps     int
	entries         int // all that were logged, which only engine 1 needs
	begun, finished int // sends
	locals          int // local activities since the last durable send
}

func (x *execution) sendOutbox(ctx workflow.Context) {
	for {
		_ = workflow.Await(ctx, func() bool { // cannot fail
			return x.urgent || x.outboxIsFull() || x.standing() != x.recorded
		})
		execution := workflow.GetInfo(ctx).WorkflowExecution
		progress, durable := x.pending, x.durable
		x.pending, x.recorded, x.urgent, x.durable, x.unsentSteps = wire.Progress{}, x.standing(), false, false, 0
		progress.Run, progress.Round, progress.Leg, progress.Part = x.Run.ID, x.Round, x.Leg, x.recorded
		progress.Execution, progress.Incarnation = execution.ID, execution.RunID

		x.begun, x.sending = x.begun+1, progress
		if durable {
			must(workflow.ExecuteActivity(workflow.WithActivityOptions(ctx, durableRecord), string(wire.Record), progress).Get(ctx, nil))
			x.locals = 0
		} else {
			must(workflow.ExecuteLocalActivity(localContext(ctx, storeTimeout, ""), string(wire.Record), progress).Get(ctx, nil))
		}
		x.finished, x.sending = x.finished+1, wire.Progress{}
	}
}

func (x *execution) outboxIsFull() bool {
	if x.onEngine1() {
		return len(x.pending.Entries) >= engine1MaxEntries
	}
	return x.unsentSteps >= maxUnsentSteps
}

// publish has the outbox sent soon, since something slow comes next.
func (x *execution) publish() {
	if x.onEngine1() && len(x.pending.Entries) == 0 {
		return
	}
	x.urgent = true
}

// sync returns once the store has all that is pending.
func (f frame) sync() {
	next := f.begun + 1
	f.urgent = true
	f.awaitWork(func() bool { return f.finished >= next })
}

// commit is sync for what a person will act on. A local activity runs before
// its workflow task is stored, so it could announce what a crash then takes back.
func (f frame) commit() {
	f.durable = true
	f.sync()
}
