package ledger

import (
	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// Doubt is why the ledger does not know whether the target holds a write.
type Doubt struct {
	Cause       Cause
	Send, Check *wire.Failure
}

// Cause is how a doubt came about.
type Cause int

// The causes. All but the first follow a restore.
const (
	Unanswered   Cause = iota
	RunRestored        // the run may have made the write in the gap
	KeyLost            // a run that the backup lacks may have
	MayBeUndone        // the backup has the write, and no check can tell whether it still stands
	NotFoundNow        // the backup has the write, and the check does not find it
	AnotherFound       // the backup has the write, and the check finds another in its place
)

func (c Cause) reason() message.Message {
	switch c {
	case RunRestored:
		return message.New("run_restored", "This run was restored from a backup, and may have made the write after that. It is not sent until you say.")
	case KeyLost:
		return message.New("key_may_be_lost", "The ledger was restored from a backup, and a run that it lacks may have made this write. It is not sent until you say.")
	case MayBeUndone:
		return message.New("write_may_be_undone", "The ledger was restored from a backup that has this write. It may have been undone since, and no check can tell. "+
			"If you mark it as not applied, the run that made it fails, and can be retried.")
	case NotFoundNow:
		return message.New("restored_write_not_found", "The ledger was restored from a backup that has this write, but the check no longer finds it. "+
			"If you mark it as not applied, the run that made it fails, and can be retried.")
	case AnotherFound:
		return message.New("restored_write_replaced", "The ledger was restored from a backup that has this write, but the check finds one with another result. It may have been undone and made again. "+
			"If you mark it as not applied, the run that made it fails, and can be retried.")
	default:
		return message.New("send_unanswered", "It was sent and got no clear answer, and no check can tell. It is not repeated until you say.")
	}
}

// UnknownWrite returns the task that asks a person whether the target holds row's write.
func UnknownWrite(row wire.Row, returns schema.Schema, doubt Doubt) wire.Task {
	evidence := &wire.Evidence{
		Key: row.Key, IdempotencyKey: IdempotencyKey(row), Version: row.Version, SentBy: row.Owner, SettledAt: row.SettledAt,
	}
	if row.State == wire.Free { // the ledger knows of no send
		evidence.SentBy = ""
	}
	if doubt.Send != nil {
		evidence.Send = doubt.Send.Message
	}
	if doubt.Check != nil {
		evidence.Check = doubt.Check.Message
	}
	task := wire.Task{
		Kind: wire.UnknownWriteTask, Tool: row.Tool, Args: row.Args, Evidence: evidence, Schema: returns, Roles: []string{wire.Operator},
		Actions: []wire.Action{wire.MarkApplied, wire.MarkNotApplied},
	}.Because(doubt.Cause.reason())
	if row.State == wire.Applied { // so its result is known
		task.Schema, task.Show = nil, row.Result
		return task.Titled(message.New("does_write_stand", "Does this {tool} still stand? Look for it in the target system", row.Tool))
	}
	return task.Titled(message.New("did_write_happen", "Did {tool} happen? Look for it in the target system", row.Tool))
}

// Resolved returns a claimed row as a person has decided it.
func Resolved(row wire.Row, decision wire.Decision) wire.Row {
	if decision.Action == wire.MarkApplied {
		return AsApplied(row, decision.Input)
	}
	return AsFree(row)
}
