package compiler

import (
	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
)

func (in *inferrer) view(view *plan.View) {
	row := expr.Any
	if tool := in.callee(&view.Call, plan.Read); tool != nil {
		open := tool.Input.Without(view.Filters)
		if view.IsPagedBy(tool) {
			open = open.Without([]string{"limit", "offset"})
		}
		in.arguments(&view.With, argumentSite{input: open, callee: tool.Name, required: new(in.place(&view.Call))}, in.base)
		if rows := resultOfTool(tool); rows.Kind == expr.KindList {
			row = rows.Element()
		}
	}
	scope := in.base.With("row", row)
	for _, column := range view.Columns {
		in.templates(scope, &column.Value, &column.Run, &column.Link)
	}
	for _, action := range view.Actions {
		in.condition(&action.If, scope)
		if workflow := in.project.Workflows[action.Workflow]; workflow != nil {
			in.arguments(&action.With, argumentSite{input: workflow.Input, callee: "workflow " + workflow.Name}, scope)
		}
	}
}
