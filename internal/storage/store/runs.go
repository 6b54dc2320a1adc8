package store

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/ledger"
	"github.com/bridle/bridle/internal/protocol/wire"
)

const busy = `(not idle or wake_at between 1 and ` + now + `)`

// A run that has not ended is waiting unless one of its parts has something to do.
const runsAsShown = `(
	select seq, id, workflow, parent, outcome, doc, status as stored, case
		when status <> 'running' then status
		when exists (select 1 from parts where run = id and ` + busy + `) then 'running'
		else 'waiting' end as status
	from runs) as runs `

// Begin records a run that has started, unless it has done so itself.
func (s *Store) Begin(ctx context.Context, run wire.Run) error {
	return s.write(ctx, func(t *tx) { t.begin(run) })
}

func (t *tx) begin(run wire.Run) {
	if t.exec(`insert into runs (id, workflow, parent, status, round, doc, words, started_at, leg) values ($1, $2, $3, 'running', $4, $5, $6, $7, $8)
		on conflict (id) do update set status = 'running', outcome = '', round = $4, leg = $8, doc = $5, incarnation = '', cancelling = false, keeps_writes = false,
			erased = false where runs.round < $4`,
		run.ID, run.Workflow, run.Parent, run.Round, t.document(run.ID, run), wordsOf(run), millis(run.StartedAt), run.Leg) {
		t.markBusy(run.ID, "")
		if run.Round > 0 {
			t.takeOverFromLastAttempt(run.ID)
		}
	}
}

// takeOverFromLastAttempt drops what the new attempt carries itself, and the tasks that it will open again if they still apply.
func (t *tx) takeOverFromLastAttempt(run string) {
	t.dropCheckpoints(run)
	for _, task := range each(t, taskColumns, selectTasks+`where run = $1 and state = 'open' and standalone`, run) {
		if task.Code == ledger.UnreachedCode {
			t.withdraw(task.ID)
		}
	}
}

// End records the end of a run that has not done so itself, and reports whether it was still open.
func (s *Store) End(ctx context.Context, run wire.Run) (open bool, err error) {
	err = s.write(ctx, func(t *tx) {
		open = t.finds(`select 1 from runs where id = $1 and round = $2 and leg = $3 and status = 'running'`+notMoving, run.ID, run.Round, run.Leg)
		if open {
			last := run.LastEntry().WithinLimit()
			last.ID = fmt.Sprintf("%s/%d.%d/end", run.ID, run.Round, millis(run.EndedAt))
			t.putEntry(run.ID, last)
			t.end(run)
		}
	})
	return open && err == nil, err
}

func (t *tx) end(run wire.Run) {
	run.Tasks, run.Waits, run.At = nil, nil, nil
	t.exec(`update runs set status = $2, doc = $3, words = $4, outcome = $5, closing = false, ended_at = `+now+` where id = $1`,
		run.ID, run.Status, t.document(run.ID, run), wordsOf(run), wire.OutcomeOf(run.Result))
	t.clear(run.ID, "")
	t.exec(`delete from totals where owner = $1`, run.ID)
	t.endRestored(run)
	if run.Status == wire.Completed {
		t.dropCheckpoints(run.ID)
	}
	if run.Status != wire.RunCancelled && t.finds(`select 1 from runs where id = $1 and cancelling`, run.ID) {
		late := wire.Entry{ID: fmt.Sprintf("%s/%d/late", run.ID, run.Round), At: run.EndedAt, Kind: wire.EntryDecision}
		t.putEntry(run.ID, late.Saying(api.CancelTooLate(run)))
	}
}

func (t *tx) describe(id string, about wire.About) {
	for _, run := range each(t, docColumn[wire.Run], `select doc from runs where id = $1`, id) {
		run.About = about
		t.exec(`update runs set doc = $2, words = $3 where id = $1`, id, value.JSON(run), wordsOf(run))
	}
}

// Cancelling notes that a run has been asked to stop, which gives it something to do.
func (s *Store) Cancelling(ctx context.Context, id string, request api.CancelRequest, entry wire.Entry) error {
	return s.write(ctx, func(t *tx) {
		if t.exec(`update runs set cancelling = true, keeps_writes = $2 where id = $1 and status = 'running' and not cancelling`, id, request.NoUndo) {
			t.putEntry(id, entry)
			t.markBusy(id, "")
		}
	})
}

// BeingCancelled lists the runs that were asked to stop and have not yet.
func (s *Store) BeingCancelled(ctx context.Context) (ids []string, err error) {
	err = s.read(ctx, func(t *tx) {
		ids = each(t, column[string], `select id from runs where status = 'running' and cancelling`+notMoving)
	})
	return ids, err
}

// Closing lists the runs that have said that they are about to complete.
func (s *Store) Closing(ctx context.Context) (ids []string, err error) {
	err = s.read(ctx, func(t *tx) { ids = each(t, column[string], `select id from runs where closing`) })
	return ids, err
}

// KeepsWrites reports whether a run was cancelled with the wish that nothing be undone.
func (s *Store) KeepsWrites(ctx context.Context, id string) (keeps bool, err error) {
	err = s.read(ctx, func(t *tx) {
		keeps = t.finds(`select 1 from runs where id = $1 and keeps_writes`, id)
	})
	return keeps, err
}

