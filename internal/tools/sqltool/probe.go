package sqltool

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/bridle/bridle/internal/protocol/wire"
)

// Probe implements connect.Connection. It neither creates nor migrates the database.
func (c *Connection) Probe(ctx context.Context) (string, *wire.Failure) {
	keeper := c.folders.Keeper()
	address := keeper.Text(c.settings.URL, "connection "+c.name)
	if failure := keeper.Failure(); failure != nil {
		return "", failure
	}
	found, err := c.probe(ctx, address)
	if err != nil {
		return keeper.HideText("", wire.Fail(wire.Forbidden, "connection_failed", "connection {connection}: {cause}", c.name, err))
	}
	return found, nil
}

func (c *Connection) probe(ctx context.Context, address string) (string, error) {
	if path, isFile := strings.CutPrefix(address, "sqlite:"); isFile && c.canCreate() {
		if _, err := os.Stat(c.folders.Path(path)); errors.Is(err, fs.ErrNotExist) {
			return "The first call will create its database.", nil
		}
	}
	db, err := c.dial(ctx, address)
	if err != nil {
		return "", err
	}
	defer db.close()
	steps, err := db.lookForPending(ctx, c.settings)
	if len(steps) > 0 {
		return fmt.Sprintf("Its database answers. The first call will apply %s and what follows it.", steps[0]), nil
	}
	return "Its database answers.", err
}
