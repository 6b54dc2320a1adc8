package compiler

import (
	"slices"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
)

// answer types what model steps and agent steps share, and returns the type of the answer.
func (in *inferrer) answer(step *plan.OpenEnded, scope expr.Scope) *expr.Type {
	in.templates(scope, &step.System, &step.With, &step.Use)
	in.assignment(&step.Assignment, scope)
	return expr.FromSchema(step.Output)
}

func (in *inferrer) agent(agent *plan.Agent, scope expr.Scope) *expr.Type {
	in.templates(scope, &agent.Goal, &agent.Memory)
	for _, listed := range agent.Tools {
		tool := in.callee(&listed.Tool, "")
		if fix := in.node(&listed.Fix); tool != nil && fix.usable() && fix.shape == mapping {
			in.arguments(&listed.Fix, argumentSite{input: tool.Input, callee: tool.Name}, scope)
		}
	}
	for _, subagent := range inFileOrder(in.compilation, &agent.Subagents) {
		in.templates(scope, &subagent.Goal, &subagent.Use)
	}
	if agent.Shifts != nil {
		in.shifts(agent.Shifts, scope)
	}
	answer := in.answer(&agent.OpenEnded, scope)
	for _, hook := range agent.Hooks {
		if in.usable(&hook.At) {
			in.hook(hook, agent, answer, scope)
		}
	}
	return answer
}

func (in *inferrer) shifts(shifts *plan.Shifts, scope expr.Scope) {
	withItem := scope.With("item", expr.ObjectOf(expr.Fields{"id": expr.String, "task": expr.String}))
	if shifts.Start != nil && in.given(&shifts.Start.Call) {
		in.call(shifts.Start, "", scope)
	}
	if shifts.Done != nil && in.given(&shifts.Done.Call) {
		in.call(shifts.Done, "", withItem)
	}
	if shifts.Passes != nil && in.given(&shifts.Passes.Call) {
		in.readBack(&shifts.Passes.Invocation, &shifts.Passes.Holds, withItem)
	}
}

func (in *inferrer) hook(hook *plan.Hook, agent *plan.Agent, answer *expr.Type, scope expr.Scope) {
	tool := expr.OneOf(slices.Concat(listedTools(agent), plan.HarnessTools, waitingTools(agent))...)
	asked := expr.ObjectOf(expr.Fields{"tool": tool, "args": expr.Any})
	made := expr.ObjectOf(expr.Fields{"tool": tool, "args": expr.Any, "ok": expr.Bool, "repeats": expr.Number, "changes": expr.Number})
	scope = scope.With("turn", expr.Number).With("calls", expr.ListOf(made)).
		With("usage", expr.ObjectOf(expr.Fields{"turns": expr.Number, "tokens": expr.Number, "cost": expr.Number}))
	switch hook.At {
	case plan.BeforeModel:
	case plan.AfterModel:
		scope = scope.With("text", expr.String)
	case plan.BeforeTool:
		scope = scope.With("call", asked)
	case plan.AfterTool:
		scope = scope.With("call", made).With("result", expr.Any)
	case plan.BeforeFinish:
		scope = scope.With("result", answer)
	}
	when := in.condition(&hook.When, scope)
	in.template(&hook.Say, scope.Knowing(when.RanIfTrue))
}

func (in *inferrer) shortcut(step *typedStep) {
	shortcut, outer := step.Shortcut(), in.shortcutOf
	in.shortcutOf = step.AsAgent()
	scope := in.shortcutBranch(&shortcut.ShortcutBranch, step.scope)
	for branch := range usableItems(in.compilation, shortcut.Branches) {
		in.shortcutBranch(branch, scope)
	}
	in.shortcutOf = outer
}

// shortcutBranch returns what is known once its condition holds.
func (in *inferrer) shortcutBranch(branch *plan.ShortcutBranch, scope expr.Scope) expr.Scope {
	scope, _ = in.steps(branch.Steps, scope)
	scope = scope.Knowing(in.condition(&branch.When, scope).RanIfTrue)
	in.template(&branch.Result, scope)
	return scope
}

func waitingTools(agent *plan.Agent) []string {
	if agent.Replies == 0 {
		return nil
	}
	return []string{plan.WaitForReplyTool}
}
