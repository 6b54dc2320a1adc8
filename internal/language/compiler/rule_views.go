package compiler

import (
	"cmp"
	"regexp"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/protocol/message"
)

// checkViews holds a view to its tool's arguments, and its actions to their workflows.
func checkViews(c *compilation) {
	for name, view := range inFileOrder(c, &c.project.Views) {
		if !webhookName.MatchString(name) {
			c.fault(c.node(view).key, message.New("invalid_name", "a view's name is up to 64 letters, digits, dashes and underscores"))
		}
		c.needs(&view.Call, "the read that gives the rows")
		c.mustBeOfRows(&view.Call)
		for i, filter := range view.Filters {
			c.mustBeField(cmp.Or(c.project.Tools[view.Call], &plan.Tool{}).Input, filter, c.node(&view.Filters[i]).at)
		}
		for _, column := range view.Columns {
			if c.given(&column.Run) {
				c.forbid(`does not go with "run"; remove one`, &column.Value, &column.Link)
			} else {
				c.needs(&column.Value, "its cell")
			}
			if c.usable(&column.Link) && !linkStart.MatchString(string(column.Link)) {
				c.fault(c.place(&column.Link), message.New("invalid_path", "a link begins with a page of Bridle, such as /runs/, or with https://"))
			}
		}
		for _, action := range view.Actions {
			if c.project.Workflows[action.Workflow] == nil {
				c.unknownWorkflow(&action.Workflow)
			}
		}
	}
}

// linkStart keeps a second slash, or a row's value, from turning a path into another host.
var linkStart = regexp.MustCompile(`^(https://|/([^/\\$]|$))`)
