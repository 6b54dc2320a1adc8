package workspace

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"

	"github.com/bridle/bridle/internal/protocol/wire"
)

// Probe implements connect.Connection. It does not create the folder.
func (c *Connection) Probe(ctx context.Context) (string, *wire.Failure) {
	keeper := c.folders.Keeper()
	dir := c.folders.Path(keeper.Text(c.settings.Dir, "connection "+c.name))
	if failure := keeper.Failure(); failure != nil {
		return "", failure
	}
	found := "Its folder is there."
	if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) && c.settings.Setup != "" {
		found = "The first call will create its folder."
	} else if _, err := c.prepare(dir); err != nil {
		return keeper.HideText("", wire.Fail(wire.Forbidden, "connection_failed", "connection {connection}: {cause}", c.name, err))
	}
	if c.settings.Sandbox != "none" && exec.CommandContext(ctx, "bwrap", "--unshare-all", "--ro-bind", "/", "/", "true").Run() != nil {
		found += " No command can run in it: the sandbox needs bubblewrap and user namespaces."
	}
	return found, nil
}
