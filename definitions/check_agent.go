package definitions

import (
	"cmp"
	"slices"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
)

const (
	defaultAgentTurns    = 20
	defaultSubagentTurns = 10
	defaultModelTurns    = 3 // an answer that misses its schema gets two more tries
)

func (w *workflowChecker) prompt(prompt *plan.Prompt, n *node, scope expr.Scope) *expr.Type {
	w.template(n.get("prompt"), scope)
	prompt.Limits.Turns = cmp.Or(prompt.Limits.Turns, defaultModelTurns)
	return w.openEnded(&prompt.OpenEnded, n, scope)
}

func (w *workflowChecker) agent(agent *plan.Agent, n *node, scope expr.Scope) *expr.Type {
	agent.Place = plan.Place{File: n.at.file.name, Line: n.at.line, Column: n.at.column}
	w.template(n.get("goal"), scope)
	w.template(n.get("memory"), scope)
	listed := w.agentTools(agent, n.get("tools"), scope)
	for name, entry := range n.get("subagents").entries() {
		w.subagent(agent.Subagents[name], entry, listed, scope)
	}
	if agent.Shifts != nil {
		w.shifts(agent, n.get("shifts"), scope)
	}
	agent.Limits.Turns = cmp.Or(agent.Limits.Turns, defaultAgentTurns)
	w.equip(agent, n)
	result := w.openEnded(&agent.OpenEnded, n, scope)
	for i, hook := range agent.Hooks {
		w.hook(hook, n.get("hooks").item(i), listed, result, scope)
	}
	if n.get("shortcut").usable() {
		w.shortcut(agent, n.get("shortcut"), scope)
	}
	agent.Hooks = append(agent.Hooks, shippedHooks(agent)...)
	return result
}

func (w *workflowChecker) agentTools(agent *plan.Agent, n *node, scope expr.Scope) (listed []string) {
	for i, given := range agent.Tools {
		entry := n.item(i)
		if slices.Contains(listed, given.Tool) {
			w.refuse(entry, "%s is already in this list; remove one", given.Tool)
		}
		listed = append(listed, given.Tool)
		tool := w.tool(entry.get("tool"))
		if fix := entry.get("fix"); tool != nil && fix.usable() && w.expect(fix, mapping, `"fix"`) {
			w.arguments(fix, tool.Input, tool.Name, nil, scope)
		}
	}
	return listed
}

func (w *workflowChecker) subagent(sub *plan.Subagent, n *node, parents []string, scope expr.Scope) {
	w.template(n.get("goal"), scope)
	w.modelChoice(n.get("use"), value.Keys(w.project.Models), scope)
	sub.Turns = cmp.Or(sub.Turns, defaultSubagentTurns)
	for i, tool := range sub.Tools {
		if !slices.Contains(parents, tool) {
			w.refuse(n.get("tools").item(i), "a subagent has no more rights than its parent, which does not list %q%s", tool, suggest(tool, parents))
		}
	}
}

func (w *workflowChecker) shifts(agent *plan.Agent, n *node, scope expr.Scope) {
	shifts := agent.Shifts
	shifts.Turns, agent.Notes = cmp.Or(shifts.Turns, defaultAgentTurns), true
	agent.Limits.Turns = cmp.Or(agent.Limits.Turns, (shifts.Max+2)*shifts.Turns)
	w.atMost(n.get("max"), shifts.Max, maxRounds)
	withItem := scope.With("item", expr.ObjectOf(expr.Fields{"id": expr.String, "task": expr.String}))
	for _, name := range []string{"start", "passes", "done"} {
		w.needs(n.get(name), "call", "a tool")
	}
	if n.get("start").has("call") {
		w.call(n.get("start"), "", scope)
	}
	if n.get("done").has("call") {
		w.call(n.get("done"), "", withItem)
	}
	if n.get("passes").has("call") {
		w.readBack(n.get("passes"), withItem)
	}
}

func (w *workflowChecker) modelChoice(use *node, choices []string, scope expr.Scope) {
	w.template(use, scope)
	if isLiteral(use) && use.text != plan.DefaultModel && !slices.Contains(choices, use.text) {
		w.fault(use.at, "unknown model %q%s", use.text, suggest(use.text, choices))
	}
}

func (w *workflowChecker) openEnded(step *plan.OpenEnded, n *node, scope expr.Scope) *expr.Type {
	w.template(n.get("system"), scope)
	w.template(n.get("with"), scope)
	w.modelChoice(n.get("use"), append(value.Keys(w.project.Models), plan.Person), scope)
	step.Use = cmp.Or(step.Use, plan.DefaultModel)
	if model := w.project.Models[string(step.Use)]; model != nil && model.Price == nil && step.Limits.Cost != "" {
		w.warn(n.get("limits").place("cost"), "model %q has no price, so this limit is never reached; add one under models", step.Use)
	}
	return expr.FromSchema(step.Output)
}
