package compiler

import (
	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
)

// retry types a rule, if there is one.
func (in *inferrer) retry(rule *plan.Retry, scope expr.Scope) {
	if rule != nil {
		in.condition(&rule.When, scope.With("error", errorType).With("attempt", expr.Number).With("elapsed", expr.Duration))
	}
}

// defaultRetries types each default once, in a scope that every step has.
func (in *inferrer) defaultRetries() {
	in.retry(in.project.Retry, in.base)
	for _, tool := range in.tools() {
		in.retry(tool.Retry, in.base)
	}
	for _, workflow := range inNameOrder(in.project.Workflows) {
		in.retry(workflow.Retry, in.base)
	}
}

// stepRetry types a step's own rule. What its defaults read, the step reads too.
func (in *inferrer) stepRetry(step *typedStep) {
	in.retry(step.Retry, step.scope)
	defaults := []*plan.Retry{step.inWorkflow.Retry, in.project.Retry}
	for _, tool := range in.toolsWithRetry(step.Step) {
		defaults = append(defaults, tool.Retry)
	}
	for _, rule := range defaults {
		if rule != nil {
			in.reads = append(in.reads, in.typeOf(&rule.When).Reads...)
		}
	}
}
