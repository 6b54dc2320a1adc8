package compiler

import (
	"regexp"

	"github.com/bridle/bridle/internal/protocol/message"
)

var workflowName = regexp.MustCompile(`^[A-Za-z][\w.-]{0,99}$`)

// checkWorkflows makes sure that a workflow has a usable name, and steps.
func checkWorkflows(c *compilation) {
	for name, workflow := range inNameOrder(c.project.Workflows) {
		if !workflowName.MatchString(name) {
			c.fault(c.place(&workflow.Name), message.New("invalid_name", "a workflow's name is up to 100 letters, digits, dots, dashes and underscores, starting with a letter"))
		}
		if len(workflow.Steps) == 0 && !c.node(workflow).hasUnknownKey && !c.node(&workflow.Steps).isFaulty() {
			c.fault(c.place(&workflow.Steps), message.New("empty_list", `workflow {workflow:q} needs "steps"`, name))
		}
	}
}
