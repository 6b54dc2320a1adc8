package compiler

import (
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
)

// checkActions makes sure that a step does one thing.
func checkActions(c *compilation) {
	for _, step := range c.types.steps {
		n, keys := c.node(step.Step), c.actionKeys(step.Step)
		switch {
		case len(keys) > 1:
			c.fault(keys[1].key, message.New("several_actions", "a step does one thing, and this one already has {first:q}; start a new step for {second:q}", keys[0].name, keys[1].name))
		case len(keys) == 0 && !n.hasUnknownKey:
			c.fault(n.at, message.New("missing_action", "this step does nothing; give it one of {choices}", value.Choices(texts(plan.StepKinds))))
		}
	}
}
