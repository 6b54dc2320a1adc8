package compiler

import (
	"slices"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
)

// checkModelChoices makes sure that the model that a step uses exists, and has a price if its cost is limited.
func checkModelChoices(c *compilation) {
	models := value.Keys(c.project.Models)
	mustBeAmong := func(choices []string, field *expr.Text) {
		if use := c.node(field); use.isLiteral() && use.text != plan.DefaultModel && !slices.Contains(choices, use.text) {
			c.fault(use.at, unknownModel(use.text, choices))
		}
	}
	for step := range c.stepsOf(plan.AgentStep) {
		for _, subagent := range inFileOrder(c, &step.Agent.Subagents) {
			mustBeAmong(models, &subagent.Use)
		}
	}
	for step := range c.stepsOf(plan.ModelStep, plan.AgentStep) {
		task := openEnded(step.Step)
		mustBeAmong(append(slices.Clip(models), plan.Person), &task.Use)
		if model := c.project.Models[string(task.Use)]; model != nil && model.Price == nil && task.Limits.Cost != "" {
			c.warn(c.place(&task.Limits.Cost), message.New("unpriced_model", "model {model:q} has no price, so this limit is never reached; add one under models", task.Use))
		}
	}
}
