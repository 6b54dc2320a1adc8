package workflows

import (
	"cmp"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/ledger"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// world is the write protocol's view of one row, as workflow code.
type world struct {
	step          frame
	uncancellable frame // a write that was begun is always settled
	call          *call
	wish          wire.Wish

	attempts    *attempts
	sent        bool
	lastRestore time.Time // as of the last read
}

func (f frame) world(c *call, key string) *world {
	return &world{step: f, uncancellable: f.uncancellable(), call: c, wish: f.wish(c, key), attempts: f.attempts(c.retry, c.tool.Name)}
}

// worldOf is that of a row which the run has written, and looks at again by its key alone.
func (f frame) worldOf(id wire.RowID) *world {
	return f.world(&call{tool: f.Plan.Tools[id.Tool], caller: wire.ByUndo, retry: plan.DefaultRetry()}, id.Key)
}

func (w *world) write() ledger.Write {
	f, c, tool := w.step, w.call, w.call.tool
	write := ledger.Write{
		RowID: w.wish.RowID, Sender: w.wish.Sender, Owner: f.Run.ID, OwnerBegan: f.Run.Began(), Args: c.args,
		Timeout: tool.Timeout.Std(), Settle: tool.Settle.Std(), Idempotent: tool.Idempotent, Reach: w.reach(), NewSince: c.newSince,
		HasCheck: tool.Check != nil, CheckFirst: tool.Check != nil && (tool.Check.First || c.ifExists.Matters()), OnlyNew: c.ifExists == plan.FailIfExists,
	}
	if tool.Undo != nil && !write.IsUndo() {
		undo := f.Plan.Tools[tool.Undo.Call]
		write.HasUndo, write.UndoSettles = true, undo.Timeout.Std()+undo.Settle.Std()
	}
	return write
}

// ofTool returns a frame that sees what the tool's own templates see.
func (w *world) ofTool(args value.Object) frame {
	f := w.uncancellable
	f.vars = f.request(w.call.tool, args).Env().Vars
	return f
}

func (w *world) Row() wire.Row {
	row := local(w.uncancellable, wire.ReadRow, w.wish)
	w.lastRestore = row.LastRestore
	return row
}

func (w *world) Swap(row wire.Row) bool           { return local(w.uncancellable, wire.SwapRow, row) }
func (w *world) Pause(d time.Duration)            { w.uncancellable.pause(d) }
func (w *world) Stopped() *wire.Failure           { return w.step.stopped() }
func (w *world) Retry(failure *wire.Failure) bool { return w.attempts.again(failure) }

func (w *world) Note(m message.Message) {
	w.uncancellable.log(wire.Entry{Kind: wire.EntryLedger}.Saying(m))
}

func (w *world) Guard() ledger.Obstacle {
	if w.call.caller != wire.ByUndo {
		if failure := w.step.reconcileWith(w.lastRestore); failure != nil {
			return ledger.Obstacle{Failure: failure}
		}
	}
	if w.sent { // days may have passed, or the claim's look at the policy has come out otherwise
		if verdict := w.step.authorize(w.call); !verdict.Allows() {
			return ledger.Obstacle{Failure: verdict.Denial, NeedsApproval: verdict.Denial == nil}
		}
	}
	if guard := w.call.guard; guard != nil {
		return ledger.Obstacle{Failure: w.step.with("args", w.call.args).checkCondition(guard.Invocation, guard.Holds, wire.Stale)}
	}
	return ledger.Obstacle{}
}

func (w *world) Send(claim wire.Claim) wire.SendResult {
	options := workflow.ActivityOptions{StartToCloseTimeout: claim.Timeout + overhead, RetryPolicy: &temporal.RetryPolicy{MaximumAttempts: 1}}
	sending := wire.Sending{Request: w.uncancellable.request(w.call.tool, claim.Args), Claim: claim, Proposal: w.uncancellable.proposal(w.call)}
	result, err := remote(w.uncancellable, options, wire.Send, sending)
	w.sent = true
	switch {
	case result.Throttled:
		w.attempts.yield()
		return result
	case result.Superseded:
		return result
	case temporal.IsTimeoutError(err):
		result.Failure = wire.Fail(wire.Timeout, "sender_lost", "the worker that was sending {tool} was lost", w.wish.Tool).Maybe()
	case err != nil:
		result.Failure = wire.Fail(wire.Unavailable, "send_broke_off", "the send of {tool} broke off: {cause}", w.wish.Tool, err).Maybe()
	}
	w.uncancellable.log(wire.Entry{Kind: wire.EntrySend, Tool: w.wish.Tool, Args: claim.Args, Attempt: w.attempts.count, Error: result.Failure})
	return result
}

func (w *world) Check(args value.Object) ledger.Sighting {
	seen := w.check(w.ofTool(args))
	said := message.New("check_not_found", "not there")
	if seen.Failure != nil {
		said = message.New("check_failed", "cannot tell")
	} else if seen.Found {
		said = message.New("check_found", "found")
	}
	w.uncancellable.log(wire.Entry{Kind: wire.EntryCheck, Tool: w.wish.Tool, Error: seen.Failure}.Saying(said))
	return seen
}

func (w *world) check(f frame) ledger.Sighting {
	check := w.call.tool.Check
	f.checking = true
	seen := f.internalRead(check.Invocation)
	if seen.Failure != nil {
		if seen.Failure.Kind == wire.NotFound && !check.OfList {
			return ledger.Sighting{}
		}
		return ledger.Sighting{Failure: seen.Failure}
	}
	if list, isList := seen.Value.([]any); isList && len(list) == 0 && check.Found == "" {
		return ledger.Sighting{Failure: wire.Fail(wire.Invalid, "check_ambiguous", "the check of {tool} gave an empty list; say under found what that means, as in size(result) > 0", w.wish.Tool)}
	}
	e := f.with("result", seen.Value).evaluate()
	if !e.holds(check.Found) {
		return ledger.Sighting{Failure: e.failure}
	}
	if check.Result != nil {
		seen.Value = e.value(check.Result)
	}
	result, err := w.call.tool.Returns.Fit(seen.Value)
	if err != nil {
		e.failure = cmp.Or(e.failure, wire.Fail(wire.Invalid, "check_result_unfit", "the check found the write, but its result does not fit {tool}: {cause}", w.wish.Tool, err))
	}
	return ledger.Sighting{Found: e.failure == nil, Result: result, Failure: e.failure}
}

func (w *world) Ask(row wire.Row, doubt ledger.Doubt, moot func() bool) *wire.Decision {
	t := w.uncancellable.open(ledger.UnknownWrite(row, w.call.tool.Returns, doubt), nil)
	for pause := 5 * time.Second; !t.await(pause); pause = min(2*pause, 24*time.Hour) {
		if moot() {
			t.end(wire.TaskWithdrawn, nil)
			break
		}
	}
	return t.Decision
}
