package ledger_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/ledger"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
)

const (
	schedules = 3000
	timeout   = 2 * time.Second
	settle    = 3 * time.Second
)

func TestRandomFaultsLeaveOneEffect(t *testing.T) {
	for seed := range uint64(schedules) {
		require.NoError(t, simulate(t, seed, mutation{}), "seed %d", seed)
	}
}

func TestTheSimulationCatchesAWeakerProtocol(t *testing.T) {
	for name, m := range map[string]mutation{"no settle wait": {noSettleWait: true}, "no compare-and-swap": {noCompare: true}} {
		t.Run(name, func(t *testing.T) {
			var violation error
			for seed := uint64(0); seed < schedules && !errors.Is(violation, errTwice); seed++ {
				violation = simulate(t, seed, m)
			}
			require.ErrorIs(t, violation, errTwice)
		})
	}
}

type mutation struct{ noSettleWait, noCompare bool }

var errTwice = errors.New("the write happened twice")

// A simulation is one row, its target, and up to four runs that want the write.
// Time is virtual, and every operation takes a random share of it.
type simulation struct {
	mutation
	write ledger.Write
	wg    sync.WaitGroup

	mu        sync.Mutex
	row       wire.Row
	effects   map[string]bool // that are live, by id
	byKey     map[string]string
	landed    int
	relied    bool // a run has completed on the write
	violation error
}

func simulate(t *testing.T, seed uint64, m mutation) error {
	t.Helper()
	s := &simulation{mutation: m, effects: map[string]bool{}, byKey: map[string]string{}, row: wire.Row{State: wire.Free}}
	synctest.Test(t, func(*testing.T) {
		d := dice{rand.New(rand.NewPCG(seed, 0))}
		s.write = ledger.Write{Args: value.Object{"amount": "1"}, Timeout: timeout, Settle: settle, HasCheck: d.chance(60), Idempotent: d.chance(25)}
		s.write.CheckFirst = s.write.HasCheck && d.chance(20)
		for i := range 1 + d.IntN(4) {
			r := &run{simulation: s, dice: d.fork(), owner: fmt.Sprint("run-", i)}
			s.wg.Go(r.live)
		}
		s.wg.Wait()
	})
	switch {
	case s.violation != nil:
		return s.violation
	case s.relied && len(s.effects) == 0:
		return errors.New("a run completed, but its write is not there")
	case s.row.State == wire.Undoing && s.row.Shared && len(s.effects) == 1 && !s.relied: // left to the next run
		return nil
	case s.row.State != map[int]wire.RowState{0: wire.Free, 1: wire.Applied}[len(s.effects)]:
		return fmt.Errorf("the row is %s, with %d effects", s.row.State, len(s.effects))
	default:
		return nil
	}
}

func (s *simulation) locked(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
}

// land is the target, which honours a key only if the write is idempotent.
func (s *simulation) land(key string) (id string) {
	s.locked(func() {
		id = s.byKey[key]
		if id != "" && s.write.Idempotent {
			return
		}
		s.landed++
		id = fmt.Sprint("effect-", s.landed)
		s.byKey[key], s.effects[id] = id, true
		if len(s.effects) > 1 {
			s.violation = errTwice
		}
	})
	return id
}

func (s *simulation) look() (seen ledger.Sighting) {
	s.locked(func() {
		for id := range s.effects {
			seen = ledger.Sighting{Found: true, Result: id}
		}
	})
	return seen
}

// dice belong to one goroutine, so a seed always gives the same schedule.
type dice struct{ *rand.Rand }

func (d dice) fork() dice              { return dice{rand.New(rand.NewPCG(d.Uint64(), 0))} }
func (d dice) chance(percent int) bool { return d.IntN(100) < percent }

func (d dice) upTo(longest time.Duration) time.Duration {
	return time.Duration(d.Int64N(int64(longest)))
}

// dawdle is usually brief, and sometimes outlasts every timeout.
func (d dice) dawdle() {
	if d.chance(5) {
		time.Sleep(d.upTo(4 * (timeout + settle)))
	}
	time.Sleep(d.upTo(100 * time.Millisecond))
}

// rows is the store as one process sees it, until that process dies.
type rows struct {
	*simulation
	dice
	mortal bool
}

var errKilled = errors.New("killed")

func (r rows) Row(context.Context, wire.RowID) (row wire.Row, _ error) {
	r.dawdle()
	r.locked(func() { row = r.row })
	row.ReadAt = time.Now()
	if r.noSettleWait {
		row.SettledAt = row.ReadAt
	}
	r.dawdle()
	return row, nil
}

func (r rows) Claim(ctx context.Context, row wire.Row) (bool, error) { return r.Swap(ctx, row) }

