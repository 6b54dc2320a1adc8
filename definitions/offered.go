package definitions

import (
	"cmp"
	_ "embed"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/language/value"
)

//go:embed workspace.yaml
var workspaceTools string

// addOfferedTools adds the tools that connections bring with them.
func (l *loader) addOfferedTools() {
	for name, n := range l.root.get("connections").entries() {
		if n.get("workspace").usable() {
			l.addFileTools(name, n)
		}
		if server := n.get("mcp"); server.usable() {
			l.addServerTools(name, l.project.Connections[name].MCP, server)
		}
	}
}

func (l *loader) addFileTools(connection string, n *node) {
	for operation, declaration := range l.parse("built-in workspace tools", workspaceTools).entries() {
		tool := &plan.Tool{Connection: connection, Files: plan.FileOperation(operation)}
		l.decode(declaration, tool, "a tool")
		declaration.builtIn, declaration.key = true, n.key
		name := connection + "." + operation
		if own := l.tools[name]; own != nil {
			l.fault(own.key, "workspace %s has a tool %s of its own; rename this one", connection, name)
		}
		l.project.Tools[name], l.tools[name] = tool, declaration
	}
}

// locked returns what the lock file says of a server.
func (l *loader) locked(connection string, at position) plan.Listing {
	var lock map[string]plan.Listing
	data, err := fs.ReadFile(l.files, plan.LockFile)
	if err == nil {
		err = value.Unmarshal(data, &lock)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		l.fault(at, "cannot read %s: %v; `starter tools` writes it anew", plan.LockFile, err)
	} else if lock[connection] == nil {
		l.fault(at, "the tools of connection %s are not in %s yet; run `starter tools`", connection, plan.LockFile)
	}
	return lock[connection]
}

func (l *loader) addServerTools(connection string, server *plan.MCPConnection, n *node) {
	if server.Locked = l.locked(connection, n.key); server.Locked == nil {
		l.incomplete = true
	}
	offered := value.Keys(server.Locked)
	unknown := func(at position, name string) {
		if server.Locked != nil && !slices.Contains(offered, name) {
			l.fault(at, "by %s, connection %s has no tool %q%s", plan.LockFile, connection, name, suggest(name, offered))
		}
	}
	for i, name := range server.Reads {
		unknown(n.get("reads").item(i).at, name)
	}

	// A tool that the project declares is reached by that name alone, so none gets around its key, check or rules.
	declared := map[string]bool{}
	for name, tool := range l.project.Tools {
		rest, prefixed := strings.CutPrefix(name, connection+".")
		if declaration := l.tools[name]; !declaration.builtIn && (tool.Connection == connection || tool.Connection == "" && prefixed) {
			tool.Connection, tool.MCP = connection, cmp.Or(tool.MCP, rest)
			declared[tool.MCP] = true
			unknown(cmp.Or(declaration.get("mcp"), &node{at: declaration.key}).at, tool.MCP)
			adopt(tool, server.Locked)
		}
	}

	for _, theirs := range offered {
		name := connection + "." + theirs
		if declared[theirs] || l.tools[name] != nil {
			continue
		}
		if !toolName.MatchString(name) {
			l.warn(n.key, "%q cannot be a tool's name, so it is left out; to use it, declare a tool with mcp: %s", name, theirs)
			continue
		}
		tool := &plan.Tool{Connection: connection, MCP: theirs, Effect: plan.Write}
		if slices.Contains(server.Reads, theirs) {
			tool.Effect = plan.Read
		}
		adopt(tool, server.Locked)
		l.project.Tools[name], l.tools[name] = tool, &node{shape: mapping, at: n.key, key: n.key, builtIn: true}
	}
}

// adopt fills in what the project leaves to the server. A schema that cannot be compiled is left to the server too.
func adopt(tool *plan.Tool, listing plan.Listing) {
	listed := listing[tool.MCP]
	tool.Description = cmp.Or(tool.Description, listed.Description)
	if tool.Returns == nil && listed.Output != nil && listed.Output.Check() == nil {
		tool.Returns = listed.Output
	}
	switch {
	case tool.Input != nil:
	case listed.Input == nil || listed.Input.Check() != nil:
		tool.Input = schema.Schema{"type": "object"}
	case len(listed.Input.Names()) > 0:
		// Otherwise "Amount" could pass the policy beside "amount", and be what a lenient server reads.
		tool.Input = value.Merge(listed.Input, value.Object{"additionalProperties": false})
	default:
		tool.Input = listed.Input
	}
}
