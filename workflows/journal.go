package workflows

import (
	"cmp"
	"fmt"

	"go.temporal.io/sdk/workflow"

	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// log adds a line to the run's journal. A line that engine 1 did not have must not be logged for its plans.
func (f frame) log(entry wire.Entry) {
	if f.retelling {
		return
	}
	entry.ID, entry.At, entry.Step = f.nextEntryID(), f.now(), f.path
	entry.Code = cmp.Or(entry.Code, message.Code(entry.Kind))
	entry.By = cmp.Or(entry.By, string(entry.Caller), string(entry.Doer))
	f.pending.Entries = append(f.pending.Entries, entry.WithinLimit())
}

// note logs a line that is only a message.
func (f frame) note(kind wire.EntryKind, code message.Code, template string, values ...any) {
	f.log(wire.Entry{Kind: kind}.Saying(message.New(code, template, values...)))
}

// nextEntryID counts within one send of the outbox. If a release adds or drops a line,
// the lines of later sends keep their ids, and none replaces one that is stored.
func (f frame) nextEntryID() string {
	execution := workflow.GetInfo(f.ctx).WorkflowExecution.RunID
	if f.onEngine1() {
		f.entries++
		return fmt.Sprintf("%s/%d", execution, f.entries)
	}
	return fmt.Sprintf("%s/%d.%d", execution, f.begun, len(f.pending.Entries))
}
