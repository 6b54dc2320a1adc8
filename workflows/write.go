package workflows

import (
	"cmp"
	"strings"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/ledger"
	"github.com/bridle/bridle/internal/protocol/wire"
)

const maxKeyLength = 1000

func (f frame) write(c *call) outcome {
	key, failure := f.keyOf(c)
	if failure != nil {
		return failed(failure)
	}
	w := f.world(c, key)
	row, failure := ledger.Apply(w, ledger.Write{
		RowID: w.id, Owner: f.Run.ID, OwnerBegan: f.Run.StartedAt, Args: c.args, Timeout: c.tool.Timeout.Std(), Settle: c.tool.Settle.Std(),
		HasCheck: c.tool.Check != nil, CheckFirst: c.tool.Check != nil && c.tool.Check.First, Idempotent: c.tool.Idempotent,
	})
	if failure != nil {
		return failed(failure)
	}
	event := wire.EntryReused
	if row.Owner == f.Run.ID && (w.sent || w.settled) && !w.found {
		event = wire.EntryWritten
	}
	f.log(wire.Entry{Kind: event, Tool: row.Tool, Text: "key " + row.Key, Args: row.Args, Result: row.Result, By: string(c.caller)})
	if c.caller != wire.ByUndo {
		borrowed := event == wire.EntryReused && row.Owner == f.Run.ID && !row.Shared && f.Round == 0
		f.Effects = append(f.Effects, wire.Effect{RowID: w.id, Generation: row.Generation, Args: c.args, Step: f.path, Caller: c.caller, Borrowed: borrowed})
	}
	return outcome{Value: row.Result}
}

func (f frame) keyOf(c *call) (string, *wire.Failure) {
	if c.key != "" || c.tool.Key == "" {
		return cmp.Or(c.key, wire.DefaultKey(f.Run.ID, f.path, c.args)), nil
	}
	key, err := c.tool.Key.Eval(f.request(c.tool, value.Canonical(c.args).(value.Object)).Env())
	switch {
	case err != nil:
		return "", invalid(err)
	case strings.TrimSpace(key) == "" || len(key) > maxKeyLength:
		return "", wire.Failf(wire.Invalid, "the key of %s must be 1 to %d bytes, but these arguments make it %q", c.tool.Name, maxKeyLength, value.Shorten(key, 60))
	}
	return key, nil
}

// world is the write protocol's view of one row, as workflow code.
type world struct {
	step          frame // can be cancelled
	uncancellable frame // cannot: a write that was begun is always settled
	call          *call
	id            wire.RowID

	attempts *attempts
	sent     bool
	// settled is set once this step has recorded as made a write that the run sent earlier.
	settled bool
	// found is set once it has recorded one that the ledger knew no send of.
	found bool
	seen  wire.RowState // at the last look
}

func (f frame) world(c *call, key string) *world {
	return &world{step: f, uncancellable: f.uncancellable(), call: c, id: wire.RowID{Tool: c.tool.Name, Key: key}, attempts: f.attempts(c.retry, c.tool.Name)}
}

// ofTool returns a frame that sees what the tool's own templates see.
func (w *world) ofTool(args value.Object) frame {
	f := w.uncancellable
	f.vars = f.request(w.call.tool, args).Env().Vars
	return f
}

func (w *world) Row() wire.Row {
	row := local(w.uncancellable, wire.ReadRow, w.id)
	w.seen = row.State
	return row
}

func (w *world) Pause(d time.Duration)  { w.uncancellable.pause(d) }
func (w *world) Stopped() *wire.Failure { return w.step.stopped() }
func (w *world) Note(text string)       { w.uncancellable.note(wire.EntryLedger, "%s", text) }

func (w *world) Swap(row wire.Row) bool {
	won := local(w.uncancellable, wire.SwapRow, row)
	if won && row.State == wire.Applied {
		w.settled, w.found = w.settled || !row.Shared, w.found || row.Shared && w.seen == wire.Free
	}
	return won
}

func (w *world) Retry(failure *wire.Failure) bool { return w.attempts.again(failure) }

func (w *world) Guard() *wire.Failure {
	if w.sent { // days may have passed, or the claim's look at the policy has come out otherwise
		if verdict := w.step.authorize(w.call); !verdict.Allows() {
			return cmp.Or(verdict.Denial, unpermitted())
		}
	}
	if guard := w.call.guard; guard != nil {
		return w.step.with("args", w.call.args).checkCondition(guard.Invocation, guard.Holds, wire.Stale)
	}
	return nil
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
		result.Failure = wire.Failf(wire.Timeout, "the worker that was sending %s was lost", w.id.Tool).Maybe()
	case err != nil:
		result.Failure = wire.Failf(wire.Unavailable, "the send of %s broke off: %v", w.id.Tool, err).Maybe()
	}
	w.uncancellable.log(wire.Entry{Kind: wire.EntrySend, Tool: w.id.Tool, Args: claim.Args, Attempt: w.attempts.count, Error: result.Failure})
	return result
}

func (w *world) Check(args value.Object) ledger.Sighting {
	seen := w.check(w.ofTool(args))
	entry := wire.Entry{Kind: wire.EntryCheck, Tool: w.id.Tool, Text: "not there"}
	if seen.Failure != nil {
		entry.Text, entry.Error = "cannot tell", seen.Failure
	} else if seen.Found {
		entry.Text = "found"
	}
	w.uncancellable.log(entry)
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
		return ledger.Sighting{Failure: wire.Failf(wire.Invalid, "the check of %s gave an empty list; say under found what that means, as in size(result) > 0", w.id.Tool)}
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
		e.failure = cmp.Or(e.failure, wire.Failf(wire.Invalid, "the check found the write, but its result does not fit %s: %v", w.id.Tool, err))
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
