package compiler

import (
	"maps"
	"slices"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
)

// resultOf types a workflow once, and returns the type of its result. It returns nil while that is under way.
func (in *inferrer) resultOf(workflow *plan.Workflow) *expr.Type {
	if result, begun := in.types.results[workflow]; begun {
		return result
	}
	in.types.results[workflow] = nil

	inner := &inferrer{compilation: in.compilation, base: in.base, workflow: workflow}
	scope := in.base.With("input", expr.FromSchema(workflow.Input)).With("run", runType).With(expr.StepsVar, expr.ObjectOf(expr.Fields{}))
	scope, ends := inner.steps(workflow.Steps, scope)
	// These are tried after each step, so they need no guard, and a stand-in need not have what they read.
	anyStep := scope
	anyStep.Skippable = nil
	(&inferrer{compilation: in.compilation, workflow: workflow}).templates(anyStep, &workflow.Title, &workflow.Labels)
	if !ends || in.given(&workflow.Result) {
		inner.finish(&workflow.Result, scope)
	}

	result := expr.Never
	for _, end := range in.types.endings {
		if end.inWorkflow == workflow {
			result = expr.Union(result, end.result)
		}
	}
	if workflow.Output != nil {
		result = expr.FromSchema(workflow.Output)
	}
	in.types.results[workflow], in.types.reads[workflow], in.types.probes[workflow] = result, inner.reads, inner.probes
	return result
}

func (in *inferrer) finish(result *expr.Template, scope expr.Scope) {
	in.types.endings = append(in.types.endings, ending{inWorkflow: in.workflow, at: in.place(result), result: in.template(result, scope)})
}

// block returns the type of a block's result.
func (in *inferrer) block(block *plan.Block, scope expr.Scope) *expr.Type {
	if in.owner(&block.Steps).isFaulty() {
		return expr.Any
	}
	scope, ends := in.steps(block.Steps, scope)
	result := in.template(&block.Result, scope)
	if ends {
		return expr.Never
	}
	return result
}

// steps returns the scope after the steps, and whether they always end the run.
func (in *inferrer) steps(steps []*plan.Step, scope expr.Scope) (after expr.Scope, ends bool) {
	for _, step := range steps {
		if !in.usable(step) {
			scope = scope.With(expr.StepsVar, expr.Any)
			continue
		}
		condition := in.condition(&step.If, scope)
		typed := &typedStep{Step: step, inWorkflow: in.workflow, scope: scope.Knowing(condition.RanIfTrue), unreachable: ends}
		in.types.steps, in.types.byStep[step] = append(in.types.steps, typed), typed
		in.step(typed)
		scope = in.declare(typed, scope)
		switch {
		case !in.given(&step.If):
			ends = typed.result.Kind == expr.KindNever
		case typed.result.Kind == expr.KindNever:
			scope = scope.Knowing(condition.RanIfFalse)
		default:
			scope.Skippable = append(slices.Clip(scope.Skippable), step.ID)
		}
	}
	return scope, ends
}

// declare adds a step's value to the scope. After a faulty id, any step may exist.
func (in *inferrer) declare(step *typedStep, scope expr.Scope) expr.Scope {
	known := scope.Vars[expr.StepsVar]
	if !in.usable(&step.ID) || !isIdentifier(step.ID) || known.Kind == expr.KindAny {
		return scope.With(expr.StepsVar, expr.Any)
	}
	fields := expr.Fields{step.ID: step.result}
	maps.Copy(fields, known.Fields)
	step.idTaken = known.Fields[step.ID] != nil
	if step.idTaken {
		fields[step.ID] = expr.Any
	}
	return scope.With(expr.StepsVar, expr.ObjectOf(fields))
}

func (in *inferrer) step(step *typedStep) {
	step.result = expr.Any
	step.acts = step.Kind != "" && !in.actionKeys(step.Step)[0].faulty
	if step.acts {
		before := len(in.reads)
		step.result = in.action(step)
		if in.hasShortcut(step.Step) {
			in.shortcut(step)
		}
		in.modifiers(step)
		if step.Kind == plan.AgentStep || step.Kind == plan.ModelStep {
			step.reads = slices.Clone(in.reads[before:])
		}
	}
	if step.OnError != nil {
		step.result = expr.Union(step.result, in.onError(step.OnError, step.scope))
	}
}

func (in *inferrer) onError(fallback *plan.Case, scope expr.Scope) *expr.Type {
	scope = scope.With("error", errorType)
	when := in.condition(&fallback.When, scope)
	return in.block(&fallback.Block, scope.Knowing(when.RanIfTrue))
}

// modifiers types the keys that steps of many kinds can have.
func (in *inferrer) modifiers(step *typedStep) {
	scope := step.scope
	in.templates(scope, &step.Show, &step.Due, &step.Title)
	if step.BestBy != nil {
		in.template(&step.BestBy.Date, scope)
	}
	for _, choices := range inFileOrder(in.compilation, &step.Choices) {
		(&inferrer{compilation: in.compilation}).call(&choices.Invocation, plan.Read, in.base) // The page reads them, not the run.
	}
	if canRetry(step.Step) {
		in.stepRetry(step)
	}
	if tool := in.project.Tools[step.Call]; tool != nil {
		scope = scope.With("args", expr.FromSchema(tool.Input))
	}
	if step.Guard != nil && in.mayWrite(step.Step) {
		in.readBack(&step.Guard.Invocation, &step.Guard.Holds, scope)
	}
	if step.Verify != nil {
		scope = in.readBack(&step.Verify.Invocation, &step.Verify.Holds, scope.With("result", step.result))
		if step.Kind == plan.AgentStep {
			tool := expr.OneOf(listedTools(step.Agent)...)
			scope = scope.With("calls", expr.ListOf(expr.ObjectOf(expr.Fields{"tool": tool, "args": expr.Any, "result": expr.Any})))
		}
		for _, rule := range step.Verify.Rules {
			in.condition(&rule.Holds, scope)
			in.template(&rule.Say, scope)
		}
	}
}

// mayWrite reports whether a step calls a tool that is not known to be a read.
func (c *compilation) mayWrite(step *plan.Step) bool {
	tool := c.project.Tools[step.Call]
	return step.Kind == plan.CallStep && (tool == nil || tool.Effect != plan.Read)
}

// readBack types a guard or a verify. If it calls a tool, result is that tool's in the scope that it returns.
func (in *inferrer) readBack(read *plan.Invocation, holds *expr.Expr, scope expr.Scope) expr.Scope {
	if in.given(&read.Call) {
		scope = scope.With("result", in.call(read, plan.Read, scope))
	}
	in.condition(holds, scope)
	return scope
}
