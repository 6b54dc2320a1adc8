package store

import (
	"context"
	"time"

	"github.com/bridle/bridle/internal/protocol/wire"
)

// Alert is a task that people should hear of.
type Alert struct {
	Task wire.Task
	// Occasion is new, escalated or overdue.
	Occasion string
}

// Untold returns the open tasks of whose present state a channel has not been told, nor is being told.
func (s *Store) Untold(ctx context.Context, channel, today string, limit int) (alerts []Alert, err error) {
	err = s.read(ctx, func(t *tx) {
		alerts = each(t, func(a *Alert) []any { return []any{doc{&a.Task}, &a.Occasion} },
			`select doc, occasion from (
				select seq, id, doc, case when escalated then 'escalated' else 'new' end as occasion from tasks where state = 'open'
				union all select seq, id, doc, 'overdue' from tasks where state = 'open' and due < $2) as alerts
			where not exists (select 1 from told where task = id and channel = $1 and told.occasion = alerts.occasion
				and retry_at not between 1 and `+now+`)
			order by seq, occasion limit $3`, channel, today, limit)
	})
	return alerts, err
}

// Telling reserves an alert for one worker, and reports whether that is this one.
func (s *Store) Telling(ctx context.Context, channel string, alert Alert, lasting time.Duration) (mine bool, err error) {
	err = s.write(ctx, func(t *tx) {
		mine = t.exec(`insert into told (task, channel, occasion, retry_at) values ($1, $2, $3, `+now+` + $4)
			on conflict (task, channel, occasion) do update set retry_at = excluded.retry_at where told.retry_at between 1 and `+now,
			alert.Task.ID, channel, alert.Occasion, lasting.Milliseconds())
	})
	return mine && err == nil, err
}

// Told notes that a channel has taken an alert. One that it has not is due again when its reservation ends.
func (s *Store) Told(ctx context.Context, channel string, alert Alert) error {
	return s.write(ctx, func(t *tx) {
		t.exec(`update told set retry_at = 0 where task = $1 and channel = $2 and occasion = $3`, alert.Task.ID, channel, alert.Occasion)
	})
}
