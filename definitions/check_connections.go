package definitions

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
)

const maxSeedSize = 10 << 20

// callKeys has, for each kind of connection, the key that says what its tools do.
var callKeys = map[string]string{"http": "http", "sql": "sql", "mcp": "mcp", "workspace": "command"}

// exactlyOne reports a mapping that has none or several of the keys.
func (c *checker) exactlyOne(n *node, names ...string) {
	given := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !n.has(name) })
	if n.usable() && !n.unknown && len(given) != 1 {
		c.fault(n.key, "%q needs one of %s", n.name, value.Choices(names))
	}
}

func (c *checker) connections() {
	local := envScope.With("data", expr.String)
	for name, n := range c.root.get("connections").entries() {
		connection := c.project.Connections[name]
		c.exactlyOne(n, value.Keys(callKeys)...)
		c.template(n.get("http"), envScope)
		c.exactlyOne(n.get("http").get("auth"), "bearer", "basic", "oauth2")

		c.template(n.get("sql").get("url"), local)
		if setup := n.get("sql").get("setup"); setup.usable() {
			for _, file := range setup.items() {
				script, _ := c.text(file.text, file.at)
				connection.SQL.Script += script + "\n;"
			}
		}
		if database := n.get("sql"); database.usable() {
			c.migrations(name, connection.SQL, database)
		}

		c.template(n.get("mcp"), local)
		c.server(connection.MCP, n.get("mcp"))

		c.template(n.get("workspace").get("dir"), local)
		if workspace := n.get("workspace"); workspace.usable() {
			c.workspace(connection.Workspace, workspace)
		}

		if per := n.get("rate").get("per"); per.usable() && connection.Rate.Per == 0 {
			c.fault(per.at, `"per" must be longer than zero`)
		}
	}
}

func (c *checker) server(server *plan.MCPConnection, n *node) {
	c.exactlyOne(n, "command", "url")
	switch command := n.get("command"); {
	case command == nil:
		c.forbid(n, `is for a server with "command"`, "env")
	case command.usable() && len(server.Command) == 0:
		c.fault(command.at, `"command" needs a program`)
	default:
		c.forbid(n, `is for a server with "url"`, "headers")
	}
}

func (c *checker) workspace(workspace *plan.Workspace, n *node) {
	for i, name := range workspace.Protect {
		if workspace.Protect[i] = path.Clean(name); !fs.ValidPath(workspace.Protect[i]) || strings.ContainsAny(workspace.Protect[i], "/*") || name == "." {
			c.refuse(n.get("protect").item(i), "%q is not the name of a file or folder at the top of the workspace", name)
		}
	}
	for i, mount := range workspace.Mounts {
		if !path.IsAbs(mount) {
			c.refuse(n.get("mounts").item(i), "%q must be an absolute path", mount)
		}
	}
	setup := n.get("setup")
	if !setup.usable() {
		return
	}
	workspace.Seed = map[string][]byte{}
	top, size := path.Clean(setup.text), 0
	err := fs.WalkDir(c.files, top, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || size > maxSeedSize {
			return err
		}
		content, err := fs.ReadFile(c.files, name)
		workspace.Seed[strings.TrimPrefix(name, top+"/")], size = content, size+len(content)
		return err
	})
	if err != nil {
		c.fault(setup.at, "cannot read the folder %s in the project: %v", setup.text, err)
	} else if size > maxSeedSize {
		c.fault(setup.at, "%s is over %d MB; create the workspace yourself instead", setup.text, maxSeedSize>>20)
	}
}
