package ledger

import (
	"cmp"
	"time"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
)

const firstPause = 250 * time.Millisecond

// Outcome is how a wish to write has ended: with an applied row or, sure that the write has not happened, with an obstacle.
type Outcome struct {
	Row wire.Row
	// Made is set if the write is the doing of this very call, and not one that was already there.
	Made bool
	// Own is set if the write is this step's, even if it made it before a crash, a reset or a retry.
	Own bool
	Obstacle
}

// Apply makes a write at most once. It does not return while the outcome is unknown.
func Apply(world World, write Write) Outcome {
	a := newApplier(world, write)
	for {
		row := a.read()
		if a.doubts(row) {
			a.reconcile(row)
			continue
		}
		switch row.State {
		case wire.Applied:
			if !value.Equal(row.Args, a.Args) {
				return failed(conflict(row))
			}
			own := a.owns(row)
			if own && a.sign(row) {
				continue
			}
			if a.OnlyNew && !own {
				return failed(exists(row))
			}
			if a.adopt(row) {
				return Outcome{Row: row, Made: row.Owner == a.Owner && a.involved && !a.found, Own: own}
			}
		case wire.Claimed:
			if stopped := a.Stopped(); stopped != nil && !a.sent && row.Owner != a.Owner {
				return failed(stopped)
			}
			a.settle(row)
		case wire.Undoing:
			if !row.Shared { // so that the owner cannot abandon the undo while this run is at it
				row.Shared = true
				a.Swap(row)
			} else if failure := finishUndo(world, row); failure != nil {
				return failed(failure)
			}
		case wire.Free:
			if !a.obstacle.Stands() {
				a.advance(row)
			} else if !a.sent || a.Swap(row) { // the new version fences out a send that is still under way
				return Outcome{Obstacle: a.obstacle}
			}
		}
	}
}

func failed(failure *wire.Failure) Outcome { return Outcome{Obstacle: Obstacle{Failure: failure}} }

type applier struct {
	World
	Write
	purpose purpose

	sent      bool          // a send of ours may have reached the target
	involved  bool          // we asked for a send, or learned that an earlier one has landed
	found     bool          // the check found a write of which the ledger knew no send
	failure   *wire.Failure // of the last send
	recalled  bool          // as release 1 did
	mustCheck bool          // before the next send
	mustRetry bool          // the step's retry rule has yet to see failure
	obstacle  Obstacle      // why no more will be sent
	pause     time.Duration
	claimed   *wire.Row // the free row that the last send was to claim
}

func newApplier(world World, write Write) *applier {
	return &applier{World: world, Write: write, mustCheck: write.CheckFirst, pause: firstPause}
}

// read returns the row that stands for the write. If that has become one under another key, it first fences out
// a send that is still under way to the old row, which could otherwise land after the other has been undone.
func (a *applier) read() wire.Row {
	row := a.Row()
	if a.claimed != nil && a.claimed.RowID != row.RowID {
		a.Swap(*a.claimed)
		a.claimed, a.involved = nil, false
		return a.Row()
	}
	return row
}

// changed reports whether the ledger knows more than when row was read.
func (a *applier) changed(row wire.Row) bool {
	now := a.Row()
	return now.RowID != row.RowID || now.Version != row.Version || !now.LastRestore.Equal(row.LastRestore)
}

func conflict(row wire.Row) *wire.Failure {
	if row.IsErased() {
		return wire.Fail(wire.Conflict, "key_of_erased_run", "{tool} with key {key:q} was already written by run {run}, whose arguments and result the retention has erased; use another key if you mean another write",
			row.Tool, row.Key, row.Owner)
	}
	return wire.Fail(wire.Conflict, "key_taken", "{tool} with key {key:q} was already written by run {run} with other arguments: {args}; use another key, or the same arguments",
		row.Tool, row.Key, row.Owner, value.Shorten(value.JSON(row.Args), 500))
}

// adopt keeps the owner from undoing a write that this run now relies on.
func (a *applier) adopt(row wire.Row) bool {
	if row.Owner == a.Owner {
		if !a.sent && !row.Shared {
			a.Note(message.New("write_of_this_run", "the write was already there, made earlier by this run"))
		}
		return true
	}
	if !row.Shared {
		row.Shared = true
		if !a.Swap(row) {
			return false
		}
	}
	a.Note(message.New("write_of_other_run", "the write was already there, made by run {run}", row.Owner))
	return true
}

// advance takes one step from a free row: the check, then the retry rule, then the send.
func (a *applier) advance(row wire.Row) {
	if row.RestoredAt.After(a.OwnerBegan) && !a.recalled && a.Stopped() == nil {
		a.recallAsRelease1(row)
		return
	}
	if a.mustCheck && !a.checkFree(row) {
		return
	}
	if a.mustRetry {
		a.retryOrStop(a.failure)
		return
	}
	a.obstacle = a.obstacleToSending()
	if !a.obstacle.Stands() {
		a.claimed = new(row)
		row.Owner, row.Sender, row.Args = a.Owner, a.Sender, a.Args
		a.send(row)
	}
}

