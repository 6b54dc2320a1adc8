package ledger

import (
	"time"

	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// Write is one wish to have something written.
type Write struct {
	wire.RowID
	wire.Sender
	Owner           string
	OwnerBegan      time.Time
	Args            value.Object
	Timeout, Settle time.Duration
	HasCheck        bool
	CheckFirst      bool
	Idempotent      bool
	// OnlyNew refuses a write that is not the step's own.
	OnlyNew bool
}

// World is all that the protocol can do about one row.
type World interface {
	// Row reads the row that stands for the write, which is under another key if it was made before the tool's key was edited.
	Row() wire.Row
	Swap(row wire.Row) bool

	// Check looks in the target for a write with these arguments.
	Check(args value.Object) Sighting
	// Guard says why the write must not be sent now, if there is a reason.
	Guard() Obstacle
	// Send has Send run at most once, and may return before it has.
	Send(claim wire.Claim) wire.SendResult
	// Undo makes the write that takes back row's, itself by this protocol.
	Undo(row wire.Row) *wire.Failure

	// Retry puts a failure to the step's retry rule, and backs off if that agrees.
	Retry(failure *wire.Failure) bool
	// Ask has a person decide whether row's write happened. It calls moot now
	// and then, and gives up without a decision once that is true.
	Ask(row wire.Row, doubt Doubt, moot func() bool) *wire.Decision
	Pause(d time.Duration)
	// Stopped returns the failure to report if the run no longer wants the write.
	Stopped() *wire.Failure
	// UsedElsewhere reports whether the run is known to have come to row's write by another step.
	UsedElsewhere(row wire.Row) bool
	// Note writes a line in the journal.
	Note(m message.Message)
}

// Obstacle is why a write is not sent. At most one field is set.
type Obstacle struct {
	Failure *wire.Failure
	// NeedsApproval means that the policy has a demand which nobody has met yet.
	NeedsApproval bool
}

// Stands reports whether there is an obstacle.
func (o Obstacle) Stands() bool { return o.Failure != nil || o.NeedsApproval }

// Sighting is what a check saw.
type Sighting struct {
	Found   bool
	Result  any
	Failure *wire.Failure // the check could not tell
}

// Doubt is why the outcome of a write is not known.
type Doubt struct {
	Send, Check *wire.Failure
	// Restored means that no send is known, but the ledger could have lost one.
	Restored bool
}

// UnknownWrite returns the task that asks a person whether row's write happened.
func UnknownWrite(row wire.Row, returns schema.Schema, doubt Doubt) wire.Task {
	evidence := &wire.Evidence{
		Key: row.Key, IdempotencyKey: IdempotencyKey(row), Version: row.Version, SentBy: row.Owner, SettledAt: row.SettledAt,
	}
	if doubt.Send != nil {
		evidence.Send = doubt.Send.Message
	}
	if doubt.Check != nil {
		evidence.Check = doubt.Check.Message
	}
	reason := message.New("send_unanswered", "It was sent and got no clear answer, and no check can tell. It is not repeated until you say.")
	if doubt.Restored {
		reason = message.New("run_restored", "This run was restored from a backup, and may have made the write after that. It is not sent until you say.")
	}
	task := wire.Task{
		Kind: wire.UnknownWriteTask, Tool: row.Tool, Args: row.Args, Evidence: evidence, Schema: returns, Roles: []string{wire.Operator},
		Actions: []wire.Action{wire.MarkApplied, wire.MarkNotApplied},
	}
	return task.Titled(message.New("did_write_happen", "Did {tool} happen? Look for it in the target system", row.Tool)).Because(reason)
}

// Resolved returns a claimed row as a person has decided it.
func Resolved(row wire.Row, decision wire.Decision) wire.Row {
	if decision.Action == wire.MarkApplied {
		return AsApplied(row, decision.Input)
	}
	return AsFree(row)
}
