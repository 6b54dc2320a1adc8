package store_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/storage/store"
	"github.com/bridle/bridle/internal/testing/testkit"
)

const day = 24 * time.Hour

var monday = time.Date(2026, 12, 14, 9, 0, 0, 0, time.UTC)

// atBoth runs a test with the address of a new store of each kind.
func atBoth(t *testing.T, test func(t *testing.T, address string)) {
	t.Parallel()
	t.Run("SQLite", func(t *testing.T) { test(t, filepath.Join(t.TempDir(), "bridle.db")) })
	t.Run("PostgreSQL", func(t *testing.T) { test(t, testkit.Postgres(t)) })
}

func onBoth(t *testing.T, test func(t *testing.T, s *store.Store)) {
	atBoth(t, func(t *testing.T, address string) {
		db, err := store.Open(t.Context(), address)
		require.NoError(t, err)
		defer db.Close()
		s := store.New(db)
		require.NoError(t, s.SetClock(t.Context(), monday))
		test(t, s)
	})
}

// must unwraps a result. A panic fails the test.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func running(id string) *wire.Run {
	return &wire.Run{ID: id, Workflow: "pay", Status: wire.Running, StartedAt: monday, Input: value.Object{"supplier": "Müller " + id}}
}

func TestANewerFormatIsRefusedByName(t *testing.T) {
	atBoth(t, func(t *testing.T, address string) {
		db := must(store.Open(t.Context(), address))
		must(db.ExecContext(t.Context(), "insert into bridle_versions (version_id, is_applied) values (999, true)"))
		require.NoError(t, db.Close())

		_, err := store.Open(t.Context(), address)
		assert.ErrorContains(t, err, "a newer Bridle has given it format 999")
	})
}

func TestOfManyClaimsOnARowOneWins(t *testing.T) {
	onBoth(t, func(t *testing.T, s *store.Store) {
		id := wire.RowID{Tool: "erp.pay", Key: "a\x00\xff"}
		for version := range 2 {
			row := must(s.Row(t.Context(), id))
			row.State, row.Args = wire.Claimed, value.Object{"amount": json.Number("12345678901234567890.10"), "note": "\x00"}
			var winners atomic.Int32
			var all sync.WaitGroup
			for range 8 {
				all.Go(func() {
					if must(s.Swap(t.Context(), row)) {
						winners.Add(1)
					}
				})
			}
			all.Wait()

			stored := must(s.Row(t.Context(), id))
			assert.EqualValues(t, 1, winners.Load())
			assert.Equal(t, version+1, stored.Version)
			assert.Equal(t, row.Args, stored.Args)
		}
	})
}

func TestClaimsSideBySideKeepATotal(t *testing.T) {
	onBoth(t, func(t *testing.T, s *store.Store) {
		run := wire.RunFacts{ID: "a"}
		var all sync.WaitGroup
		for i := range 10 {
			row := wire.Row{RowID: wire.RowID{Tool: "erp.pay", Key: fmt.Sprint(i)}, State: wire.Claimed, Owner: run.ID}
			all.Go(func() {
				must(s.SwapIf(t.Context(), wire.Wish{RowID: row.RowID}, row, func(v store.View) bool { return len(v.Writes(run)) < 3 }))
			})
		}
		all.Wait()
		require.NoError(t, s.Look(t.Context(), wire.Wish{}, func(v store.View) { assert.Len(t, v.Writes(run), 3) }))
	})
}

