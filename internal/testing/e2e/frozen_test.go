package e2e_test

import (
	"archive/zip"
	"errors"
	"flag"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	historypb "go.temporal.io/api/history/v1"

	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/testkit"
)

var (
	freezeAs = flag.String("freeze", "", "the name of a release, such as release-2, for TestFreeze to save fixtures under")
	binaries = flag.String("binaries", "", "the folder with that release's starter, worker and refund")
)

// A scene is a project with runs that wait. One release begins them, and every later one must finish them.
type scene struct {
	// begin makes the project, starts a worker and brings the runs to where they wait.
	begin func(*site)
	// finish starts a worker, ends the runs and counts their effects.
	finish func(*site)
}

var scenes = map[string]scene{
	"backoffice": {beginBackOffice, finishBackOffice},
	"steps":      {beginSteps, finishSteps},
	"go":         {beginRefund, finishRefund},
}

// shownFile holds, in a frozen project, what `show --json` said of each run.
const shownFile = "shown.jsonl"

func TestFreeze(t *testing.T) {
	if *freezeAs == "" {
		t.Skip("needs -freeze and -binaries")
	}
	release := filepath.Join("testdata", *freezeAs)
	require.NoError(t, os.Mkdir(release, 0o700), "a release is frozen once")
	releasedSite := func(t *testing.T) *site {
		s := emptySite(t)
		s.binaries = *binaries
		return s
	}
	t.Run("replies", func(t *testing.T) { saveReplies(releasedSite(t), filepath.Join(release, repliesFile)) })
	for name, scene := range scenes {
		t.Run(name, func(t *testing.T) {
			s := releasedSite(t)
			scene.begin(s)
			runs := s.runs("")
			s.historiesOf(runs).Write(t, filepath.Join(testkit.Root(t), "workflows", "testdata", *freezeAs+"-"+name+".json.gz"))
			s.kill()

			var shown string
			for _, run := range runs {
				shown += s.execute("starter", "show", run.ID, "--json").out
			}
			require.NoError(t, os.WriteFile(s.path(shownFile), []byte(shown), 0o600))
			s.pack(filepath.Join(release, name+".zip"))
		})
	}
}

func (s *site) historiesOf(runs []wire.Run) testkit.Histories {
	temporal := s.operator()
	var histories []*historypb.History
	for _, run := range runs {
		if run.Parent == "" || run.Workflow == wire.GoCall || run.Workflow == wire.GoAgent { // any other is in its parent's family
			histories = append(histories, family(s.tb, temporal, run.ID, "")...)
		}
	}
	for _, tick := range s.ticks(temporal) {
		histories = append(histories, history(s.tb, temporal, tick, ""))
	}
	return s.save(histories)
}

// pack saves the project with its data folder, as a crash has left it.
func (s *site) pack(path string) {
	for _, name := range []string{"token", "worker.json", "temporal.log"} {
		require.NoError(s.tb, os.RemoveAll(s.path(".bridle/"+name)))
	}
	file, err := os.Create(path)
	require.NoError(s.tb, err)
	defer file.Close()
	archive := zip.NewWriter(file)
	require.NoError(s.tb, archive.AddFS(os.DirFS(s.dir)))
	require.NoError(s.tb, archive.Close())
}

// frozenSite has what pack has saved.
func frozenSite(t *testing.T, path string) *site {
	t.Helper()
	s := emptySite(t)
	archive, err := zip.OpenReader(path)
	require.NoError(t, err)
	defer archive.Close()
	require.NoError(t, os.CopyFS(s.dir, archive))
	return s
}

func releases(t *testing.T) []string {
	t.Helper()
	folders, err := filepath.Glob("testdata/release-*")
	require.NoError(t, err)
	require.NotEmpty(t, folders)
	return folders
}

// A failure here would strand users' runs or lose what they have stored. Mend the code; never freeze a release again.
func TestReleasedRunsFinish(t *testing.T) {
	t.Parallel()
	for _, release := range releases(t) {
		for _, name := range slices.Sorted(maps.Keys(scenes)) {
			t.Run(filepath.Base(release)+"/"+name, func(t *testing.T) {
				s := frozenSite(t, filepath.Join(release, name+".zip"))
				s.showsWhatWasStored()
				scenes[name].finish(s)
				require.Empty(t, slices.Concat(s.runs(wire.Running), s.runs(wire.Waiting)))
			})
		}
	}
}

func TestReleasedRunsFinishAfterAMigration(t *testing.T) {
	t.Parallel()
	for _, release := range releases(t) {
		for _, name := range slices.Sorted(maps.Keys(scenes)) {
			t.Run(filepath.Base(release)+"/"+name, func(t *testing.T) {
				s := frozenSite(t, filepath.Join(release, name+".zip"))
				if name == "backoffice" { // A moved run gets today's vars for the pauses that it has not begun.
					s.edit("bridle.yaml", "reminder_interval: 7d", "reminder_interval: 10ms")
				}
				s.onceUp = s.migrateAll
				scenes[name].finish(s)
				require.Empty(t, slices.Concat(s.runs(wire.Running), s.runs(wire.Waiting)))
			})
		}
	}
}

// migrateAll moves each waiting run but those that are undoing their writes, or belong to a Go workflow.
func (s *site) migrateAll() {
	for _, run := range s.runs(wire.Waiting) {
		moved, err := s.api.Migrate(s.tb.Context(), run.ID, api.MigrateRequest{})
		if refusal, refused := errors.AsType[*wire.Failure](err); refused {
			require.Contains(s.tb, []message.Code{"run_winding_down", "run_of_go_workflow"}, refusal.Code, refusal.Message)
			continue
		}
		require.NoError(s.tb, err)
		require.Equal(s.tb, 1, moved.Leg, run.ID)
		moved = s.await(run.ID, func(run wire.Run) bool { return run.Status != wire.Running })
		require.Equal(s.tb, run.At, moved.At)
		for i, task := range run.Tasks {
			require.Equal(s.tb, task.ID, moved.Tasks[i].ID)
		}
	}
}

func (s *site) showsWhatWasStored() {
	shown, err := os.ReadFile(s.path(shownFile))
	require.NoError(s.tb, err)
	runs := lines[map[string]any](s.tb, string(shown))
	require.NotEmpty(s.tb, runs)
	for _, then := range runs {
		id := then["id"].(string)
		if then["ended_at"] == nil {
			delete(then, "status") // a run counts as running once one of its timers is due
		}
		now := lines[any](s.tb, s.execute("starter", "show", id, "--json").out)
		keeps(s.tb, "show "+id, []any{then}, now)
	}
}
