package reload_test

import (
	"context"
	"log/slog"
	"os"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/definitions"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/service/reload"
	"github.com/bridle/bridle/internal/testing/testkit"
)

type folder struct {
	t   *testing.T
	dir string
	*reload.Reloader
}

func newFolder(t *testing.T) folder {
	t.Helper()
	f := folder{t: t, dir: t.TempDir()}
	f.save("vars: {n: 1}")
	var err error
	f.Reloader, err = reload.New(reload.Source{Dir: f.dir, Load: func() (*definitions.Project, error) {
		return definitions.Load(os.DirFS(f.dir))
	}}, slog.New(slog.DiscardHandler))
	require.NoError(t, err)
	return f
}

func (f folder) save(text string) { testkit.Write(f.t, f.dir, "-- bridle.yaml --\nversion: 1\n"+text) }

func TestASnapshotNeverChanges(t *testing.T) {
	f := newFolder(t)
	first := f.Current()
	assert.Same(t, first, f.Refresh())

	f.save("vars: {n: 22}")
	assert.Same(t, first, f.Current(), "only a refresh looks at the files")
	assert.Equal(t, `{"n":22}`, value.JSON(f.Refresh().Vars))
	assert.Equal(t, `{"n":1}`, value.JSON(first.Vars))
}

func TestTheLastGoodVersionStaysUntilTheFaultIsMended(t *testing.T) {
	f := newFolder(t)
	good := f.Current().Project
	f.save("vras: {n: 22}")
	broken := f.Refresh()
	assert.Same(t, good, broken.Project)
	assert.Contains(t, broken.Faults, "bridle.yaml:2:1")

	f.save("vars: {n: 333}")
	mended := f.Refresh()
	assert.Empty(t, mended.Faults)
	assert.Equal(t, `{"n":333}`, value.JSON(mended.Vars))
}

func TestManyWhoAskAtOnceShareOneReload(t *testing.T) {
	f := newFolder(t)
	reloads := 0
	f.OnEdit(func(*definitions.Project) error {
		reloads++
		assert.Equal(t, `{"n":1}`, value.JSON(f.Current().Vars), "readers go on, and see the edit only once it is in use")
		return nil
	})
	f.save("vars: {n: 22}")
	var asking sync.WaitGroup
	for range 20 {
		asking.Go(func() { assert.Equal(t, `{"n":22}`, value.JSON(f.Refresh().Vars)) })
	}
	asking.Wait()
	assert.Equal(t, 1, reloads)
}

func TestWatchTakesAnEditUnasked(t *testing.T) {
	f := newFolder(t)
	ctx, stop := context.WithCancel(t.Context())
	f.OnEdit(func(*definitions.Project) error {
		stop()
		return nil
	})
	f.save("vars: {n: 22}")
	f.Watch(ctx)
	assert.Equal(t, `{"n":22}`, value.JSON(f.Current().Vars))
}

func TestANewMigrationIsAnEdit(t *testing.T) {
	f := newFolder(t)
	testkit.Write(t, f.dir, "-- db/1_start.sql --\nselect 1;")
	f.save(`connections: {db: {sql: {url: "sqlite:a.db", migrations: db}}}`)
	f.Refresh()
	require.Len(t, f.Refresh().Connections["db"].SQL.MigrationSets[0].Files, 1)
	testkit.Write(t, f.dir, "-- db/2_more.sql --\nselect 2;")
	assert.Len(t, f.Refresh().Connections["db"].SQL.MigrationSets[0].Files, 2)
}
