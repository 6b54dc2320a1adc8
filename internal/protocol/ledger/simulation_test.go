package ledger_test

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/ledger"
	"github.com/bridle/bridle/internal/protocol/wire"
)

var schedules = flag.Uint64("schedules", 3000, "how many seeds the simulation tries")

const (
	timeout = 2 * time.Second
	settle  = 3 * time.Second
)

func TestRandomFaultsLeaveOneEffect(t *testing.T) {
	for seed := range *schedules {
		require.NoError(t, simulate(t, seed, intact), "seed %d", seed)
	}
}

// A mutation takes one safeguard out of the protocol.
type mutation string

const (
	intact         mutation = ""
	noSettleWait   mutation = "no settle wait"
	noCompare      mutation = "no compare-and-swap"
	noSharing      mutation = "no mark on a shared write"
	noAliases      mutation = "no aliases for an edited key"
	noSiblings     mutation = "no look at the other keys of a write that was found"
	noRestoreMark  mutation = "no mark on a restored ledger"
	noConfirming   mutation = "no doubt of a restored write"
	noRestoreWait  mutation = "no settle wait after a restore"
	noFreshKeys    mutation = "no new idempotency keys after a restore"
	noRestoreFence mutation = "no fence against what was read before the backup"
)

var (
	errTwice = errors.New("the write happened twice")
	errLost  = errors.New("a run completed, but its write is not there")
)

func TestTheSimulationCatchesAWeakerProtocol(t *testing.T) {
	for m, want := range map[mutation]error{
		noSettleWait: errTwice, noCompare: errTwice, noSharing: errLost, noAliases: errTwice, noSiblings: errLost,
		noRestoreMark: errTwice, noConfirming: errLost, noRestoreWait: errTwice, noFreshKeys: errLost, noRestoreFence: errTwice,
	} {
		t.Run(string(m), func(t *testing.T) {
			var violation error
			for seed := uint64(0); seed < 10**schedules && !errors.Is(violation, want); seed++ {
				violation = simulate(t, seed, m)
			}
			require.ErrorIs(t, violation, want)
		})
	}
}

// A simulation is one write, its target, and up to four runs that want it. Some have an edited key, and
// the store may be restored from a backup. Time is virtual, and every operation takes a random share of it.
type simulation struct {
	mutation mutation
	write    ledger.Write
	undo     ledger.Write
	rules    []*wire.KeyRule
	wg       sync.WaitGroup

	mu     sync.Mutex
	store  *store // the one that a new run finds
	target target
}

func simulate(t *testing.T, seed uint64, m mutation) (violation error) {
	t.Helper()
	synctest.Test(t, func(*testing.T) {
		time.Sleep(time.Until(time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)))
		d := dice{rand.New(rand.NewPCG(seed, 0))}
		s, restores := newSimulation(d, m)
		for i := range 1 + d.IntN(4) {
			own := d.fork()
			s.wg.Go(func() {
				time.Sleep(own.upTo(15 * time.Second))
				s.begin(fmt.Sprint("run-", i), own).live()
			})
		}
		if restores {
			s.backUpAndRestore(d)
		}
		s.wg.Wait()
		violation = s.audit()

		// Whatever the others have left, a run that insists gets the one write.
		s.wg.Go(s.begin("last", d).insist)
		s.wg.Wait()
		violation = errors.Join(violation, s.audit())
	})
	return violation
}

func newSimulation(d dice, m mutation) (s *simulation, restores bool) {
	s = &simulation{mutation: m, store: newStore(), rules: []*wire.KeyRule{{Key: "${args.reference}"}}}
	s.write = ledger.Write{
		Args: value.Object{"reference": "a"}, Timeout: timeout, Settle: settle,
		HasCheck: d.chance(60), Idempotent: d.chance(35), HasUndo: d.chance(80), UndoSettles: timeout + settle,
	}
	s.write.CheckFirst = s.write.HasCheck && d.chance(30)
	s.undo = ledger.Write{Timeout: timeout, Settle: settle, Idempotent: d.chance(60)}
	s.target = target{answered: map[string]string{}, byReference: d.chance(40)}

	restores = d.chance(50)
	// Such a write rests on its idempotency key alone after a restore, and an edit changes that.
	unguarded := restores && s.write.Idempotent && !s.write.HasCheck && !s.write.HasUndo
	if d.chance(40) && !unguarded {
		s.rules = append(s.rules, &wire.KeyRule{Key: "eur/${args.reference}"})
	}
	return s, restores
}

func (s *simulation) locked(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
}

// backUpAndRestore lets the runs go on after a backup, kills them, and starts those of the backup again from their histories.
func (s *simulation) backUpAndRestore(d dice) {
	var backup *store
	time.Sleep(d.upTo(15 * time.Second))
	s.locked(func() { backup = s.store.clone() })
	time.Sleep(d.upTo(25 * time.Second))
	s.locked(func() {
		s.store.lost, s.store = true, backup
		if s.mutation != noRestoreMark {
			backup.lastRestore = time.Now()
		}
		for _, name := range value.Keys(backup.runs) {
			s.wg.Go((&run{simulation: s, dice: d.fork(), store: backup, record: backup.runs[name]}).live)
		}
	})
}

// audit compares the runs' results and the ledger with the target.
func (s *simulation) audit() error {
	if s.target.twice {
		return errTwice
	}
	for _, record := range s.store.runs {
		if record.completed && record.result != s.target.look().Result {
			return errLost
		}
	}
	applied, unsure := 0, false
	for id := range s.store.rows {
		row := s.store.Row(id)
		// An undo that was taken up and has failed is left to the next run.
		unsure = unsure || row.Unconfirmed || row.State == wire.Undoing && row.Shared
		if row.State != wire.Free && !row.IsUndo() {
			applied++
		}
	}
	if live := len(s.target.live); applied != live && !unsure && s.store.lastRestore.IsZero() && s.mutation != noRestoreMark {
		return fmt.Errorf("the ledger has %d writes, and the target %d", applied, live)
	}
	return nil
}

// A target honours the idempotency key only of a tool that says so.
type target struct {
	live     []string
	made     int
	twice    bool
	answered map[string]string // by idempotency key
	// byReference means that writes have no ids, so an undo takes back whichever is there.
	byReference bool
}

func (t *target) make() (id string) {
	t.made++
	id = fmt.Sprint("effect-", t.made)
	if t.byReference {
		id = "effect"
	}
	t.live, t.twice = append(t.live, id), t.twice || len(t.live) > 0
	return id
}

func (t *target) takeBack(id any) string {
	if len(t.live) > 0 && t.live[0] == id {
		t.live = t.live[1:]
	}
	return "undone"
}

func (t *target) look() ledger.Sighting {
	if len(t.live) == 0 {
		return ledger.Sighting{}
	}
	return ledger.Sighting{Found: true, Result: t.live[0]}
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
