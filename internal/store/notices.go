package store

import (
	"context"

	"github.com/bridle/bridle/internal/wire"
)

// Alert is a task that people should hear of.
type Alert struct {
	Task wire.Task
	// Occasion is new, escalated or overdue.
	Occasion string
}

// Untold returns the open tasks of whose present state a channel has not been told.
func (s *Store) Untold(ctx context.Context, channel, today string, limit int) (alerts []Alert, err error) {
	err = s.read(ctx, func(t *tx) {
		alerts = each(t, func(a *Alert) []any { return []any{doc{&a.Task}, &a.Occasion} },
			`select doc, occasion from (
				select seq, id, doc, case when escalated then 'escalated' else 'new' end as occasion from tasks where state = 'open'
				union all select seq, id, doc, 'overdue' from tasks where state = 'open' and due < $2) as alerts
			where not exists (select 1 from told where task = id and channel = $1 and told.occasion = alerts.occasion)
			order by seq, occasion limit $3`, channel, today, limit)
	})
	return alerts, err
}

// Told notes that a channel has taken an alert.
func (s *Store) Told(ctx context.Context, channel string, alert Alert) error {
	return s.write(ctx, func(t *tx) {
		t.exec(`insert into told (task, channel, occasion) values ($1, $2, $3) on conflict do nothing`, alert.Task.ID, channel, alert.Occasion)
	})
}
