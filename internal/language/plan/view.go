package plan

import (
	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/value"
)

// View is a page that shows the rows of a read.
type View struct {
	Title string `json:"title" syntax:"required" doc:"Its name in the menu."`
	Invocation
	Roles   []string  `json:"roles,omitempty" doc:"Who can open it. Default: everyone."`
	Filters []string  `json:"filters,omitempty" doc:"Arguments of the tool that people fill in."`
	Columns []*Column `json:"columns" syntax:"required" doc:"What the table shows of each row."`
	Actions []*Action `json:"actions,omitempty" doc:"Workflows that can be started from a row."`
}

// Column is one column of a view.
type Column struct {
	Title string        `json:"title" syntax:"required" doc:"Its header."`
	Value expr.Template `json:"value,omitempty" doc:"Its cell. It sees row."`
	Run   expr.Text     `json:"run,omitempty" doc:"In place of value: the id of a run. The cell says for whom that waits, or how it has ended."`
	Link  expr.Text     `json:"link,omitempty" doc:"Where the cell leads, such as /runs/${row.run}."`
}

// Action leads from a row to the form of a workflow.
type Action struct {
	Title    string        `json:"title" syntax:"required" doc:"The words of its link."`
	If       expr.Expr     `json:"if,omitempty" doc:"CEL over row: is it offered?"`
	Workflow string        `json:"workflow" syntax:"required" doc:"What it starts."`
	With     expr.Template `json:"with,omitempty" doc:"What the form holds at first. It sees row."`
}

// Translation has a project's texts in another language. A key is a name, a text in which ${…} stands for what varies, or "message." and a code.
type Translation map[string]string

// IsPagedBy reports whether the view's tool takes the arguments limit and offset, which the page then gives.
func (v *View) IsPagedBy(tool *Tool) bool {
	fixed, _ := v.With.(value.Object)
	open := tool.Input.Without(value.Keys(fixed))
	return open.Property("limit") != nil && open.Property("offset") != nil
}