func TestARunFromItsStartToItsEnd(t *testing.T) {
	onBoth(t, func(t *testing.T, s *store.Store) {
		ctx := t.Context()
		waiting := wire.Progress{
			Run: "a", State: running("a"), Part: wire.Part{Idle: true, WakeAt: monday.Add(day)},
			Entries: []wire.Entry{{ID: "1", Kind: wire.EntryStarted, At: monday}, {ID: "2", Kind: wire.EntryWritten, At: monday}},
			Tasks:   []wire.Task{{ID: "t", Run: "a", Kind: wire.ApprovalTask, State: wire.TaskOpen, Roles: []string{"controller"}}},
		}
		for range 2 {
			require.NoError(t, s.Record(ctx, waiting))
		}
		require.NoError(t, s.Begin(ctx, *running("b")))
		assert.Len(t, must(s.Timeline(ctx, "a")), 2)
		assert.Len(t, must(s.Runs(ctx, api.RunFilter{Status: wire.Waiting, Search: "MÜLLER", Limit: 5})), 1)
		for role, want := range map[string]int{"controller": 1, "control": 0, wire.Admin: 1} {
			_, total, err := s.Tasks(ctx, api.TaskFilter{For: &wire.Decider{ID: wire.PersonIDOf("anna"), Name: "anna", Roles: []string{role}}, Limit: 5})
			require.NoError(t, err)
			assert.Equal(t, want, total, role)
		}
		assert.Equal(t, []store.TaskCount{{Kind: "approval", N: 1}}, must(s.Counts(ctx)).Tasks)

		require.NoError(t, s.SetClock(ctx, monday.Add(2*day)))
		assert.Equal(t, wire.Running, must(s.Run(ctx, "a")).Status, "its timer is due")
		require.NoError(t, s.Cancelling(ctx, "a", api.CancelRequest{}, wire.Entry{ID: "cancel"}))
		assert.Equal(t, []string{"a"}, must(s.BeingCancelled(ctx)))

		ended := running("a")
		ended.Status = wire.RunCancelled
		require.NoError(t, s.Record(ctx, wire.Progress{Run: "a", State: ended}))
		assert.Empty(t, must(s.Inbox(ctx)))
		assert.Equal(t, wire.EntryWritten, last(must(s.Audit(ctx, 0, time.Time{}, 5))).Kind)
		var newestFirst []wire.Status
		require.NoError(t, s.Journals(ctx, "pay", monday, func(run wire.Run) { newestFirst = append(newestFirst, run.Status) }))
		assert.Equal(t, []wire.Status{wire.Running, wire.RunCancelled}, newestFirst)
	})
}

func last[T any](all []T) T { return all[len(all)-1] }

func TestAnEventReachesEachRunOnce(t *testing.T) {
	onBoth(t, func(t *testing.T, s *store.Store) {
		ctx, wait := t.Context(), wire.Wait{Run: "a", Step: "first", Event: "goods", Key: "7"}
		require.NoError(t, s.Record(ctx, wire.Progress{Run: "a", State: running("a"), Waits: []wire.Wait{wait}}))
		for range 2 {
			assert.Len(t, must(s.AddEvent(ctx, wire.Event{ID: "e", Name: "goods", Key: "7", Data: "here"})), 1)
		}
		for range 2 {
			assert.Equal(t, "here", must(s.TakeEvent(ctx, wait)).Data)
		}
		assert.Empty(t, must(s.Wake(ctx)))
		wait.Step = "second"
		assert.False(t, must(s.TakeEvent(ctx, wait)).Received)
		wait.Run = "b"
		assert.True(t, must(s.TakeEvent(ctx, wait)).Received)

		wait.Run, wait.Since = "c", time.Now().Add(time.Hour)
		require.NoError(t, s.Record(ctx, wire.Progress{Run: "c", State: running("c"), Waits: []wire.Wait{wait}}))
		assert.False(t, must(s.TakeEvent(ctx, wait)).Received)
		assert.Empty(t, must(s.Wake(ctx)))
	})
}

func TestOneWorkerTellsOfATask(t *testing.T) {
	onBoth(t, func(t *testing.T, s *store.Store) {
		ctx := t.Context()
		require.NoError(t, s.Post(ctx, wire.Task{ID: "t", State: wire.TaskOpen, Standalone: true}))
		alert := last(must(s.UntoldTasks(ctx, "mail", "2026-12-14", 5)))
		assert.True(t, must(s.Telling(ctx, "mail", alert, time.Minute)))
		assert.False(t, must(s.Telling(ctx, "mail", alert, time.Minute)))

		require.NoError(t, s.SetClock(ctx, monday.Add(time.Hour)))
		assert.True(t, must(s.Telling(ctx, "mail", alert, time.Minute)), "the first never finished")
		require.NoError(t, errors.Join(s.Told(ctx, "mail", alert), s.SetClock(ctx, monday.Add(day))))
		assert.Empty(t, must(s.UntoldTasks(ctx, "mail", "2026-12-15", 5)))
	})
}

