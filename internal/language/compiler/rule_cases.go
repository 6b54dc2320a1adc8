package compiler

import (
	"slices"

	"github.com/bridle/bridle/internal/protocol/message"
)

// checkCases checks the clock, the model's turns and the expectations of each test case.
func checkCases(c *compilation) {
	for test := range usableItems(c, c.project.Cases) {
		if now := c.node(&test.Now); now.usable() {
			c.mustBeMoment(now)
		}
		for _, turn := range test.Model {
			c.exactlyOne(&turn.Calls, &turn.Answer)
		}
		if shadow := c.node(&test.Shadow); shadow.usable() && !c.hasShortcutAt(shadow.text) {
			c.fault(shadow.at, message.New("invalid_shortcut", `no step {step:q} has a shortcut; if it is gone for good, remove "shadow" or this case`, shadow.text))
		}
		if len(test.Expect) == 0 && c.usable(&test.Expect) {
			c.fault(c.place(&test.Expect), message.New("empty_list", "a case must expect something, such as status == 'completed'"))
		}
	}
}

func (c *compilation) hasShortcutAt(id string) bool {
	return slices.ContainsFunc(c.types.steps, func(step *typedStep) bool { return step.ID == id && step.Shortcut() != nil })
}
