package compiler

import (
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/protocol/message"
)

// checkUncheckedWrites warns of a write that needs a person whenever a send gets no clear answer.
func checkUncheckedWrites(c *compilation) {
	warnIfUnchecked := func(tool *plan.Tool, at position) {
		if tool.Effect == plan.Write && tool.Check == nil && !tool.Idempotent {
			c.warn(at, message.New("unchecked_write", "write {tool} has neither check nor idempotent: if a send gets no clear answer, "+
				"it is not repeated, and the run waits until a person says whether it happened", tool.Name))
		}
	}
	for _, tool := range c.tools() {
		if !c.offered[tool] && c.omitted(&tool.Check) && (!c.imported[tool] || c.isCalled(tool)) {
			warnIfUnchecked(tool, c.node(tool).key)
		}
	}

	// A tool of an MCP server has no declaration to warn at, so its first use in each workflow stands in.
	type use struct {
		tool *plan.Tool
		in   *plan.Workflow
	}
	seen := map[use]bool{}
	for _, call := range c.types.calls {
		if call.inWorkflow != nil && c.offered[call.tool] && call.tool.MCP != "" && !seen[use{call.tool, call.inWorkflow}] {
			seen[use{call.tool, call.inWorkflow}] = true
			warnIfUnchecked(call.tool, call.name.at)
		}
	}
}
