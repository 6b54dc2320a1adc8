package compiler

import (
	"io/fs"
	"path"
	"strings"

	"github.com/bridle/bridle/internal/protocol/message"
)

// checkWorkspaces checks the paths that a workspace protects and mounts.
func checkWorkspaces(c *compilation) {
	for _, connection := range inFileOrder(c, &c.project.Connections) {
		workspace := connection.Workspace
		if workspace == nil {
			continue
		}
		for i, cleaned := range workspace.Protect {
			n := c.node(&workspace.Protect[i])
			if !fs.ValidPath(cleaned) || strings.ContainsAny(cleaned, "/*") || n.text == "." {
				c.faultIn(n, message.New("invalid_path", "{path:q} is not the name of a file or folder at the top of the workspace", n.text))
			}
		}
		for i, mount := range workspace.Mounts {
			if !path.IsAbs(mount) {
				c.faultIn(c.node(&workspace.Mounts[i]), message.New("invalid_path", "{path:q} must be an absolute path", mount))
			}
		}
	}
}
