package compiler

import (
	"strings"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/protocol/message"
)

// checkTrustKeys makes sure that trusted names what a write declares, since a misspelt name would guard nothing.
func checkTrustKeys(c *compilation) {
	for tool := range c.toolsWith(plan.Read) {
		c.forbid("is only for a tool with effect write; a read's result is trusted unless it has \"untrusted\"", &tool.Trusted)
	}
	for tool := range c.toolsWhere(func(tool *plan.Tool) bool { return tool.Untrusted && tool.Lookup }) {
		c.forbid(`does not go with "untrusted"; remove one`, &tool.Lookup)
	}
	for tool := range c.toolsWith(plan.Write) {
		if c.usable(&tool.Trusted) && !c.node(&tool.Input).isFaulty() && !c.incomplete {
			for _, name := range c.node(&tool.Trusted).items() {
				checkTrustedName(c, tool, name)
			}
		}
	}
}

func checkTrustedName(c *compilation, tool *plan.Tool, name *node) {
	s, above := tool.Input, ""
	for field := range strings.SplitSeq(name.text, ".") {
		s, _ = insideLists(s)
		switch {
		case s.Property(field) != nil:
			s, above = s.Property(field), plan.Join(above, field)
			continue
		case above == "":
			c.faultIn(name, unknownArgument(tool.Name, field, s))
		default:
			c.faultIn(name, message.New("unknown_field", "argument {argument} declares no field {field:q}; {choices}", above, field, suggest(field, s.Names())))
		}
		return
	}
}

// insideLists returns the schema of what a list, or a list of lists, holds, and how many lists lie around that.
func insideLists(s schema.Schema) (_ schema.Schema, lists int) {
	for ; s.Is("array"); lists++ {
		s = s.Items()
	}
	return s, lists
}
