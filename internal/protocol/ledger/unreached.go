package ledger

import (
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// Unreached returns those of a run's rows whose writes stand, and that its attempt has not come to.
func Unreached(rows []wire.Row, reached []wire.RowID) (unreached []wire.Row) {
	known := map[wire.RowID]bool{}
	for _, id := range reached {
		known[id] = true
	}
	for _, row := range rows {
		if row.State == wire.Applied && !known[row.RowID] && !row.IsUndo() {
			unreached = append(unreached, row)
		}
	}
	return unreached
}

// UnreachedCode is that of the task that UnreachedWrite makes.
const UnreachedCode message.Code = "review_unreached_write"

// UnreachedWrite is the task for a write that stands, though the way that its run took in the end does not have it.
func UnreachedWrite(row wire.Row) wire.Task {
	title := message.New(UnreachedCode, "{tool} was made by an earlier attempt; see whether it should stay, then approve to close this", row.Tool)
	reason := message.New("write_unreached", "The run has ended without coming to this write again, so its result does not account for it. Its key is {key:q}.", row.Key)
	task := wire.Task{
		Kind: wire.BlockedTask, Standalone: true, Roles: []string{wire.Operator}, Actions: []wire.Action{wire.Approve},
		Tool: row.Tool, Args: row.Args, Show: row.Result,
	}
	return task.Titled(title).Because(reason)
}
