package wire

import (
	"crypto/sha256"
	"fmt"
	"time"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
)

// EntryKind is the kind of a journal entry.
type EntryKind string

// The kinds of entry.
const (
	EntryStarted  EntryKind = "started"
	EntryDone     EntryKind = "done"
	EntrySkipped  EntryKind = "skipped"
	EntryStopped  EntryKind = "stopped" // a branch, since another ended first
	EntryFailed   EntryKind = "failed"
	EntryKept     EntryKind = "kept" // the outcome of an earlier attempt stands
	EntryRead     EntryKind = "read"
	EntrySend     EntryKind = "send"
	EntryWritten  EntryKind = "written"
	EntryReused   EntryKind = "reused" // a write that was already there
	EntryCase     EntryKind = "case"
	EntryAccess   EntryKind = "access" // belongs to no run
	EntryPolicy   EntryKind = "policy" // a change of it, which belongs to no run
	EntryCheck    EntryKind = "check"
	EntryLedger   EntryKind = "ledger"
	EntryRetry    EntryKind = "retry"
	EntryBrief    EntryKind = "brief" // an open-ended step or a question begins; its arguments are the variables that it reads
	EntryInput    EntryKind = "input" // of a workflow that runs as a step, if it has sensitive fields
	EntryShortcut EntryKind = "shortcut"
	EntryTurn     EntryKind = "turn"
	EntryCall     EntryKind = "call"
	EntryHook     EntryKind = "hook"
	EntryCompact  EntryKind = "compact"
	EntryShift    EntryKind = "shift"
	EntryTask     EntryKind = "task"
	EntryDecision EntryKind = "decision"
	EntryRemark   EntryKind = "remark" // a person has forwarded a task, or written about it
	EntryWait     EntryKind = "wait"
	EntryArrival  EntryKind = "arrival" // of an event; its arguments are the name and the key
	EntryWoke     EntryKind = "woke"
	EntryUndo     EntryKind = "undo"
	EntryNote     EntryKind = "note"
	EntryEnded    EntryKind = "ended"
)

// IsWrite reports whether such an entry stands for a write that the run relies on, whoever made it.
func (k EntryKind) IsWrite() bool { return k == EntryWritten || k == EntryReused }

// Entry is one line of a run's journal. Text and By are for people; programs read the other fields.
type Entry struct {
	ID   string    `json:"id,omitempty"`
	At   time.Time `json:"at"`
	Step string    `json:"step,omitempty"`
	Kind EntryKind `json:"event"`
	Text string    `json:"text,omitempty"`
	// Code is the kind itself where that says all.
	Code    message.Code   `json:"code,omitempty"`
	Params  message.Params `json:"params,omitempty"`
	Tool    string         `json:"tool,omitempty"`
	Attempt int            `json:"attempt,omitempty"`
	Args    value.Object   `json:"args,omitempty"`
	Result  any            `json:"result,omitempty"`
	// Shortened is set if the journal has only the beginning of the arguments or the result.
	Shortened bool     `json:"shortened,omitempty"`
	Error     *Failure `json:"error,omitempty"`

	// By names whichever of the next four is set.
	By     string   `json:"by,omitempty"`
	Person PersonID `json:"person,omitempty"` // who decided, or changed access
	Caller Caller   `json:"caller,omitempty"` // of a read or a write
	Doer   Doer     `json:"doer,omitempty"`   // of a step that is done
	Model  string   `json:"model,omitempty"`  // that took a turn
	// StandsInFor names the absent person in whose place By has acted.
	StandsInFor string `json:"stands_in_for,omitempty"`

	Task     string   `json:"task,omitempty"`
	TaskKind TaskKind `json:"task_kind,omitempty"` // of a task that was opened
	Action   Action   `json:"action,omitempty"`
	Usage    *Usage   `json:"usage,omitempty"`
	Case     int      `json:"case,omitempty"` // which one a switch took, or which branch of a shortcut, counted from 1
	Trial    Trial    `json:"trial,omitempty"`
	Woke     string   `json:"woke,omitempty"` // a run's id
	// Millis is how long a step took that is done.
	Millis int64 `json:"ms,omitempty"`
	// Transcript is the model's context after a turn.
	Transcript string `json:"transcript,omitempty"`
}

// Saying returns the entry with a message as its text, code and parameters.
func (e Entry) Saying(m message.Message) Entry {
	e.Text, e.Code, e.Params = m.Text, m.Code, m.Params
	return e
}

// Doer is who has done an open-ended step, if not a person.
type Doer string

// The doers.
const (
	ByModel    Doer = "model"
	ByShortcut Doer = "shortcut"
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
	// StoodDown comes beside one of the others, while a live branch is a shadow because it has disagreed.
	StoodDown Trial = "stood_down"
)

// MaxLogged bounds the JSON of arguments or a result in the journal. The run itself keeps all of it.
const MaxLogged = 16 << 10

// WithinLimit returns the entry with no more than MaxLogged of its arguments and of its result.
func (e Entry) WithinLimit() Entry {
	if text := value.JSON(e.Result); len(text) > MaxLogged {
		e.Result, e.Shortened = value.Shorten(text, MaxLogged), true
	}
	if text := value.JSON(e.Args); len(text) > MaxLogged {
		e.Args = value.Object{"beginning": value.Shorten(text, MaxLogged), "sha256": fmt.Sprintf("%x", sha256.Sum256([]byte(text)))}
		e.Shortened = true
	}
	return e
}
