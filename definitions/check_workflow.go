package definitions

import (
	"maps"
	"regexp"
	"slices"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/language/value"
)

var (
	workflowName = regexp.MustCompile(`^[A-Za-z][\w.-]{0,99}$`)
	identifier   = regexp.MustCompile(`^[A-Za-z]\w{0,63}$`)
)

// resultOf checks a workflow once, and returns the type of its result.
// It is nil while that check is under way.
func (c *checker) resultOf(name string) *expr.Type {
	if result, seen := c.results[name]; seen {
		return result
	}
	workflow, n := c.project.Workflows[name], c.workflows[name]
	w := &workflowChecker{checker: &checker{loader: c.loader, base: c.base, workflow: workflow, results: c.results}, result: expr.Never}
	c.results[name] = nil
	if !workflowName.MatchString(name) {
		c.fault(n.place("name"), "a workflow's name is up to 100 letters, digits, dots, dashes and underscores, starting with a letter")
	}
	if !n.has("input") && !n.unknown {
		workflow.Input = noFields()
	}
	if len(workflow.Steps) == 0 && !n.unknown && !n.get("steps").broken() {
		c.fault(n.place("steps"), `workflow %q needs "steps"`, name)
	}
	scope := c.base.With("input", expr.FromSchema(workflow.Input)).With("run", runType).With(expr.StepsVar, expr.ObjectOf(expr.Fields{}))
	if scope, ends := w.steps(workflow.Steps, n.get("steps"), scope); !ends || n.has("result") {
		w.finish(n.get("result"), n.at, scope)
	}
	if workflow.Output != nil {
		w.result = expr.FromSchema(workflow.Output)
	}
	c.results[name] = w.result
	return w.result
}

type workflowChecker struct {
	*checker
	result *expr.Type // of every way to finish
}

func (w *workflowChecker) finish(n *node, near position, scope expr.Scope) {
	t := w.template(n, scope)
	w.result = expr.Union(w.result, t)
	if n != nil {
		near = n.at
	}
	if miss := t.Misses(w.workflow.Output); miss != "" {
		w.fault(near, "the workflow's result %s", miss)
	}
}

// block returns the type of a block's result.
func (w *workflowChecker) block(block *plan.Block, n *node, scope expr.Scope) *expr.Type {
	if n.broken() {
		return expr.Any
	}
	scope, ends := w.steps(block.Steps, n.get("steps"), scope)
	if result := w.template(n.get("result"), scope); !ends {
		return result
	}
	return expr.Never
}

// steps returns the scope after the steps, and whether they always end the run.
func (w *workflowChecker) steps(steps []*plan.Step, n *node, scope expr.Scope) (after expr.Scope, ends bool) {
	for i, step := range steps {
		n := n.item(i)
		if !n.usable() {
			scope = scope.With(expr.StepsVar, expr.Any)
			continue
		}
		if ends {
			w.warn(n.at, "this step is never reached, since the one before always ends the run")
		}
		condition := w.condition(n.get("if"), scope)
		t := w.step(step, n, scope.Knowing(condition.RanIfTrue))
		scope = w.declare(step, n, t, scope)
		switch {
		case !n.has("if"):
			ends = t.Kind == expr.KindNever
		case t.Kind == expr.KindNever:
			scope = scope.Knowing(condition.RanIfFalse)
		default:
			scope.Skippable = append(slices.Clip(scope.Skippable), step.ID)
		}
	}
	return scope, ends
}

func (w *workflowChecker) declare(step *plan.Step, n *node, t *expr.Type, scope expr.Scope) expr.Scope {
	known := scope.Vars[expr.StepsVar]
	if !n.get("id").usable() || !w.name(n.get("id"), "a step's id") || known.Kind == expr.KindAny {
		return scope.With(expr.StepsVar, expr.Any)
	}
	if known.Fields[step.ID] != nil {
		w.fault(n.place("id"), "there is already a step %q before this one; rename one", step.ID)
		t = expr.Any
	}
	fields := maps.Clone(known.Fields)
	fields[step.ID] = t
	return scope.With(expr.StepsVar, expr.ObjectOf(fields))
}

// name checks a name that expressions will use.
func (w *workflowChecker) name(n *node, what string) bool {
	if !identifier.MatchString(n.text) || slices.Contains(expr.Keywords, n.text) {
		w.refuse(n, "%s is used in expressions, so it must be letters, digits and underscores, start with a letter, and not be %s", what, value.Choices(expr.Keywords))
	}
	return !n.bad
}

