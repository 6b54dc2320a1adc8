package ledger

import "github.com/bridle/bridle/internal/protocol/wire"

// Maker returns the run that made row's write, or nothing if the ledger does not know it.
func Maker(row wire.Row) string {
	if row.Step == "" && row.Shared { // the owner may only have found it
		return ""
	}
	return row.Owner
}

// owns reports whether this step made row's write.
func (a *applier) owns(row wire.Row) bool {
	switch {
	case Maker(row) != a.Owner:
		return false
	case row.Step == a.Step:
		return true
	case row.Step != "" && (row.Round == a.Round || a.IsOtherStep(row.Step)):
		return false
	default: // since a retry, the step may have another name, or another place in a list
		return !a.UsedElsewhere(row)
	}
}

// sign puts this step's name on a write that it owns from an earlier round, so that no second step can. It reports whether it had to.
func (a *applier) sign(row wire.Row) bool {
	if row.Step == "" || row.Sender == a.Sender {
		return false
	}
	row.Sender = a.Sender
	a.Swap(row)
	return true
}

func exists(row wire.Row) *wire.Failure {
	if Maker(row) == "" {
		return wire.Fail(wire.Conflict, "write_exists_in_target", "{tool} with key {key:q} was already in the target, and the step takes only a new write", row.Tool, row.Key)
	}
	return wire.Fail(wire.Conflict, "write_exists", "{tool} with key {key:q} was already written by run {run}, and the step takes only a new write", row.Tool, row.Key, row.Owner)
}
