package compiler

import (
	"slices"

	"github.com/bridle/bridle/internal/language/plan"
)

func canRetry(step *plan.Step) bool {
	return step.Kind == plan.CallStep || step.Kind == plan.ModelStep || step.Kind == plan.AgentStep
}

// retryDefaults gives a step its whole rule, and an agent one for each tool that has a retry of its own.
func (c *compilation) retryDefaults(step *plan.Step, workflow *plan.Workflow) {
	var ofCallee *plan.Retry
	for _, tool := range c.toolsWithRetry(step) {
		if step.Kind == plan.CallStep {
			ofCallee = tool.Retry
			continue
		}
		if step.Agent.Retries == nil {
			step.Agent.Retries = map[string]*plan.Retry{}
		}
		step.Agent.Retries[tool.Name] = new(c.mergeRetries(step.Retry, tool.Retry, workflow.Retry, c.project.Retry))
	}
	c.completeRetry(&step.Retry, ofCallee, workflow.Retry, c.project.Retry)
}

// toolsWithRetry lists the tools that have a retry in their YAML, of those whose calls the step's retry gates.
func (c *compilation) toolsWithRetry(step *plan.Step) (tools []*plan.Tool) {
	names := []string{step.Call}
	if agent := step.Agent; step.Kind == plan.AgentStep {
		names = listedTools(agent)
		if shifts := agent.Shifts; shifts != nil {
			for _, call := range []*plan.Invocation{shifts.Start, shifts.Done} {
				if call != nil {
					names = append(names, call.Call)
				}
			}
		}
	}
	for _, name := range names {
		if tool := c.project.Tools[name]; tool != nil && c.given(&tool.Retry) {
			tools = append(tools, tool)
		}
	}
	return tools
}

// completeRetry fills a rule in where it is, since the position table knows it by its address.
func (c *compilation) completeRetry(rule **plan.Retry, farther ...*plan.Retry) {
	if *rule == nil {
		*rule = &plan.Retry{}
	}
	**rule = c.mergeRetries(append([]*plan.Retry{*rule}, farther...)...)
}

// mergeRetries takes each key from the first of the rules whose YAML has it.
// A backoff is capped only by a max_backoff beside it or nearer.
func (c *compilation) mergeRetries(rules ...*plan.Retry) plan.Retry {
	merged, capped := *plan.DefaultRetry(), true
	for _, rule := range slices.Backward(rules) {
		if rule == nil {
			continue
		}
		if c.given(&rule.When) {
			merged.When = rule.When
		}
		if c.given(&rule.Backoff) {
			merged.Backoff, capped = rule.Backoff, false
		}
		if c.given(&rule.MaxBackoff) {
			merged.MaxBackoff, capped = rule.MaxBackoff, true
		}
	}
	if !capped {
		merged.MaxBackoff = max(merged.MaxBackoff, merged.Backoff)
	}
	return merged
}
