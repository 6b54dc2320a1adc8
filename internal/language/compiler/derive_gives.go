package compiler

import (
	"slices"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
)

// deriveGives sets Gives in the stored copy of the project, since JSON does not carry it there.
func (c *compilation) deriveGives(stored *plan.Project) {
	for name, workflow := range c.project.Workflows {
		read, probed := expr.Below(c.types.reads[workflow], expr.StepsVar), expr.Below(c.types.probes[workflow], expr.StepsVar)
		copies := slices.Collect(plan.AllSteps(stored.Workflows[name].Steps))
		for i, step := range slices.Collect(plan.AllSteps(workflow.Steps)) {
			if typed := c.types.byStep[step]; typed != nil {
				copies[i].Gives = typed.result.SchemaFor(expr.Below(read, step.ID), expr.Below(probed, step.ID))
			}
		}
	}
}
