package mcptool

import (
	"context"
	"fmt"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// Probe implements connect.Connection. It lists the server's tools.
func (c *Connection) Probe(ctx context.Context) (string, *wire.Failure) {
	listing, failure := c.List(ctx)
	switch {
	case failure != nil:
		return "", failure
	case value.Equal(listing, c.settings.Locked):
		return fmt.Sprintf("Its server has the tools of %s.", plan.LockFile), nil
	default:
		return fmt.Sprintf("Its server's tools differ from %s; `starter tools` refreshes it.", plan.LockFile), nil
	}
}
