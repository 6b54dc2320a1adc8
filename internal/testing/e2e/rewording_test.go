package e2e_test

import (
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/testkit"
)

// laterRelease is what a later release might do to the source: by file, a text and its replacement.
var laterRelease = map[string][2]string{
	// Three more journal lines for each step, so that any count of lines is reached at another place.
	"workflows/steps.go": {"c.After, c.declared = after, f.Plan.Declared(step)", `c.After, c.declared = after, f.Plan.Declared(step)
		for range 3 {
			f.note(wire.EntryNote, "step_began", "the step begins")
		}`},
	"internal/protocol/wire/decision.go": {`"approved by {person}"`, `"{person} agrees"`},
	"workflows/gate.go":                  {`"{tool} was rejected by {person}"`, `"{person} said no to {tool}"`},
	"workflows/verify.go":                {`"{condition} does not hold for {result}"`, `"{result} misses {condition}"`},
}

// buildReplayer builds the replay test of package workflows as it would be after the edits.
func buildReplayer(t *testing.T, edits map[string][2]string) (program string) {
	t.Helper()
	root, dir := testkit.Root(t), t.TempDir()
	overlay := map[string]string{}
	for name, edit := range edits {
		original, edited := filepath.Join(root, name), filepath.Join(dir, filepath.Base(name))
		text, err := os.ReadFile(original)
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(edited, text, 0o600))
		testkit.Edit(t, edited, edit[0], edit[1])
		overlay[original] = edited
	}
	text, err := json.Marshal(struct{ Replace map[string]string }{overlay})
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "overlay.json"), text, 0o600))
	program = filepath.Join(dir, "replayer")
	tool(t, root, nil, "go", "test", "-vet=off", "-c", "-o", program, "-overlay", filepath.Join(dir, "overlay.json"), "./workflows")
	return program
}

func TestAJournalLineAndNewWordsBreakNoHistory(t *testing.T) {
	s := emptySite(t)
	s.writeWaitingSteps()
	s.startStepsWorker()
	s.beginWorded()
	s.succeeds("run", "batch", "--id", "batch")
	s.succeeds("run", "agent", "--id", "agent", "--input", `{"reads": 3}`)
	for _, id := range []string{"worded", "batch", "agent"} {
		require.Equal(t, wire.Completed, s.starter("approve", s.task(id).ID).Status)
	}
	require.NoError(t, os.Mkdir(s.path("testdata"), 0o700))
	s.historiesOf(s.runs("")).Write(t, s.path("testdata/today.json.gz"))
	s.stop()

	replay := func(program, dir string) (string, error) {
		cmd := exec.CommandContext(t.Context(), program, "-test.run", "^TestSavedHistoriesReplay$")
		cmd.Dir = dir
		out, err := cmd.CombinedOutput()
		return string(out), err
	}
	later := buildReplayer(t, laterRelease)
	out, err := replay(later, s.dir)
	require.NoError(t, err, out)

	released := filepath.Join(testkit.Root(t), "workflows")
	out, err = replay(later, released)
	require.Error(t, err, "engine 1 counts journal lines, which shows that the edits are felt")
	assert.Contains(t, out, "TMPRL1100", "Temporal's code for a replay that differs")

	onlyWords := maps.Clone(laterRelease)
	delete(onlyWords, "workflows/steps.go")
	out, err = replay(buildReplayer(t, onlyWords), released)
	require.NoError(t, err, "engine 1 keeps its own words: %s", out)
}
