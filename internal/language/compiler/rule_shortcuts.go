package compiler

import (
	"slices"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
)

// shortcutKinds are the steps that neither wait nor act outside the gate.
var shortcutKinds = []plan.StepKind{plan.CallStep, plan.SetStep, plan.SwitchStep, plan.ForEachStep, plan.ModelStep}

// checkShortcuts makes sure that a shortcut can stand in for its agent: with the same rights and the same output.
func checkShortcuts(c *compilation) {
	for step := range c.stepsOf(plan.AgentStep) {
		agent, shortcut := step.Agent, step.Agent.Shortcut
		if !c.usable(&agent.Shortcut) {
			continue
		}
		c.needs(&shortcut.Result, "the step's output in the usual case")
		for _, outer := range shortcut.Steps {
			checkShortcutStep(c, agent, outer)
		}
		if shortcut.Deciding > shortcut.Reading {
			c.fault(c.place(&shortcut.When),
				message.New("invalid_shortcut", `"when" is decided before anything is written, so it cannot see step {step:q}`, shortcut.Steps[shortcut.Deciding-1].ID))
		}
		c.fit(c.node(&shortcut.Result), agent.Output, "the shortcut's result")
		fields := agent.Output.Names()
		for i, field := range shortcut.Ignore {
			if !slices.Contains(fields, field) {
				c.faultIn(c.node(&shortcut.Ignore[i]), message.New("unknown_field", "the output has no field {field:q}; {choices}", field, suggest(field, fields)))
			}
		}
	}
}

// checkShortcutStep reports at a step of a shortcut what it, or a step inside it, may not do.
func checkShortcutStep(c *compilation, agent *plan.Agent, outer *plan.Step) {
	at := c.node(outer).at
	for step := range plan.AllSteps([]*plan.Step{outer}) {
		switch tool := c.project.Tools[step.Call]; {
		case c.types.byStep[step] != nil && step.Kind != "" && !slices.Contains(shortcutKinds, step.Kind):
			c.fault(at, message.New("invalid_shortcut", "a shortcut cannot have a step with {kind:q}; it can have {choices}", step.Kind, value.Choices(texts(shortcutKinds))))
		case tool != nil && !slices.Contains(listedTools(agent), tool.Name):
			c.fault(at, message.New("unlisted_tool", "a shortcut has no more rights than its agent, which does not list {tool:q}", tool.Name))
		}
	}
}
