// Package workspace is a folder that file tools and commands cannot leave.
package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/tools"
)

// gitDir holds hooks and settings that would run outside the sandbox, with the next git command of a person.
const gitDir = ".git"

// Connection is one workspace.
type Connection struct {
	name     string
	settings *plan.Workspace
	folders  tools.Folders
	changing sync.Mutex
}

// New does not look at the folder yet.
func New(name string, settings *plan.Workspace, folders tools.Folders) *Connection {
	return &Connection{name: name, settings: settings, folders: folders}
}

// Close implements tools.Connection.
func (*Connection) Close() error { return nil }

// Call implements tools.Connection.
func (c *Connection) Call(ctx context.Context, request wire.Request, _ string) (any, *wire.Failure) {
	keeper := c.folders.Keeper()
	given := keeper.Text(c.settings.Dir, "connection "+c.name)
	if failure := keeper.Failure(); failure != nil {
		return nil, failure
	}
	dir, err := c.prepare(c.folders.Path(given))
	if err != nil {
		return keeper.Hide(nil, wire.Fail(wire.Forbidden, "connection_failed", "connection {connection}: {cause}", c.name, err))
	}
	if request.Tool.Command == nil {
		return keeper.Hide(c.useFiles(ctx, dir, request))
	}
	response := c.command(ctx, dir, request)
	if response.Failure == nil {
		response = response.Judged(request, keeper)
	}
	return keeper.Hide(response.Body, response.Failure)
}

// prepare returns the folder's real path.
func (c *Connection) prepare(given string) (string, error) {
	if _, err := os.Stat(given); errors.Is(err, fs.ErrNotExist) {
		if c.settings.Setup == "" {
			return "", fmt.Errorf("there is no folder %s; create it, or name one to copy under setup", given)
		}
		if err := c.seed(given); err != nil {
			return "", fmt.Errorf("cannot create %s from %s: %w", given, c.settings.Setup, err)
		}
	}
	dir, err := filepath.EvalSymlinks(given)
	if err != nil {
		return "", err
	}
	for _, ours := range []string{c.folders.Project, c.folders.Data} {
		if contains(dir, ours) {
			return "", fmt.Errorf("its folder contains %s, so a tool could change the policy or the ledger; name a folder of its own", ours)
		}
	}
	return dir, nil
}

func contains(outer, inner string) bool {
	inner, err := filepath.EvalSymlinks(inner)
	relative, _ := filepath.Rel(outer, inner)
	return err == nil && filepath.IsLocal(relative)
}

// seed builds the folder aside, so that it appears whole or not at all.
func (c *Connection) seed(dir string) error {
	draft, err := os.MkdirTemp(filepath.Dir(dir), filepath.Base(dir)+".*")
	if err != nil {
		return err
	}
	defer os.RemoveAll(draft)
	for name, content := range c.settings.Seed {
		path := filepath.Join(draft, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, content, 0o644)); err != nil {
			return err
		}
	}
	if err := os.Rename(draft, dir); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}
