package store

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/bridle/bridle/internal/value"
	"github.com/bridle/bridle/internal/wire"
)

// A run that has not ended is waiting unless one of its parts has something to do.
const selectRuns = `select doc, status from (
	select seq, id, workflow, parent, doc, case
		when status <> 'running' then status
		when exists (select 1 from parts where run = id and (not idle or wake_at between 1 and ` + now + `)) then 'running'
		else 'waiting' end as status
	from runs) as runs `

func runColumns(r *wire.Run) []any { return []any{doc{r}, &r.Status} }

// Begin records a run that has started, unless it has done so itself.
func (s *Store) Begin(ctx context.Context, run wire.Run) error {
	return s.write(ctx, func(t *tx) { t.begin(run) })
}

func (t *tx) begin(run wire.Run) {
	if t.exec(`insert into runs (id, workflow, parent, status, round, doc) values ($1, $2, $3, 'running', $4, $5)
		on conflict (id) do update set status = 'running', round = $4, doc = $5, incarnation = '', cancelling = false where runs.round < $4`,
		run.ID, run.Workflow, run.Parent, run.Round, value.JSON(run)) {
		t.markBusy(run.ID, "")
	}
}

// End records the end of a run that could not do so itself.
func (s *Store) End(ctx context.Context, run wire.Run) error {
	return s.write(ctx, func(t *tx) {
		if len(each(t, column[int], `select 1 from runs where id = $1 and round = $2 and status = 'running'`, run.ID, run.Round)) > 0 {
			t.end(run)
			t.putEntry(run.ID, wire.Entry{ID: fmt.Sprintf("%s/%d/end", run.ID, run.Round), At: run.EndedAt, Event: wire.EventEnded, Text: string(run.Status), Error: run.Error})
		}
	})
}

func (t *tx) end(run wire.Run) {
	run.Tasks, run.Waits = nil, nil
	t.exec(`update runs set status = $2, doc = $3 where id = $1`, run.ID, run.Status, value.JSON(run))
	t.clear(run.ID, "")
}

// Cancelling notes that a run has been asked to stop, which gives it something to do.
func (s *Store) Cancelling(ctx context.Context, id string) error {
	return s.write(ctx, func(t *tx) {
		if t.exec(`update runs set cancelling = true where id = $1 and status = 'running' and not cancelling`, id) {
			t.markBusy(id, "")
		}
	})
}

// BeingCancelled lists the runs that were asked to stop and have not yet.
func (s *Store) BeingCancelled(ctx context.Context) (ids []string, err error) {
	err = s.read(ctx, func(t *tx) {
		ids = each(t, column[string], `select id from runs where status = 'running' and cancelling`)
	})
	return ids, err
}

// RunExists reports whether a run with the id was ever started.
func (s *Store) RunExists(ctx context.Context, id string) (exists bool, err error) {
	err = s.read(ctx, func(t *tx) { exists = len(each(t, column[int], `select 1 from runs where id = $1`, id)) > 0 })
	return exists, err
}

// Run returns a run with its open tasks and its waits.
func (s *Store) Run(ctx context.Context, id string) (run wire.Run, err error) {
	err = s.read(ctx, func(t *tx) {
		if found := t.runs(`where id = $1`, id); len(found) > 0 {
			run = found[0]
		} else if t.err == nil {
			t.err = fmt.Errorf("run %q: %w", id, ErrNotFound)
		}
	})
	return run, err
}

// Runs returns the newest runs that fit, oldest first.
func (s *Store) Runs(ctx context.Context, filter wire.RunFilter) (runs []wire.Run, err error) {
	where, args := `where true`, []any{filter.Limit}
	for _, test := range [][2]string{{"status", string(filter.Status)}, {"workflow", filter.Workflow}, {"parent", filter.Parent}} {
		if test[1] != "" {
			args = append(args, test[1])
			where += fmt.Sprintf(` and %s = $%d`, test[0], len(args))
		}
	}
	err = s.read(ctx, func(t *tx) { runs = t.runs(where+` order by seq desc limit $1`, args...) })
	slices.Reverse(runs)
	return runs, err
}

func (t *tx) runs(where string, args ...any) []wire.Run {
	runs := each(t, runColumns, selectRuns+where, args...)
	for i := range runs {
		run := &runs[i]
		run.Tasks = each(t, taskColumns, selectTasks+`where run = $1 and state = 'open' order by seq`, run.ID)
		if !run.Status.Ended() {
			run.Result, run.Error, run.EndedAt = nil, nil, time.Time{} // of a life before a reset
			run.Waits = each(t, docColumn[wire.Wait], `select doc from waits where run = $1 order by step`, run.ID)
		}
	}
	return runs
}

// Timeline returns a run's journal.
func (s *Store) Timeline(ctx context.Context, run string) (entries []wire.Entry, err error) {
	err = s.read(ctx, func(t *tx) {
		entries = each(t, docColumn[wire.Entry], `select doc from entries where run = $1 order by seq`, run)
	})
	return entries, err
}

func (t *tx) putEntry(run string, entry wire.Entry) {
	t.exec(`insert into entries (id, run, doc) values ($1, $2, $3) on conflict (id) do update set doc = $3`, entry.ID, run, value.JSON(entry))
}
