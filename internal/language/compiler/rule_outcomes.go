package compiler

import "github.com/bridle/bridle/internal/language/plan"

// checkOutcomes allows a result only for a success, and holds it to what the tool returns.
func checkOutcomes(c *compilation) {
	for tool := range c.connectedTools() {
		for _, outcome := range tool.Outcomes {
			if c.usable(&outcome.Then) && outcome.Then != plan.OK {
				c.forbid("is for an outcome with then: ok", &outcome.Result)
			}
			c.fit(c.node(&outcome.Result), tool.Returns, "the outcome's result")
		}
	}
}
