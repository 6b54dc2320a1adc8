package workflows

import (
	"cmp"
	"time"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// attempts counts the tries at one call or model turn, and decides about the next.
type attempts struct {
	frame   frame
	rule    *plan.Retry
	what    string
	started time.Time
	count   int
	backoff time.Duration
	queued  time.Duration
	// unattended returns a failure of the kind forbidden instead of asking for help.
	unattended bool
}

func (f frame) attempts(rule *plan.Retry, what string) *attempts {
	return &attempts{frame: f, rule: rule, what: what, started: f.now(), count: 1, backoff: rule.Backoff.Std()}
}

// again puts a failure to the retry rule. If that agrees, it backs off and reports true.
func (a *attempts) again(failure *wire.Failure) bool {
	f := a.frame
	if cmp.Or(f.stopped(), f.outOfRoom()) != nil {
		return false
	}
	e := f.withError(failure).with("attempt", a.count).with("elapsed", f.now().Sub(a.started)).evaluate()
	switch {
	case e.holds(a.rule.When):
	case e.failure != nil:
		f.note(wire.EntryRetry, "retry_rule_failed", "no retry: {cause}", e.failure)
		return false
	case failure.Kind == wire.Forbidden && !a.unattended:
		title := message.New("permission_lacking", "{what} lacks a permission or a secret; fix that, then approve to go on", a.what)
		return f.blocked(wire.Task{}.Titled(title), failure) == wire.Approve
	default:
		return false
	}
	a.backoff = min(a.backoff, a.rule.MaxBackoff.Std())
	pause := cmp.Or(failure.RetryAfter.Std(), a.backoff)
	a.count, a.backoff = a.count+1, 2*a.backoff
	f.log(wire.Entry{Kind: wire.EntryRetry, Attempt: a.count}.Saying(message.New("retry_in", "in {duration}", value.Duration(pause))))
	return f.pause(pause)
}

// yield waits for room on a connection. It uses up no attempt.
func (a *attempts) yield() {
	a.queued = min(max(2*a.queued, time.Second), longestRunningWait)
	a.frame.pause(a.queued)
}
