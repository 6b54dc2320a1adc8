package store

import (
	"context"
	"crypto/rand"
	"time"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

func (t *tx) fact(name string, into any) (known bool) {
	return len(each(t, func(*struct{}) []any { return []any{doc{into}} }, `select doc from facts where name = $1`, name)) > 0
}

func (t *tx) putFact(name string, v any) {
	t.exec(`insert into facts (name, doc) values ($1, $2) on conflict (name) do update set doc = $2`, name, value.JSON(v))
}

// TryWriting fails unless the store can commit a change.
func (s *Store) TryWriting(ctx context.Context) error {
	return s.write(ctx, func(t *tx) { t.putFact("health", rand.Text()) })
}

// NotePolicy keeps a policy. If it follows another, the entry that tell makes of that one goes into the audit trail.
func (s *Store) NotePolicy(ctx context.Context, policy []value.Object, tell func(before []value.Object) wire.Entry) error {
	return s.write(ctx, func(t *tx) {
		var before []value.Object
		known := t.fact("policy", &before)
		if known && value.JSON(before) == value.JSON(policy) {
			return
		}
		t.putFact("policy", policy)
		if known {
			t.putEntry("", tell(before))
		}
	})
}

// DueTimes are what a schedule had before it when its Temporal was given up.
type DueTimes struct {
	// Waiting is the time that had come, and had no run yet.
	Waiting time.Time   `json:"waiting,omitzero"`
	Next    []time.Time `json:"next"`
}

// DueTimes returns what KeepDueTimes was last given.
func (s *Store) DueTimes(ctx context.Context) (map[string]DueTimes, error) {
	bySchedule := map[string]DueTimes{}
	err := s.read(ctx, func(t *tx) { t.fact("due", &bySchedule) })
	return bySchedule, err
}

// KeepDueTimes replaces those of all schedules.
func (s *Store) KeepDueTimes(ctx context.Context, bySchedule map[string]DueTimes) error {
	return s.write(ctx, func(t *tx) { t.putFact("due", bySchedule) })
}
