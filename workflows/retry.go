package workflows

import (
	"cmp"
	"time"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// attempts counts the attempts at one call or model turn, and decides about the next.
type attempts struct {
	frame   frame
	gate    *plan.Retry
	what    string
	started time.Time
	count   int
	backoff time.Duration
	queued  time.Duration
	// unattended returns a failure of the kind forbidden instead of asking for help.
	unattended bool
}

func (f frame) attempts(gate *plan.Retry, what string) *attempts {
	return &attempts{frame: f, gate: gate, what: what, started: f.now(), count: 1, backoff: gate.Backoff.Std()}
}

// again puts a failure to the CEL gate. If that agrees, it backs off and reports true.
func (t *attempts) again(failure *wire.Failure) bool {
	f := t.frame
	if cmp.Or(f.stopped(), f.outOfRoom()) != nil {
		return false
	}
	e := f.with("error", failure.Value()).with("attempt", t.count).with("elapsed", f.now().Sub(t.started)).evaluate()
	switch {
	case e.holds(t.gate.When):
	case e.failure != nil:
		f.note(wire.EntryRetry, "no retry: %s", e.failure.Message)
		return false
	case failure.Kind == wire.Forbidden && !t.unattended:
		task := wire.Task{Title: t.what + " lacks a permission or a secret; fix that, then approve to go on"}
		return f.blocked(task, failure) == wire.Approve
	default:
		return false
	}
	t.backoff = min(t.backoff, t.gate.MaxBackoff.Std())
	pause := cmp.Or(failure.RetryAfter.Std(), t.backoff)
	t.count, t.backoff = t.count+1, 2*t.backoff
	f.log(wire.Entry{Kind: wire.EntryRetry, Attempt: t.count, Text: "in " + value.Duration(pause).String()})
	return f.pause(pause)
}

// yield waits for room under a connection's rate. It uses up no attempt.
func (t *attempts) yield() {
	t.queued = min(max(2*t.queued, time.Second), longestRunningWait)
	t.frame.pause(t.queued)
}
