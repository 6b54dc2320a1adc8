package compiler

import (
	"slices"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// checkAudiences makes sure that whoever starts a confidential workflow, or decides its tasks, can see it.
func checkAudiences(c *compilation) {
	for name, workflow := range inNameOrder(c.project.Workflows) {
		audience := workflow.Roles
		if audience == nil {
			continue
		}
		for _, roles := range []*[]string{&audience.Start, &audience.See} {
			if n := c.node(roles); n.usable() && (len(*roles) == 0 || slices.Contains(*roles, wire.AnyRole)) {
				c.fault(n.at, message.New("roles_needed", "name at least one role here, or leave the key out"))
			}
		}
		for _, role := range slices.Concat(audience.Start, deciders(c.project, workflow)) {
			if len(audience.See) > 0 && role != wire.Admin && !slices.Contains(audience.See, role) {
				c.warn(c.place(&audience.See), message.New("role_cannot_see",
					"the role {role:q} starts workflow {workflow:q} or decides its tasks, but does not see it; add it here, unless its people hold one of these too", role, name))
			}
		}
	}
}

// deciders lists the roles that the workflow's own steps, and the rules for its tools, give tasks to.
func deciders(project *plan.Project, workflow *plan.Workflow) []string {
	part := plan.Project{Workflows: map[string]*plan.Workflow{workflow.Name: workflow}}
	for _, rule := range project.Policy {
		if slices.ContainsFunc(workflow.Tools, rule.Covers) {
			part.Policy = append(part.Policy, rule)
		}
	}
	return part.Roles()
}
