package wire

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/language/value"
)

// TaskKind says why a person is needed.
type TaskKind string

// The kinds of task.
const (
	ApprovalTask     TaskKind = "approval"
	QuestionTask     TaskKind = "question"
	UnknownWriteTask TaskKind = "unknown_write"
	BlockedTask      TaskKind = "blocked"
)

// Action is what a person does about a task.
type Action string

// The actions.
const (
	Approve        Action = "approve"
	Reject         Action = "reject"
	Answer         Action = "answer"
	MarkApplied    Action = "applied"
	MarkNotApplied Action = "not-applied"
)

// TaskState is open, or how a task ended.
type TaskState string

// The states of a task.
const (
	TaskOpen      TaskState = "open"
	TaskDecided   TaskState = "decided"
	TaskExpired   TaskState = "expired"
	TaskWithdrawn TaskState = "withdrawn"
)

// Task waits for a person.
type Task struct {
	ID      string    `json:"id"`
	Run     string    `json:"run"`
	Step    string    `json:"step,omitempty"`
	Kind    TaskKind  `json:"kind"`
	State   TaskState `json:"state"`
	Title   string    `json:"title"`
	Reason  string    `json:"reason,omitempty"`
	Roles   []string  `json:"roles,omitempty"`
	Actions []Action  `json:"actions"`

	Demands []Demand `json:"demands,omitempty"`
	Votes   []Vote   `json:"votes,omitempty"`
	Lacking int      `json:"lacking,omitempty"` // the fewest people who must still approve
	NotBy   []string `json:"not_by,omitempty"`  // whose approval would add nothing

	// ByModel is set if a model wrote the arguments or, of a question, the title.
	ByModel  bool         `json:"by_model,omitempty"`
	Tool     string       `json:"tool,omitempty"`
	Args     value.Object `json:"args,omitempty"`
	Fixed    []string     `json:"fixed,omitempty"` // arguments that no edit can change
	Show     any          `json:"show,omitempty"`
	Evidence *Evidence    `json:"evidence,omitempty"`
	// Schema is what the decision's input must fit: an answer, edited arguments or a result.
	Schema schema.Schema `json:"schema,omitempty"`

	Due       string    `json:"due,omitempty"` // a date; nothing happens by itself when it passes
	CreatedAt time.Time `json:"created_at"`
	ExpiresAt time.Time `json:"expires_at,omitzero"`
	Decision  *Decision `json:"decision,omitempty"`
	// Standalone is set if no run waits for the task.
	Standalone bool `json:"standalone,omitempty"`
	// Execution is the workflow id that takes the decision.
	Execution string `json:"-"`
}

// Row names the write that an unknown_write task is about.
func (t Task) Row() RowID { return RowID{Tool: t.Tool, Key: t.Evidence.Key} }

// TaskID derives a short id from what makes a task unique.
func TaskID(identity ...any) string { return "t-" + value.Hash(identity...)[:16] }

// Evidence is what is known of a write whose outcome is not.
type Evidence struct {
	Key            string    `json:"key"`
	IdempotencyKey string    `json:"idempotency_key"`
	Version        int       `json:"version"`
	SentBy         string    `json:"sent_by"`
	SettledAt      time.Time `json:"settled_at,omitzero"`
	Send           string    `json:"send,omitempty"`
	Check          string    `json:"check,omitempty"`
}

// Decision is a person's word on a task.
type Decision struct {
	Task   string   `json:"task"`
	Action Action   `json:"action"`
	By     string   `json:"by"`
	Roles  []string `json:"roles,omitempty"` // that By held then
	Reason string   `json:"reason,omitempty"`
	Input  any      `json:"input,omitempty"`
}

// User returns who decides.
func (d Decision) User() User { return User{Name: d.By, Roles: d.Roles} }

// Edits reports whether a decision that fits changes the task's arguments.
func (t Task) Edits(d Decision) bool {
	return t.Kind == ApprovalTask && d.Input != nil && !value.Equal(d.Input, t.Args)
}

// Record returns the journal's entry for a decision.
func (t Task) Record(d Decision) Entry {
	return Entry{Kind: EntryDecision, Step: t.Step, Task: t.ID, Text: d.Describe(), Action: d.Action, By: d.By, Tool: t.Tool, Args: t.Args, Result: d.Input}
}

// Describe says who did what, and why: "rejected by anna: wrong account".
func (d Decision) Describe() string {
	text := pastTense[d.Action] + " by " + d.By
	if d.Reason != "" {
		text += ": " + d.Reason
	}
	return text
}

var pastTense = map[Action]string{
	Approve: "approved", Reject: "rejected", Answer: "answered", MarkApplied: "marked applied", MarkNotApplied: "marked not applied",
}

// TaskClosed is the type of the error with which a run refuses a decision that comes too late.
// Any other refusal has its Kind as the type.
const TaskClosed = "bridle.TaskClosed"

// Fit checks a decision against the task and returns it with its input
// complete: the whole answer, all arguments after an edit, or the result.
func (t Task) Fit(d Decision) (Decision, *Failure) {
	fitted, err := t.complete(d)
	if err != nil {
		return d, cmp.Or(t.Admit(d.User(), false), Failf(Invalid, "%v", err))
	}
	return fitted, t.Admit(d.User(), d.Action == Approve && !t.Edits(fitted))
}

func (t Task) complete(d Decision) (Decision, error) {
	if !slices.Contains(t.Actions, d.Action) {
		words := make([]string, len(t.Actions))
		for i, action := range t.Actions {
			words[i] = string(action)
		}
		return d, fmt.Errorf("task %s (%s) cannot take %q; it takes %s", t.ID, t.Kind, d.Action, strings.Join(words, " or "))
	}
	what := "answer"
	switch {
	case t.Kind == QuestionTask && d.Action != Answer && d.Input == nil && t.Schema.IsYesOrNo():
		d.Action, d.Input = Answer, t.YesOrNo(d)
	case d.Action == Answer:
	case d.Action == MarkApplied:
		what = "result"
	case d.Input == nil:
		return d, nil
	case t.Kind == ApprovalTask && d.Action == Approve:
		edit, ok := d.Input.(value.Object)
		if !ok {
			return d, fmt.Errorf("the edit for task %s must be a JSON object of the arguments to change", t.ID)
		}
		what, d.Input = "edit", value.Merge(t.Args, edit)
	default:
		return d, fmt.Errorf("task %s (%s) takes no input with %q", t.ID, t.Kind, d.Action)
	}
	fitted, err := t.Schema.Fit(d.Input)
	if err != nil {
		return d, fmt.Errorf("the %s does not fit task %s: %w; it should look like %s", what, t.ID, err, t.Schema.Sketch())
	}
	d.Input = fitted
	return d, nil
}

// YesOrNo returns the answer that approving or rejecting a question stands for.
func (t Task) YesOrNo(d Decision) value.Object {
	answer := value.Object{"approved": d.Action == Approve}
	if t.Schema.Property("reason").Is("string") {
		answer["reason"] = d.Describe()
	}
	return answer
}
