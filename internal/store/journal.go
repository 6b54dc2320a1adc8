package store

import (
	"context"
	"slices"
	"time"

	"github.com/bridle/bridle/internal/value"
	"github.com/bridle/bridle/internal/wire"
)

// Timeline returns a run's journal.
func (s *Store) Timeline(ctx context.Context, run string) (entries []wire.Entry, err error) {
	err = s.read(ctx, func(t *tx) {
		entries = each(t, docColumn[wire.Entry], `select doc from entries where run = $1 order by seq`, run)
	})
	return entries, err
}

// Note adds to a run's journal from outside it.
func (s *Store) Note(ctx context.Context, run string, entry wire.Entry) error {
	return s.write(ctx, func(t *tx) { t.putEntry(run, entry) })
}

func (t *tx) putEntry(run string, entry wire.Entry) {
	t.exec(`insert into entries (id, run, audited, at, doc) values ($1, $2, $3, $4, $5) on conflict (id) do update set audited = $3, at = $4, doc = $5`,
		entry.ID, run, slices.Contains(wire.Audited, entry.Event), millis(entry.At), value.JSON(entry))
}

// Audit returns, in order, up to limit records that follow the one with the number.
func (s *Store) Audit(ctx context.Context, after int64, since time.Time, limit int) (records []wire.AuditRecord, err error) {
	err = s.read(ctx, func(t *tx) {
		records = each(t, func(r *wire.AuditRecord) []any { return []any{&r.Seq, &r.Run, doc{&r.Entry}} },
			`select seq, run, doc from entries where audited and seq > $1 and at >= $2 order by seq limit $3`, after, millis(since), limit)
	})
	return records, err
}
