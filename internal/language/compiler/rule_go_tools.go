package compiler

import (
	"slices"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/protocol/message"
)

// checkGoTools allows a tool in Go no transport, and no connection but a database.
func checkGoTools(c *compilation) {
	for tool := range c.toolsWhere(func(tool *plan.Tool) bool { return tool.Go && !c.offered[tool] }) {
		c.forbid("is not for a tool in Go", &tool.HTTP, &tool.SQL, &tool.MCP, &tool.Command, &tool.Outcomes)
		if slices.ContainsFunc(c.input.GoTools, func(t GoTool) bool { return t.Name == tool.Name && t.Migrations != nil }) {
			c.needs(&tool.Connection, "the SQL connection that holds its tables")
		}
		switch connection := c.project.Connections[tool.Connection]; {
		case connection == nil:
			c.unknownConnection(&tool.Connection)
		case c.omitted(&connection.SQL):
			c.fault(c.place(&tool.Connection), message.New("wrong_connection", "a tool in Go can only have an SQL connection, which {connection} is not", tool.Connection))
		}
	}
}
