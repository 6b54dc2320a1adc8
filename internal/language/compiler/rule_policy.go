package compiler

import (
	"slices"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
)

// checkPolicy checks what a rule of the policy says, whatever the arguments of its tools.
func checkPolicy(c *compilation) {
	tools := value.Keys(c.project.Tools)
	for rule := range usableItems(c, c.project.Policy) {
		if rule.Then != plan.Approve && c.usable(&rule.Then) {
			c.forbid("is only for a rule with then: approve", &rule.By, &rule.Expires, &rule.Approvals, &rule.NotBy, &rule.Escalate, &rule.ForwardTo, &rule.InPerson)
		}
		for i, pattern := range rule.Tools {
			if !c.incomplete && !slices.ContainsFunc(tools, func(tool string) bool { return plan.Matches(pattern, tool) }) {
				c.faultIn(c.node(&rule.Tools[i]), message.New("unknown_tool", "no tool matches {tool:q}; {choices}", pattern, suggest(pattern, tools)))
			}
		}
	}
}
