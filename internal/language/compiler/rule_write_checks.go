package compiler

import (
	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
)

// checkWriteChecks makes sure that a write's check can tell whether the write happened, and can stand in for its result.
func checkWriteChecks(c *compilation) {
	for tool := range c.toolsWith(plan.Write) {
		if !c.usable(&tool.Check) {
			continue
		}
		check, seen := tool.Check, c.seenByCheck(tool)
		c.needs(&check.Call, "the read that looks for the write")
		if seen.Kind == expr.KindList {
			c.needs(&check.Found, "a list can be empty; write size(result) > 0")
		}
		c.fit(c.node(&check.Result), tool.Returns, "the check's result")
		if miss := seen.Misses(tool.Returns); miss != "" {
			c.needs(&check.Result, "what its tool returns stands in for the result of "+tool.Name+", and "+miss)
		}
	}
}
