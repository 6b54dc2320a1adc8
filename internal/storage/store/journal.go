package store

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/codec"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// Timeline returns a run's journal.
func (s *Store) Timeline(ctx context.Context, run string) (entries []wire.Entry, err error) {
	err = s.read(ctx, func(t *tx) { entries = t.timeline(run) })
	return entries, err
}

func entryColumns(e *wire.Entry) []any { return []any{doc{e}, &e.ID} }

func (t *tx) timeline(run string) []wire.Entry {
	return each(t, entryColumns, `select doc, id from entries where run = $1 order by seq`, run)
}

// AddEntry adds to a run's journal from outside it.
func (s *Store) AddEntry(ctx context.Context, run string, entry wire.Entry) error {
	return s.write(ctx, func(t *tx) { t.putEntry(run, entry) })
}

// putEntry leaves the id out of the document, of which it would be a third. PostgreSQL compresses by itself.
func (t *tx) putEntry(run string, entry wire.Entry) {
	id := entry.ID
	entry.ID = ""
	text := t.document(run, entry)
	var document any = text
	if !t.postgres {
		if packed, ok := codec.Pack([]byte(text)); ok {
			document = packed
		}
	}
	t.exec(`insert into entries (id, run, audited, at, doc) values ($1, $2, $3, $4, $5) on conflict (id) do update set audited = $3, at = $4, doc = $5`,
		id, run, slices.Contains(api.Audited, entry.Kind), millis(entry.At), document)
}

// Audit returns, in order, up to limit records that follow the one with the number.
func (s *Store) Audit(ctx context.Context, after int64, since time.Time, limit int) (records []api.AuditRecord, err error) {
	err = s.read(ctx, func(t *tx) {
		if t.postgres {
			// Numbers are drawn in one order and committed in another. Waiting for
			// the writers keeps a page from passing a record that shows only later.
			t.exec(`lock table entries in share mode`)
		}
		records = each(t, func(r *api.AuditRecord) []any { return []any{&r.Seq, &r.Run, doc{&r.Entry}, &r.ID} },
			`select seq, run, doc, id from entries where audited and seq > $1 and at >= $2 order by seq limit $3`, after, millis(since), limit)
		starters := map[string]string{"": ""}
		for i, record := range records {
			if _, known := starters[record.Run]; !known {
				starters[record.Run] = t.starter(record.Run)
			}
			records[i].StartedBy = starters[record.Run]
		}
	})
	return records, err
}

func (t *tx) starter(run string) string {
	var head struct {
		StartedBy string `json:"started_by"`
	}
	each(t, func(*struct{}) []any { return []any{doc{&head}} }, `select doc from runs where id = $1`, run)
	return head.StartedBy
}

// MaxStudied is the most runs that Journals yields.
const MaxStudied = 50_000

// Journals calls visit with the newest runs since a time and their timelines, newest first. An empty workflow selects all.
func (s *Store) Journals(ctx context.Context, workflow string, since time.Time, visit func(wire.Run)) error {
	const atOnce = 100 // so that others get their turn at SQLite
	type numbered struct {
		seq int64
		wire.Run
	}
	for before, seen := int64(math.MaxInt64), 0; seen < MaxStudied && ctx.Err() == nil; seen += atOnce {
		var q query
		q.and(`seq < ?`, before)
		q.and(`workflow = ?`, workflow)
		q.and(`started_at >= ?`, millis(since))
		var runs []numbered
		if err := s.read(ctx, func(t *tx) {
			runs = each(t, func(r *numbered) []any { return []any{&r.seq, doc{&r.Run}, &r.Status} },
				`select seq, doc, status from runs where true`+q.where+` order by seq desc`+page(0, atOnce), q.args...)
			for i := range runs {
				runs[i].Timeline = t.timeline(runs[i].ID)
			}
		}); err != nil || len(runs) == 0 {
			return err
		}
		for _, run := range runs {
			before = run.seq
			visit(run.Run)
		}
	}
	return ctx.Err()
}
