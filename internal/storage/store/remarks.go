package store

import (
	"context"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// Remarks returns the conversation about a task and about the others of its step, oldest first.
func (s *Store) Remarks(ctx context.Context, task wire.Task) (remarks []api.Remark, err error) {
	err = s.read(ctx, func(t *tx) {
		remarks = each(t, func(r *api.Remark) []any { return []any{doc{r}, &r.Unanswered} },
			`select doc, awaited <> '' from remarks where run = $1 and step = $2 order by seq`, task.Run, task.Step)
	})
	return remarks, err
}

// AddRemark stores a remark, with what follows from it and its record. It reports
// false if the remark hands something to a person, and the task is no longer open.
func (s *Store) AddRemark(ctx context.Context, task wire.Task, remark api.Remark, record wire.Entry) (added bool, err error) {
	err = s.write(ctx, func(t *tx) {
		open := t.exec(`update tasks set step = $2 where id = $1 and state = 'open'`, task.ID, task.Step) // release 1 had no such column
		added = open || remark.Kind == api.Commented || remark.Kind == api.Replied
		if !added {
			return
		}
		awaited := ""
		switch remark.Kind {
		case api.Forwarded:
			t.exec(`update tasks set forwarded_to = $2, forwarded_id = $3, held = true where id = $1`, task.ID, remark.To[0], idsOf(remark.To)[0])
			t.review(task.ID, t.users())
		case api.Asked:
			awaited = idsOf(remark.To)[0]
		case api.Replied:
			t.exec(`update remarks set awaited = '' where run = $1 and step = $2 and awaited = $3`, task.Run, task.Step, string(wire.PersonIDOf(remark.By)))
		case api.Commented:
		}
		t.exec(`insert into remarks (id, run, step, task, kind, awaited, doc) values ($1, $2, $3, $4, $5, $6, $7)`,
			remark.ID, task.Run, task.Step, task.ID, remark.Kind, awaited, value.JSON(remark))
		t.putEntry(task.Run, record)
	})
	return added, err
}

// Asking returns the ids of the open tasks that wait for a person's reply, as a set.
func (s *Store) Asking(ctx context.Context, person wire.PersonID) (map[string]bool, error) {
	ids := map[string]bool{}
	return ids, s.read(ctx, func(t *tx) {
		for _, id := range each(t, column[string], `select tasks.id from remarks join tasks on tasks.run = remarks.run and tasks.step = remarks.step
			where awaited = $1 and state = 'open'`, string(person)) {
			ids[id] = true
		}
	})
}
