package compiler

import (
	_ "embed"
	"slices"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
)

var (
	//go:embed built_in.yaml
	builtInTools string
	//go:embed mail.yaml
	mailTool string
)

// addBuiltInTools comes last, since any other tool keeps a name that they share.
func (c *compilation) addBuiltInTools() {
	others := value.Keys(c.project.Tools)
	for name, declaration := range c.parse("built-in tools", builtInTools).entries() {
		if !slices.ContainsFunc(others, func(other string) bool { return plan.ModelName(other) == plan.ModelName(name) }) {
			tool := &plan.Tool{BuiltIn: true}
			c.decode(declaration, tool, "a tool")
			c.addTool(name, tool, true)
		}
	}
}

// completeMailTools adds to a project's own declaration of CONNECTION.send the keys that it leaves out.
func (c *compilation) completeMailTools(connections, tools *node) {
	for name, connection := range connections.entries() {
		if declaration := tools.get(name + plan.SendSuffix); connection.has("mail") && declaration != nil && declaration.shape == mapping {
			c.complete(declaration, "built-in mail tool", mailTool)
		}
	}
}

func (c *compilation) addMailTool(connection string, at position) {
	name := connection + plan.SendSuffix
	tool := c.project.Tools[name]
	if tool == nil {
		declaration := c.parse("built-in mail tool", mailTool)
		declaration.key, tool = at, &plan.Tool{}
		c.decode(declaration, tool, "a tool")
	}
	tool.Connection, tool.Mail = connection, true
	c.addTool(name, tool, true)
}
