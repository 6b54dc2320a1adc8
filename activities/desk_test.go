package activities

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/definitions"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/storage/store"
	"github.com/bridle/bridle/internal/testing/testkit"
)

// A desk calls a project's tools, below the gate.
type desk struct {
	*Activities
	t   *testing.T
	dir string
}

// newDesk takes the rest of a bridle.yaml, which more files of a txtar archive may follow.
func newDesk(t *testing.T, project string, prepare ...func(dir string)) desk {
	t.Helper()
	dir := t.TempDir()
	testkit.Write(t, dir, "-- .bridle/token --\nsecret\n-- bridle.yaml --\nversion: 1"+project)
	for _, do := range prepare {
		do(dir)
	}
	loaded, err := definitions.Load(os.DirFS(dir))
	require.NoError(t, err)
	db, err := store.Open(t.Context(), filepath.Join(dir, ".bridle", "bridle.db"))
	require.NoError(t, err)
	a, err := New(Config{Project: loaded, Store: db, ProjectDir: dir, DataDir: filepath.Join(dir, ".bridle")})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, errors.Join(a.Close(), db.Close())) })
	return desk{a, t, dir}
}

func (d desk) try(name, args string) (any, *wire.Failure) {
	d.t.Helper()
	tool := d.setup.Load().Tools[name]
	require.NotNil(d.t, tool, name)
	var given value.Object
	require.NoError(d.t, value.Unmarshal([]byte(args), &given))
	given, err := tool.Input.FitObject(given)
	require.NoError(d.t, err)
	ctx, cancel := context.WithTimeout(d.t.Context(), tool.Timeout.Std())
	defer cancel()
	return d.call(ctx, wire.Request{Tool: tool, Args: given}, "key-1")
}

// gives returns the result as JSON.
func (d desk) gives(name, args string) string {
	d.t.Helper()
	result, failure := d.try(name, args)
	require.Nil(d.t, failure)
	return value.JSON(result)
}

// refuses expects a failure after which a write is sure not to have happened.
func (d desk) refuses(name, args string, kind wire.Kind, message string) {
	d.t.Helper()
	assert.False(d.t, d.fails(name, args, kind, message).Unsure)
}

// leavesOpen expects a failure after which a write may have happened.
func (d desk) leavesOpen(name, args string, kind wire.Kind, message string) {
	d.t.Helper()
	assert.True(d.t, d.fails(name, args, kind, message).Unsure)
}

func (d desk) fails(name, args string, kind wire.Kind, message string) *wire.Failure {
	d.t.Helper()
	result, failure := d.try(name, args)
	require.NotNil(d.t, failure, "%s gave %s", name, value.JSON(result))
	assert.Equal(d.t, kind, failure.Kind, failure.Message)
	assert.Contains(d.t, failure.Message, message)
	return failure
}

func with(name string, v any) string { return value.JSON(value.Object{name: v}) }

// hostile is text that means something to SQL, a shell, a URL and a template.
const hostile = `'; drop table notes; -- $(touch hacked) ` + "`id`" + ` ${env.HOME} @host/?a=b&c#d`
