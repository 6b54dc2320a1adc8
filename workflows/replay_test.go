package workflows_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/testing/testkit"
)

// A failure here would strand runs in flight. Put the change behind workflow.GetVersion; never save a history again.
func TestSavedHistoriesReplay(t *testing.T) {
	files, err := filepath.Glob("testdata/*.json.gz")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) { testkit.ReadHistories(t, file).Replay(t) })
	}
}
