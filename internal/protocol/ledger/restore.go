package ledger

import (
	"time"

	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// A restored ledger knows nothing of the gap between the backup and its restoring. In the gap, a free row's write may have been made,
// and an applied row's undone. So such a row is unconfirmed until the target or a person has been asked, and nothing rests on it before.

// Reach is which runs can have the same key.
type Reach int

// The reaches.
const (
	AnyRun  Reach = iota // a business key
	SameID               // a run that is started again under its id
	ThisRun              // no other, since the id is random
)

// A purpose is why a run looks at a row.
type purpose int

const (
	toWrite purpose = iota
	toGoOn
	toUndo
)

// Confirm returns once the ledger knows whether a write from before a restore still stands.
func Confirm(world World, write Write) {
	a := newApplier(world, write)
	a.purpose = toGoOn
	for row := a.Row(); row.State == wire.Applied && a.doubts(row); row = a.Row() {
		a.reconcile(row)
	}
}

// Recall finds out whether a write that a restored run will not make now was made in the gap. If so, the ledger has it from then on.
func Recall(world World, write Write) (made bool) {
	a := newApplier(world, write)
	a.Idempotent = false // which helps only if the write is sent
	for row := a.Row(); row.State == wire.Free && a.restored(row) && a.doubts(row); row = a.Row() {
		a.reconcile(row)
	}
	return a.found || a.involved
}

// StandsSince returns the restore after which a row's write was seen to stand, if it was.
func StandsSince(row wire.Row) time.Time {
	if row.Unconfirmed {
		return time.Time{}
	}
	return row.LastRestore
}

// restored reports whether the run comes from the backup, or was started by one that does.
func (a *applier) restored(row wire.Row) bool { return row.LastRestore.After(a.OwnerBegan) }

// doubts reports whether the gap stands in the way of acting on a row.
func (a *applier) doubts(row wire.Row) bool {
	switch {
	case !row.Unconfirmed:
		return false
	case row.State == wire.Free:
		return a.isNew(row) || a.mayBeMade(row)
	case row.State == wire.Applied:
		return a.HasUndo && !row.Shared
	default: // the rest is settled or undone as ever
		return a.unsettled(row) > 0
	}
}

// isNew reports whether the write is known not to stand, whatever happened in the gap.
func (a *applier) isNew(row wire.Row) bool { return a.NewSince.Equal(row.LastRestore) }

func (a *applier) mayBeMade(row wire.Row) bool {
	switch {
	case a.restsOnIdempotency(row):
		return false
	case a.restored(row):
		return true
	case a.obstacle.Stands() || a.Stopped() != nil:
		return false
	case a.Reach == AnyRun && a.HasCheck:
		return true
	default:
		return a.Reach != ThisRun && !row.GapReviewed
	}
}

// restsOnIdempotency reports whether an unconfirmed write is simply sent. A check is surer, since the gap may have used another key.
func (a *applier) restsOnIdempotency(row wire.Row) bool {
	return a.Idempotent && !a.HasCheck && !a.mayBeSwallowed(row)
}

// mayBeSwallowed reports whether the target may know the idempotency key from a write that was made and undone in the gap. It would then ignore a send.
func (a *applier) mayBeSwallowed(row wire.Row) bool {
	return row.Unconfirmed && (a.HasUndo || a.isNew(row))
}

// unsettled is how long a write or an undo that was sent at the very end of the gap can still land.
func (a *applier) unsettled(row wire.Row) time.Duration {
	return row.LastRestore.Add(max(a.Timeout+a.Settle, a.UndoSettles)).Sub(row.ReadAt)
}

// reconcile takes one step towards confirming a row.
func (a *applier) reconcile(row wire.Row) {
	switch wait := a.unsettled(row); {
	case row.State == wire.Free && a.isNew(row):
		a.Swap(a.confirmed(row))
	case wait > 0:
		a.Note(message.New("restore_settling", "the ledger was just restored; waiting {duration} for what was sent before to settle", wait.Round(time.Second/10)))
		a.Pause(wait)
	case row.State == wire.Free:
		a.recall(row)
	default:
		a.confirm(row)
	}
}

// recall finds out whether a free row's write was made in the gap.
func (a *applier) recall(row wire.Row) {
	doubt := Doubt{Cause: KeyLost}
	if a.restored(row) {
		doubt.Cause = RunRestored
	}
	if a.HasCheck {
		seen := a.Check(a.Args)
		switch {
		case seen.Found:
			a.takeFound(row, seen.Result)
			return
		case seen.Failure == nil:
			a.takeAbsent(row)
			return
		case doubt.Cause == KeyLost: // this run has sent nothing, so it may fail as if the target had refused
			a.retryOrStop(seen.Failure)
			return
		}
		doubt.Check = seen.Failure
	}
	wished := row
	wished.Owner, wished.Sender, wished.Args = a.Owner, a.Sender, a.Args
	known := a.untilKnown(wished)
	moot := func() bool { return doubt.Cause == KeyLost && a.Stopped() != nil || known() }
	switch decision := a.Ask(wished, doubt, moot); {
	case decision == nil:
	case decision.Action == wire.MarkNotApplied:
		a.takeAbsent(row)
	case doubt.Cause == RunRestored && a.Reach != AnyRun: // no other run can have made it
		a.resolve(AsApplied(wished, decision.Input))
	default:
		a.takeFound(row, decision.Input)
	}
}

func (a *applier) takeAbsent(row wire.Row) {
	if a.Swap(a.confirmed(row)) {
		a.mustCheck = false
	}
}

// confirm finds out whether an applied row's write was undone in the gap. A check may miss a write for
// other reasons, such as its age, so its word against the ledger's is enough only for a run that wants the write gone.
func (a *applier) confirm(row wire.Row) {
	doubt, moot := Doubt{Cause: MayBeUndone}, a.untilKnown(row)
	if a.HasCheck {
		seen := a.Check(row.Args)
		switch {
		case seen.Found && a.Same(row, seen.Result):
			a.takeStanding(row)
			return
		case seen.Failure != nil:
			doubt.Check = seen.Failure
		case a.purpose == toUndo && !seen.Found:
			a.takeGone(row)
			return
		case seen.Found:
			doubt.Cause, moot = AnotherFound, func() bool { return a.changed(row) }
		default:
			doubt.Cause, moot = NotFoundNow, func() bool { return a.changed(row) }
		}
	}
	switch decision := a.Ask(row, doubt, moot); {
	case decision == nil:
	case decision.Action == wire.MarkApplied:
		a.takeStanding(row)
	default:
		a.takeGone(row)
	}
}

func (a *applier) takeStanding(row wire.Row) {
	row.Unconfirmed = false
	a.Swap(row)
}

// takeGone frees a row, which stays unconfirmed: the write may have been made again after its undo.
func (a *applier) takeGone(row wire.Row) {
	free := AsFree(row)
	free.Generation++
	// A retried run that has not used the write yet loses nothing.
	unused := a.purpose == toWrite && row.Owner == a.Owner && !a.UsedElsewhere(row)
	if a.purpose != toUndo && !unused {
		free.GoneFrom = row.Owner
	}
	if a.Swap(free) {
		a.Note(message.New("write_undone_in_gap", "{tool} with key {key:q} was undone after the backup", row.Tool, row.Key))
	}
}

// confirmed returns a row that was not applied in the backup, now that its state is known.
func (a *applier) confirmed(row wire.Row) wire.Row {
	if a.mayBeSwallowed(row) {
		row.Generation = nextGeneration(row)
	}
	row.Unconfirmed = false
	return row
}

// generationsBegin keeps the generations that are derived from the clock within 32 bits.
var generationsBegin = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

// nextGeneration passes over those that a gap may have used, since the target would ignore their idempotency keys.
func nextGeneration(row wire.Row) int {
	if row.LastRestore.Before(generationsBegin) {
		return row.Generation + 1
	}
	return max(row.Generation+1, int(row.LastRestore.Sub(generationsBegin).Seconds()))
}
