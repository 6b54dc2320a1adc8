package compiler

import (
	"slices"

	"github.com/shopspring/decimal"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// shortcutKinds are the steps that neither wait nor act outside the gate.
var shortcutKinds = []plan.StepKind{plan.CallStep, plan.SetStep, plan.SwitchStep, plan.ForEachStep, plan.ModelStep}

func (c *compilation) hasShortcut(step *plan.Step) bool {
	shortcut := step.Shortcut()
	return shortcut != nil && c.usable(shortcut)
}

// checkShortcuts makes sure that a shortcut can stand in for its step: with the same rights and the same output.
func checkShortcuts(c *compilation) {
	for step := range c.stepsOf(plan.AgentStep, plan.ModelStep, plan.AskStep) {
		if !c.hasShortcut(step.Step) {
			continue
		}
		shortcut := step.Shortcut()
		checkShortcutBranch(c, step.Step, &shortcut.ShortcutBranch)
		if c.given(&shortcut.Branches) {
			checkShortcutBranches(c, step.Step)
		} else {
			c.needs(&shortcut.Result, "the step's output in the usual case")
		}
		if share := wire.Amount(shortcut.Sample); share.IsNegative() || share.GreaterThan(decimal.NewFromInt(1)) {
			c.fault(c.place(&shortcut.Sample), message.New("invalid_shortcut", `"sample" is a share of the runs, from 0 to 1; write 0.05 for one in twenty`))
		}
	}
}

func checkShortcutBranches(c *compilation, step *plan.Step) {
	shortcut := step.Shortcut()
	c.forbid(`belongs in each of "branches"`, &shortcut.Result)
	if len(shortcut.Branches) == 0 && c.usable(&shortcut.Branches) {
		c.fault(c.place(&shortcut.Branches), message.New("empty_list", `a shortcut needs a branch, or "result" in place of "branches"`))
	}
	if shortcut.Reading < len(shortcut.Steps) {
		c.fault(c.node(shortcut.Steps[shortcut.Reading]).at,
			message.New("invalid_shortcut", "a branch is chosen before anything is written; move this step into the branches that need it"))
	}
	for branch := range usableItems(c, shortcut.Branches) {
		if c.omitted(&branch.Result) {
			c.fault(c.node(branch).at, missingKey("a branch", "result", "the step's output in this case"))
		}
		checkShortcutBranch(c, step, branch)
	}
}

func checkShortcutBranch(c *compilation, step *plan.Step, branch *plan.ShortcutBranch) {
	for _, outer := range branch.Steps {
		checkShortcutStep(c, step, outer)
	}
	if branch.Deciding > branch.Reading {
		c.fault(c.place(&branch.When),
			message.New("invalid_shortcut", `"when" is decided before anything is written, so it cannot see step {step:q}`, branch.Steps[branch.Deciding-1].ID))
	}
	output := step.AsAgent().Output
	c.fit(c.node(&branch.Result), output, "the shortcut's result")
	fields := output.Names()
	for i, field := range branch.Ignore {
		if !slices.Contains(fields, field) {
			c.faultIn(c.node(&branch.Ignore[i]), message.New("unknown_field", "the output has no field {field:q}; {choices}", field, suggest(field, fields)))
		}
	}
}

// checkShortcutStep reports at a step of a shortcut what it, or a step inside it, may not do.
func checkShortcutStep(c *compilation, of, outer *plan.Step) {
	at := c.node(outer).at
	for step := range plan.AllSteps([]*plan.Step{outer}) {
		switch tool := c.project.Tools[step.Call]; {
		case c.types.byStep[step] != nil && step.Kind != "" && !slices.Contains(shortcutKinds, step.Kind):
			c.fault(at, message.New("invalid_shortcut", "a shortcut cannot have a step with {kind:q}; it can have {choices}", step.Kind, value.Choices(texts(shortcutKinds))))
		case step.Shortcut() != nil:
			c.fault(at, message.New("invalid_shortcut", `a step in a shortcut cannot have a shortcut of its own; give the outer one "branches"`))
		case tool != nil && of.Agent == nil:
			c.fault(at, message.New("unlisted_tool", "only an agent's shortcut can call a tool; call {tool:q} in a step before this one", tool.Name))
		case tool != nil && !slices.Contains(listedTools(of.Agent), tool.Name):
			c.fault(at, message.New("unlisted_tool", "a shortcut has no more rights than its agent, which does not list {tool:q}", tool.Name))
		}
	}
}
