package compiler

import "github.com/bridle/bridle/internal/protocol/message"

// checkExistingWrites makes sure that a step which asks whether its write was there already can get an answer.
func checkExistingWrites(c *compilation) {
	for step := range c.stepsOf() {
		tool := c.project.Tools[step.Call]
		switch {
		case !c.mayWrite(step.Step):
			c.forbid("is for a step that calls a write", &step.IfExists)
		case step.IfExists.Matters() && tool != nil && tool.Key == "" && tool.Check == nil:
			c.fault(c.place(&step.IfExists), message.New("existence_unknown", "nothing can tell whether a write of {tool} was there already; give the tool a key or a check", tool.Name))
		}
	}
}
