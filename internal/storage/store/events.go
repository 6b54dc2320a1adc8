package store

import (
	"context"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// AddEvent keeps an event for every run that waits for it, now or later, and wakes those that do now.
// One with an id that is known is not kept again.
func (s *Store) AddEvent(ctx context.Context, event wire.Event) (waiters []wire.Waiter, err error) {
	err = s.write(ctx, func(t *tx) {
		t.exec(`insert into events (id, name, key, data, sent_at) values ($1, $2, $3, $4, `+now+`) on conflict do nothing`,
			event.ID, event.Name, event.Key, value.JSON(event.Data))
		waiters = t.wake(` and event = $1 and key = $2`, event.Name, event.Key)
	})
	return waiters, err
}

// TakeEvent gives a step the oldest event that its run has not had, and the same one if it asks again.
func (s *Store) TakeEvent(ctx context.Context, w wire.Wait) (arrival wire.Arrival, err error) {
	err = s.write(ctx, func(t *tx) {
		if !w.Since.IsZero() { // they go to no step, so that they do not wake the run either
			t.exec(`insert into deliveries (run, event, step) select $3, seq, '' from events where name = $1 and key = $2 and sent_at < $4
				on conflict do nothing`, w.Event, w.Key, w.Run, millis(w.Since))
		}
		var seq int64
		found := each(t, func(a *wire.Arrival) []any { return []any{&seq, doc{&a.Data}} },
			`select seq, data from events left join deliveries on event = seq and run = $3
			where name = $1 and key = $2 and (step is null or step = $4) order by step is null, seq limit 1`, w.Event, w.Key, w.Run, w.Step)
		if len(found) > 0 {
			arrival = wire.Arrival{Received: true, Data: found[0].Data}
			t.exec(`insert into deliveries (run, event, step) values ($1, $2, $3) on conflict do nothing`, w.Run, seq, w.Step)
		}
	})
	return arrival, err
}

// EventTaken reports whether a step has got the event.
func (s *Store) EventTaken(ctx context.Context, id string) (taken bool, err error) {
	err = s.read(ctx, func(t *tx) {
		taken = t.finds(`select 1 from events join deliveries on event = seq where id = $1 and step <> '' limit 1`, id)
	})
	return taken, err
}

// ReturnEvent frees the event that a step has taken and not used, for any step of its run.
func (s *Store) ReturnEvent(ctx context.Context, w wire.Wait) (wire.None, error) {
	return wire.None{}, s.write(ctx, func(t *tx) {
		t.exec(`delete from deliveries where run = $1 and step = $2 and event in (select seq from events where name = $3 and key = $4)`,
			w.Run, w.Step, w.Event, w.Key)
	})
}

// Wake marks the executions busy that have an event to take, and returns them to be signalled.
func (s *Store) Wake(ctx context.Context) (waiters []wire.Waiter, err error) {
	err = s.write(ctx, func(t *tx) { waiters = t.wake("") })
	return waiters, err
}

func (t *tx) wake(and string, args ...any) []wire.Waiter {
	waiters := each(t, func(s *wire.Waiter) []any { return []any{&s.Run, &s.Part, &s.Execution} },
		`select distinct run, part, execution from waits where exists (
			select 1 from events where name = waits.event and events.key = waits.key
			and not exists (select 1 from deliveries where deliveries.run = waits.run and deliveries.event = seq))`+and, args...)
	for _, waiter := range waiters {
		t.markBusy(waiter.Run, waiter.Part)
	}
	return waiters
}

// Awaited reports whether a run waits for an event of this name.
func (s *Store) Awaited(ctx context.Context, name string) (awaited bool, err error) {
	err = s.read(ctx, func(t *tx) {
		awaited = t.finds(`select 1 from waits where event = $1 limit 1`, name)
	})
	return awaited, err
}
