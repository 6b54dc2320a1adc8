package store

import (
	"context"
	"time"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/storage/sqlitefile"
)

// erasable is a condition on runs: they ended over $2 milliseconds ago, and have nothing left to settle.
// It also looks at the journal, since release 1 has left ended_at at zero.
const erasable = ` and status <> 'running' and not erased and ended_at < ` + now + ` - $2
	and not exists (select 1 from entries where run = runs.id and at >= ` + now + ` - $2)
	and not exists (select 1 from tasks where run = runs.id and state = 'open')
	and not exists (select 1 from ledger where owner = runs.id and state in ('claimed', 'undoing'))`

// Erasable returns the runs of a workflow that ended longer ago than keep, and have nothing left to settle.
func (s *Store) Erasable(ctx context.Context, workflow string, keep time.Duration) (ids []string, err error) {
	err = s.read(ctx, func(t *tx) {
		ids = each(t, column[string], `select id from runs where workflow = $1`+erasable, workflow, keep.Milliseconds())
	})
	return ids, err
}

// Erase takes a run's data away, if it is still erasable. What stays is who did what and when, and the ledger's keys, so that no write is made again.
func (s *Store) Erase(ctx context.Context, id string, keep time.Duration) error {
	return s.write(ctx, func(t *tx) {
		for _, run := range each(t, docColumn[wire.Run], `select doc from runs where id = $1`+erasable, id, keep.Milliseconds()) {
			run = erasedRun(run)
			t.exec(`update runs set erased = true, doc = $2, words = $3 where id = $1`, id, value.JSON(run), wordsOf(run))
			t.eraseRecords(id)
			t.eraseNotes(id)
			t.eraseEvents(id)
			t.eraseFiles(id, keep)
		}
	})
}

func (t *tx) eraseRecords(run string) {
	for _, entry := range t.timeline(run) {
		t.putEntry(run, erasedEntry(entry))
	}
	for _, task := range each(t, taskColumns, selectTasks+`where run = $1`, run) {
		t.exec(`update tasks set doc = $2, words = '' where id = $1`, task.ID, value.JSON(erasedTask(task)))
	}
	t.dropCheckpoints(run)
	t.exec(`delete from remarks where run = $1`, run)
	t.exec(`update ledger set args = $2, result = 'null' where owner = $1 and state = 'applied'`, run, wire.ErasedArgs)
}

// eraseNotes leaves those of an agent's memory, which are for later runs.
func (t *tx) eraseNotes(run string) {
	prefix := wire.StepNotes(run, "")
	for _, note := range each(t, docColumn[wire.Note], `select doc from notes where substr(key, 1, length($1)) = $1`, prefix) {
		if note.Run == run { // One id can begin with another.
			t.exec(`delete from notes where id = $1`, note.ID)
		}
	}
}

// eraseEvents empties those that the run has taken, unless another has too. The id stays, by which a sender's repetition is known.
func (t *tx) eraseEvents(run string) {
	t.exec(`update events set name = '', key = '', data = 'null' where seq in (select event from deliveries where run = $1 and step <> '')
		and not exists (select 1 from deliveries join runs on runs.id = deliveries.run where event = events.seq and step <> '' and not erased)`, run)
}

// eraseFiles deletes those that no other run names. One that was given again of late may be for a run that does not name it yet.
func (t *tx) eraseFiles(run string, keep time.Duration) {
	for _, hash := range each(t, column[string], `select hash from mentions where run = $1`, run) {
		t.exec(`delete from mentions where hash = $1 and run = $2`, hash, run)
		if t.finds(`select 1 from mentions where hash = $1 limit 1`, hash) {
			continue
		}
		if t.exec(`delete from blobs where hash = $1 and given_again_at < `+now+` - $2`, hash, keep.Milliseconds()) {
			t.exec(`delete from uploads where hash = $1`, hash)
		}
	}
}

// These name what stays, so that a field which is added later is erased.

func erasedRun(r wire.Run) wire.Run {
	kept := wire.Run{
		ID: r.ID, Workflow: r.Workflow, Status: r.Status, Round: r.Round, Leg: r.Leg, Version: r.Version, Parent: r.Parent,
		StartedBy: r.StartedBy, StartedAt: r.StartedAt, EndedAt: r.EndedAt, Input: value.Object{}, Error: erasedFailure(r.Error), Erased: true,
	}
	if outcome := wire.OutcomeOf(r.Result); outcome != "" {
		kept.Result = value.Object{"outcome": outcome}
	}
	return kept
}

var erased = message.New("erased", "erased by the retention")

func erasedEntry(e wire.Entry) wire.Entry {
	said := erased
	if e.Kind == wire.EntryDecision && e.By != "" {
		said = message.New("decision_erased", "decided by {person}; the rest is erased", e.By)
	}
	return wire.Entry{
		ID: e.ID, At: e.At, Step: e.Step, Kind: e.Kind, Tool: e.Tool, Attempt: e.Attempt, Error: erasedFailure(e.Error), Millis: e.Millis, Case: e.Case, Usage: e.Usage,
		By: e.By, Person: e.Person, Caller: e.Caller, Doer: e.Doer, Model: e.Model, StandsInFor: e.StandsInFor, Task: e.Task, TaskKind: e.TaskKind, Action: e.Action,
		Trial: e.Trial,
	}.Saying(said)
}

func erasedTask(t wire.Task) wire.Task {
	kept := wire.Task{ID: t.ID, Run: t.Run, Step: t.Step, Kind: t.Kind, State: t.State, Roles: t.Roles, Actions: t.Actions, Tool: t.Tool, CreatedAt: t.CreatedAt}
	return kept.Titled(erased)
}

func erasedFailure(f *wire.Failure) *wire.Failure {
	if f == nil {
		return nil
	}
	kept := wire.FailWith(f.Kind, erased)
	kept.Step, kept.Unsure = f.Step, f.Unsure
	return kept
}

// Compact gives the space of what was deleted back to the disk. PostgreSQL's own vacuum sees to that.
func (s *Store) Compact(ctx context.Context) error {
	if s.postgres {
		return nil
	}
	if err := sqlitefile.Compact(ctx, s.db); err != nil {
		return err
	}
	_, err := s.db.ExecContext(ctx, `pragma wal_checkpoint(truncate)`) // The log may still hold what was erased.
	return err
}
