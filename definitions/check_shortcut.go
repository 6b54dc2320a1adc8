package definitions

import (
	"slices"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
)

// shortcutKinds are the steps that neither wait nor act outside the gate.
var shortcutKinds = []plan.StepKind{plan.CallStep, plan.SetStep, plan.SwitchStep, plan.ForEachStep, plan.ModelStep}

func (w *workflowChecker) shortcut(agent *plan.Agent, n *node, scope expr.Scope) {
	shortcut := agent.Shortcut
	w.needs(n, "result", "the step's output in the usual case")
	w.proxyOf = agent
	scope, _ = w.steps(shortcut.Steps, n.get("steps"), scope)
	w.proxyOf = nil

	shortcut.Reading = len(shortcut.Steps)
	for i, step := range slices.Backward(shortcut.Steps) {
		if w.proxyWrites(agent, step, n.get("steps").item(i)) {
			shortcut.Reading = i
		}
	}

	when := w.condition(n.get("when"), scope)
	for i, step := range shortcut.Steps {
		if slices.ContainsFunc(when.Reads, func(path expr.Path) bool { return path[0] == expr.StepsVar && (len(path) == 1 || path[1] == step.ID) }) {
			shortcut.Deciding = i + 1
		}
	}
	if shortcut.Deciding > shortcut.Reading {
		w.fault(n.place("when"), `"when" is decided before anything is written, so it cannot see step %q`, shortcut.Steps[shortcut.Deciding-1].ID)
	}

	if result := n.get("result"); result != nil {
		w.fit(result, agent.Output, "the shortcut's result", scope.Knowing(when.RanIfTrue))
	}
	for i, field := range shortcut.Ignore {
		if !slices.Contains(agent.Output.Names(), field) {
			w.refuse(n.get("ignore").item(i), "the output has no field %q%s", field, suggest(field, agent.Output.Names()))
		}
	}
}

// proxyWrites holds a step of a shortcut to the agent's rights, and reports whether it can write.
func (w *workflowChecker) proxyWrites(agent *plan.Agent, outer *plan.Step, n *node) (writes bool) {
	for step := range plan.AllSteps([]*plan.Step{outer}) {
		tool := w.project.Tools[step.Call]
		switch {
		case step.Kind != "" && !slices.Contains(shortcutKinds, step.Kind):
			w.fault(n.at, "a shortcut cannot have a step with %q; it can have %s", step.Kind, value.Choices(texts(shortcutKinds)))
		case tool == nil:
		case !slices.ContainsFunc(agent.Tools, func(given *plan.AgentTool) bool { return given.Tool == tool.Name }):
			w.fault(n.at, "a shortcut has no more rights than its agent, which does not list %q", tool.Name)
		case tool.Effect == plan.Write:
			writes = true
		}
	}
	return writes
}
