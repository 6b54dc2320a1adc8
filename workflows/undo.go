package workflows

import (
	"fmt"
	"slices"

	"go.temporal.io/sdk/workflow"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/protocol/ledger"
	"github.com/bridle/bridle/internal/protocol/wire"
)

const undosPerExecution = 100

func runUndo(ctx workflow.Context, p part, effects []wire.Effect) (report, error) {
	f := begin(ctx, p)
	f.uncancellable().undo(effects)
	return f.report(outcome{}), nil
}

// undo takes writes back, last first.
func (f frame) undo(effects []wire.Effect) {
	if len(effects) > undosPerExecution {
		for _, some := range slices.Backward(share(effects, undosPerExecution)) {
			if out := f.child(undoWorkflow, some); out.Failure != nil {
				f.log(wire.Entry{Kind: wire.EntryUndo, Text: fmt.Sprintf("up to %d writes were not undone", len(some)), Error: out.Failure})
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
		f.note(wire.EntryUndo, "%s has no undo, so it stays", tool.Name)
		return
	}
	w := f.world(&call{tool: tool, retry: plan.DefaultRetry()}, effect.Key)
	switch kept, failure := ledger.Undo(w, f.Run.ID, effect.Generation); {
	case failure != nil:
		f.log(wire.Entry{Kind: wire.EntryUndo, Text: tool.Name + " was not undone", Error: failure})
	case kept:
		f.note(wire.EntryUndo, "%s stays, since it is not this run's alone", tool.Name)
		f.post(wire.Task{
			Kind: wire.BlockedTask, Standalone: true, Roles: roles(wire.Operator), Tool: tool.Name, Args: effect.Args, Actions: []wire.Action{wire.Approve},
			Title:  fmt.Sprintf("%s was not undone; see whether it should stay, then approve to close this", tool.Name),
			Reason: "The run did not complete, but another run relies on this write, or it was there before.",
		})
	default:
		f.note(wire.EntryUndo, "%s was undone", tool.Name)
	}
}

// Undo makes the opposite write. If that fails, a person can have it tried again, do it by hand, or leave it.
func (w *world) Undo(row wire.Row) *wire.Failure {
	undo := w.call.tool.Undo
	if undo == nil {
		return wire.Failf(wire.Conflict, "run %s began to undo %s with key %q and did not finish; give the tool its undo back", row.Owner, row.Tool, row.Key)
	}
	f := w.ofTool(row.Args).with("result", row.Result)
	for {
		e := f.evaluate()
		c := &call{
			tool: f.Plan.Tools[undo.Call], args: e.object(undo.With), caller: wire.ByUndo, retry: plan.DefaultRetry(),
			key: fmt.Sprintf("undo/%s/%s/%d", row.Tool, row.Key, row.Generation),
		}
		failure := e.failure
		if failure == nil {
			failure = f.call(c).Failure
		}
		if failure == nil {
			return nil
		}
		switch w.step.blocked(wire.Task{
			Title: fmt.Sprintf("Undoing %s failed; approve to try again, reject to leave it, or undo it by hand and resolve", row.Tool),
			Tool:  undo.Call, Args: c.args, Show: row.Args, Actions: []wire.Action{wire.MarkApplied},
		}, failure) {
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
	effects := f.Effects
	for _, i := range local(f, wire.FindUndone, effects) {
		effect := effects[i]
		f.path = effect.Step
		f.note(wire.EntryLedger, "%s was undone meanwhile, and is made again", effect.Tool)
		c := &call{tool: f.Plan.Tools[effect.Tool], args: effect.Args, fixed: effect.Args, caller: effect.Caller, retry: plan.DefaultRetry(), key: effect.Key}
		if failure := f.call(c).Failure; failure != nil {
			return failure
		}
	}
	return nil
}
