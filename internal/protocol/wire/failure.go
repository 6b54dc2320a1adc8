package wire

import (
	"fmt"

	"github.com/bridle/bridle/internal/language/value"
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

const maxMessage = 4000

// Failure is an outcome that a workflow can reason about. Activities return it
// as a value; their errors mean that Bridle's own store or worker is in trouble.
type Failure struct {
	Kind       Kind           `json:"kind"`
	Message    string         `json:"message"`
	Status     int            `json:"status,omitempty"`
	Step       string         `json:"step,omitempty"`
	RetryAfter value.Duration `json:"retry_after,omitempty"`
	// Unsure is set if a write may have happened all the same.
	Unsure bool `json:"unsure,omitempty"`
}

// Failf returns a new failure.
func Failf(kind Kind, format string, args ...any) *Failure {
	return &Failure{Kind: kind, Message: value.Shorten(fmt.Sprintf(format, args...), maxMessage)}
}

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
