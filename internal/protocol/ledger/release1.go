package ledger

import "github.com/bridle/bridle/internal/protocol/wire"

// recallAsRelease1 is how release 1 found out whether a restored run had made a write. Only its histories lead here, so this must not change.
func (a *applier) recallAsRelease1(row wire.Row) {
	if a.HasCheck || a.Idempotent {
		a.recalled, a.mustCheck = true, a.HasCheck
		return
	}
	row.Owner, row.Sender, row.Args = a.Owner, a.Sender, a.Args
	decision := a.Ask(row, Doubt{Cause: RunRestored}, func() bool { return a.changed(row) })
	switch {
	case decision == nil: // the row has changed meanwhile
	case decision.Action == wire.MarkNotApplied:
		a.recalled = true
	default:
		a.resolve(AsApplied(row, decision.Input))
	}
}
