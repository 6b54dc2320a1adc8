package ledger_test

import (
	"context"
	"regexp"
	"runtime"
	"time"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/ledger"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// A run does with the protocol what the interpreter does. Like that, it acts only on what its history holds, so it can go on from a backup.
type run struct {
	*simulation
	dice
	*record
	store    *store
	replayed int
	inside   bool // an operation, whose parts are not recorded
	stopped  *wire.Failure
}

func (s *simulation) begin(id string, d dice) *run {
	r := &run{simulation: s, dice: d, record: &record{id: id, began: time.Now()}}
	s.locked(func() { r.store, s.store.runs[id] = s.store, r.record })
	return r
}

// recorded does an operation, unless the history has its result. The run dies here if its store is lost.
func recorded[T any](r *run, operation func() T) T {
	if r.inside {
		return operation()
	}
	r.replayed++
	if r.replayed <= len(r.history) {
		return r.history[r.replayed-1].(T)
	}
	r.inside = true
	result, lost := operation(), false
	r.inside = false
	r.locked(func() { r.history, lost = append(r.history, result), r.store.lost })
	if lost {
		runtime.Goexit()
	}
	return result
}

func (r *run) decides(percent int) bool { return recorded(r, func() bool { return r.chance(percent) }) }

// live goes through the run's attempts, each with the key of its day.
func (r *run) live() {
	for again := true; again; again = r.decides(35) {
		w := r.wishing()
		if r.decides(5) { // the write is refused
			ledger.Recall(w, w.write)
			continue
		}
		outcome := ledger.Apply(w, w.write)
		if outcome.Stands() {
			continue
		}
		r.Pause(recorded(r, func() time.Duration { return r.upTo(8 * time.Second) }))
		if r.write.HasUndo && r.decides(45) {
			w = r.worldOf(outcome.Row.RowID)
			_, _ = ledger.Undo(w, w.write, outcome.Row.Generation)
		} else if r.conclude(outcome.Row) {
			return
		}
	}
}

func (r *run) insist() {
	for {
		w := r.wishing()
		if outcome := ledger.Apply(w, w.write); !outcome.Stands() && r.conclude(outcome.Row) {
			return
		}
	}
}

func (r *run) conclude(made wire.Row) (completed bool) {
	w := r.worldOf(made.RowID)
	ledger.Confirm(w, w.write)
	if !ledger.Holds(w.Row(), wire.Effect{Generation: made.Generation}) {
		return false
	}
	return recorded(r, func() bool {
		r.locked(func() { r.completed, r.result = true, made.Result })
		return true
	})
}

func (r *run) wishing() *world {
	r.stopped = nil
	rule := r.rules[recorded(r, func() int { return r.IntN(len(r.rules)) })]
	key, _ := rule.KeyOf(r.write.Args)
	w := r.worldOf(wire.RowID{Tool: "pay", Key: key})
	w.rule = rule
	return w
}

func (r *run) worldOf(id wire.RowID) *world {
	w := &world{run: r, write: r.write}
	if id.IsUndo() {
		w.write = r.undo
	}
	w.write.RowID, w.write.Owner, w.write.OwnerBegan = id, r.id, r.began
	return w
}

// A world implements ledger.World, for the write or for its undo.
type world struct {
	*run
	write ledger.Write
	rule  *wire.KeyRule
}

func (w *world) rows(d dice) rows {
	wish := wire.Wish{RowID: w.write.RowID, Rule: w.rule, Run: w.id, Args: w.write.Args}
	return rows{simulation: w.simulation, dice: d, store: w.store, wish: wish}
}

func (w *world) Row() wire.Row {
	rows := w.rows(w.dice)
	return recorded(w.run, func() wire.Row { return rows.find(rows.wish) })
}

func (w *world) Swap(row wire.Row) bool {
	return recorded(w.run, func() bool {
		won, _ := w.rows(w.dice).Swap(context.Background(), row)
		return won
	})
}

func (w *world) Check(value.Object) ledger.Sighting {
	return recorded(w.run, func() (seen ledger.Sighting) {
		defer w.dawdle()
		w.dawdle()
		if w.chance(15) {
			return ledger.Sighting{Failure: wire.Fail(wire.Unavailable, "test", "the check is down")}
		}
		w.locked(func() { seen = w.target.look() })
		return seen
	})
}

// Send gives up on an activity that goes on as a zombie.
func (w *world) Send(claim wire.Claim) wire.SendResult {
	return recorded(w.run, func() wire.SendResult {
		done, activity := make(chan wire.SendResult, 1), w.rows(w.fork())
		activity.mortal = true
		deliver := func(ctx context.Context, key string) (any, *wire.Failure) {
			return activity.deliver(ctx, func() string { return w.land(key) })
		}
		w.wg.Go(func() {
			activity.dawdle()
			if receipt, err := ledger.Send(context.Background(), activity, claim, deliver); err == nil {
				done <- receipt
			}
		})
		select {
		case receipt := <-done:
			return receipt
		case <-time.After(w.upTo(3 * timeout)):
			return wire.SendResult{Failure: wire.Fail(wire.Timeout, "test", "the worker was lost").Maybe()}
		}
	})
}

func (r rows) deliver(ctx context.Context, land func() string) (any, *wire.Failure) {
	deadline, _ := ctx.Deadline()
	switch roll := r.IntN(100); {
	case roll < 15:
		return nil, wire.Fail(wire.RateLimited, "test", "refused")
	case roll < 30:
		return nil, wire.Fail(wire.Unavailable, "test", "the request was lost").Maybe()
	case roll < 45:
		land()
		return nil, wire.Fail(wire.Unavailable, "test", "the reply was lost").Maybe()
	case roll < 70:
		late := r.upTo(time.Until(deadline) + settle)
		r.wg.Go(func() {
			time.Sleep(late)
			land()
		})
		return nil, wire.Fail(wire.Timeout, "test", "it lands late").Maybe()
	default:
		return land(), nil
	}
}

var freshGeneration = regexp.MustCompile(`\d{8}`)

func (w *world) land(key string) (answer string) {
	if w.mutation == noFreshKeys {
		key = freshGeneration.ReplaceAllString(key, "0")
	}
	w.locked(func() {
		switch answer = w.target.answered[key]; {
		case answer != "" && w.write.Idempotent:
		case w.write.IsUndo():
			answer = w.target.takeBack(w.write.Args["id"])
		default:
			answer = w.target.make()
		}
		w.target.answered[key] = answer
	})
	return answer
}

func (w *world) Undo(row wire.Row) *wire.Failure {
	undo := w.worldOf(wire.RowID{Tool: "cancel", Key: wire.UndoKey(row)})
	undo.write.Args, undo.write.NewSince = value.Object{"id": row.Result}, ledger.StandsSince(row)
	return ledger.Apply(undo, undo.write).Failure
}

// Ask is a person who looks in the target and tells the truth.
func (w *world) Ask(row wire.Row, _ ledger.Doubt, moot func() bool) *wire.Decision {
	return recorded(w.run, func() *wire.Decision {
		w.dawdle()
		if w.chance(50) && moot() {
			return nil
		}
		defer w.dawdle()
		var seen ledger.Sighting
		w.locked(func() {
			if seen = w.target.look(); row.IsUndo() {
				seen = ledger.Sighting{Found: w.target.answered[ledger.IdempotencyKey(row)] != ""}
			}
		})
		if seen.Found && (row.State != wire.Applied || w.Same(row, seen.Result)) {
			return &wire.Decision{Action: wire.MarkApplied, Input: seen.Result}
		}
		return &wire.Decision{Action: wire.MarkNotApplied}
	})
}

func (w *world) Stopped() *wire.Failure {
	if w.write.IsUndo() {
		return nil
	}
	if w.decides(2) {
		w.stopped = wire.Fail(wire.Cancelled, "test", "cancelled")
	}
	return w.stopped
}

func (r *run) Pause(d time.Duration) {
	recorded(r, func() bool {
		time.Sleep(d)
		return true
	})
}

func (w *world) Retry(*wire.Failure) bool           { return w.Stopped() == nil && w.decides(85) }
func (w *world) Guard() ledger.Obstacle             { return ledger.Obstacle{} }
func (w *world) UsedElsewhere(wire.Row) bool        { return false }
func (w *world) Same(row wire.Row, result any) bool { return row.Result == result }
func (w *world) IsOtherStep(string) bool            { return false }
func (w *world) Note(message.Message)               {}
