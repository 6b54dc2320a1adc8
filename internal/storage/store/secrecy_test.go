package store_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/storage/store"
)

func TestHiddenWorkflowsAreLeftOutWithAllThatTheyHaveDetached(t *testing.T) {
	onBoth(t, func(t *testing.T, s *store.Store) {
		file := value.File{Name: "a.pdf", Size: 1, SHA256: strings.Repeat("a", 64)}
		for _, row := range [][3]string{{"secret", "dismissal", ""}, {"child", "pay", "secret"}, {"grandchild", "pay", "child"}, {"open", "pay", ""}, {"its-child", "dismiss", "open"}} {
			run := running(row[0])
			run.Workflow, run.Parent, run.Input = row[1], row[2], value.Object{"file": file.Value()}
			task := wire.Task{ID: "t-" + run.ID, Run: run.ID, State: wire.TaskOpen}
			require.NoError(t, s.Record(t.Context(), wire.Progress{Run: run.ID, State: run, Tasks: []wire.Task{task}}))
		}
		hidden := []string{"dismissal", "audit"}

		runs := must(s.Runs(t.Context(), api.RunFilter{Hidden: hidden, Search: "pdf", Limit: 10}))
		require.Len(t, runs, 2)
		assert.Equal(t, []string{"open", "its-child"}, []string{runs[0].ID, runs[1].ID})
		_, total, err := s.Tasks(t.Context(), api.TaskFilter{Hidden: hidden, Limit: 1})
		require.NoError(t, err)
		assert.Equal(t, 2, total)
		assert.ElementsMatch(t, []string{"open", "its-child"}, must(s.Naming(t.Context(), file.SHA256, hidden, 10)))
		assert.Equal(t, map[string]string{"grandchild": "pay", "child": "pay", "secret": "dismissal"}, must(s.Lineage(t.Context(), "grandchild")))
	})
}

func TestTheFilesOfOlderRunsAreFoundToo(t *testing.T) {
	atBoth(t, func(t *testing.T, address string) {
		hash := strings.Repeat("a", 64)
		s := afterRelease1(t, address, `insert into entries (id, run, audited, at, doc) values ('e', 'old', false, 0, '{"args":{"file":{"sha256":"`+hash+`"}}}')`)
		assert.Equal(t, []string{"old"}, must(s.Naming(t.Context(), hash, []string{"dismissal"}, 10)))
	})
}
