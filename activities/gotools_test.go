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
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/storage/store"
	"github.com/bridle/bridle/internal/testing/testkit"
)

func TestOnlyARefusalOrARollbackProvesThatAGoToolWroteNothing(t *testing.T) {
	inTransaction := func(commit bool) func(context.Context, Call) (any, error) {
		return func(ctx context.Context, call Call) (any, error) {
			tx, err := call.Transaction(ctx)
			if err == nil && commit {
				err = tx.Commit()
			}
			return nil, errors.Join(err, Refuse("rejected", "too much"))
		}
	}
	tool := func(name, declaration string, do func(context.Context, Call) (any, error)) GoTool {
		return GoTool{GoTool: definitions.GoTool{Name: name, Declaration: "effect: write\nidempotent: true\n" + declaration}, Do: do}
	}
	tools := []GoTool{
		tool("refusing", "", func(context.Context, Call) (any, error) { return nil, Refuse("rejected", "too much") }),
		tool("receipt", "", func(ctx context.Context, call Call) (any, error) { return call.WriteFile(ctx, "receipt", nil) }),
		tool("rolled_back", "connection: db\ngo: true", inTransaction(false)),
		tool("committed", "connection: db\ngo: true", inTransaction(true)),
	}
	var declarations []definitions.GoTool
	for _, tool := range tools {
		declarations = append(declarations, tool.GoTool)
	}
	dir := t.TempDir()
	testkit.Write(t, dir, "-- own.db --\n-- bridle.yaml --\nversion: 1\nconnections: {db: {sql: {url: 'sqlite:own.db'}}}")
	project, err := definitions.Load(os.DirFS(dir), declarations...)
	require.NoError(t, err)
	db, err := store.Open(t.Context(), filepath.Join(dir, "bridle.db"))
	require.NoError(t, err)
	require.NoError(t, db.Close()) // so that no file can be stored
	a, err := New(Config{Project: project, Store: db, ProjectDir: dir, DataDir: dir, GoTools: tools})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, a.Close()) })

	d := desk{a, t, dir}
	d.refuses("refusing", "{}", wire.Rejected, "too much")
	d.leavesOpen("receipt", "{}", wire.Unavailable, "cannot put receipt in the store")
	d.refuses("rolled_back", "{}", wire.Rejected, "too much")
	d.leavesOpen("committed", "{}", wire.Rejected, "too much")
}