// RunExists reports whether a run with the id was ever started.
func (s *Store) RunExists(ctx context.Context, id string) (exists bool, err error) {
	err = s.read(ctx, func(t *tx) { exists = t.finds(`select 1 from runs where id = $1`, id) })
	return exists, err
}

// IsRunning reports whether a run has something to do. It costs a fraction of Run.
func (s *Store) IsRunning(ctx context.Context, id string) (running bool, err error) {
	const query = `select exists (select 1 from runs join parts on run = id where id = $1 and status = 'running' and ` + busy + `)`
	err = s.db.QueryRowContext(context.WithoutCancel(ctx), query, storable([]any{id})...).Scan(&running)
	return running, err
}

// Run returns a run with its open tasks and its waits.
func (s *Store) Run(ctx context.Context, id string) (run wire.Run, err error) {
	err = s.read(ctx, func(t *tx) {
		if found := t.runs(asItIs, `where id = $1`, id); len(found) > 0 {
			run = found[0]
		} else if t.err == nil {
			t.err = fmt.Errorf("run %q: %w", id, ErrNotFound)
		}
	})
	return run, err
}

// Runs returns the newest runs that fit, oldest first.
func (s *Store) Runs(ctx context.Context, filter api.RunFilter) (runs []wire.Run, err error) {
	var q query
	q.and(`status = ?`, string(filter.Status))
	q.and(`stored = ?`, strings.Replace(string(filter.Status), string(wire.Waiting), string(wire.Running), 1)) // which has an index
	q.and(`outcome = ? and outcome <> ''`, filter.Outcome)
	q.and(`workflow = ?`, filter.Workflow)
	q.and(`parent = ?`, filter.Parent)
	q.and(`id in (select run from tasks where state = 'open' and kind = ?)`, string(filter.Task))
	if filter.Open {
		q.where += ` and stored = 'running'`
	}
	q.hiding("runs.id", filter.Hidden)
	shape := asItIs
	if filter.Brief {
		shape = wire.Run.Brief
	}
	if strings.TrimSpace(filter.Search) != "" {
		// On its own, this is one pass through the index of words.
		q.where += ` and seq in (select seq from runs where true`
		q.search(filter.Search, `instr(words, ?) > 0`)
		q.where += `)`
	}
	err = s.read(ctx, func(t *tx) {
		runs = t.runs(shape, `where true`+q.where+` order by seq desc`+page(filter.Offset, filter.Limit), q.args...)
	})
	slices.Reverse(runs)
	return runs, err
}

func asItIs(run wire.Run) wire.Run { return run }

// A shapedRun scans a run and gives it its shape at once, so that only one is ever in memory whole.
type shapedRun struct {
	into  *wire.Run
	shape func(wire.Run) wire.Run
}

func (s shapedRun) Scan(src any) error {
	err := doc{s.into}.Scan(src)
	*s.into = s.shape(*s.into)
	return err
}

func (t *tx) runs(shape func(wire.Run) wire.Run, where string, args ...any) []wire.Run {
	runs := each(t, func(r *wire.Run) []any { return []any{shapedRun{r, shape}, &r.Status} }, `select doc, status from `+runsAsShown+where, args...)
	for i := range runs {
		run := &runs[i]
		run.Tasks = each(t, taskColumns, selectTasks+`where run = $1 and state = 'open' order by seq`, run.ID)
		if !run.Status.Ended() {
			run.Result, run.Error, run.EndedAt = nil, nil, time.Time{} // of a life before a reset
			run.Waits = each(t, docColumn[wire.Wait], `select doc from waits where run = $1 order by step`, run.ID)
			run.At = t.position(*run)
		}
		run.Outcome = wire.OutcomeOf(run.Result)
		*run = shape(*run)
	}
	return runs
}

// position returns the steps at which an open run waits, or else the one that it has last told of.
func (t *tx) position(run wire.Run) (steps []string) {
	for _, task := range run.Tasks {
		if !task.Standalone {
			steps = append(steps, task.Step)
		}
	}
	for _, wait := range run.Waits {
		steps = append(steps, wait.Step)
	}
	if len(steps) == 0 {
		for _, entry := range each(t, docColumn[wire.Entry], `select doc from entries where run = $1 order by seq desc limit 1`, run.ID) {
			steps = append(steps, entry.Step)
		}
	}
	slices.Sort(steps)
	return slices.DeleteFunc(slices.Compact(steps), func(step string) bool { return step == "" })
}

// Outline returns the shape of the workflow that a run is on.
func (s *Store) Outline(ctx context.Context, id string) (outline []plan.Shape, err error) {
	err = s.read(ctx, func(t *tx) { outline = t.outline(id) })
	return outline, err
}

func (t *tx) outline(run string) (outline []plan.Shape) {
	for _, blob := range each(t, blobColumns, `select data, packed from runs join blobs on hash = outline where id = $1`, run) {
		data, err := blob.content()
		t.err = cmp.Or(err, value.Unmarshal(data, &outline))
	}
	return outline
}

func wordsOf(run wire.Run) string {
	var labels []any
	for _, name := range value.Keys(run.Labels) {
		labels = append(labels, run.Labels[name])
	}
	return words(run.ID, run.Workflow, run.StartedBy, run.Input, run.Summary(time.UTC), run.Title, labels)
}
