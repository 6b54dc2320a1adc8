package store

import (
	"context"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// Record brings the picture of a run up to date.
func (s *Store) Record(ctx context.Context, p wire.Progress) error {
	return s.write(ctx, func(t *tx) {
		if p.State != nil {
			t.begin(*p.State)
		}
		t.recordFacts(p)
		if t.finds(`select 1 from runs where id = $1 and (round > $2 or leg > $3)`, p.Run, p.Round, p.Leg) {
			return // a straggler from before the run was retried or moved
		}
		if p.Outline != nil { // the first word of a leg
			t.exec(`update runs set outline = $2 where id = $1`, p.Run, t.putFile([]byte(value.JSON(p.Outline))))
			t.exec(`delete from moves where run = $1 and leg < $2`, p.Run, p.Leg)
		}
		if p.About != nil {
			t.describe(p.Run, *p.About)
		}
		t.putCheckpoints(p)
		t.recordParts(p)
		t.recordWaits(p)
		for _, task := range p.Tasks {
			t.putTask(task, p.Part.Name, p.Execution)
		}
		if p.Closing {
			t.exec(`update runs set closing = true where id = $1 and status = 'running'`, p.Run)
		}
		if p.State != nil && p.State.Status.Ended() {
			t.end(*p.State)
		}
	})
}

// recordFacts stores what stays true whatever becomes of the sender.
func (t *tx) recordFacts(p wire.Progress) {
	for _, detached := range p.Started {
		t.begin(detached)
	}
	for _, entry := range p.Entries {
		t.putEntry(p.Run, entry)
	}
	for _, note := range p.Notes {
		t.exec(`insert into notes (id, key, doc) values ($1, $2, $3) on conflict do nothing`, note.ID, note.Key, value.JSON(note))
	}
}

func (t *tx) recordParts(p wire.Progress) {
	if p.Part.Name == "" {
		// A new incarnation of a run that had ended was reset in Temporal.
		t.exec(`update runs set incarnation = $2, status = 'running', cancelling = cancelling and incarnation = ''
			where id = $1 and incarnation <> $2`, p.Run, p.Incarnation)
		t.markBusy(p.Run, "")
	}
	t.exec(`update parts set idle = $3, wake_at = $4 where run = $1 and name = $2`, p.Run, p.Part.Name, p.Part.Idle, millis(p.Part.WakeAt))
	for _, name := range p.Busy {
		t.markBusy(p.Run, name)
	}
	for _, name := range p.Ended {
		t.clear(p.Run, name)
	}
}

func (t *tx) markBusy(run, part string) {
	t.exec(`insert into parts (run, name) values ($1, $2) on conflict (run, name) do update set idle = false`, run, part)
}

// clear removes what is left of a part and of those below it.
func (t *tx) clear(run, part string) {
	within := func(column string) string {
		return ` where run = $1 and substr(` + column + ` || '/', 1, length($2) + 1) = $2 || '/'`
	}
	t.exec(`delete from parts`+within("name"), run, part)
	t.exec(`delete from waits`+within("part"), run, part)
	t.exec(`update tasks set state = 'withdrawn'`+within("part")+` and state = 'open' and not standalone`, run, part)
}

func (t *tx) recordWaits(p wire.Progress) {
	for _, w := range p.Waits {
		t.exec(`insert into waits (run, step, part, execution, event, key, doc) values ($1, $2, $3, $4, $5, $6, $7)
			on conflict (run, step) do update set part = $3, execution = $4, event = $5, key = $6, doc = $7`,
			p.Run, w.Step, p.Part.Name, p.Execution, w.Event, w.Key, value.JSON(w))
	}
	for _, step := range p.Woken {
		t.exec(`delete from waits where run = $1 and step = $2`, p.Run, step)
	}
}
