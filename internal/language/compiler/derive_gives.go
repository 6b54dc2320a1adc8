package compiler

import (
	"regexp"
	"slices"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
)

// deriveGives sets Gives, Order and Place in the stored copy of the project, since JSON does not carry them there.
func (c *compilation) deriveGives(stored *plan.Project) {
	for name, workflow := range c.project.Workflows {
		read, probed := expr.Below(c.types.reads[workflow], expr.StepsVar), expr.Below(c.types.probes[workflow], expr.StepsVar)
		stored.Workflows[name].Order = c.keysIn(workflow)
		copies := slices.Collect(plan.AllSteps(stored.Workflows[name].Steps))
		for i, step := range slices.Collect(plan.AllSteps(workflow.Steps)) {
			copies[i].Order = c.keysIn(&step.With, &step.Show, &step.Ask, &step.Model, &step.Agent)
			if step.Ask != nil {
				copies[i].Ask.Place = c.placeInFile(step.Ask)
			} else if step.Model != nil {
				copies[i].Model.Place = c.placeInFile(step.Model)
			}
			if typed := c.types.byStep[step]; typed != nil {
				copies[i].Gives = typed.result.SchemaFor(expr.Below(read, step.ID), expr.Below(probed, step.ID))
			}
		}
	}
}

var keyInCEL = regexp.MustCompile(`['"](\w+)['"]\s*:`)

// keysIn returns the keys of parts of the YAML as they come, with those of the objects that its expressions spell out.
func (c *compilation) keysIn(parts ...part) (keys []string) {
	var collect func(n *node)
	collect = func(n *node) {
		if n == nil {
			return
		}
		keys = append(keys, n.name)
		for _, match := range keyInCEL.FindAllStringSubmatch(n.text, -1) {
			keys = append(keys, match[1])
		}
		for _, child := range n.children {
			collect(child)
		}
	}
	for _, field := range parts {
		collect(c.node(field))
	}
	return keys
}
