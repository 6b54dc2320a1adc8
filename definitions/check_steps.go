package definitions

import (
	"cmp"
	"slices"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
)

// Limits on loops.
const (
	maxParallel       = 100
	maxRounds         = 1000
	maxBatch          = 100
	stepsPerExecution = 500 // leaves each step a hundred events of history
)

// action checks what a step does, and returns the type of its value.
func (w *workflowChecker) action(step *plan.Step, outer *node, scope expr.Scope) *expr.Type {
	switch n := outer.get(string(step.Kind)); step.Kind {
	case plan.CallStep:
		_, result := w.call(outer, "", scope)
		return result
	case plan.SetStep:
		return w.template(n, scope)
	case plan.SwitchStep:
		return w.cases(step.Switch, n, scope)
	case plan.ForEachStep:
		return w.forEach(step, n, scope)
	case plan.ParallelStep:
		branches := expr.Fields{}
		for name, branch := range n.entries() {
			w.name(&node{text: name, at: branch.key}, "a branch's name")
			branches[name] = w.block(step.Parallel[name], branch, scope)
		}
		return expr.ObjectOf(branches)
	case plan.RepeatStep:
		w.atMost(n.get("max"), step.Repeat.Max, maxRounds)
		result := w.block(&step.Repeat.Block, n, scope.With("previous", expr.Any).With("round", expr.Number))
		w.condition(n.get("until"), scope.With("result", result).With("round", expr.Number))
		return result
	case plan.SleepStep:
		w.sleep(n, scope)
		return expr.Null
	case plan.WaitStep:
		w.template(n.get("key"), scope)
		w.moment(n.get("since"), scope)
		w.duration(n.get("timeout"), scope)
		return expr.ObjectOf(expr.Fields{"received": expr.Bool, "data": expr.FromSchema(step.Wait.Data)})
	case plan.SendStep:
		w.template(n.get("key"), scope)
		w.template(n.get("data"), scope)
		return expr.Null
	case plan.WorkflowStep:
		return w.child(step.Workflow, n, outer, scope)
	case plan.AskStep:
		w.template(n.get("title"), scope)
		w.template(n.get("show"), scope)
		return expr.FromSchema(step.Ask.Output)
	case plan.ModelStep:
		return w.prompt(step.Model, n, scope)
	case plan.AgentStep:
		return w.agent(step.Agent, n, scope)
	case plan.FinishStep:
		w.finish(n, n.at, scope)
		return expr.Never
	default:
		w.template(n, scope)
		return expr.Never
	}
}

func (c *checker) atMost(n *node, given, limit int) {
	if given > limit {
		c.refuse(n, "%q can be at most %d", n.name, limit)
	}
}

func (w *workflowChecker) cases(cases []*plan.Case, n *node, scope expr.Scope) *expr.Type {
	result, otherwise := expr.Never, false
	for i, c := range cases {
		n := n.item(i)
		if otherwise {
			w.fault(n.at, `this case is never reached; a case without "when" must be the last`)
		}
		when := w.condition(n.get("when"), scope)
		result = expr.Union(result, w.block(&c.Block, n, scope.Knowing(when.RanIfTrue)))
		scope, otherwise = scope.Knowing(when.RanIfFalse), n.usable() && !n.has("when") && !n.unknown
	}
	if !otherwise {
		result = expr.Union(result, expr.Null)
	}
	return result
}

func (w *workflowChecker) forEach(step *plan.Step, n *node, scope expr.Scope) *expr.Type {
	loop := step.ForEach
	item := w.bare(n.get("over"), expr.KindList, scope).Type.Element().Stored()
	loop.As, loop.Parallel = cmp.Or(loop.As, "item"), cmp.Or(loop.Parallel, 1)
	w.atMost(n.get("parallel"), loop.Parallel, maxParallel)
	if as := n.get("as"); as.usable() && w.name(as, "an item's name") &&
		slices.Contains([]string{"input", "vars", "run", expr.StepsVar, "index", "args", "result", "error"}, as.text) {
		w.fault(as.at, "%q already has a meaning; give the item another name", as.text)
	}
	before := len(w.reads)
	scope = scope.With(loop.As, item).With("index", expr.Number)
	result := w.block(&loop.Block, n, scope)
	if loop.OnError != nil {
		result = expr.Union(result, w.fallback(loop.OnError, n.get("on_error"), scope))
	}
	step.Needs = w.readsSince(before)
	loop.Batch = min(max(stepsPerExecution/max(weight(loop.Steps), 1), 1), maxBatch)
	return expr.ListOf(result)
}

// weight is the most steps that one pass adds to an execution's history.
func weight(steps []*plan.Step) int {
	total := 0
	for _, step := range steps {
		total++
		passes := 1
		if step.ForEach != nil {
			passes = step.ForEach.Batch
		} else if step.Repeat != nil {
			passes = min(step.Repeat.Max, maxRounds)
		}
		for _, block := range step.Blocks() {
			total += passes * weight(block.Steps)
		}
	}
	return min(total, stepsPerExecution)
}

func (w *workflowChecker) sleep(n *node, scope expr.Scope) {
	if n.has("for") == n.has("until") && !n.unknown {
		w.fault(n.at, `"sleep" takes a duration such as 10m, or {until: DATE}`)
	}
	w.duration(n.get("for"), scope)
	w.moment(n.get("until"), scope)
}

func (w *workflowChecker) moment(n *node, scope expr.Scope) {
	if w.template(n, scope); isLiteral(n) {
		if _, err := (expr.Calendar{}).Moment(n.text); err != nil {
			w.fault(n.at, "%v", err)
		}
	}
}

func (w *workflowChecker) duration(n *node, scope expr.Scope) {
	if t := w.template(n, scope); isLiteral(n) {
		if _, err := value.ParseDuration(n.text); err != nil {
			w.fault(n.at, "%v", err)
		}
	} else if n.usable() && !t.May(expr.KindString) {
		w.fault(n.at, `this is %s, but a duration is needed; add a unit, as in "${days}d"`, t)
	}
}

func (w *workflowChecker) child(child *plan.Child, n, step *node, scope expr.Scope) *expr.Type {
	w.template(n.get("id"), scope)
	target, at := w.project.Workflows[child.Name], n.place("name")
	if target == nil {
		if n.get("name").usable() && !w.incomplete {
			w.fault(at, "unknown workflow %q%s", child.Name, suggest(child.Name, value.Keys(w.project.Workflows)))
		}
		w.template(step.get("with"), scope)
		return expr.Any
	}
	w.workflow.Children = append(w.workflow.Children, child.Name)
	input := target.Input
	if !w.workflows[child.Name].has("input") {
		input = noFields()
	}
	w.arguments(step.get("with"), input, "workflow "+child.Name, &at, scope)
	if child.Detach {
		return expr.ObjectOf(expr.Fields{"id": expr.String, "started": expr.Bool})
	}
	w.forbid(n, "is for a workflow with detach: true; any other is part of this run", "id")
	result := w.resultOf(child.Name)
	if result == nil {
		w.fault(at, "workflow %q would run inside itself; use repeat, or detach it", child.Name)
		return expr.Any
	}
	return expr.Union(result, expr.Null)
}