// checkFree reports whether the target is known not to hold the write.
func (a *applier) checkFree(row wire.Row) bool {
	switch seen := a.Check(a.Args); {
	case seen.Failure != nil:
		a.retryOrStop(cmp.Or(a.failure, seen.Failure))
	case seen.Found:
		a.takeFound(row, seen.Result)
	default:
		a.mustCheck = false
	}
	return !a.mustCheck
}

// takeFound records a write of which the ledger knew no send. Its maker is not known, so nobody may undo it.
func (a *applier) takeFound(row wire.Row, result any) {
	row.Owner, row.Args, row.Shared = a.Owner, a.Args, true
	if a.Swap(a.confirmed(AsApplied(row, result))) {
		a.found = true
		a.Note(message.New("write_found", "the write was already there; the check found it"))
	}
}

func (a *applier) retryOrStop(failure *wire.Failure) {
	a.mustRetry = false
	if !a.Retry(failure) {
		sure := *cmp.Or(a.Stopped(), failure)
		sure.Unsure = false // by the time that it is reported
		a.obstacle = Obstacle{Failure: &sure}
	}
}

func (a *applier) obstacleToSending() Obstacle {
	if stopped := a.Stopped(); stopped != nil {
		return Obstacle{Failure: stopped}
	}
	if obstacle := a.Guard(); obstacle.Stands() {
		return obstacle
	}
	return Obstacle{Failure: a.Stopped()} // the guard may have taken long
}

func (a *applier) send(row wire.Row) {
	result := a.Send(wire.Claim{
		RowID: row.RowID, Version: row.Version, LastRestore: row.LastRestore, Owner: row.Owner, Sender: row.Sender, Args: row.Args, Timeout: a.Timeout, Settle: a.Settle,
	})
	a.involved = true
	if result.Superseded || result.Throttled {
		return
	}
	a.sent, a.mustCheck, a.mustRetry, a.pause = true, a.HasCheck, true, firstPause
	// After a success this counts only if the row is found free all the same.
	a.failure = cmp.Or(result.Failure, wire.Fail(wire.Timeout, "claim_lost", "{tool} was answered, but the ledger no longer held its claim", a.Tool))
}

// settle takes one step towards knowing what became of a claimed row.
func (a *applier) settle(row wire.Row) {
	// The row was read before the check begins, so the check begins after this.
	unsettled := row.SettledAt.Sub(row.ReadAt)
	var seen Sighting
	if a.HasCheck {
		seen = a.Check(row.Args)
	}
	switch {
	case seen.Found:
		a.resolve(AsApplied(row, seen.Result))
	case unsettled > 0:
		if a.pause == firstPause {
			a.Note(message.New("write_settling", "the write may still land; waiting up to {duration} for it to settle", unsettled.Round(time.Second/10)))
		}
		a.Pause(min(a.pause, unsettled))
		a.pause = min(2*a.pause, time.Hour)
	case a.HasCheck && seen.Failure == nil:
		a.resolve(AsFree(row))
	case (!row.Unconfirmed || a.restsOnIdempotency(row)) && a.mayResend():
		a.send(row)
	default:
		a.ask(row, Doubt{Send: a.failure, Check: seen.Failure})
	}
}

func (a *applier) mayResend() bool {
	if !a.Idempotent || a.obstacle.Stands() {
		return false
	}
	a.retryOrStop(cmp.Or(a.failure, wire.Fail(wire.Timeout, "earlier_send_unanswered", "an earlier send of {tool} got no answer", a.Tool)))
	return !a.obstacle.Stands() && !a.obstacleToSending().Stands()
}

func (a *applier) ask(row wire.Row, doubt Doubt) {
	if decision := a.Ask(row, doubt, a.untilKnown(row)); decision != nil {
		a.resolve(Resolved(row, *decision))
	}
}

// untilKnown makes a question moot once the ledger or the check can answer it.
func (a *applier) untilKnown(row wire.Row) (moot func() bool) {
	return func() bool { return a.changed(row) || a.HasCheck && a.Check(row.Args).Failure == nil }
}

// resolve records what became of a send. Whoever found it void has done the check that a retry needs.
func (a *applier) resolve(row wire.Row) {
	switch {
	case !a.Swap(a.confirmed(row)):
	case row.State == wire.Free:
		a.mustCheck = false
		a.Note(message.New("write_void", "the write did not happen"))
	case !row.Shared:
		a.involved = true
	}
}
