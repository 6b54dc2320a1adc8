package compiler

import (
	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// The types of the variables that the engine provides.
var (
	runType = expr.ObjectOf(expr.Fields{
		"id": expr.String, "workflow": expr.String, "started_by": expr.String, "started_at": expr.Timestamp,
		"used_model": expr.Bool, "now": expr.Timestamp, "today": expr.String,
	})
	errorType    = expr.ObjectOf(expr.Fields{"kind": oneOf(wire.Kinds...), "status": expr.Number, "message": expr.String})
	responseType = expr.ObjectOf(expr.Fields{"ok": expr.Bool, "status": expr.Number, "headers": expr.MapOf(expr.String), "body": expr.Any})

	envScope = expr.Scope{}.With("env", expr.MapOf(expr.String))
)

func oneOf[S ~string](values ...S) *expr.Type { return expr.OneOf(texts(values)...) }

func texts[S ~string](values []S) []string {
	converted := make([]string, len(values))
	for i, v := range values {
		converted[i] = string(v)
	}
	return converted
}

// An inferrer walks the plan, knows what each expression sees, and fills the type table.
type inferrer struct {
	*compilation
	// base is the scope with the project's vars.
	base expr.Scope

	// workflow is the one being walked, and reads has what its expressions have read so far.
	workflow *plan.Workflow
	reads    []expr.Path
	probes   []expr.Path
	// shortcutOf is the agent whose shortcut is being walked.
	shortcutOf *plan.Agent
}

func (c *compilation) infer() {
	c.types = typeTable{
		nodes: typings{}, byStep: map[*plan.Step]*typedStep{},
		results: map[*plan.Workflow]*expr.Type{}, reads: map[*plan.Workflow][]expr.Path{}, probes: map[*plan.Workflow][]expr.Path{},
	}
	vars := expr.TypeOf(c.project.Vars)
	if c.node(&c.project.Vars).isFaulty() {
		vars = expr.Any
	}
	in := &inferrer{compilation: c, base: expr.Scope{}.With("vars", vars)}
	in.settings()
	in.allTools()
	in.defaultRetries()
	for rule := range usableItems(c, c.project.Policy) {
		in.policyRule(rule)
	}
	for _, workflow := range inNameOrder(c.project.Workflows) {
		in.resultOf(workflow)
	}
	for trigger := range usableItems(c, c.project.Triggers) {
		in.trigger(trigger)
	}
	for _, view := range inFileOrder(c, &c.project.Views) {
		in.view(view)
	}
	for _, file := range c.testFiles {
		in.testFile(file)
	}
}

// note keeps the faults and the reads of a typing.
func (in *inferrer) note(t typing) typing {
	in.types.faults = append(in.types.faults, t.Faults...)
	in.reads, in.probes = append(in.reads, t.Reads...), append(in.probes, t.Probes...)
	return t
}

// condition types bare CEL that must give true or false.
func (in *inferrer) condition(p part, scope expr.Scope) typing {
	return in.note(in.types.nodes.bare(in.node(p), expr.KindBool, scope))
}

// list types bare CEL that must give a list.
func (in *inferrer) list(p part, scope expr.Scope) *expr.Type {
	return in.note(in.types.nodes.bare(in.node(p), expr.KindList, scope)).Type
}

// template types a part whose strings may hold ${…}.
func (in *inferrer) template(p part, scope expr.Scope) *expr.Type {
	return in.note(in.types.nodes.template(in.node(p), scope)).Type
}

func (in *inferrer) templates(scope expr.Scope, parts ...part) {
	for _, p := range parts {
		in.template(p, scope)
	}
}

// callee notes that a field names a tool to call, and returns the tool or nil. An empty effect allows either.
func (in *inferrer) callee(field *string, effect plan.Effect) *plan.Tool {
	tool := in.toolNamed(field)
	if in.usable(field) {
		in.types.calls = append(in.types.calls, callSite{name: in.node(field), tool: tool, inWorkflow: in.workflow, effect: effect, purpose: in.owner(field).name})
	}
	return tool
}

// arguments types the arguments in a field, and notes what they must fit.
func (in *inferrer) arguments(field *expr.Template, site argumentSite, scope expr.Scope) {
	in.template(field, scope)
	site.given = in.node(field)
	in.types.arguments = append(in.types.arguments, site)
}

// call types the keys call and with, and returns the type of the tool's result.
func (in *inferrer) call(call *plan.Invocation, effect plan.Effect, scope expr.Scope) *expr.Type {
	tool := in.callee(&call.Call, effect)
	if tool == nil {
		in.template(&call.With, scope)
		return expr.Any
	}
	site := argumentSite{input: tool.Input.Without(in.shortcutOf.Fixes(tool.Name)), callee: tool.Name}
	if !in.owner(&call.Call).hasUnknownKey {
		site.required = new(in.place(&call.Call))
	}
	in.arguments(&call.With, site, scope)
	if with := in.node(&call.With); tool.BuiltIn && call.Call == "sheet.read" && with.usable() && with.shape == mapping {
		return sheetType(with.get("columns"))
	}
	return resultOfTool(tool)
}

func resultOfTool(tool *plan.Tool) *expr.Type {
	if tool.Returns == nil && tool.GivesRows() {
		return expr.ListOf(expr.Any)
	}
	return expr.FromSchema(tool.Returns)
}
