package workflows

import (
	"time"

	"go.temporal.io/sdk/workflow"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/ledger"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// confirmationsPerExecution keeps a restored run with thousands of writes from filling its history.
const confirmationsPerExecution = 100

// A reconciliation is an execution's search for the writes that its run has lost between a backup and its restoring.
type reconciliation struct {
	reconciling    bool      // by one of its branches
	reconciledWith time.Time // the restore after which all were found to stand
}

// mayLookBack reports whether a command that engine 1 did not have can be issued here, which it can unless the history is past this place.
func (f frame) mayLookBack(place string) bool {
	if !f.onEngine1() {
		return true
	}
	change := "restore-" + value.Hash(place, f.path, f.Asked[f.path])[:8]
	return workflow.GetVersion(f.ctx, change, workflow.DefaultVersion, 1) != workflow.DefaultVersion
}

func (f frame) undoableTools() (names []string) {
	for _, name := range value.Keys(f.Plan.Tools) {
		if f.Plan.Tools[name].Undo != nil {
			names = append(names, name)
		}
	}
	return names
}

// reconcileBefore holds a step back that would tell people or other runs of a write that is gone. A write is held back by its guard.
func (f frame) reconcileBefore(step *plan.Step) *wire.Failure {
	if step.Kind != plan.AskStep && step.Kind != plan.SendStep && (step.Kind != plan.WorkflowStep || !step.Workflow.Detach) {
		return nil
	}
	return f.reconcileIfRestored()
}

// reconcileIfRestored is for a place where nothing has told the run of a restore.
func (f frame) reconcileIfRestored() *wire.Failure {
	if len(f.undoableTools()) == 0 || !f.mayLookBack("reconcile") {
		return nil
	}
	return f.reconcile()
}

// reconcileWith is for a place where the ledger has named its last restore.
func (f frame) reconcileWith(restore time.Time) *wire.Failure {
	if !restore.After(f.Run.StartedAt) || restore.Equal(f.reconciledWith) {
		return nil
	}
	failure := f.reconcile()
	if failure == nil {
		f.reconciledWith = restore
	}
	return failure
}

// reconcile returns once the target is known to hold each write of the run, or else why the run cannot go on.
func (f frame) reconcile() *wire.Failure {
	query := wire.DoubtsQuery{Run: f.Run.ID, Tools: f.undoableTools(), Limit: confirmationsPerExecution}
	for f.stopped() == nil {
		switch doubts := local(f, wire.FindDoubts, query); {
		case len(doubts.Gone) > 0: // later steps have used its result, so no on_error can mend this
			return wire.Fail(wire.Terminated, "write_gone", "the run was restored from a backup, and its {tool} with key {key:q} was undone after that",
				doubts.Gone[0].Tool, doubts.Gone[0].Key).WithHint("`starter retry` makes it again")
		case len(doubts.Unconfirmed) == 0:
			return nil
		case f.reconciling:
			f.await(wait{until: func() bool { return !f.reconciling }})
		default:
			if failure := f.confirm(doubts.Unconfirmed); failure != nil {
				return failure
			}
		}
	}
	return f.stopped()
}

func (f frame) confirm(rows []wire.RowID) *wire.Failure {
	f.reconciling = true
	defer func() { f.reconciling = false }()
	if len(rows) == confirmationsPerExecution {
		return f.child(confirmWorkflow, rows, wire.Carried{}).Failure
	}
	f.confirmEach(rows)
	return nil
}

func runConfirm(ctx workflow.Context, p part, rows []wire.RowID) (report, error) {
	f := begin(ctx, p)
	f.confirmEach(rows)
	return f.report(outcome{}), nil
}

func (f frame) confirmEach(rows []wire.RowID) {
	for _, id := range rows {
		if f.stopped() == nil {
			w := f.worldOf(id)
			ledger.Confirm(w, w.write())
		}
	}
}

// refused finds out whether a write that people or the policy have just refused was made before the run was restored.
func (f frame) refused(c *call, failure *wire.Failure) *wire.Failure {
	key, badKey := f.keyOf(c)
	if c.tool.Effect != plan.Write || c.caller == wire.ByUndo || badKey != nil || !f.mayLookBack("refused") {
		return failure
	}
	defer f.beginEnding()() // no checkpoint has the refusal yet, so a new leg would ask again
	if w := f.world(c, key); ledger.Recall(w, w.write()) {
		title := message.New("review_refused_write", "{tool} is in the target although it was not allowed; see whether it should stay, then approve to close this", c.tool.Name)
		reason := message.New("made_in_gap", "It was made between a backup and its restoring. Now the restored run did not make it: {cause}.", failure)
		f.postReview(c.tool, c.args, title, reason)
	}
	return failure
}

// Same goes by the arguments of the undo, which are what tells one such write from another.
func (w *world) Same(row wire.Row, result any) bool {
	undoOf := func(result any) (value.Object, bool) {
		e := w.ofTool(row.Args).with("result", result).evaluate()
		args := e.object(w.call.tool.Undo.With)
		return args, e.failure == nil
	}
	recorded, recordedFits := undoOf(row.Result)
	found, foundFits := undoOf(result)
	return !recordedFits || !foundFits || value.Equal(recorded, found)
}

func (w *world) reach() ledger.Reach {
	switch {
	case w.call.tool.Key != "" || w.call.caller == wire.ByUndo:
		return ledger.AnyRun
	case w.step.Run.RandomID:
		return ledger.ThisRun
	default:
		return ledger.SameID
	}
}
