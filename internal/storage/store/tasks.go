package store

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/ledger"
	"github.com/bridle/bridle/internal/protocol/wire"
)

const (
	taskFields  = `doc, state, execution, forwarded_to, unattended`
	selectTasks = `select ` + taskFields + ` from tasks `
)

func taskColumns(t *wire.Task) []any {
	return []any{doc{t}, &t.State, &t.Execution, &t.ForwardedTo, &t.Unattended}
}

// putTask gives a forwarded task back to all who can decide it, once a vote, an escalation or a move has changed who they are.
func (t *tx) putTask(task wire.Task, part, execution string) {
	due := cmp.Or(task.Due, "9999-12-31")
	if !task.ExpiresAt.IsZero() {
		due = min(due, task.ExpiresAt.Format(time.DateOnly))
	}
	escalated := slices.ContainsFunc(task.Demands, func(a wire.Demand) bool { return a.Escalated })
	t.exec(`insert into tasks (id, run, part, execution, state, standalone, doc, kind, roles, not_by, due, escalated, words, soonest, step, watched, no_stand_ins)
		values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17)
		on conflict (id) do update set part = $3, execution = $4, state = $5, doc = $7, roles = $9, not_by = $10, escalated = $12, step = $15,
			watched = $16, no_stand_ins = $17, unattended = false, held = tasks.held and tasks.roles = $9 and tasks.not_by = $10 and tasks.escalated = $12
		where not tasks.standalone`,
		task.ID, task.Run, part, execution, task.State, task.Standalone, t.document(task.Run, task),
		task.Kind, addressees(task), listed(idsOf(task.NotBy)...), due, escalated, wordsOfTask(task),
		min(due, cmp.Or(task.BestBy, &wire.BestBy{Date: due}).Date), task.Step, task.IsWatched(), noStandIns(task))
	if task.IsWatched() && task.State == wire.TaskOpen {
		t.review(task.ID, t.users())
	}
}

func wordsOfTask(task wire.Task) string {
	return words(task.ID, task.Run, task.Title, task.Args, task.Show)
}

// withTheirRuns adds to each task what its run is about.
func (t *tx) withTheirRuns(tasks []wire.Task) []wire.Task {
	type heading struct {
		wire.About
		Workflow string `json:"workflow"`
	}
	for i := range tasks {
		for _, run := range each(t, docColumn[heading], `select doc from runs where id = $1`, tasks[i].Run) {
			tasks[i].About, tasks[i].Workflow = run.About, run.Workflow
		}
	}
	return tasks
}

func listed(names ...string) string { return "," + strings.Join(names, ",") + "," }

// Tasks returns a page of the open tasks that fit, the soonest due first, and how many there are.
func (s *Store) Tasks(ctx context.Context, filter api.TaskFilter) (tasks []wire.Task, total int, err error) {
	var q query
	q.and(`kind = ?`, string(filter.Kind))
	q.and(`exists (select 1 from runs where runs.id = tasks.run and workflow = ?)`, filter.Workflow)
	q.and(`due < ?`, filter.DueBefore)
	q.hiding("tasks.run", filter.Hidden)
	q.search(filter.Search, `(instr(tasks.words, ?) > 0 or exists (select 1 from runs where runs.id = tasks.run and instr(runs.words, ?) > 0))`)
	if filter.For != nil {
		q.inboxOf(*filter.For, filter.Absent)
	}
	where := `where state = 'open'` + q.where
	err = s.read(ctx, func(t *tx) {
		tasks = t.withTheirRuns(each(t, taskColumns, selectTasks+where+` order by soonest, seq`+page(filter.Offset, filter.Limit), q.args...))
		total = filter.Offset + len(tasks)
		if isLastPage := len(tasks) < filter.Limit && (len(tasks) > 0 || filter.Offset == 0); !isLastPage {
			each(t, func(*struct{}) []any { return []any{&total} }, `select count(*) from tasks `+where, q.args...)
		}
	})
	return tasks, total, err
}

// Post adds a standalone task, unless it was ever there.
func (s *Store) Post(ctx context.Context, task wire.Task) error {
	return s.write(ctx, func(t *tx) { t.putTask(task, "", "") })
}

// Task returns a task in any state.
func (s *Store) Task(ctx context.Context, id string) (task wire.Task, err error) {
	err = s.read(ctx, func(t *tx) {
		if found := each(t, taskColumns, selectTasks+`where id = $1`, id); len(found) > 0 {
			task = t.withTheirRuns(found)[0]
		} else if t.err == nil {
			t.err = fmt.Errorf("task %q: %w", id, ErrNotFound)
		}
	})
	return task, err
}

// Inbox returns the open tasks, oldest first.
func (s *Store) Inbox(ctx context.Context) (tasks []wire.Task, err error) {
	err = s.read(ctx, func(t *tx) {
		tasks = t.withTheirRuns(each(t, taskColumns, selectTasks+`where state = 'open' order by seq`))
	})
	return tasks, err
}

// Withdraw closes a task that no longer needs a decision.
func (s *Store) Withdraw(ctx context.Context, id string) error {
	return s.write(ctx, func(t *tx) { t.withdraw(id) })
}

func (t *tx) withdraw(id string) bool {
	return t.exec(`update tasks set state = 'withdrawn' where id = $1 and state = 'open'`, id)
}

// WithdrawMoot closes the standalone tasks about claims that a run has settled since.
func (s *Store) WithdrawMoot(ctx context.Context) error {
	return s.write(ctx, func(t *tx) {
		for _, task := range each(t, taskColumns, selectTasks+`where state = 'open' and standalone`) {
			if task.Evidence != nil && t.Row(task.Row()).Version != task.Evidence.Version {
				t.withdraw(task.ID)
			}
		}
	})
}

// Decide settles a standalone task and, if it is about a claim, that claim.
// It reports false if the task or the claim has been settled otherwise.
func (s *Store) Decide(ctx context.Context, task wire.Task, decision wire.Decision, entry wire.Entry) (taken bool, err error) {
	err = s.write(ctx, func(t *tx) {
		taken = t.withdraw(task.ID)
		if taken && task.Evidence != nil {
			row := t.Row(task.Row())
			taken = row.Version == task.Evidence.Version && t.swap(ledger.Resolved(row, decision))
		}
		if taken {
			task.State, task.Decision = wire.TaskDecided, &decision
			t.exec(`update tasks set state = $2, doc = $3 where id = $1`, task.ID, task.State, t.document(task.Run, task))
			t.putEntry(task.Run, entry)
		}
	})
	return taken, err
}
