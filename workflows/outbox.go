package workflows

import (
	"crypto/sha256"
	"fmt"

	"go.temporal.io/sdk/workflow"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

const maxPendingEntries = 50

// outbox is what an execution has yet to tell the store. One branch does the
// telling, so the store hears of things in order, and of several at once.
type outbox struct {
	pending  wire.Progress
	recorded wire.Part
	urgent   bool
	durable  bool // what is pending must not show before Temporal has stored it

	entries         int
	begun, finished int // writes to the store
	locals          int // local activities since the last durable write
}

func (x *execution) sendOutbox(ctx workflow.Context) {
	for {
		_ = workflow.Await(ctx, func() bool { // cannot fail
			return x.urgent || len(x.pending.Entries) >= maxPendingEntries || x.standing() != x.recorded
		})
		execution := workflow.GetInfo(ctx).WorkflowExecution
		progress, durable := x.pending, x.durable
		x.pending, x.recorded, x.urgent, x.durable = wire.Progress{}, x.standing(), false, false
		progress.Run, progress.Round, progress.Part = x.Run.ID, x.Round, x.recorded
		progress.Execution, progress.Incarnation = execution.ID, execution.RunID

		x.begun++
		if durable {
			must(workflow.ExecuteActivity(workflow.WithActivityOptions(ctx, durableRecord), string(wire.Record), progress).Get(ctx, nil))
			x.locals = 0
		} else {
			must(workflow.ExecuteLocalActivity(localContext(ctx, storeTimeout, ""), string(wire.Record), progress).Get(ctx, nil))
		}
		x.finished++
	}
}

// publish has the journal written soon, since something slow comes next.
func (x *execution) publish() {
	x.urgent = x.urgent || len(x.pending.Entries) > 0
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

func (f frame) log(entry wire.Entry) {
	f.entries++
	entry.ID = fmt.Sprintf("%s/%d", workflow.GetInfo(f.ctx).WorkflowExecution.RunID, f.entries)
	entry.At, entry.Step = f.now(), f.path
	if text := value.JSON(entry.Result); len(text) > wire.MaxLogged {
		entry.Result = value.Shorten(text, wire.MaxLogged)
	}
	if text := value.JSON(entry.Args); len(text) > wire.MaxLogged {
		entry.Args = value.Object{"beginning": value.Shorten(text, wire.MaxLogged), "sha256": fmt.Sprintf("%x", sha256.Sum256([]byte(text)))}
	}
	f.pending.Entries = append(f.pending.Entries, entry)
}

func (f frame) note(event wire.EntryKind, format string, args ...any) {
	f.log(wire.Entry{Kind: event, Text: fmt.Sprintf(format, args...)})
}
