package compiler

import (
	"slices"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/protocol/message"
)

// checkTransports makes sure that a tool has a connection, and says what to send in the way of that connection's kind.
func checkTransports(c *compilation) {
	for tool := range c.connectedTools() {
		if tool.Connection == "" {
			c.needs(&tool.Connection, "an entry of connections")
		}
		if connection := c.project.Connections[tool.Connection]; connection != nil {
			checkTransportFits(c, tool, connection)
		} else {
			c.unknownConnection(&tool.Connection)
		}
	}
}

func checkTransportFits(c *compilation, tool *plan.Tool, connection *plan.Connection) {
	if c.given(&connection.Mail) {
		c.fault(c.place(&tool.Connection), message.New("wrong_connection", "a mail connection has only the tool {tool}; call that", tool.Connection+plan.SendSuffix))
	}
	kinds := []part{&connection.HTTP, &connection.MCP, &connection.SQL, &connection.Workspace}
	transports := []part{&tool.HTTP, &tool.MCP, &tool.SQL, &tool.Command}
	for i, kind := range kinds {
		if !c.given(kind) {
			continue
		}
		others := slices.Delete(slices.Clone(transports), i, i+1)
		if slices.ContainsFunc(others, c.given) {
			c.forbid("does not fit connection "+tool.Connection+", which is "+c.keyOf(kind), others...)
		} else if tool.MCP == "" {
			c.needs(transports[i], "what to send to connection "+tool.Connection)
		}
	}
}
