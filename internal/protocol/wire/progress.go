package wire

import (
	"strings"
	"time"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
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

// EntryKind is the kind of a journal entry.
type EntryKind string

// The events.
const (
	EntryStarted  EntryKind = "started"
	EntryDone     EntryKind = "done"
	EntrySkipped  EntryKind = "skipped"
	EntryFailed   EntryKind = "failed"
	EntryRead     EntryKind = "read"
	EntrySend     EntryKind = "send"
	EntryWritten  EntryKind = "written"
	EntryReused   EntryKind = "reused" // a write that was already there
	EntryCase     EntryKind = "case"   // its text is the number of the case taken
	EntryAccess   EntryKind = "access" // belongs to no run
	EntryCheck    EntryKind = "check"
	EntryLedger   EntryKind = "ledger"
	EntryRetry    EntryKind = "retry"
	EntryBrief    EntryKind = "brief"    // an open-ended step begins; its arguments are the variables that it reads
	EntryShortcut EntryKind = "shortcut" // its text begins with a Trial
	EntryTurn     EntryKind = "turn"
	EntryCall     EntryKind = "call"
	EntryHook     EntryKind = "hook"
	EntryCompact  EntryKind = "compact"
	EntryShift    EntryKind = "shift"
	EntryTask     EntryKind = "task"
	EntryDecision EntryKind = "decision"
	EntryWait     EntryKind = "wait"
	EntryArrival  EntryKind = "arrival" // of an event; its arguments are the name and the key
	EntryWoke     EntryKind = "woke"    // its text is the id of a run
	EntryUndo     EntryKind = "undo"
	EntryNote     EntryKind = "note"
	EntryEnded    EntryKind = "ended"
)

// Entry is one line of a run's timeline.
type Entry struct {
	ID      string       `json:"id"`
	At      time.Time    `json:"at"`
	Step    string       `json:"step,omitempty"`
	Kind    EntryKind    `json:"event"`
	Text    string       `json:"text,omitempty"`
	Tool    string       `json:"tool,omitempty"`
	Attempt int          `json:"attempt,omitempty"`
	Args    value.Object `json:"args,omitempty"`
	Result  any          `json:"result,omitempty"`
	Error   *Failure     `json:"error,omitempty"`
	Task    string       `json:"task,omitempty"`
	By      string       `json:"by,omitempty"`
	Usage   *Usage       `json:"usage,omitempty"`
	Action  Action       `json:"action,omitempty"`
	// Millis is how long a step took that is done.
	Millis int64 `json:"ms,omitempty"`
	// Transcript is the model's context after a turn.
	Transcript string `json:"transcript,omitempty"`
}

// Who has done an open-ended step, if not a person.
const (
	ByModel    = "model"
	ByShortcut = "shortcut"
)

// Trial is what came of a shortcut in one run.
type Trial string

// The trials.
const (
	Passed    Trial = "passed" // its condition did not hold
	Taken     Trial = "taken"
	Missed    Trial = "missed" // it failed, or its result missed verify
	Agreed    Trial = "agreed"
	Disagreed Trial = "disagreed"
)

// Trial returns what an entry of a shortcut says.
func (e Entry) Trial() Trial {
	word, _, _ := strings.Cut(e.Text, ":")
	return Trial(word)
}

// MaxLogged bounds the JSON of arguments or a result in the journal. The run itself keeps all of it.
const MaxLogged = 16 << 10

// Cut reports whether the journal has only the beginning of the arguments or the result.
func (e Entry) Cut() bool {
	text, _ := e.Result.(string)
	return len(text) >= MaxLogged || len(e.Args) == 2 && e.Args["beginning"] != nil && e.Args["sha256"] != nil
}
