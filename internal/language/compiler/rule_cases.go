package compiler

import "github.com/bridle/bridle/internal/protocol/message"

// checkCases checks the clock, the model's turns and the expectations of each test case.
func checkCases(c *compilation) {
	for test := range usableItems(c, c.project.Cases) {
		if now := c.node(&test.Now); now.usable() {
			c.mustBeMoment(now)
		}
		for _, turn := range test.Model {
			c.exactlyOne(&turn.Calls, &turn.Answer)
		}
		if len(test.Expect) == 0 && c.usable(&test.Expect) {
			c.fault(c.place(&test.Expect), message.New("empty_list", "a case must expect something, such as status == 'completed'"))
		}
	}
}
