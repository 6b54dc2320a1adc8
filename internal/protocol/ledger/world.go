package ledger

import (
	"time"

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
	// Reach is who else could have used the key.
	Reach Reach
	// NewSince is, for an undo, the restore after which its write was seen to stand.
	NewSince time.Time
	HasUndo  bool
	// UndoSettles is the timeout and the settle of the undo.
	UndoSettles time.Duration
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
	// Same reports whether a result that the check has given is that of row's write, and not of a later one in its place.
	Same(row wire.Row, result any) bool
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
	// IsOtherStep reports whether a path is that of another step which the run still has. The items of a loop count as one.
	IsOtherStep(path string) bool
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
