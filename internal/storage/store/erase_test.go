package store_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/storage/store"
)

// failLongAgo has runs fail two days before the store's clock.
func failLongAgo(t *testing.T, s *store.Store, runs ...*wire.Run) {
	t.Helper()
	for _, run := range runs {
		run.Status = wire.RunFailed
		require.NoError(t, s.Record(t.Context(), wire.Progress{Run: run.ID, Round: run.Round, State: run}))
	}
	require.NoError(t, s.SetClock(t.Context(), monday.Add(2*day)))
}

func TestAnEventIsErasedWithTheLastRunThatHasTakenIt(t *testing.T) {
	onBoth(t, func(t *testing.T, s *store.Store) {
		must(s.AddEvent(t.Context(), wire.Event{ID: "1", Name: "goods", Key: "A", Data: "Müller"}))
		takes := func(run string, since time.Time) bool {
			return must(s.TakeEvent(t.Context(), wire.Wait{Run: run, Step: "wait", Event: "goods", Key: "A", Since: since})).Received
		}
		failLongAgo(t, s, running("passed"), running("first"), running("second"))
		require.False(t, takes("passed", monday.Add(time.Hour)))
		require.NoError(t, s.Erase(t.Context(), "passed", day))
		require.True(t, takes("first", time.Time{}))
		require.True(t, takes("second", time.Time{}))

		require.NoError(t, s.Erase(t.Context(), "first", day))
		assert.True(t, takes("second", time.Time{}), "as its retry would")
		require.NoError(t, s.Erase(t.Context(), "second", day))
		assert.False(t, takes("later", time.Time{}))
	})
}

func TestErasingTakesTheNotesOfStepsAndLeavesMemory(t *testing.T) {
	onBoth(t, func(t *testing.T, s *store.Store) {
		notes := []wire.Note{{ID: "1", Run: "a", Key: "habits"}, {ID: "2", Run: "a/b", Key: wire.StepNotes("a/b", "look")}, {ID: "3", Run: "a", Key: wire.StepNotes("a", "look")}}
		require.NoError(t, s.Record(t.Context(), wire.Progress{Run: "a", State: running("a"), Notes: notes}))
		failLongAgo(t, s, running("a"))
		require.NoError(t, s.Erase(t.Context(), "a", day))
		assert.Equal(t, notes[:2], must(s.Notes(t.Context(), "")))
	})
}

func TestARunThatIsRetriedAsItIsErasedIsErasedInItsOwnTime(t *testing.T) {
	onBoth(t, func(t *testing.T, s *store.Store) {
		failLongAgo(t, s, running("a"))
		require.NoError(t, s.Erase(t.Context(), "a", day))
		retried := running("a")
		retried.Round, retried.Status = 1, wire.RunFailed
		require.NoError(t, s.Record(t.Context(), wire.Progress{Run: "a", Round: 1, State: retried}))

		require.NoError(t, s.Erase(t.Context(), "a", day))
		assert.False(t, must(s.Run(t.Context(), "a")).Erased)
		require.NoError(t, s.SetClock(t.Context(), monday.Add(4*day)))
		assert.Equal(t, []string{"a"}, must(s.Erasable(t.Context(), "pay", day)))
	})
}

func TestErasingLeavesAFileThatWasGivenAgainForAnotherRun(t *testing.T) {
	onBoth(t, func(t *testing.T, s *store.Store) {
		passport, form := must(s.PutFile(t.Context(), []byte("passport"))), must(s.PutFile(t.Context(), []byte("empty form")))
		run := running("a")
		run.Input = value.Object{"passport": value.Object{"sha256": passport}, "form": value.Object{"sha256": form}}
		failLongAgo(t, s, run)
		must(s.PutFile(t.Context(), []byte("empty form")))

		require.NoError(t, s.Erase(t.Context(), "a", day))
		_, err := s.Blob(t.Context(), passport)
		require.ErrorIs(t, err, store.ErrNotFound)
		assert.Equal(t, "empty form", string(must(s.Blob(t.Context(), form))))
	})
}
