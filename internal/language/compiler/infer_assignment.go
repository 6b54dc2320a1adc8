package compiler

import (
	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
)

// assignment types who decides a task. It may ask about a step of any workflow, since a rule
// serves them all, and a workflow can be a part of another.
func (in *inferrer) assignment(a *plan.Assignment, scope expr.Scope) {
	deciders := expr.Any
	if !in.incomplete && len(a.StepsAskedAbout()) > 0 {
		steps := expr.Fields{}
		for _, workflow := range in.project.Workflows {
			for step := range plan.AllSteps(workflow.Steps) {
				steps[step.ID] = expr.ListOf(expr.String)
			}
		}
		deciders = expr.ObjectOf(steps)
	}
	for _, template := range a.Templates() {
		in.template(template, scope.With(plan.DecidedByVar, deciders))
	}
}
