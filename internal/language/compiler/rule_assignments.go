package compiler

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
)

var (
	expressionAsText = regexp.MustCompile(`^(run|args|vars|writes|input|steps|decided_by)\.`)
	// release1Expression is the part of those that has always been an error, and not a warning.
	release1Expression = regexp.MustCompile(`^(run|args|vars|writes)\.`)
)

// checkAssignments checks who is to decide the tasks of the policy's rules and of steps.
func checkAssignments(c *compilation) {
	for rule := range usableItems(c, c.project.Policy) {
		if rule.Then == plan.Approve {
			checkAssignment(c, &rule.Assignment, rule.Expires, max(rule.Approvals, 1))
		}
	}
	for step := range c.stepsOf(plan.AskStep) {
		checkAssignment(c, &step.Ask.Assignment, step.Ask.Expires, 1)
	}
	for step := range c.stepsOf(plan.ModelStep, plan.AgentStep) {
		checkAssignment(c, step.Assignment(), 0, 1)
	}
}

func checkAssignment(c *compilation, a *plan.Assignment, expires value.Duration, needed int) {
	for _, template := range a.Templates() {
		if n := c.node(template); n.usable() {
			c.mustGiveNames(n, c.typeOf(template).Type)
			checkSpelling(c, n, template == &a.NotBy)
		}
	}
	for _, group := range a.Groups() {
		n := c.node(group)
		if n.usable() && !n.hasUnknownKey && isEmpty(c.node(&group.Roles)) && isEmpty(c.node(&group.People)) {
			c.fault(n.at, message.New("nobody_named", `{key:q} names nobody; give a role, or "roles" or "people"`, n.name))
		}
	}
	if a.Escalate != nil && expires > 0 && a.Escalate.After >= expires {
		c.warn(c.place(&a.Escalate.After), message.New("escalation_too_late", "the task expires after {expires}, and so is never escalated; shorten this", expires))
	}
	checkEnoughPeople(c, a, needed)
}

func isEmpty(n *node) bool {
	return n == nil || !n.faulty && (n.shape == nothing || n.shape == list && len(n.children) == 0)
}

// givesNames reports whether a value of the type can be a name, null, or a list of those.
func givesNames(t *expr.Type) bool {
	if t != nil && t.Kind == expr.KindList {
		return givesNames(t.Elem)
	}
	return t == nil || t.May(expr.KindString) || t.Kind == expr.KindNull
}

func (c *compilation) mustGiveNames(n *node, t *expr.Type) {
	if isOneName := n.shape == scalar && n.isLiteral(); !isOneName && !givesNames(t) {
		c.fault(n.at, message.New("wrong_type", "a name or a list of names is needed here, but this is {found}", t))
	}
}

// checkSpelling only warns of a role or a person that no account can be, since an admin can still decide the task.
func checkSpelling(c *compilation, names *node, bars bool) {
	for _, n := range names.items() {
		if n.shape != scalar || !n.isLiteral() || n.text == "" && names.name == "roles" && n == names {
			continue
		}
		said := message.New("expression_as_name", `this is taken as a name; write an expression like "${run.started_by}"`)
		switch {
		case bars && release1Expression.MatchString(n.text):
			c.fault(n.at, said)
		case expressionAsText.MatchString(n.text):
			c.warn(n.at, said)
		case !bars && !wire.IsName(n.text):
			c.warn(n.at, message.New("impossible_name", "no role and no person can be called {name:q}; a name has up to 64 letters, digits, dots, dashes and @", n.text))
		}
	}
}

// checkEnoughPeople reports a fixed list of people that could never decide the task.
func checkEnoughPeople(c *compilation, a *plan.Assignment, needed int) {
	people := c.node(&a.By.People)
	if !people.isLiteral() || isEmpty(people) || !isEmpty(c.node(&a.By.Roles)) || a.Escalate != nil || !a.ForwardTo.IsZero() {
		return
	}
	able := slices.DeleteFunc(fixedPeople(people), func(id wire.PersonID) bool { return slices.Contains(fixedPeople(c.node(&a.NotBy)), id) })
	if len(able) < needed {
		c.fault(people.at, message.New("too_few_people", "the task takes {needed} of these people, and {able} can decide it; name more, or a role", needed, len(able)))
	}
}

// fixedPeople returns those whom a node spells out, each once.
func fixedPeople(names *node) (ids []wire.PersonID) {
	if !names.usable() {
		return nil
	}
	for _, n := range names.items() {
		if id := wire.PersonIDOf(n.text); !strings.Contains(n.text, "${") && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids
}
