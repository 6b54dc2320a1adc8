package compiler

import (
	"cmp"
	_ "embed"
	"errors"
	"io/fs"
	"reflect"
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
)

//go:embed workspace.yaml
var workspaceTools string

// addTool puts a tool into the project. An offered one has no declaration by the project's authors.
func (c *compilation) addTool(name string, tool *plan.Tool, offered bool) {
	c.project.Tools[name], c.offered[tool] = tool, offered
}

func (c *compilation) addGoTool(goTool GoTool) {
	declaration := c.parse("built-in "+goTool.Name, goTool.Declaration)
	declaration.key = declaration.at
	tool := &plan.Tool{}
	c.decode(declaration, tool, "a tool")
	c.addTool(goTool.Name, tool, true)
}

// completeGoTools adds to the declaration of a Go tool the keys of its defaults that the project leaves out.
func (c *compilation) completeGoTools(tools *node) {
	for _, goTool := range c.input.GoTools {
		declaration := tools.get(goTool.Name)
		if goTool.Defaults == "" || declaration.get("go").json() != true {
			continue
		}
		c.complete(declaration, "built-in "+goTool.Name, goTool.Defaults)
	}
}

// complete adds to a declaration those keys of the YAML that it lacks.
func (c *compilation) complete(declaration *node, source, yaml string) {
	for name, fallback := range c.parse(source, yaml).entries() {
		if !declaration.has(name) {
			declaration.children = append(declaration.children, fallback)
		}
	}
}

// addDeclaredTools adds the tools of one file.
func (c *compilation) addDeclaredTools(tools map[string]*plan.Tool, n *node) {
	for name, declaration := range n.entries() {
		switch earlier := c.project.Tools[name]; {
		case tools[name] == nil: // The mapping is faulty, and was not decoded.
			c.incomplete = true
		case earlier != nil:
			c.fault(declaration.key, message.New("duplicate_name", "tool {name:q} is already defined at {earlier}; rename one", name, c.node(earlier).at))
		default:
			c.addTool(name, tools[name], false)
		}
	}
}

// addConnectionTools adds the tools that connections bring with them.
func (c *compilation) addConnectionTools() {
	for name, connection := range inFileOrder(c, &c.project.Connections) {
		if c.decoded(&connection.Workspace) {
			c.addWorkspaceTools(name, c.node(connection).key)
		}
		if c.decoded(&connection.Mail) {
			c.addMailTool(name, c.node(connection).key)
		}
		if c.decoded(&connection.MCP) {
			c.addServerTools(name, connection.MCP)
		}
	}
}

func (c *compilation) addWorkspaceTools(connection string, at position) {
	for operation, declaration := range c.parse("built-in workspace tools", workspaceTools).entries() {
		tool := &plan.Tool{Connection: connection, Files: plan.FileOperation(operation)}
		declaration.key = at
		c.decode(declaration, tool, "a tool")
		name := connection + "." + operation
		if own := c.project.Tools[name]; own != nil {
			c.fault(c.node(own).key, message.New("reserved_name", "workspace {connection} has a tool {name} of its own; rename this one", connection, name))
		}
		c.addTool(name, tool, true)
	}
}

// locked returns what the lock file says of a server.
func (c *compilation) locked(connection string, at position) plan.Listing {
	var lock map[string]plan.Listing
	data, err := fs.ReadFile(c.input.Files, plan.LockFile)
	if err == nil {
		err = value.Unmarshal(data, &lock)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		c.fault(at, message.New("unreadable_file", "cannot read {file}: {cause}; `starter tools` writes it anew", plan.LockFile, err))
	} else if lock[connection] == nil {
		c.fault(at, message.New("not_locked", "the tools of connection {connection} are not in {file} yet; run `starter tools`", connection, plan.LockFile))
	}
	return lock[connection]
}

func (c *compilation) addServerTools(connection string, server *plan.MCPConnection) {
	at := c.node(server).key
	server.Locked = c.locked(connection, at)
	if server.Locked == nil {
		c.incomplete = true
	}
	listed := value.Keys(server.Locked)
	mustBeListed := func(at position, name string) {
		if server.Locked != nil && !slices.Contains(listed, name) {
			c.fault(at, message.New("unknown_tool", "by {file}, connection {connection} has no tool {tool:q}; {choices}", plan.LockFile, connection, name, suggest(name, listed)))
		}
	}
	for i, name := range server.Reads {
		mustBeListed(c.node(&server.Reads[i]).at, name)
	}

	// A tool that the project declares is reached by that name alone, so none gets around its key, check or rules.
	declared := map[string]bool{}
	for name, tool := range c.tools() {
		rest, prefixed := strings.CutPrefix(name, connection+".")
		if !c.offered[tool] && (tool.Connection == connection || tool.Connection == "" && prefixed) {
			tool.Connection, tool.MCP = connection, cmp.Or(tool.MCP, rest)
			declared[tool.MCP] = true
			mustBeListed(cmp.Or(c.node(&tool.MCP), &node{at: c.node(tool).key}).at, tool.MCP)
			c.adopt(name, tool, server.Locked, c.node(tool).key)
		}
	}

	for _, theirs := range listed {
		name := connection + "." + theirs
		if declared[theirs] || c.project.Tools[name] != nil {
			continue
		}
		if !toolName.MatchString(name) {
			c.warn(at, message.New("tool_left_out", "{name:q} cannot be a tool's name, so it is left out; to use it, declare a tool with mcp: {tool}", name, theirs))
			continue
		}
		tool := &plan.Tool{Connection: connection, MCP: theirs, Effect: plan.Write}
		if slices.Contains(server.Reads, theirs) {
			tool.Effect = plan.Read
		}
		c.adopt(name, tool, server.Locked, at)
		c.record(reflect.ValueOf(tool).Elem(), &node{shape: mapping, at: at, key: at})
		c.addTool(name, tool, true)
	}
}

// adopt fills in what the project leaves to the server.
func (c *compilation) adopt(name string, tool *plan.Tool, listing plan.Listing, at position) {
	listed := listing[tool.MCP]
	tool.Description = cmp.Or(tool.Description, listed.Description)
	adopted := func(key string, foreign schema.Schema, use schema.Use) schema.Schema {
		s, unchecked := schema.Adopt(foreign, use)
		if len(unchecked) > 0 {
			c.warn(at, message.New("unchecked_keyword", "in the {key} of {tool}, Bridle cannot check {keywords}, and leaves that to the server", key, name, value.Shorten(strings.Join(unchecked, ", "), 300)))
		}
		return s
	}
	if tool.Returns == nil && listed.Output != nil {
		tool.Returns = adopted("returns", listed.Output, schema.ForReplies)
	}
	if tool.Input != nil {
		return
	}
	tool.Input = value.Merge(adopted("input", listed.Input, schema.ForArguments), value.Object{"type": "object"})
	if len(tool.Input.Names()) > 0 {
		// Otherwise "Amount" could pass the policy beside "amount", and be what a lenient server reads.
		tool.Input = tool.Input.Closing()
	}
}
