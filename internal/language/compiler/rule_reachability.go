package compiler

import (
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/protocol/message"
)

// checkReachability finds steps and cases that no run can come to.
func checkReachability(c *compilation) {
	for _, step := range c.types.steps {
		if step.unreachable {
			c.warn(c.node(step.Step).at, message.New("unreachable_step", "this step is never reached, since the one before always ends the run"))
		}
	}
	for step := range c.stepsOf(plan.SwitchStep) {
		for i := 1; i < len(step.Switch); i++ {
			if c.omitted(&step.Switch[i-1].When) {
				c.fault(c.node(step.Switch[i]).at, message.New("unreachable_case", `this case is never reached; a case without "when" must be the last`))
			}
		}
	}
}
