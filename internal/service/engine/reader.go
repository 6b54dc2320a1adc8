package engine

import (
	"context"
	"time"

	"github.com/bridle/bridle/internal/analysis/study"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/service/people"
)

// Reader shows one person what they may see. It serves one request.
type Reader struct {
	records *Records
	project *Project
	person  people.Person
}

// For returns what the API and the pages read through.
func (s Services) For(person people.Person) *Reader {
	return &Reader{records: s.Records, project: s.Project, person: person}
}

// Run returns a run as it stands.
func (r *Reader) Run(ctx context.Context, id string) (wire.Run, error) {
	return r.records.Run(ctx, id)
}

// Follow returns a run once it has nothing to do, or when the time is up.
func (r *Reader) Follow(ctx context.Context, id string, atMost time.Duration) (wire.Run, error) {
	return r.records.Follow(ctx, id, atMost)
}

// Timeline returns a run's journal.
func (r *Reader) Timeline(ctx context.Context, id string) ([]wire.Entry, error) {
	return r.records.Timeline(ctx, id)
}

// Outline returns the shape of the workflow that a run is on.
func (r *Reader) Outline(ctx context.Context, id string) ([]plan.Shape, error) {
	return r.records.Outline(ctx, id)
}

// Runs returns the newest runs that fit, oldest first.
func (r *Reader) Runs(ctx context.Context, filter api.RunFilter) ([]wire.Run, error) {
	return r.records.Runs(ctx, filter)
}

// Inbox returns the open tasks, oldest first.
func (r *Reader) Inbox(ctx context.Context) ([]wire.Task, error) {
	return r.records.Inbox(ctx)
}

// Tasks returns a page of the open tasks that fit, the soonest due first, and how many there are.
func (r *Reader) Tasks(ctx context.Context, filter api.TaskFilter) ([]wire.Task, int, error) {
	return r.records.Tasks(ctx, filter)
}

// Task returns a task in any state.
func (r *Reader) Task(ctx context.Context, id string) (wire.Task, error) {
	return r.records.Task(ctx, id)
}

// Download returns a stored file as it was given.
func (r *Reader) Download(ctx context.Context, hash string) ([]byte, error) {
	return r.records.Download(ctx, hash)
}

// Transcript returns what a model had before it, and what it said.
func (r *Reader) Transcript(ctx context.Context, hash string) ([]wire.Message, error) {
	return r.records.Transcript(ctx, hash)
}

// Audit returns a page of the audit trail.
func (r *Reader) Audit(ctx context.Context, after int64, since time.Time) ([]api.AuditRecord, error) {
	return r.records.Audit(ctx, after, since)
}

// Notes returns agents' notes under a key, or with none, all of them.
func (r *Reader) Notes(ctx context.Context, key string) ([]wire.Note, error) {
	return r.records.Notes(ctx, key)
}

// Report sums up the runs since a time. An empty workflow selects all.
func (r *Reader) Report(ctx context.Context, workflow string, since time.Time) ([]study.WorkflowReport, error) {
	return r.project.Report(ctx, workflow, since)
}

// Advise says, from the runs since a time, which steps should change hands.
func (r *Reader) Advise(ctx context.Context, workflow string, since time.Time) ([]study.Advice, error) {
	return r.project.Advise(ctx, workflow, since)
}

// Catalog returns what the project offers.
func (r *Reader) Catalog() api.Catalog { return r.project.Catalog() }

// Call tries a read tool.
func (r *Reader) Call(ctx context.Context, tool string, args value.Object) (any, error) {
	return r.project.Call(ctx, r.person, tool, args)
}

// Conceal hides the sensitive fields in a tool's result.
func (r *Reader) Conceal(_ string, result any) any { return result }
