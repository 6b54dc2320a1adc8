package store

import (
	"context"
	"fmt"

	"github.com/bridle/bridle/internal/ledger"
	"github.com/bridle/bridle/internal/value"
	"github.com/bridle/bridle/internal/wire"
)

const selectTasks = `select doc, state, execution from tasks `

func taskColumns(t *wire.Task) []any { return []any{doc{t}, &t.State, &t.Execution} }

func (t *tx) putTask(task wire.Task, part, execution string) {
	t.exec(`insert into tasks (id, run, part, execution, state, standalone, doc) values ($1, $2, $3, $4, $5, $6, $7)
		on conflict (id) do update set part = $3, execution = $4, state = $5, doc = $7 where not tasks.standalone`,
		task.ID, task.Run, part, execution, task.State, task.Standalone, value.JSON(task))
}

// Post adds a standalone task, unless it was ever there.
func (s *Store) Post(ctx context.Context, task wire.Task) error {
	return s.write(ctx, func(t *tx) { t.putTask(task, "", "") })
}

// Task returns a task in any state.
func (s *Store) Task(ctx context.Context, id string) (task wire.Task, err error) {
	err = s.read(ctx, func(t *tx) {
		if found := each(t, taskColumns, selectTasks+`where id = $1`, id); len(found) > 0 {
			task = found[0]
		} else if t.err == nil {
			t.err = fmt.Errorf("task %q: %w", id, ErrNotFound)
		}
	})
	return task, err
}

// Inbox returns the open tasks, oldest first.
func (s *Store) Inbox(ctx context.Context) (tasks []wire.Task, err error) {
	err = s.read(ctx, func(t *tx) { tasks = each(t, taskColumns, selectTasks+`where state = 'open' order by seq`) })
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
			if task.Evidence != nil && t.row(task.Row()).Version != task.Evidence.Version {
				t.withdraw(task.ID)
			}
		}
	})
}

// Decide settles a standalone task and, if it is about a claim, that claim.
// It reports false if the task or the claim has been settled otherwise.
func (s *Store) Decide(ctx context.Context, task wire.Task, decision wire.Decision, entry wire.Entry) (taken bool, err error) {
	err = s.write(ctx, func(t *tx) {
		if taken = t.withdraw(task.ID); taken && task.Evidence != nil {
			row := t.row(task.Row())
			taken = row.Version == task.Evidence.Version && t.swap(ledger.Resolved(row, decision))
		}
		if taken {
			task.State, task.Decision = wire.TaskDecided, &decision
			t.exec(`update tasks set state = $2, doc = $3 where id = $1`, task.ID, task.State, value.JSON(task))
			t.putEntry(task.Run, entry)
		}
	})
	return taken, err
}
