package store

import (
	"context"
	"fmt"
	"time"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// notMoving is a condition on runs. Between two legs a run has no execution in Temporal, and yet has not ended.
const notMoving = ` and not exists (select 1 from moves where moves.run = runs.id)`

// parkedAt is the time of a move whose run is parked. Nobody is at work on such a one, so it counts as old.
const parkedAt = `0`

// BeginMove stores a move. It reports false if the run has left that leg, is ending or is moving already.
func (s *Store) BeginMove(ctx context.Context, move wire.Move) (begun bool, err error) {
	err = s.write(ctx, func(t *tx) {
		// The update locks the row against a cancel at the same moment.
		begun = t.exec(`update runs set leg = leg where id = $1 and leg = $2 and status = 'running' and not cancelling`, move.Run, move.Leg) &&
			t.exec(`insert into moves (run, leg, at, doc) values ($1, $2, `+now+`, $3) on conflict do nothing`, move.Run, move.Leg, value.JSON(move))
	})
	return begun, err
}

// DropMove forgets a move that has nothing left to do.
func (s *Store) DropMove(ctx context.Context, move wire.Move) error {
	return s.write(ctx, func(t *tx) { t.exec(`delete from moves where run = $1 and leg = $2`, move.Run, move.Leg) })
}

// IsMoving reports whether a run has a move whose new leg has yet to be heard of.
func (s *Store) IsMoving(ctx context.Context, id string) (moving bool, err error) {
	err = s.read(ctx, func(t *tx) { moving = t.finds(`select 1 from moves where run = $1`, id) })
	return moving, err
}

// Moves lists those that were begun at least that long ago, and those of parked runs.
func (s *Store) Moves(ctx context.Context, age time.Duration) (moves []wire.Move, err error) {
	err = s.read(ctx, func(t *tx) {
		moves = each(t, docColumn[wire.Move], `select doc from moves where at <= `+now+` - $1 order by at`, age.Milliseconds())
	})
	return moves, err
}

// A Handover is what the store must know between two legs of a run.
type Handover struct {
	Next wire.Start
	// Unrecorded is what the executions of the leg that has ended could no longer say.
	Unrecorded []wire.Progress
	// Closed are the incidents that the move has decided, and Entries tell of the move.
	Closed  []wire.Task
	Entries []wire.Entry
}

// HandOver puts a run on its next leg, just before that starts. Its open tasks belong to no execution until the
// leg takes them up. It reports false if the move is over, or if the run has ended after all.
func (s *Store) HandOver(ctx context.Context, move wire.Move, h Handover) (wanted bool, err error) {
	err = s.write(ctx, func(t *tx) {
		run := h.Next.Record()
		wanted = t.exec(`update runs set leg = $3, doc = $4, incarnation = '' where id = $1 and status = 'running'
			and exists (select 1 from moves where moves.run = $1 and moves.leg = $2)`, run.ID, move.Leg, run.Leg, value.JSON(run))
		if !wanted {
			return
		}
		if move.Parks {
			move.Next = t.putBlob([]byte(value.JSON(h.Next)), today)
			t.exec(`update moves set at = `+parkedAt+`, doc = $2 where run = $1`, run.ID, value.JSON(move))
		}
		for _, p := range h.Unrecorded {
			p.Run = run.ID
			t.recordFacts(p)
			t.putCheckpoints(p)
			for _, task := range p.Tasks {
				t.putTask(task, "", "")
			}
		}
		t.clear(run.ID, "")
		t.markBusy(run.ID, "")
		for _, task := range append(h.Closed, h.Next.Carried.Tasks...) {
			t.putTask(task, "", "")
		}
		for _, entry := range h.Entries {
			t.putEntry(run.ID, entry)
		}
	})
	return wanted, err
}

// Unparked lists the open runs that still need the Temporal that they are on.
func (s *Store) Unparked(ctx context.Context) (ids []string, err error) {
	err = s.read(ctx, func(t *tx) { ids = t.unparked() })
	return ids, err
}

func (t *tx) unparked() []string {
	return each(t, column[string], `select id from runs where status = 'running' and not exists (select 1 from moves where moves.run = runs.id and at = `+parkedAt+`)`)
}

// CheckAllParked fails if a run still needs the Temporal that it is on.
func (s *Store) CheckAllParked(ctx context.Context) error { return s.read(ctx, (*tx).checkAllParked) }

func (t *tx) checkAllParked() {
	if open := t.unparked(); len(open) > 0 {
		t.err = fmt.Errorf("run %s has just been started; run the command again", open[0])
	}
}

// CancelledWhileParked lists the moves of the parked runs that were asked to stop.
func (s *Store) CancelledWhileParked(ctx context.Context) (moves []wire.Move, err error) {
	err = s.read(ctx, func(t *tx) {
		moves = each(t, docColumn[wire.Move], `select moves.doc from moves join runs on runs.id = moves.run where at = `+parkedAt+` and cancelling`)
	})
	return moves, err
}

// Parked returns the start of a parked run's next leg.
func (s *Store) Parked(ctx context.Context, move wire.Move) (next wire.Start, _ error) {
	data, err := s.Blob(ctx, move.Next)
	if err == nil {
		err = value.Unmarshal(data, &next)
	}
	return next, err
}
