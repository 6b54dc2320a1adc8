package compiler

import (
	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
)

func (in *inferrer) allTools() {
	scopeOf := func(tool *plan.Tool) expr.Scope { return in.base.With("args", expr.FromSchema(tool.Input)) }
	for tool := range in.toolsBy(byHTTP) {
		in.request(tool.HTTP, scopeOf(tool))
	}
	for tool := range in.toolsBy(byCommand) {
		in.template(&tool.Command, scopeOf(tool))
	}
	for tool := range in.connectedTools() {
		for _, outcome := range tool.Outcomes {
			in.outcome(outcome, tool, scopeOf(tool).With("response", responseType))
		}
	}
	for tool := range in.toolsWith(plan.Write) {
		in.write(tool, scopeOf(tool))
	}
}

func (in *inferrer) request(request *plan.HTTPCall, scope expr.Scope) {
	for _, child := range in.node(request).entries() {
		if child != in.node(&request.Pages) {
			in.note(in.types.nodes.template(child, scope))
		}
	}
	if !in.usable(&request.Pages) {
		return
	}
	pages := request.Pages
	scope = scope.With("response", responseType)
	in.list(&pages.Items, scope)
	scope = scope.With("items", expr.ListOf(expr.Any)).With("page", expr.Number).With("count", expr.Number)
	in.condition(&pages.While, scope)
	in.templates(scope, &pages.Query, &pages.Link)
}

func (in *inferrer) outcome(outcome *plan.Outcome, tool *plan.Tool, scope expr.Scope) {
	in.condition(&outcome.When, scope)
	in.template(&outcome.Message, scope)
	paged := tool.HTTP != nil && tool.HTTP.Pages != nil
	if outcome.Then == plan.OK && !paged {
		in.template(&outcome.Result, scope)
	}
}

func (in *inferrer) write(tool *plan.Tool, scope expr.Scope) {
	in.template(&tool.Key, scope)
	if in.usable(&tool.Check) {
		in.call(&tool.Check.Invocation, plan.Read, scope)
		withResult := scope.With("result", in.seenByCheck(tool))
		in.condition(&tool.Check.Found, withResult)
		in.template(&tool.Check.Result, withResult)
	}
	if in.usable(&tool.Undo) {
		in.call(tool.Undo, plan.Write, scope.With("result", expr.FromSchema(tool.Returns)))
	}
}

// seenByCheck returns the type of what the check of a write reads.
func (c *compilation) seenByCheck(write *plan.Tool) *expr.Type {
	read := c.toolNamed(&write.Check.Call)
	// Release 1 knew a command's default result only in the checks of tools whose names sort after
	// the command's. Knowing it in the others would refuse projects that are in use.
	if read == nil || c.defaultReturns[read] && read.Name > write.Name {
		return expr.Any
	}
	return resultOfTool(read)
}
