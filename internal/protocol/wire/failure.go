package wire

import (
	"maps"
	"strings"

	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
)

// Kind sorts failures by what can be done about them.
type Kind string

// The kinds of failure.
const (
	Unavailable  Kind = "unavailable"
	Timeout      Kind = "timeout"
	RateLimited  Kind = "rate_limited"
	NotFound     Kind = "not_found"
	Rejected     Kind = "rejected"
	Forbidden    Kind = "forbidden" // a missing permission or secret
	Invalid      Kind = "invalid"
	Conflict     Kind = "conflict"
	Denied       Kind = "denied"   // by policy
	Declined     Kind = "declined" // by a person
	Expired      Kind = "expired"
	Stale        Kind = "stale"
	VerifyFailed Kind = "verify_failed"
	Limit        Kind = "limit"
	Failed       Kind = "failed" // by a fail step

	// No on_error sees these two.
	Cancelled  Kind = "cancelled"
	Terminated Kind = "terminated"
)

// Kinds lists what error.kind can be.
var Kinds = []Kind{
	Unavailable, Timeout, RateLimited, NotFound, Rejected, Forbidden, Invalid, Conflict,
	Denied, Declined, Expired, Stale, VerifyFailed, Limit, Failed,
}

// IsOutage reports whether failures of the kind tend to pass by themselves.
func (k Kind) IsOutage() bool { return k == Unavailable || k == Timeout || k == RateLimited }

// VerifyImpossible is the code of a VerifyFailed whose read-back could not be made.
const VerifyImpossible message.Code = "verify_impossible"

// MaxMessage bounds a failure's text, and each of its parameters.
const MaxMessage = 4000

// Failure is an outcome that a workflow can reason about. Activities return it
// as a value; their errors mean that Bridle's own store or worker is in trouble.
type Failure struct {
	Kind    Kind           `json:"kind"`
	Message string         `json:"message"`
	Code    message.Code   `json:"code,omitempty"`
	Params  message.Params `json:"params,omitempty"`
	// Hint is the end of Message that helps only in a terminal.
	Hint       string         `json:"hint,omitempty"`
	Status     int            `json:"status,omitempty"`
	Step       string         `json:"step,omitempty"`
	RetryAfter value.Duration `json:"retry_after,omitempty"`
	Misses     []Miss         `json:"misses,omitempty"`
	// Cause is why a decision has left its task open.
	Cause *Failure `json:"cause,omitempty"`
	// Unsure is set if a write, or a start, may have happened all the same.
	Unsure bool `json:"unsure,omitempty"`
}

// Fail returns a new failure. Its other arguments are those of message.New.
func Fail(kind Kind, code message.Code, template string, values ...any) *Failure {
	return FailWith(kind, message.New(code, template, values...))
}

// FailWith returns a new failure that says the message.
func FailWith(kind Kind, m message.Message) *Failure {
	params := maps.Clone(m.Params)
	for _, name := range value.Keys(params) {
		params[name] = value.Shorten(params[name], MaxMessage)
	}
	return &Failure{Kind: kind, Message: value.Shorten(m.Text, MaxMessage), Code: m.Code, Params: params}
}

// Said returns what the failure says.
func (f *Failure) Said() message.Message {
	return message.Message{Code: f.Code, Params: f.Params, Text: f.Message}
}

const hintSeparator = "; "

// WithHint adds advice for someone at a terminal, such as a command or a sketch of JSON.
func (f *Failure) WithHint(hint string) *Failure {
	f.Hint = value.Shorten(hint, MaxMessage)
	f.Message += hintSeparator + f.Hint
	return f
}

// Expecting adds the hint of what would have fitted.
func (f *Failure) Expecting(s schema.Schema) *Failure {
	return f.WithHint("it should look like " + s.Sketch())
}

// WithoutHint returns the text for a page.
func (f *Failure) WithoutHint() string { return strings.TrimSuffix(f.Message, hintSeparator+f.Hint) }

// Maybe marks f as leaving open whether the write happened.
func (f *Failure) Maybe() *Failure {
	f.Unsure = true
	return f
}

func (f *Failure) Error() string { return f.Message }

// Value returns f as expressions see it.
func (f *Failure) Value() value.Object {
	return value.Object{"kind": string(f.Kind), "status": value.Whole(f.Status), "message": f.Message}
}

// TookWorkerDown is the failure of a call that is not made again, since workers have died while making it.
func TookWorkerDown(callee string, times int) *Failure {
	return Fail(Limit, "took_worker_down", "a worker has died {times} times while it called {callee} here, so that is not tried again; "+
		"look at the step's input and at the worker's memory, then resume the run or skip the step", times, callee)
}

// IsCrash reports whether the failure is TookWorkerDown.
func (f *Failure) IsCrash() bool { return f.Code == "took_worker_down" }
