package workflows_test

import (
	"flag"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/storage/store"
)

const quickShare = 100

var (
	histories = flag.Uint64("histories", quickShare, "how many seeds the simulation tries")
	onlySeed  = flag.Uint64("seed", 0, "the one seed that the simulation tries, and whose story it tells")
)

// seedsOf leaves the race detector a tenth of the seeds.
func seedsOf(all uint64) uint64 {
	if testing.Short() {
		return all / 10
	}
	return all
}

// TestRandomHistories runs random workflows through the real engine, interpreter, activities and store.
// Only Temporal's server, the target and the people are stand-ins.
func TestRandomHistories(t *testing.T) {
	t.Parallel()
	first, last := uint64(1), seedsOf(*histories)
	if *onlySeed > 0 {
		first, last = *onlySeed, *onlySeed
	}
	empty, seen := emptyStore(t), &coverage{counts: map[happening]int{}}
	t.Cleanup(func() {
		t.Logf("what happened: %s", value.JSON(seen.counts))
		if last-first+1 >= quickShare && !t.Failed() {
			for _, wanted := range happenings {
				assert.Positive(t, seen.counts[wanted], "%s in no history", wanted)
			}
		}
	})
	for seed := first; seed <= last; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			h := newHistory(t, seed, empty, seen)
			defer func() {
				if t.Failed() || *onlySeed > 0 {
					t.Logf("go test ./workflows -run TestRandomHistories -v -seed %d\n%s", seed, strings.Join(h.story, "\n"))
				}
			}()
			h.play()
		})
	}
}

// In this history a restored run is migrated just after its write was rejected, while it looks for that write in the target.
func TestARejectionOutlastsAMigrationAfterARestore(t *testing.T) {
	t.Parallel()
	h := newHistory(t, 9599, emptyStore(t), &coverage{counts: map[happening]int{}})
	h.play()
	assert.Contains(t, strings.Join(h.story, "\n"), "try again once that is over")
}

// emptyStore returns the file of a store whose clock is a row, which is cheaper to set than a view.
func emptyStore(t *testing.T) []byte {
	file := filepath.Join(t.TempDir(), "empty.db")
	db, err := store.Open(t.Context(), file)
	require.NoError(t, err)
	_, err = db.ExecContext(t.Context(), `drop view clock; create table clock (now integer not null); insert into clock values (0)`)
	require.NoError(t, err)
	require.NoError(t, db.Close())
	content, err := os.ReadFile(file)
	require.NoError(t, err)
	return content
}

// A happening is something that the simulation is there to try.
type happening string

var happenings = []happening{
	"completed", "failed", "cancelled", "resumed", "skipped", "migrated", "retried", "retried anew", "cancelled without undo",
	"key edited", "restored", "paid in a gap", "voided", "landed late", "reply lost", "outage", "refused",
}

// coverage keeps a simulation that tries nothing from passing.
type coverage struct {
	mu     sync.Mutex
	counts map[happening]int
}

func (c *coverage) count(what happening) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.counts[what]++
}

type dice struct{ *rand.Rand }

// diceFor gives each subject dice of its own, so that its fate does not depend on which of two branches comes first.
func diceFor(seed uint64, subject ...any) dice {
	hash := fnv.New64a()
	_, _ = fmt.Fprintln(hash, subject...)
	return dice{rand.New(rand.NewPCG(seed, hash.Sum64()))}
}

func (d dice) chance(percent int) bool { return d.IntN(100) < percent }

func oneOf[T any](d dice, choices ...T) T { return choices[d.IntN(len(choices))] }