// kindOf finds the one key that says what a step does.
func (w *workflowChecker) kindOf(n *node) plan.StepKind {
	var kind plan.StepKind
	for name, child := range n.entries() {
		if !slices.Contains(plan.StepKinds, plan.StepKind(name)) {
			continue
		}
		if kind != "" {
			w.fault(child.key, "a step does one thing, and this one already has %q; start a new step for %q", kind, name)
			return ""
		}
		kind = plan.StepKind(name)
	}
	if kind == "" && !n.unknown {
		w.fault(n.at, "this step does nothing; give it one of %s", value.Choices(texts(plan.StepKinds)))
	}
	return kind
}

// step returns the type of a step's value.
func (w *workflowChecker) step(step *plan.Step, n *node, scope expr.Scope) *expr.Type {
	before := len(w.reads)
	t := expr.Any
	if step.Kind = w.kindOf(n); step.Kind != "" && !n.get(string(step.Kind)).broken() {
		t = w.action(step, n, scope)
		w.modifiers(step, n, t, scope)
	}
	if step.Kind == plan.AgentStep || step.Kind == plan.ModelStep {
		step.Needs = w.readsSince(before)
	}
	if step.OnError != nil {
		t = expr.Union(t, w.fallback(step.OnError, n.get("on_error"), scope))
	}
	return t
}

func (w *workflowChecker) readsSince(before int) []expr.Path {
	paths := slices.Clone(w.reads[before:])
	slices.SortFunc(paths, slices.Compare)
	return slices.CompactFunc(paths, slices.Equal)
}

func (w *workflowChecker) fallback(fallback *plan.Case, n *node, scope expr.Scope) *expr.Type {
	scope = scope.With("error", errorType)
	return w.block(&fallback.Block, n, scope.Knowing(w.condition(n.get("when"), scope).RanIfTrue))
}

func (w *workflowChecker) modifiers(step *plan.Step, n *node, result *expr.Type, scope expr.Scope) {
	if w.template(n.get("show"), scope); step.Kind != plan.CallStep {
		w.forbid(n, `at this level is for a step with "call"`, "show", "editable")
	}
	if due := n.get("due"); due != nil {
		w.fit(due, schema.Schema{"type": []any{"string", "null"}, "format": schema.FormatDate}, `"due"`, scope)
	}
	if step.Kind != plan.CallStep && step.Kind != plan.WorkflowStep {
		w.forbid(n, `at this level is for a step with "call" or "workflow"`, "with")
	}
	if step.Kind == plan.CallStep || step.Kind == plan.ModelStep || step.Kind == plan.AgentStep {
		w.retry(step, n.get("retry"), scope)
	} else {
		w.forbid(n, `is for a step with "call", "model" or "agent"`, "retry")
	}
	tool := w.project.Tools[step.Call]
	if tool != nil {
		scope = scope.With("args", expr.FromSchema(tool.Input))
		w.editable(n.get("editable"), tool)
	}
	if step.Kind != plan.CallStep || tool != nil && tool.Effect == plan.Read {
		w.forbid(n, "is for a step that calls a write", "guard")
	} else {
		w.readBack(n.get("guard"), scope)
	}
	if step.Kind == plan.FinishStep || step.Kind == plan.FailStep {
		w.forbid(n, "is for a step that has a value; this one ends the workflow", "verify")
	}
	w.readBack(n.get("verify"), scope.With("result", result))
	if verify := n.get("verify"); !verify.has("call") {
		w.forbid(verify, `needs "call": the tool that reads back`, "within")
	}
}

func (w *workflowChecker) editable(n *node, tool *plan.Tool) {
	if !n.usable() {
		return
	}
	if len(n.items()) == 0 {
		w.fault(n.at, `"editable" needs at least one argument`)
	}
	for _, name := range n.items() {
		if tool.Input.Closed() && tool.Input.Property(name.text) == nil {
			w.fault(name.at, "%s has no argument %q%s", tool.Name, name.text, suggest(name.text, tool.Input.Names()))
		}
	}
}

// readBack checks a guard or a verify. If it calls a tool, result is that tool's.
func (w *workflowChecker) readBack(n *node, scope expr.Scope) {
	if n.has("call") {
		_, read := w.call(n, plan.Read, scope)
		scope = scope.With("result", read)
	} else {
		w.forbid(n, `needs "call": the tool that takes it`, "with")
	}
	w.condition(n.get("holds"), scope)
}

func (w *workflowChecker) retry(step *plan.Step, n *node, scope expr.Scope) {
	w.condition(n.get("when"), scope.With("error", errorType).With("attempt", expr.Number).With("elapsed", expr.Duration))
	retry := plan.DefaultRetry()
	if n.has("when") {
		retry.When = step.Retry.When
	}
	if n.has("backoff") {
		retry.Backoff, retry.MaxBackoff = step.Retry.Backoff, max(retry.MaxBackoff, step.Retry.Backoff)
	}
	if n.has("max_backoff") {
		retry.MaxBackoff = step.Retry.MaxBackoff
	}
	step.Retry = retry
}
