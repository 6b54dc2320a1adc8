package compiler

import "github.com/bridle/bridle/internal/language/plan"

// shippedHooks returns the parts of the harness that are hooks, written as a user would write them.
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
