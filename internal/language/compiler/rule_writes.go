package compiler

import (
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/protocol/message"
)

// checkWrites keeps the keys of the write protocol to writes, and checks a write's key and undo.
func checkWrites(c *compilation) {
	for tool := range c.toolsWith(plan.Read) {
		c.forbid("is only for a tool with effect write", &tool.Settle, &tool.Key, &tool.Check, &tool.Idempotent, &tool.Repeatable, &tool.Undo)
	}
	for tool := range c.toolsWith(plan.Write) {
		if key := c.node(&tool.Key); key.isLiteral() {
			c.warn(key.at, message.New("constant_key", "this key never changes, so {tool} is written once and never again; build it from {example}", tool.Name, "${args}"))
		}
		if tool.Key != "" {
			c.forbid(`does not go with "key", which allows one write for good`, &tool.Repeatable)
		}
		if tool.Undo != nil {
			c.needs(&tool.Undo.Call, "the write that takes this one back")
		}
	}
}
