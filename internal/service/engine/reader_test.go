package engine

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/service/people"
	"github.com/bridle/bridle/internal/service/veil"
	"github.com/bridle/bridle/internal/storage/datadir"
)

func TestASearchPagesThroughWhatThePersonSees(t *testing.T) {
	records := newRunner(t, nil).records
	records.secrecy.Store(&map[string]plan.Secrecy{"raise": {Marks: []schema.Mark{{Field: "grade", Roles: []string{"hr"}}}}})
	for i, field := range []string{"team", "grade", "team", "team", "grade", "grade"} {
		id := fmt.Sprint(i)
		run := &wire.Run{ID: id, Workflow: "raise", Status: wire.Running, Input: value.Object{field: "senior"}}
		task := wire.Task{ID: "t-" + id, Run: id, State: wire.TaskOpen}
		require.NoError(t, records.store.Record(t.Context(), wire.Progress{Run: id, State: run, Tasks: []wire.Task{task}}))
	}
	reader := newReader(records, nil, people.Named("otto"))
	for offset, want := range []string{"23", "02", "0", ""} {
		runs, err := reader.Runs(t.Context(), api.RunFilter{Search: "senior", Offset: offset, Limit: 2})
		require.NoError(t, err)
		var ids string
		for _, run := range runs {
			ids += run.ID
		}
		assert.Equal(t, want, ids)
	}
	tasks, total, err := reader.Tasks(t.Context(), api.TaskFilter{Search: "senior", Offset: 1, Limit: 1})
	require.NoError(t, err)
	assert.Equal(t, []any{3, "t-2"}, []any{total, tasks[0].ID})
}

func TestADetachedRunKeepsTheSecretsOfAnErasedOne(t *testing.T) {
	records := newRunner(t, nil).records
	records.secrecy.Store(&map[string]plan.Secrecy{"raise": {Marks: []schema.Mark{{Field: "grade", Roles: []string{"hr"}}}}})
	parent := &wire.Run{ID: "a", Workflow: "raise", Status: wire.Completed, Input: value.Object{"grade": "senior"}}
	child := wire.Run{ID: "b", Workflow: "letter", Parent: "a", Input: value.Object{"text": "You are senior now."}}
	require.NoError(t, records.store.Record(t.Context(), wire.Progress{Run: "a", State: parent, Started: []wire.Run{child}}))
	require.NoError(t, records.store.Erase(t.Context(), "a", -time.Hour))

	seen, err := newReader(records, nil, people.Named("otto")).Run(t.Context(), "b")
	require.NoError(t, err)
	assert.Equal(t, value.Object{"text": veil.Hidden}, seen.Input)
}

// A third of the runs are hidden from the person, and a third have a field that is. One in ten is open.
func BenchmarkReadingAHundredThousandConfidentialRuns(b *testing.B) {
	records, err := Open(b.Context(), Home{Dir: datadir.Dir(b.TempDir())})
	require.NoError(b, err)
	defer records.Close()
	records.secrecy.Store(&map[string]plan.Secrecy{
		"hidden": {See: [][]string{{"hr"}}}, "veiled": {Marks: []schema.Mark{{Field: "salary", Roles: []string{"hr"}}}},
	})
	for i := range 100_000 {
		id, input := fmt.Sprint("run-", i), value.Object{"who": fmt.Sprint("Erika-", i), "salary": value.Whole(500_000 + i)}
		run := &wire.Run{ID: id, Workflow: []string{"hidden", "veiled", "plain"}[i%3], Status: wire.Completed, Input: input, StartedAt: time.Now()}
		progress := wire.Progress{Run: id, Part: wire.Part{Idle: true}, State: run, Entries: []wire.Entry{{ID: id, Kind: wire.EntryStarted, Args: input}}}
		if i%10 == 0 {
			run.Status = wire.Running
			progress.Tasks = []wire.Task{{ID: "t-" + id, Run: id, Kind: wire.ApprovalTask, State: wire.TaskOpen, Title: "Raise", Args: input}}
		}
		require.NoError(b, records.store.Record(b.Context(), progress))
	}
	reader := newReader(records, nil, people.Named("otto", "controller"))
	for name, search := range map[string]string{"all": "", "one": "erika-77770", "many": "erika", "a guess": "577770"} {
		b.Run("runs/"+name, func(b *testing.B) {
			for b.Loop() {
				_, err := reader.Runs(b.Context(), api.RunFilter{Search: search, Limit: 50})
				require.NoError(b, err)
			}
		})
		b.Run("tasks/"+name, func(b *testing.B) {
			for b.Loop() {
				_, _, err := reader.Tasks(b.Context(), api.TaskFilter{Search: search, Limit: 50})
				require.NoError(b, err)
			}
		})
	}
}
