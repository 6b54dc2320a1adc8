package compiler

import (
	"cmp"
	"slices"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
)

// checkForm makes sure that what a step says of its form names fields that the form has.
func checkForm(c *compilation, step *plan.Step) {
	var form schema.Schema
	switch step.Kind {
	case plan.AskStep:
		form = step.Ask.Output
		c.forbid(`is given inside "ask"`, &step.Title)
		for name, field := range c.node(&step.Ask.Prefill).entries() {
			c.mustBeField(form, name, field.key)
		}
	case plan.ModelStep, plan.AgentStep:
		form = step.AsAgent().Output
	case plan.CallStep:
		form = cmp.Or(c.project.Tools[step.Call], &plan.Tool{}).Input
	case plan.WaitStep, plan.SleepStep:
		c.forbid("is for a step that has a form", &step.Choices)
	default:
		c.forbid("is for a step that people decide, or that waits", &step.Title, &step.Choices)
	}
	for name, choices := range inFileOrder(c, &step.Choices) {
		c.mustBeField(form, name, c.node(choices).key)
		c.needs(&choices.Call, "the read that gives the rows")
		c.mustBeOfRows(&choices.Call, &choices.Value, &choices.Label)
	}
	for _, rule := range cmp.Or(step.Verify, &plan.Verify{}).Rules {
		if c.usable(&rule.Field) {
			c.mustBeField(form, rule.Field, c.place(&rule.Field))
		}
	}
}

func (c *compilation) mustBeField(form schema.Schema, name string, at position) {
	if form.Closed() && !slices.Contains(form.Names(), name) {
		c.fault(at, message.New("unknown_field", "the form has no field {field:q}; {choices}", name, suggest(name, form.Names())))
	}
}

// mustBeOfRows reports a tool that gives no list, and names that are no field of its rows.
func (c *compilation) mustBeOfRows(call *string, names ...*string) {
	tool := c.toolNamed(call)
	if tool == nil {
		return
	}
	result := resultOfTool(tool)
	if !result.May(expr.KindList) {
		c.fault(c.place(call), message.New("wrong_type", "{key:q} must be {wanted}, but this is {found}", "call", "a read that gives a list", "one that gives "+result.String()))
		return
	}
	fields := result.Element().Fields
	for _, name := range names {
		if c.usable(name) && fields != nil && fields[*name] == nil {
			c.fault(c.place(name), message.New("unknown_field", "the rows of {tool} have no field {field:q}; {choices}", tool.Name, *name, suggest(*name, value.Keys(fields))))
		}
	}
}
