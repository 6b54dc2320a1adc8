package compiler

import (
	"regexp"
	"slices"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
)

var (
	identifier = regexp.MustCompile(`^[A-Za-z]\w{0,63}$`)
	// reservedVariables are those that the item of a loop would hide.
	reservedVariables = []string{"input", "vars", "run", expr.StepsVar, "index", "args", "result", "error"}
)

// checkIdentifiers checks the names that expressions use: those of steps, of a loop's item, and of branches.
func checkIdentifiers(c *compilation) {
	for step := range c.stepsOf(plan.ForEachStep) {
		switch as := c.node(&step.ForEach.As); {
		case !as.usable():
		case !isIdentifier(as.text):
			c.fault(as.at, notAnIdentifier("an item's name"))
		case slices.Contains(reservedVariables, as.text):
			c.fault(as.at, message.New("reserved_name", "{name:q} already has a meaning; give the item another name", as.text))
		}
	}
	for step := range c.stepsOf(plan.ParallelStep) {
		for name, branch := range inFileOrder(c, &step.Parallel) {
			if !isIdentifier(name) {
				c.fault(c.node(branch).key, notAnIdentifier("a branch's name"))
			}
		}
	}
	for _, step := range c.types.steps {
		switch id := c.node(&step.ID); {
		case id.usable() && !isIdentifier(step.ID):
			c.fault(id.at, notAnIdentifier("a step's id"))
		case step.idTaken:
			c.fault(id.at, message.New("duplicate_name", "there is already a step {name:q} before this one; rename one", step.ID))
		}
	}
}

func isIdentifier(name string) bool {
	return identifier.MatchString(name) && !slices.Contains(expr.Keywords, name)
}

func notAnIdentifier(what string) message.Message {
	return message.New("invalid_name", "{what} is used in expressions, so it must be letters, digits and underscores, start with a letter, and not be {keywords}",
		what, value.Choices(expr.Keywords))
}
