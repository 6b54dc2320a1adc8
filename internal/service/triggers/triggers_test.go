package triggers_test

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/client"

	"github.com/bridle/bridle/definitions"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/service/engine"
	"github.com/bridle/bridle/internal/service/reload"
	"github.com/bridle/bridle/internal/service/triggers"
	"github.com/bridle/bridle/internal/storage/datadir"
	"github.com/bridle/bridle/internal/testing/testkit"
)

// starting is a Temporal that takes every start, and has no schedules.
type starting struct {
	client.Client
	starts chan wire.Start
}

func (s starting) ExecuteWorkflow(_ context.Context, _ client.StartWorkflowOptions, _ any, args ...any) (client.WorkflowRun, error) {
	s.starts <- args[0].(wire.Start)
	return nil, nil
}

func (starting) ScheduleClient() client.ScheduleClient { return noSchedules{} }

type noSchedules struct {
	client.ScheduleClient
	client.ScheduleListIterator
}

func (n noSchedules) List(context.Context, client.ScheduleListOptions) (client.ScheduleListIterator, error) {
	return n, nil
}

func (noSchedules) HasNext() bool { return false }

// This test needs no server, so that the race detector sees the triggers beside the reloader.
func TestATriggerFollowsAnEditOfTheProject(t *testing.T) {
	dir, log := t.TempDir(), slog.New(slog.DiscardHandler)
	testkit.Write(t, dir, `-- bridle.yaml --
version: 1
triggers: [{folder: inbox, workflow: main, quiet: 10ms}]
-- workflows/main.yaml --
name: main
input: {file: file}
steps: [{id: name, finish: "${input.file.name}"}]
-- inbox/a.txt --
a`)
	records, err := engine.Open(t.Context(), engine.Home{Dir: datadir.Dir(t.TempDir())})
	require.NoError(t, err)
	defer records.Close()
	project, err := records.Load(reload.Source{Dir: dir, Load: func() (*definitions.Project, error) { return definitions.Load(os.DirFS(dir)) }}, nil, log)
	require.NoError(t, err)
	temporal := starting{starts: make(chan wire.Start, 10)}
	go project.Watch(t.Context())
	defer triggers.Start(t.Context(), engine.Services{People: records.People(), Records: records, Project: project, Runner: project.Runner(temporal)}, "", log)()

	first := <-temporal.starts
	assert.Equal(t, "(folder)", first.Run.StartedBy)
	assert.Equal(t, "a.txt", value.FilesIn(first.Input)[0].Name)

	testkit.Write(t, dir, "-- post/b.txt --\nb")
	testkit.Edit(t, filepath.Join(dir, "bridle.yaml"), "folder: inbox", "folder: post")
	assert.Equal(t, "b.txt", value.FilesIn((<-temporal.starts).Input)[0].Name)
}
