package compiler

import "github.com/bridle/bridle/internal/protocol/message"

// checkCalls makes sure that a tool that is called exists, and has the effect that its use needs.
func checkCalls(c *compilation) {
	for _, call := range c.types.calls {
		switch tool := call.tool; {
		case tool == nil:
			c.unknownTool(call.name)
		case call.effect != "" && tool.Effect != call.effect && !c.node(&tool.Effect).isFaulty():
			c.fault(call.name.at, message.New("wrong_effect", "{key:q} needs a tool with effect {wanted}, but {tool} has effect {found}", call.purpose, call.effect, tool.Name, tool.Effect))
		}
	}
}
