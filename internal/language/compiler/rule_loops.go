package compiler

const (
	maxParallel = 100
	maxRounds   = 1000
)

// checkLoops holds loops and shifts to the engine's limits.
func checkLoops(c *compilation) {
	for step := range c.stepsOf() {
		switch {
		case step.ForEach != nil:
			c.atMost(&step.ForEach.Parallel, maxParallel)
		case step.Repeat != nil:
			c.atMost(&step.Repeat.Max, maxRounds)
		case step.Agent != nil && step.Agent.Shifts != nil:
			c.atMost(&step.Agent.Shifts.Max, maxRounds)
		}
	}
}
