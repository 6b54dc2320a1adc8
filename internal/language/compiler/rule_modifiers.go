package compiler

import (
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/schema"
)

// checkModifiers checks the keys that stand beside a step's action, and that its kind has a use for them.
func checkModifiers(c *compilation) {
	dateOrNull := schema.Schema{"type": []any{"string", "null"}, "format": schema.FormatDate}
	for step := range c.stepsOf() {
		if step.Kind != plan.CallStep {
			c.forbid(`at this level is for a step with "call"`, &step.Show, &step.Editable)
		}
		c.fit(c.node(&step.Due), dateOrNull, `"due"`)
		if step.Kind != plan.CallStep && step.Kind != plan.WorkflowStep {
			c.forbid(`at this level is for a step with "call" or "workflow"`, &step.With)
		}
		if !canRetry(step.Step) {
			c.forbid(`is for a step with "call", "model" or "agent"`, &step.Retry)
		}
		checkEditable(c, step.Step)
		checkForm(c, step.Step)
		if step.BestBy != nil {
			c.fit(c.node(&step.BestBy.Date), dateOrNull, `"date"`)
		}
		checkGuard(c, step.Step)
		checkVerify(c, step.Step)
	}
}

func checkEditable(c *compilation, step *plan.Step) {
	tool, editable := c.project.Tools[step.Call], c.node(&step.Editable)
	if tool == nil || !editable.usable() {
		return
	}
	for _, name := range editable.items() {
		if tool.Input.Closed() && tool.Input.Property(name.text) == nil {
			c.fault(name.at, unknownArgument(tool.Name, name.text, tool.Input))
		}
	}
}

func checkGuard(c *compilation, step *plan.Step) {
	switch {
	case !c.mayWrite(step):
		c.forbid("is for a step that calls a write", &step.Guard)
	case step.Guard != nil && !c.given(&step.Guard.Call):
		c.forbid(`needs "call": the tool that takes it`, &step.Guard.With)
	}
}

func checkVerify(c *compilation, step *plan.Step) {
	if step.Kind == plan.FinishStep || step.Kind == plan.FailStep {
		c.forbid("is for a step that has a value; this one ends the workflow", &step.Verify)
	}
	if verify := step.Verify; verify != nil && c.given(&verify.Rules) {
		c.forbid(`does not go with "rules"; remove one`, &verify.Holds)
	}
	if verify := step.Verify; verify != nil && len(verify.Rules) == 0 && !c.node(verify).hasUnknownKey {
		c.needs(&verify.Holds, "CEL over result")
	}
	if verify := step.Verify; verify != nil && !c.given(&verify.Call) {
		c.forbid(`needs "call": the tool that takes it`, &verify.With)
		c.forbid(`needs "call": the tool that reads back`, &verify.Within)
	}
}
