package engine

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/service/veil"
	"github.com/bridle/bridle/internal/storage/store"
)

// mostSifted bounds the matches that a search goes through for someone from whom fields are hidden.
const mostSifted = 1000

// reach fails for a hidden run as for one that does not exist.
func (r *Reader) reach(ctx context.Context, id string) error {
	s, err := r.sightOf(ctx, id)
	if s.hidden {
		return unknownRun(id)
	}
	return err
}

// Run returns a run as it stands.
func (r *Reader) Run(ctx context.Context, id string) (wire.Run, error) {
	run, err := r.records.Run(ctx, id)
	if err != nil {
		return run, err
	}
	return r.showRun(ctx, run)
}

func (r *Reader) showRun(ctx context.Context, run wire.Run) (wire.Run, error) {
	if run.Parent == "" && r.sees(run.Workflow) && r.veiled[run.Workflow] == nil {
		return run, nil
	}
	seen, err := shown(ctx, r, run.ID, run, unknownRun(run.ID))
	for i := range seen.Tasks {
		seen.Tasks[i] = fixingHidden(seen.Tasks[i], run.Tasks[i])
	}
	return seen, err
}

// Follow returns a run once it has nothing to do, or when the time is up.
func (r *Reader) Follow(ctx context.Context, id string, atMost time.Duration) (wire.Run, error) {
	if err := r.reach(ctx, id); err != nil {
		return wire.Run{}, err
	}
	ended, stop := r.records.ends.follow(id)
	defer stop()
	// Polling the store also sees what other workers do.
	for began := time.Now(); time.Since(began) < atMost && ctx.Err() == nil; {
		if running, err := r.store.IsRunning(ctx, id); err != nil || !running {
			break
		}
		select {
		case <-time.After(min(10*time.Millisecond+time.Since(began)/4, 250*time.Millisecond)):
		case <-ended:
			ended = nil
		case <-ctx.Done():
		}
	}
	return r.Run(ctx, id)
}

// Timeline returns a run's journal.
func (r *Reader) Timeline(ctx context.Context, id string) ([]wire.Entry, error) {
	entries, err := r.store.Timeline(ctx, id)
	if err != nil {
		return nil, err
	}
	v, hidden, err := r.veilOver(ctx, id)
	if hidden {
		return nil, unknownRun(id)
	}
	for i := 0; i < len(entries) && err == nil; i++ {
		entries[i], err = r.showEntry(ctx, v, entries[i])
	}
	if err != nil {
		return nil, err
	}
	return entries, nil
}

func (r *Reader) showEntry(ctx context.Context, v *veil.Veil, entry wire.Entry) (wire.Entry, error) {
	if v != nil {
		entry.Transcript = ""
	}
	if v != nil && entry.Shortened { // its JSON is cut off, so its fields cannot be told apart
		entry.Args, entry.Result = nil, veil.Hidden
	}
	woken, err := r.sightOf(ctx, entry.Woke)
	if woken.hidden {
		entry.Woke, entry.Text = "", veil.Hidden
	}
	return veil.Over(v, entry), err
}

// Outline returns the shape of the workflow that a run is on.
func (r *Reader) Outline(ctx context.Context, id string) ([]plan.Shape, error) {
	if err := r.reach(ctx, id); err != nil {
		return nil, err
	}
	return r.store.Outline(ctx, id)
}

// Runs returns the newest runs that fit, oldest first.
func (r *Reader) Runs(ctx context.Context, filter api.RunFilter) ([]wire.Run, error) {
	filter.Hidden = r.hidden
	if r.sifts(filter.Search + filter.Outcome) {
		return r.siftRuns(ctx, filter)
	}
	runs, err := r.store.Runs(ctx, filter)
	for i := 0; i < len(runs) && err == nil; i++ {
		runs[i], err = r.showRun(ctx, runs[i])
	}
	if err != nil {
		return nil, err
	}
	return append([]wire.Run{}, runs...), nil
}

// siftRuns first tries as many of the store's matches as are wanted, which is mostly enough.
func (r *Reader) siftRuns(ctx context.Context, wanted api.RunFilter) ([]wire.Run, error) {
	runs, filter, enough := []wire.Run{}, wanted, min(wanted.Offset, mostSifted)+min(wanted.Limit, mostSifted)
	for _, limit := range []int{min(enough, mostSifted), mostSifted} {
		filter.Offset, filter.Limit, runs = 0, limit, runs[:0]
		found, err := r.store.Runs(ctx, filter)
		if err != nil {
			return nil, err
		}
		for i := len(found) - 1; i >= 0 && len(runs) < enough; i-- {
			seen, err := r.showRun(ctx, found[i])
			if err != nil {
				return nil, err
			}
			if store.FindsRun(wanted, seen) {
				runs = append(runs, seen)
			}
		}
		if len(runs) == enough || len(found) < limit {
			break
		}
	}
	runs = runs[min(wanted.Offset, len(runs)):]
	slices.Reverse(runs)
	return runs, nil
}

// sifts reports whether the store's matches must be searched again as the person sees them.
// Otherwise a search would confirm a guess of a hidden value.
func (r *Reader) sifts(search string) bool { return search != "" && len(r.veiled) > 0 }

