package wire

import (
	"time"

	"github.com/bridle/bridle/internal/plan"
	"github.com/bridle/bridle/internal/value"
)

// Progress brings the store's picture of a run up to date. Recording it twice
// changes nothing.
type Progress struct {
	Run         string `json:"run"`
	Round       int    `json:"round,omitempty"`
	Part        Part   `json:"part"`        // the sender
	Execution   string `json:"execution"`   // its workflow id, which decisions and events go to
	Incarnation string `json:"incarnation"` // its run id in Temporal, which a reset changes

	State   *Run         `json:"state,omitempty"`
	Outline []plan.Shape `json:"outline,omitempty"`
	Started []Run        `json:"started,omitempty"` // detached runs
	Busy    []string     `json:"busy,omitempty"`    // parts that are being started or cancelled
	Ended   []string     `json:"ended,omitempty"`   // parts that are over, with all below them
	Waits   []Wait       `json:"waits,omitempty"`
	Woken   []string     `json:"woken,omitempty"` // steps that no longer wait
	Tasks   []Task       `json:"tasks,omitempty"`
	Notes   []Note       `json:"notes,omitempty"`
	Entries []Entry      `json:"entries,omitempty"`
}

// Part is one of the Temporal executions that make up a run. The run is
// waiting when none of its parts has anything to do.
type Part struct {
	Name string `json:"name"`
	Idle bool   `json:"idle,omitempty"`
	// WakeAt is when the next timer of an idle part fires, if it has one.
	WakeAt time.Time `json:"wake_at,omitzero"`
}

// Event is the kind of a journal entry.
type Event string

// The events.
const (
	EventStarted  Event = "started"
	EventDone     Event = "done"
	EventSkipped  Event = "skipped"
	EventFailed   Event = "failed"
	EventRead     Event = "read"
	EventSend     Event = "send"
	EventWritten  Event = "written"
	EventCase     Event = "case"   // its text is the number of the case taken
	EventAccess   Event = "access" // belongs to no run
	EventCheck    Event = "check"
	EventLedger   Event = "ledger"
	EventRetry    Event = "retry"
	EventTurn     Event = "turn"
	EventCall     Event = "call"
	EventHook     Event = "hook"
	EventCompact  Event = "compact"
	EventShift    Event = "shift"
	EventTask     Event = "task"
	EventDecision Event = "decision"
	EventWait     Event = "wait"
	EventWoke     Event = "woke" // its text is the id of a run
	EventUndo     Event = "undo"
	EventNote     Event = "note"
	EventEnded    Event = "ended"
)

// Entry is one line of a run's timeline.
type Entry struct {
	ID      string       `json:"id"`
	At      time.Time    `json:"at"`
	Step    string       `json:"step,omitempty"`
	Event   Event        `json:"event"`
	Text    string       `json:"text,omitempty"`
	Tool    string       `json:"tool,omitempty"`
	Attempt int          `json:"attempt,omitempty"`
	Args    value.Object `json:"args,omitempty"`
	Result  any          `json:"result,omitempty"`
	Error   *Failure     `json:"error,omitempty"`
	Task    string       `json:"task,omitempty"`
	By      string       `json:"by,omitempty"`
	Usage   *Usage       `json:"usage,omitempty"`
	// Transcript is the model's context after a turn.
	Transcript string `json:"transcript,omitempty"`
}

// ByModel is who has done a step whose value is a model's answer.
const ByModel = "model"

// Audited lists the events that make up the audit trail.
var Audited = []Event{EventDecision, EventSend, EventWritten, EventUndo, EventAccess}

// AuditRecord is an entry of the audit trail.
type AuditRecord struct {
	Seq int64  `json:"seq"`
	Run string `json:"run,omitempty"`
	Entry
}