func (r rows) Swap(_ context.Context, row wire.Row) (won bool, _ error) {
	r.dawdle()
	if r.mortal && r.chance(10) {
		return false, errKilled
	}
	r.locked(func() {
		won = row.Version == r.row.Version || r.noCompare
		if won {
			row.Version = r.row.Version + 1
			r.row = row
		}
	})
	r.dawdle()
	if r.mortal && r.chance(5) {
		return false, errKilled
	}
	return won, nil
}

// A run implements ledger.World.
type run struct {
	*simulation
	dice
	owner   string
	stopped *wire.Failure
}

func (r *run) live() {
	time.Sleep(r.upTo(10 * time.Second))
	write := r.write
	write.Owner = r.owner
	for reset := true; reset; reset = r.chance(15) {
		r.stopped = nil
		outcome := ledger.Apply(r, write)
		row, failure := outcome.Row, outcome.Failure
		if failure != nil {
			continue
		}
		if r.chance(30) {
			_, _ = ledger.Undo(r, write, row.Generation)
			continue
		}
		if ledger.Holds(r.Row(), wire.Effect{Generation: row.Generation}) {
			r.locked(func() { r.relied = true })
			return
		}
	}
}

func (r *run) Row() wire.Row {
	row, _ := rows{r.simulation, r.dice, false}.Row(context.Background(), wire.RowID{})
	return row
}

func (r *run) Swap(row wire.Row) bool {
	won, _ := rows{r.simulation, r.dice, false}.Swap(context.Background(), row)
	return won
}

func (r *run) Check(value.Object) ledger.Sighting {
	defer r.dawdle()
	r.dawdle()
	if r.chance(15) {
		return ledger.Sighting{Failure: wire.Fail(wire.Unavailable, "test", "the check is down")}
	}
	return r.look()
}

// Send gives up on an activity that goes on as a zombie.
func (r *run) Send(claim wire.Claim) wire.SendResult {
	done, activity := make(chan wire.SendResult, 1), rows{r.simulation, r.fork(), true}
	r.wg.Go(func() {
		activity.dawdle()
		if receipt, err := ledger.Send(context.Background(), activity, claim, activity.deliver); err == nil {
			done <- receipt
		}
	})
	select {
	case receipt := <-done:
		return receipt
	case <-time.After(r.upTo(3 * timeout)):
		return wire.SendResult{Failure: wire.Fail(wire.Timeout, "test", "the worker was lost").Maybe()}
	}
}

func (r rows) deliver(ctx context.Context, key string) (any, *wire.Failure) {
	deadline, _ := ctx.Deadline()
	switch roll := r.IntN(100); {
	case roll < 15:
		return nil, wire.Fail(wire.RateLimited, "test", "refused")
	case roll < 30:
		return nil, wire.Fail(wire.Unavailable, "test", "the request was lost").Maybe()
	case roll < 45:
		r.land(key)
		return nil, wire.Fail(wire.Unavailable, "test", "the reply was lost").Maybe()
	case roll < 70:
		late := r.upTo(time.Until(deadline) + settle)
		r.wg.Go(func() {
			time.Sleep(late)
			r.land(key)
		})
		return nil, wire.Fail(wire.Timeout, "test", "it lands late").Maybe()
	default:
		return r.land(key), nil
	}
}

func (r *run) Undo(row wire.Row) *wire.Failure {
	r.dawdle()
	var untouched bool // an undo is itself a write, which is not reported as failed once it has happened
	r.locked(func() { untouched = r.effects[value.Text(row.Result)] })
	if untouched && r.chance(20) {
		r.dawdle()
		return wire.Fail(wire.Rejected, "test", "the undo was refused")
	}
	r.locked(func() { delete(r.effects, value.Text(row.Result)) })
	r.dawdle()
	return nil
}

// Ask is a person who looks in the target and tells the truth.
func (r *run) Ask(_ wire.Row, _ ledger.Doubt, moot func() bool) *wire.Decision {
	r.dawdle()
	if r.chance(50) && moot() {
		return nil
	}
	defer r.dawdle()
	if seen := r.look(); seen.Found {
		return &wire.Decision{Action: wire.MarkApplied, Input: seen.Result}
	}
	return &wire.Decision{Action: wire.MarkNotApplied}
}

func (r *run) Stopped() *wire.Failure {
	if r.chance(3) {
		r.stopped = wire.Fail(wire.Cancelled, "test", "cancelled")
	}
	return r.stopped
}

func (r *run) Retry(*wire.Failure) bool    { return r.stopped == nil && r.chance(85) }
func (r *run) Guard() ledger.Obstacle      { return ledger.Obstacle{} }
func (r *run) Pause(d time.Duration)       { time.Sleep(d) }
func (r *run) UsedElsewhere(wire.Row) bool { return false }
func (r *run) Same(wire.Row, any) bool     { return true }
func (r *run) Note(message.Message)        {}
