package definitions

import (
	"slices"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
)

// shippedHooks are written in the language that users have for theirs.
func shippedHooks(agent *plan.Agent) []*plan.Hook {
	var hooks []*plan.Hook
	if agent.Review {
		hooks = append(hooks, &plan.Hook{
			Part: "review", At: plan.BeforeFinish, Once: true,
			Say: "Compare your answer with the task once more. If something is missing or unproven, go on; otherwise give the answer again.",
		})
	}
	if agent.Has(plan.LoopDetection) {
		hooks = append(hooks, &plan.Hook{
			Part: string(plan.LoopDetection), At: plan.AfterTool, When: "call.repeats == 3",
			Say: "You have made the same call to ${call.tool} three times, with the same result. Try something else, or answer with what you know.",
		}, &plan.Hook{
			Part: string(plan.LoopDetection), At: plan.AfterTool, When: "call.changes == 4",
			Say: "You have changed the same thing with ${call.tool} four times. Step back and reconsider your approach.",
		}, &plan.Hook{
			Part: string(plan.LoopDetection), At: plan.AfterTool, When: "call.repeats >= 5 || call.changes >= 7", Then: plan.HandOver, EndsShift: true,
			Say: "The agent goes in circles around ${call.tool}.",
		})
	}
	return hooks
}

func (w *workflowChecker) hook(hook *plan.Hook, n *node, tools []string, answer *expr.Type, scope expr.Scope) {
	if !n.get("at").usable() {
		return
	}
	if hook.Then == plan.Refuse && hook.At != plan.BeforeTool {
		w.fault(n.place("then"), "only a hook at before_tool has a call to refuse")
	}
	tool := expr.OneOf(slices.Concat(tools, plan.HarnessTools)...)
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
	w.template(n.get("say"), scope.Knowing(w.condition(n.get("when"), scope).RanIfTrue))
}
