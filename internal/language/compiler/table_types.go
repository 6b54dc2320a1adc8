package compiler

import (
	"slices"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/schema"
)

// A typeTable is what the infer stage has found out. It leaves out what stands inside a faulty part.
type typeTable struct {
	nodes typings
	// faults are those inside expressions and templates.
	faults []fault

	// steps has each step before the steps inside it.
	steps  []*typedStep
	byStep map[*plan.Step]*typedStep
	// results has the type of each workflow's result.
	results map[*plan.Workflow]*expr.Type
	// reads has all that each workflow's expressions read, and probes what of it may be missing.
	reads, probes map[*plan.Workflow][]expr.Path

	calls     []callSite
	arguments []argumentSite
	endings   []ending
}

// A typing is what is known of an expression or a template.
type typing struct {
	Type   *expr.Type
	Scope  expr.Scope
	Reads  []expr.Path
	Probes []expr.Path
	Faults []fault
	// These steps have run if a condition is true, and if it is false.
	RanIfTrue, RanIfFalse []string
}

// reads reports whether one of the variables is read.
func (t typing) reads(variables ...string) bool {
	return slices.ContainsFunc(t.Reads, func(path expr.Path) bool { return slices.Contains(variables, path[0]) })
}

// readsField reports whether one of a variable's fields is read, by itself or with the whole variable.
func (t typing) readsField(variable string, fields ...string) bool {
	return slices.ContainsFunc(t.Reads, func(path expr.Path) bool {
		return path[0] == variable && (len(path) == 1 || slices.Contains(fields, path[1]))
	})
}

// A typedStep is a step in its surroundings.
type typedStep struct {
	*plan.Step
	inWorkflow *plan.Workflow
	scope      expr.Scope
	// result is the type of steps.ID. It is Never if the step always ends the run.
	result *expr.Type
	// reads has what a child execution of the step would read from the scope.
	reads []expr.Path

	// acts is false if a fault leaves open what the step does.
	acts bool
	// unreachable is set if the step before always ends the run.
	unreachable bool
	// idTaken is set if a step with the same id is in scope.
	idTaken bool
	// recursive is set if the step runs a workflow that it is itself a part of.
	recursive bool
}

// A callSite is a place that names a tool to call: a step, a guard, an agent's list of tools, and so on.
type callSite struct {
	name *node
	// tool is nil if the name is unknown.
	tool *plan.Tool
	// inWorkflow is nil for a tool's check and undo, a view, and the choices of a form.
	inWorkflow *plan.Workflow
	// effect is the one that the tool must have, if any, for the key named purpose.
	effect  plan.Effect
	purpose string
}

// An argumentSite is a place that gives arguments to a tool or a workflow.
type argumentSite struct {
	given *node
	input schema.Schema
	// callee names the tool or the workflow in messages.
	callee string
	// required is where a missing argument is reported. It is nil if some may be left out.
	required *position
}

// An ending is one way in which a workflow completes.
type ending struct {
	inWorkflow *plan.Workflow
	at         position
	result     *expr.Type
}

// typeOf returns what is known of an expression or a template. Its Type is nil if the infer stage has passed it over.
func (c *compilation) typeOf(p part) typing { return c.types.nodes[c.node(p)] }
