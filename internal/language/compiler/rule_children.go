package compiler

import (
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/protocol/message"
)

// checkChildren makes sure that a workflow that a step runs exists, and does not run inside itself.
func checkChildren(c *compilation) {
	for step := range c.stepsOf(plan.WorkflowStep) {
		child := step.Workflow
		if c.project.Workflows[child.Name] == nil {
			c.unknownWorkflow(&child.Name)
			continue
		}
		if !child.Detach {
			c.forbid("is for a workflow with detach: true; any other is part of this run", &child.ID)
		}
		if step.recursive {
			c.fault(c.place(&child.Name), message.New("recursive_workflow", "workflow {workflow:q} would run inside itself; use repeat, or detach it", child.Name))
		}
	}
}
