package compiler

import (
	"slices"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
)

// action types what a step does, and returns the type of its value.
func (in *inferrer) action(step *typedStep) *expr.Type {
	scope := step.scope
	switch step.Kind {
	case plan.CallStep:
		return in.callStep(step)
	case plan.SetStep:
		return in.template(&step.Set, scope.MakingIDs())
	case plan.SwitchStep:
		return in.cases(step.Switch, scope)
	case plan.ForEachStep:
		return in.forEach(step)
	case plan.ParallelStep:
		return in.parallel(step)
	case plan.RepeatStep:
		scope = scope.With("round", expr.Number)
		result := in.block(&step.Repeat.Block, scope.With("previous", expr.Any))
		in.condition(&step.Repeat.Until, scope.With("result", result))
		return result
	case plan.SleepStep:
		in.templates(scope, &step.Sleep.For, &step.Sleep.Until)
		return expr.Null
	case plan.WaitStep:
		in.templates(scope, &step.Wait.Key, &step.Wait.Since, &step.Wait.Timeout)
		return expr.ObjectOf(expr.Fields{"received": expr.Bool, "data": expr.FromSchema(step.Wait.Data)})
	case plan.SendStep:
		in.templates(scope, &step.Send.Key, &step.Send.Data)
		return expr.Null
	case plan.WorkflowStep:
		return in.child(step)
	case plan.AskStep:
		in.templates(scope, &step.Ask.Title, &step.Ask.Show, &step.Ask.Prefill)
		in.assignment(&step.Ask.Assignment, scope)
		return expr.FromSchema(step.Ask.Output)
	case plan.ModelStep:
		in.template(&step.Model.Prompt, scope)
		return in.answer(&step.Model.OpenEnded, scope)
	case plan.AgentStep:
		return in.agent(step.Agent, scope)
	case plan.FinishStep:
		in.finish(&step.Finish, scope)
		return expr.Never
	case plan.FailStep:
		in.template(&step.Fail, scope)
		return expr.Never
	default:
		panic("no types for a step of the kind " + step.Kind)
	}
}

func (in *inferrer) callStep(step *typedStep) *expr.Type {
	result := in.call(&step.Invocation, "", step.scope.MakingIDs())
	if step.IfExists == plan.ReportIfExists {
		return expr.ObjectOf(expr.Fields{"made": expr.Bool, "run": expr.Union(expr.String, expr.Null), "result": result})
	}
	return result
}

func (in *inferrer) cases(cases []*plan.Case, scope expr.Scope) *expr.Type {
	result := expr.Never
	for _, c := range cases {
		when := in.condition(&c.When, scope)
		result = expr.Union(result, in.block(&c.Block, scope.Knowing(when.RanIfTrue)))
		scope = scope.Knowing(when.RanIfFalse)
	}
	if len(cases) == 0 || !in.omitted(&cases[len(cases)-1].When) {
		result = expr.Union(result, expr.Null)
	}
	return result
}

func (in *inferrer) parallel(step *typedStep) *expr.Type {
	branches := expr.Fields{}
	for name, branch := range inFileOrder(in.compilation, &step.Parallel) {
		branches[name] = in.block(branch, step.scope)
	}
	results := expr.ObjectOf(branches)
	if step.WaitFor == plan.FirstBranch {
		return expr.ObjectOf(expr.Fields{"first": expr.OneOf(value.Keys(branches)...), "result": results.Element()})
	}
	return results
}

func (in *inferrer) forEach(step *typedStep) *expr.Type {
	loop := step.ForEach
	item := in.list(&loop.Over, step.scope).Element().Stored()
	scope := step.scope.With(loop.As, item).With("index", expr.Number)
	before := len(in.reads)
	result := in.block(&loop.Block, scope)
	if loop.OnError != nil {
		result = expr.Union(result, in.onError(loop.OnError, scope))
	}
	step.reads = slices.Clone(in.reads[before:])
	return expr.ListOf(result)
}

func (in *inferrer) child(step *typedStep) *expr.Type {
	child := step.Workflow
	in.template(&child.ID, step.scope)
	target := in.project.Workflows[child.Name]
	if target == nil {
		in.template(&step.With, step.scope.MakingIDs())
		return expr.Any
	}
	input := target.Input
	if !in.given(&target.Input) {
		input = noFields()
	}
	in.arguments(&step.With, argumentSite{input: input, callee: "workflow " + child.Name, required: new(in.place(&child.Name))}, step.scope.MakingIDs())
	if child.Detach {
		return expr.ObjectOf(expr.Fields{"id": expr.String, "started": expr.Bool})
	}
	result := in.resultOf(target)
	if result == nil {
		step.recursive = true
		return expr.Any
	}
	return expr.Union(result, expr.Null)
}