// Inbox returns the open tasks, oldest first.
func (r *Reader) Inbox(ctx context.Context) ([]wire.Task, error) {
	tasks, err := r.store.Inbox(ctx)
	if err != nil {
		return nil, err
	}
	return r.showTasks(ctx, tasks)
}

// Tasks returns a page of the open tasks that fit, the soonest due first, and how many there are.
func (r *Reader) Tasks(ctx context.Context, filter api.TaskFilter) ([]wire.Task, int, error) {
	filter, err := r.withAbsent(ctx, filter)
	if err != nil {
		return nil, 0, err
	}
	filter.Hidden = r.hidden
	wanted, sifts := filter, r.sifts(filter.Search)
	if sifts {
		filter.Offset, filter.Limit = 0, mostSifted
	}
	tasks, total, err := r.store.Tasks(ctx, filter)
	if err != nil {
		return nil, 0, err
	}
	tasks, err = r.showTasks(ctx, tasks)
	if err != nil || !sifts {
		return tasks, total, err
	}
	tasks, err = r.sift(ctx, filter.Search, tasks)
	rest := tasks[min(wanted.Offset, len(tasks)):]
	return rest[:min(wanted.Limit, len(rest))], len(tasks), err
}

// sift keeps the tasks that a search finds by what the person sees of them and of their runs.
func (r *Reader) sift(ctx context.Context, search string, tasks []wire.Task) (found []wire.Task, _ error) {
	for _, task := range tasks {
		run := wire.Run{About: task.About}
		if !store.FindsTask(search, task, run) { // only then is the rest of the run worth reading
			whole, err := r.Run(ctx, task.Run)
			if err != nil {
				return nil, err
			}
			run = whole
		}
		if store.FindsTask(search, task, run) {
			found = append(found, task)
		}
	}
	return found, nil
}

// Task returns a task in any state.
func (r *Reader) Task(ctx context.Context, id string) (wire.Task, error) {
	task, err := r.records.Task(ctx, id)
	if err != nil {
		return task, err
	}
	seen, err := shown(ctx, r, task.Run, task, unknownTask(id))
	if err != nil {
		return seen, err
	}
	return fixingHidden(seen, task), nil
}

func (r *Reader) showTasks(ctx context.Context, tasks []wire.Task) ([]wire.Task, error) {
	seen, veils := []wire.Task{}, r.newVeils()
	for _, task := range tasks {
		v, hidden, err := veils(ctx, task.Run)
		if err != nil {
			return nil, err
		}
		if !hidden {
			seen = append(seen, fixingHidden(veil.Over(v, task), task))
		}
	}
	return seen, nil
}

// newVeils returns veilOver for records that have all been read, of which many may belong to one run.
func (r *Reader) newVeils() func(ctx context.Context, run string) (*veil.Veil, bool, error) {
	type made struct {
		veil   *veil.Veil
		hidden bool
	}
	byRun := map[string]made{}
	return func(ctx context.Context, run string) (_ *veil.Veil, _ bool, err error) {
		m, known := byRun[run]
		if !known {
			m.veil, m.hidden, err = r.veilOver(ctx, run)
			byRun[run] = m
		}
		return m.veil, m.hidden, err
	}
}

// fixingHidden keeps a form from offering for editing what the person does not see whole.
func fixingHidden(seen, task wire.Task) wire.Task {
	if prefill, ok := seen.Prefill.(value.Object); ok && !value.Equal(prefill, task.Prefill) {
		maps.DeleteFunc(prefill, func(_ string, field any) bool { return isVeiled(field) })
	}
	for _, name := range value.Keys(task.Args) {
		if isVeiled(seen.Args[name]) && !value.Equal(seen.Args[name], task.Args[name]) && !slices.Contains(seen.Fixed, name) {
			seen.Fixed = append(slices.Clip(seen.Fixed), name)
		}
	}
	return seen
}

// Audit returns a page of the audit trail. Only the last page is empty.
func (r *Reader) Audit(ctx context.Context, after int64, since time.Time) ([]api.AuditRecord, error) {
	const page = 500
	seen := []api.AuditRecord{}
	for len(seen) == 0 && ctx.Err() == nil {
		records, err := r.store.Audit(ctx, after, since, page)
		if err != nil || len(records) == 0 {
			return seen, err
		}
		veils := r.newVeils()
		for _, record := range records {
			after = record.Seq
			v, hidden, err := veils(ctx, record.Run)
			if err == nil && !hidden {
				record.Entry, err = r.showEntry(ctx, v, record.Entry)
				seen = append(seen, record)
			}
			if err != nil {
				return nil, err
			}
		}
	}
	return seen, ctx.Err()
}

// Alert returns an alert as the person may hear of it. Of a hidden run, only a task's id and kind are left.
func (r *Reader) Alert(ctx context.Context, alert store.Alert) (_ store.Alert, hidden bool, _ error) {
	var run string
	if alert.Task != nil {
		run = alert.Task.Run
	} else {
		run = alert.Run.ID
	}
	v, hidden, err := r.veilOver(ctx, run)
	switch {
	case hidden && alert.Task != nil:
		alert.Task = &wire.Task{ID: alert.Task.ID, Kind: alert.Task.Kind}
	case hidden:
		alert.Run = &wire.Run{}
	default:
		alert.Task, alert.Run = veil.Over(v, alert.Task), veil.Over(v, alert.Run)
	}
	return alert, hidden, err
}
