// Package api holds the requests and replies of the API that no history holds.
// Users' programs read them, so they may gain fields and must keep those they have.
package api

import (
	"crypto/rand"
	"strings"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// StartRequest asks for a run.
type StartRequest struct {
	Workflow string       `json:"workflow"`
	Input    value.Object `json:"input,omitempty"`
	ID       string       `json:"id,omitempty"`
	// RandomID says that the id was made up for this request, so that no run can have had it before a restore.
	RandomID bool `json:"random_id,omitempty"`
}

// WithID returns the request with a random id, if it has none.
func (r StartRequest) WithID() StartRequest {
	if r.ID == "" {
		r.ID, r.RandomID = r.Workflow+"-"+strings.ToLower(rand.Text()[:10]), true
	}
	return r
}

// MayHaveStarted is the failure of a start whose outcome is not known.
func MayHaveStarted(id string, cause error) *wire.Failure {
	return wire.Fail(wire.Unavailable, "run_may_have_started",
		"run {run} may have started: {cause}; look for it before you start another", id, cause).
		WithHint("a start with the same id makes no second run").Maybe()
}

// RunFilter selects runs. An empty field selects all.
type RunFilter struct {
	Status                   wire.Status
	Workflow, Parent, Search string
	Outcome                  string
	// Task selects the runs that have an open task of this kind.
	Task wire.TaskKind
	// Open selects the runs that have not ended.
	Open bool
	// Brief asks for each run as wire.Run.Brief gives it.
	Brief bool
	// Hidden names workflows whose runs are left out, with the runs that those have detached.
	Hidden        []string
	Offset, Limit int
}

// TaskFilter selects open tasks. An empty field selects all.
type TaskFilter struct {
	// For selects a person's inbox, which has the tasks of the Absent too.
	For              *wire.Decider
	Absent           []Absent
	Kind             wire.TaskKind
	Workflow, Search string
	DueBefore        string
	// Hidden is that of a RunFilter.
	Hidden        []string
	Offset, Limit int
}

// ResumeRequest asks a paused run to go on.
type ResumeRequest struct {
	wire.Resumption
	// DryRun only finds out whether it would be refused.
	DryRun bool `json:"dry_run,omitempty"`
}

// MigrateRequest asks a run to go on with today's definitions.
type MigrateRequest struct {
	DryRun bool `json:"dry_run,omitempty"`
}

// RetryRequest asks for another attempt of a run.
type RetryRequest struct {
	// Anew keeps no answer and no read of the attempt before.
	Anew bool `json:"anew,omitempty"`
}

// CancelRequest asks a run to stop.
type CancelRequest struct {
	// NoUndo leaves its writes, whatever its definition says.
	NoUndo bool `json:"no_undo,omitempty"`
}

// BodyPastLimit is the failure for a request whose JSON is past a limit of package value.
func BodyPastLimit(cause error) *wire.Failure {
	return wire.Fail(wire.Limit, "body_past_limit", "the request's body is {cause}; send such data as a file", cause)
}