func TestEachFailureOfARunIsToldOnceWhileItIsNews(t *testing.T) {
	onBoth(t, func(t *testing.T, s *store.Store) {
		ctx := t.Context()
		record := func(id string, round int, status wire.Status) {
			run := running(id)
			run.Round, run.Status = round, status
			require.NoError(t, s.Record(ctx, wire.Progress{Run: id, Round: round, State: run}))
		}
		tell := func(channel string) (runs []string) {
			for _, alert := range must(s.UntoldFailures(ctx, channel, 5)) {
				require.True(t, must(s.Telling(ctx, channel, alert, time.Minute)))
				require.NoError(t, s.Told(ctx, channel, alert))
				runs = append(runs, alert.Run.ID)
			}
			return runs
		}
		for _, status := range []wire.Status{wire.Running, wire.Completed, wire.RunCancelled} {
			record(string(status), 0, status)
		}
		record("a", 0, wire.RunFailed)
		record("retried", 0, wire.RunFailed)
		record("retried", 1, wire.Running)
		assert.Equal(t, []string{"a"}, tell("mail"))
		assert.Empty(t, tell("mail"))

		record("a", 1, wire.RunFailed)
		assert.Equal(t, []string{"a"}, tell("mail"), "its retry has failed too")

		require.NoError(t, s.SetClock(ctx, monday.Add(6*day)))
		assert.Equal(t, []string{"a"}, tell("chat"))
		require.NoError(t, s.SetClock(ctx, monday.Add(8*day)))
		assert.Empty(t, tell("pager"))
	})
}

func TestASessionEnds(t *testing.T) {
	onBoth(t, func(t *testing.T, s *store.Store) {
		ctx := t.Context()
		assert.True(t, must(s.AddUser(ctx, store.User{Name: "anna"}, "hash", wire.Entry{ID: "1"})))
		assert.False(t, must(s.AddUser(ctx, store.User{Name: "Anna"}, "hash", wire.Entry{ID: "2"})))
		require.NoError(t, s.ChangeAccounts(ctx, func(accounts store.Accounts) {
			accounts.AddToken("session", "anna", monday.Add(time.Hour))
			accounts.AddToken("token", "anna", time.Time{})
		}))
		assert.Equal(t, "anna", must(s.Bearer(ctx, "session")).Name)

		require.NoError(t, s.SetClock(ctx, monday.Add(day)))
		assert.Empty(t, must(s.Bearer(ctx, "session")).Name)
		assert.Equal(t, "anna", must(s.Bearer(ctx, "token")).Name)
		require.NoError(t, s.RemoveUser(ctx, "anna", wire.Entry{ID: "5"}))
		assert.Empty(t, must(s.Bearer(ctx, "token")).Name)
	})
}

func TestRetentionKeepsDocumentsAndWhatOpenRunsNeed(t *testing.T) {
	onBoth(t, func(t *testing.T, s *store.Store) {
		ctx := t.Context()
		old, document := must(s.PutBlob(ctx, []byte("old"))), must(s.PutFile(ctx, []byte("invoice")))
		must(s.PutBlob(ctx, []byte("invoice")))

		open := running("a")
		open.StartedAt = monday.Add(10 * day)
		require.NoError(t, errors.Join(s.SetClock(ctx, open.StartedAt), s.Begin(ctx, *open)))
		needed := must(s.PutBlob(ctx, []byte("needed")))
		kept := func() []string {
			require.NoError(t, s.Prune(ctx, 30*day))
			return slices.DeleteFunc([]string{old, needed, document}, func(hash string) bool {
				_, err := s.Blob(ctx, hash)
				return errors.Is(err, store.ErrNotFound)
			})
		}
		assert.Equal(t, []string{old, needed, document}, kept())
		require.NoError(t, s.SetClock(ctx, monday.Add(100*day)))
		assert.Equal(t, []string{needed, document}, kept())
		open.Status = wire.Completed
		_, err := s.End(ctx, *open)
		require.NoError(t, err)
		assert.Equal(t, []string{document}, kept())
	})
}
