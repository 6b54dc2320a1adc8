package workflows

import (
	"slices"

	"go.temporal.io/sdk/workflow"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/ledger"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
)

const undosPerExecution = 100

func runUndo(ctx workflow.Context, p part, effects []wire.Effect) (report, error) {
	f := begin(ctx, p)
	f.uncancellable().undo(effects)
	return f.report(outcome{}), nil
}

// tidyUp undoes the writes of a workflow that has ended: all of its own if it is to undo them, and in any case
// those of a sub-workflow that it was stopped before it could come back to.
func (f frame) tidyUp(undoesOwn bool) {
	var undone, staying []wire.Effect
	for _, effect := range f.Effects {
		if effect.HeldBy != "" || undoesOwn && (!effect.Borrowed || f.Name == "") {
			undone = append(undone, effect)
		} else {
			staying = append(staying, effect)
		}
	}
	if len(undone) == 0 {
		return
	}
	defer f.beginEnding()()
	if f.askedToKeepWrites() {
		f.note(wire.EntryUndo, "writes_left", "nothing is undone, as the person who cancelled the run has asked")
	} else {
		f.undo(undone)
	}
	f.Effects = staying
	for _, effect := range undone {
		f.Left = append(f.Left, effect.RowID)
	}
}

func (f frame) askedToKeepWrites() bool {
	if f.onEngine1() && workflow.GetVersion(f.ctx, "keep-writes", workflow.DefaultVersion, 1) < 1 {
		return false
	}
	return local(f, wire.KeepsWrites, f.Run.ID)
}

// reportUnreached has a person look at each write that the run has made, and that this attempt has not come to.
func (f frame) reportUnreached() {
	reached := wire.Reached{Run: f.Run.ID, Rows: slices.Clone(f.Left)}
	for _, effect := range f.Effects {
		reached.Rows = append(reached.Rows, effect.RowID)
	}
	for _, row := range local(f, wire.FindUnreached, reached) {
		f.path = row.Step
		f.post(ledger.UnreachedWrite(row))
	}
}

// undo takes writes back, last first.
func (f frame) undo(effects []wire.Effect) {
	if len(effects) > undosPerExecution {
		for _, some := range slices.Backward(share(effects, undosPerExecution)) {
			if out := f.child(undoWorkflow, some, wire.Carried{}); out.Failure != nil {
				f.log(wire.Entry{Kind: wire.EntryUndo, Error: out.Failure}.Saying(message.New("writes_not_undone", "up to {count} writes were not undone", len(some))))
			}
		}
		return
	}
	for _, effect := range slices.Backward(effects) {
		f.path = effect.Step
		f.undoOne(effect)
	}
}

func (f frame) undoOne(effect wire.Effect) {
	tool := f.Plan.Tools[effect.Tool]
	if tool.Undo == nil {
		f.note(wire.EntryUndo, "no_undo", "{tool} has no undo, so it stays", tool.Name)
		return
	}
	w := f.worldOf(effect.RowID)
	switch kept, failure := ledger.Undo(w, w.write(), effect.Generation); {
	case failure != nil:
		f.log(wire.Entry{Kind: wire.EntryUndo, Error: failure}.Saying(message.New("write_not_undone", "{tool} was not undone", tool.Name)))
	case kept:
		f.note(wire.EntryUndo, "write_kept", "{tool} stays, since it is not this run's alone", tool.Name)
		title := message.New("review_kept_write", "{tool} was not undone; see whether it should stay, then approve to close this", tool.Name)
		reason := message.New("write_shared", "The run did not complete, but another run relies on this write, or it was there before.")
		f.postReview(tool, effect.Args, title, reason)
	default:
		f.note(wire.EntryUndo, "write_undone", "{tool} was undone", tool.Name)
	}
}

// postReview has an operator look at a write that stays, without the run waiting for it.
func (f frame) postReview(tool *plan.Tool, args value.Object, title, reason message.Message) {
	f.post(wire.Task{
		Kind: wire.BlockedTask, Standalone: true, Roles: roles(wire.Operator), Tool: tool.Name, Args: args, Actions: []wire.Action{wire.Approve},
	}.Titled(title).Because(reason))
}

// Undo makes the opposite write. If that fails, a person can have it tried again, do it by hand, or leave it.
func (w *world) Undo(row wire.Row) *wire.Failure {
	undo := w.call.tool.Undo
	if undo == nil {
		return wire.Fail(wire.Conflict, "undo_removed", "run {run} began to undo {tool} with key {key:q} and did not finish; give the tool its undo back", row.Owner, row.Tool, row.Key)
	}
	f := w.ofTool(row.Args).with("result", row.Result)
	for {
		e := f.evaluate()
		tool := f.Plan.Tools[undo.Call]
		c := &call{
			tool: tool, args: e.object(undo.With), caller: wire.ByUndo, retry: tool.RetryWithoutStep(),
			key: wire.UndoKey(row), newSince: ledger.StandsSince(row),
		}
		failure := e.failure
		if failure == nil {
			failure = f.call(c).Failure
		}
		if failure == nil {
			return nil
		}
		title := message.New("undo_failed", "Undoing {tool} failed; approve to try again, reject to leave it, or undo it by hand and resolve", row.Tool)
		task := wire.Task{Tool: undo.Call, Args: c.args, Show: row.Args, Actions: []wire.Action{wire.MarkApplied}}
		switch w.step.blocked(task.Titled(title), failure) {
		case wire.MarkApplied:
			return nil
		case wire.Reject:
			return failure
		}
	}
}

// redoUndone makes sure that the writes which the run relies on are still
// there. After a reset in Temporal, the run's own earlier life may have undone them.
func (f frame) redoUndone() *wire.Failure {
	if len(f.Effects) == 0 {
		return nil
	}
	if failure := f.reconcileIfRestored(); failure != nil {
		return failure
	}
	effects := f.Effects
	for _, i := range local(f, wire.FindUndone, effects) {
		effect := effects[i]
		f.path = effect.Step
		f.note(wire.EntryLedger, "write_redone", "{tool} was undone meanwhile, and is made again", effect.Tool)
		tool := f.Plan.Tools[effect.Tool]
		c := &call{tool: tool, args: effect.Args, fixed: effect.Args, caller: effect.Caller, retry: tool.RetryWithoutStep(), key: effect.Key}
		if failure := f.call(c).Failure; failure != nil {
			return failure
		}
	}
	return nil
}
