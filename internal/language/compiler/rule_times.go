package compiler

import (
	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
)

// checkTimes checks the durations and dates of steps that sleep or wait.
func checkTimes(c *compilation) {
	for step := range c.stepsOf(plan.SleepStep) {
		sleep := step.Sleep
		if n := c.node(sleep); c.given(&sleep.For) == c.given(&sleep.Until) && !n.hasUnknownKey {
			c.fault(n.at, message.New("one_key_needed", `"sleep" takes a duration such as 10m, or {until: DATE}`))
		}
		checkDuration(c, &sleep.For)
		checkMoment(c, &sleep.Until)
	}
	for step := range c.stepsOf(plan.WaitStep) {
		checkMoment(c, &step.Wait.Since)
		checkDuration(c, &step.Wait.Timeout)
	}
}

func checkDuration(c *compilation, field *expr.Text) {
	n := c.node(field)
	if n.isLiteral() {
		if _, err := value.ParseDuration(n.text); err != nil {
			c.fault(n.at, invalidDuration(err))
		}
	} else if t := c.typeOf(field).Type; n.usable() && !t.May(expr.KindString) {
		c.fault(n.at, message.New("invalid_duration", "this is {found}, but a duration is needed; add a unit, as in {example:q}", t, "${days}d"))
	}
}

func checkMoment(c *compilation, field *expr.Text) {
	if n := c.node(field); n.isLiteral() {
		c.mustBeMoment(n)
	}
}

func (c *compilation) mustBeMoment(n *node) {
	if _, err := (expr.Calendar{}).Moment(n.text); err != nil {
		c.fault(n.at, message.New("invalid_date", "{cause}", err))
	}
}
