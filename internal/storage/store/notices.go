package store

import (
	"context"
	"time"

	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// failureIsNews is how long a channel that was down, or did not exist, is still told of a failed run.
const failureIsNews = 7 * 24 * time.Hour

// Alert is a task or a failed run that people should hear of. It has one of the two.
type Alert struct {
	Task *wire.Task
	Run  *wire.Run
	// Subject is the id of the task or of a remark, or names one attempt at the run.
	Subject string
	// Occasion is new, escalated, overdue, Unattended or the kind of a remark for a task, and failed for a run.
	Occasion string
	// To has those whom a remark is for.
	To []string
}

// Unattended is the occasion of a task that nobody can decide.
const Unattended = "unattended"

// untold selects the alerts of which channel $1 has not been told, nor is being told.
const untold = ` as alerts where not exists (select 1 from told
	where task = subject and channel = $1 and told.occasion = alerts.occasion and retry_at not between 1 and ` + now + `)
	order by seq, later, occasion limit $2`

type alertRow struct {
	Alert
	task   string
	remark api.Remark
}

// UntoldTasks returns the open tasks whose present state a channel has yet to hear of.
func (s *Store) UntoldTasks(ctx context.Context, channel, today string, limit int) (alerts []Alert, err error) {
	err = s.read(ctx, func(t *tx) {
		found := each(t, func(a *alertRow) []any { return []any{&a.task, doc{&a.remark}, &a.Subject, &a.Occasion} },
			`select of_task, remark, subject, occasion from (
				select seq, 0 as later, id as of_task, '{}' as remark, id as subject, case when escalated then 'escalated' else 'new' end as occasion
					from tasks where state = 'open'
				union all select seq, 0, id, '{}', id, 'overdue' from tasks where state = 'open' and due < $3
				union all select seq, 0, id, '{}', id, '`+Unattended+`' from tasks where state = 'open' and unattended
				union all select tasks.seq, remarks.seq, tasks.id, remarks.doc, remarks.id, remarks.kind
					from tasks join remarks on remarks.run = tasks.run and remarks.step = tasks.step
					where state = 'open' and (awaited <> '' or remarks.kind = 'replied' or remarks.kind = 'forwarded' and remarks.task = tasks.id))`+untold,
			channel, limit, today)
		for _, row := range found {
			for _, task := range t.withTheirRuns(each(t, taskColumns, selectTasks+`where id = $1`, row.task)) {
				row.Task, row.To = &task, row.remark.To
				alerts = append(alerts, row.Alert)
			}
		}
	})
	return alerts, err
}

// UntoldFailures returns the runs that have lately failed, were not retried, and that a channel has yet to hear of.
func (s *Store) UntoldFailures(ctx context.Context, channel string, limit int) (alerts []Alert, err error) {
	err = s.read(ctx, func(t *tx) {
		alerts = each(t, func(a *Alert) []any { return []any{doc{&a.Run}, &a.Subject, &a.Occasion} },
			`select doc, subject, occasion from (
				select seq, 0 as later, id || '/' || round as subject, doc, status as occasion from runs
				where status = 'failed' and ended_at > `+now+` - $3)`+untold, channel, limit, failureIsNews.Milliseconds())
	})
	return alerts, err
}

// Telling reserves an alert for one worker, and reports whether that is this one.
func (s *Store) Telling(ctx context.Context, channel string, alert Alert, lasting time.Duration) (mine bool, err error) {
	err = s.write(ctx, func(t *tx) {
		mine = t.exec(`insert into told (task, channel, occasion, retry_at) values ($1, $2, $3, `+now+` + $4)
			on conflict (task, channel, occasion) do update set retry_at = excluded.retry_at where told.retry_at between 1 and `+now,
			alert.Subject, channel, alert.Occasion, lasting.Milliseconds())
	})
	return mine && err == nil, err
}

// Told notes that a channel has taken an alert. One that it has not is due again when its reservation ends.
func (s *Store) Told(ctx context.Context, channel string, alert Alert) error {
	return s.write(ctx, func(t *tx) {
		t.exec(`update told set retry_at = 0 where task = $1 and channel = $2 and occasion = $3`, alert.Subject, channel, alert.Occasion)
	})
}
