package wire

import (
	"time"

	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
)

// TaskKind says why a person is needed.
type TaskKind string

// The kinds of task.
const (
	ApprovalTask     TaskKind = "approval"
	QuestionTask     TaskKind = "question"
	UnknownWriteTask TaskKind = "unknown_write"
	BlockedTask      TaskKind = "blocked"
	IncidentTask     TaskKind = "incident"
)

// TaskKinds lists every kind of task.
var TaskKinds = []TaskKind{ApprovalTask, QuestionTask, UnknownWriteTask, BlockedTask, IncidentTask}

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
	Roles   []string  `json:"roles,omitempty"`
	People  []string  `json:"people,omitempty"`
	Actions []Action  `json:"actions"`
	// The store fills these two in. Unattended is set while too few of those who have an account can decide the task.
	ForwardedTo string `json:"forwarded_to,omitempty"`
	Unattended  bool   `json:"unattended,omitempty"`

	Title  string         `json:"title"`
	Code   message.Code   `json:"code,omitempty"`
	Params message.Params `json:"params,omitempty"`
	// About is its run's. The store fills it in.
	About    About  `json:"about,omitzero"`
	Workflow string `json:"workflow,omitempty"`
	// The reason of an approval has no code of its own, since each demand has one.
	Reason       string         `json:"reason,omitempty"`
	ReasonCode   message.Code   `json:"reason_code,omitempty"`
	ReasonParams message.Params `json:"reason_params,omitempty"`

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
	Prefill  any          `json:"prefill,omitempty"`
	Sources  []Source     `json:"sources,omitempty"`
	Evidence *Evidence    `json:"evidence,omitempty"`
	// Error is why the step of an incident has failed, and RetryAt when it is tried again by itself, if it is.
	Error   *Failure  `json:"error,omitempty"`
	RetryAt time.Time `json:"retry_at,omitzero"`
	// Schema is what the decision's input must fit: an answer, edited arguments or a result.
	Schema schema.Schema `json:"schema,omitempty"`

	Due       string    `json:"due,omitempty"` // a date; nothing happens by itself when it passes
	BestBy    *BestBy   `json:"best_by,omitempty"`
	CreatedAt time.Time `json:"created_at"`
	ExpiresAt time.Time `json:"expires_at,omitzero"`
	Decision  *Decision `json:"decision,omitempty"`
	// Standalone is set if no run waits for the task.
	Standalone bool `json:"standalone,omitempty"`
	// Execution is the workflow id that takes the decision.
	Execution string `json:"-"`
}

// Titled returns the task with a message as its title.
func (t Task) Titled(m message.Message) Task {
	t.Title, t.Code, t.Params = m.Text, m.Code, m.Params
	return t
}

// Because returns the task with a message as its reason.
func (t Task) Because(m message.Message) Task {
	t.Reason, t.ReasonCode, t.ReasonParams = m.Text, m.Code, m.Params
	return t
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
