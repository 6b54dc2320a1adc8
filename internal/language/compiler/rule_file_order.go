package compiler

import (
	"slices"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/protocol/message"
)

// checkFileOrder makes sure that the tool which orders a workflow's files can be called with the workflow's input, and gives a number.
func checkFileOrder(c *compilation) {
	for name, workflow := range inNameOrder(c.project.Workflows) {
		if !c.given(&workflow.OrderFilesBy) {
			continue
		}
		at := c.place(&workflow.OrderFilesBy)
		lacking := func(argument string) bool { return !workflow.Input.Requires(argument) }
		switch tool := c.project.Tools[workflow.OrderFilesBy]; {
		case tool == nil:
			c.unknownTool(c.node(&workflow.OrderFilesBy))
		case len(fileInputs(workflow)) == 0:
			c.fault(at, message.New("unfit_file_order", "{workflow} has no input of the type file, so there is nothing to order", name))
		case tool.Effect != plan.Read || !tool.Returns.Is("integer"):
			c.fault(at, message.New("unfit_file_order", "to order files, {tool} must be a read that returns an integer", tool.Name))
		case slices.ContainsFunc(tool.Input.Required(), lacking):
			c.fault(at, message.New("unfit_file_order", "{tool} needs the argument {argument:q}, which must be a required input of {workflow}",
				tool.Name, tool.Input.Required()[slices.IndexFunc(tool.Input.Required(), lacking)], name))
		}
	}
}
