package compiler

import (
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/protocol/message"
)

// checkBranches makes sure that a step which waits for its first branch has several.
func checkBranches(c *compilation) {
	for step := range c.stepsOf() {
		switch {
		case step.Kind != plan.ParallelStep:
			c.forbid(`is for a step with "parallel"`, &step.WaitFor)
		case step.WaitFor == plan.FirstBranch && len(step.Parallel) < 2:
			c.fault(c.place(&step.WaitFor), message.New("too_few_branches", "the first to end needs two or more branches; add one, or leave out wait_for"))
		}
	}
}
