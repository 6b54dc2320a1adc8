package continuation

import (
	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// unfinished makes sure that the leg comes back into a step that is under way, and finds there what it has left.
func (w *walk) unfinished(p place, step *plan.Step, c wire.Checkpoint) {
	w.visited[p.path] = true
	holds, err := step.If.Holds(w.env(p, c))
	switch {
	case c.Kind != step.Kind:
		w.startOver(p.path, message.New("kind_changed", "it was a {was} step and is now a {is} step", c.Kind, step.Kind))
	case err != nil:
		w.cannotEvaluate(p.path, err)
	case !holds:
		w.startOver(p.path, message.New("condition_no_longer_holds", "{condition} would skip it", step.If.Quote()))
	case c.Failure != nil:
		w.failed(p, step.OnError, c)
	case c.Acted && step.Kind != plan.CallStep: // only its verify is left
		w.finished(p, step, c)
	default:
		w.action(p, step, c)
	}
}

func (w *walk) cannotEvaluate(path string, err error) {
	w.startOver(path, message.New("cannot_evaluate", "what it begins with cannot be made from the finished steps ({cause})", err))
}

// failed follows a step or an item into its on_error.
func (w *walk) failed(p place, fallback *plan.Case, c wire.Checkpoint) {
	inside := p.at(plan.OnError).with("error", c.Failure.Value())
	w.cover(p.path, inside.path)
	if len(w.recorded.within(inside.path)) == 0 {
		return
	}
	if fallback != nil {
		if holds, _ := fallback.When.Holds(w.env(inside, c)); holds { // an error counts as no
			w.steps(inside, fallback.Steps)
			return
		}
	}
	w.startOver(p.path, message.New("fallback_gone", "no on_error takes its error any more"))
}

func (w *walk) action(p place, step *plan.Step, c wire.Checkpoint) {
	switch step.Kind {
	case plan.CallStep:
		w.call(p, step, c)
	case plan.SwitchStep:
		w.switchCase(p, step.Switch, c)
	case plan.ForEachStep:
		w.forEach(p, step, c)
	case plan.RepeatStep:
		w.repeat(p, step.Repeat)
	case plan.ParallelStep:
		for _, name := range value.Keys(step.Parallel) {
			w.steps(p.at(name), step.Parallel[name].Steps)
		}
	case plan.WorkflowStep:
		w.subWorkflow(p, step, c)
	case plan.ModelStep, plan.AgentStep:
		w.openEnded(p, step, c)
	default:
		w.plain(p, step, c)
	}
}

// plain is a step that goes on in today's words: a question keeps its task, and a timer its deadline.
func (w *walk) plain(p place, step *plan.Step, c wire.Checkpoint) {
	var opening []expr.Template
	switch step.Kind {
	case plan.AskStep:
		opening = []expr.Template{string(step.Ask.Title), step.Ask.Show}
	case plan.WaitStep:
		opening = []expr.Template{string(step.Wait.Key), string(step.Wait.Since), string(step.Wait.Timeout)}
	case plan.SleepStep:
		opening = []expr.Template{string(step.Sleep.For), string(step.Sleep.Until)}
	}
	for _, template := range opening {
		if _, err := expr.Render(template, w.env(p, c)); err != nil {
			w.cannotEvaluate(p.path, err)
			return
		}
	}
	if err := w.tryAssignment(p, step, c); err != nil {
		w.cannotEvaluate(p.path, err)
		return
	}
	w.cover(p.path)
}

// tryAssignment says why it could not be worked out who decides a step.
func (w *walk) tryAssignment(p place, step *plan.Step, c wire.Checkpoint) (err error) {
	if a := step.Assignment(); a != nil {
		_, err = wire.DemandOf(*a, w.env(p, c), w.Carried.Deciders)
	}
	return err
}

func (w *walk) call(p place, step *plan.Step, c wire.Checkpoint) {
	if w.anchorWithin(p.path) == nil {
		return // the gate drops its approvals if it asks for something else
	}
	args, err := expr.RenderObject(step.With, w.env(p, c))
	if err == nil {
		_, err = expr.Render(step.Show, w.env(p, c))
	}
	switch {
	case err != nil:
		w.cannotEvaluate(p.path, err)
	case c.Request != "" && c.Request != wire.RequestOf(step.Call, args):
		w.startOver(p.path, message.New("call_changed", "it would now call {tool} with {args}", step.Call, value.Shorten(value.JSON(args), 200)))
	default:
		w.checkToolsUnchanged(p.path, step.Call, args)
		w.cover(p.path)
	}
}

// checkToolsUnchanged refuses a tool that would send something else for the same arguments, as with a new default.
func (w *walk) checkToolsUnchanged(path, name string, args value.Object) {
	old, today := w.old.Tools[name], w.Plan.Tools[name]
	if old == nil {
		return
	}
	before, unfit := old.Input.FitObject(args)
	if after, err := today.Input.FitObject(args); unfit == nil && (err != nil || !value.Equal(before, after) || old.Effect != today.Effect) {
		w.startOver(path, message.New("tool_changed", "{tool} no longer takes the arguments as they are", name))
	}
}

func (w *walk) switchCase(p place, cases []*plan.Case, c wire.Checkpoint) {
	if c.Case == 0 {
		return
	}
	for i, candidate := range cases {
		holds, err := candidate.When.Holds(w.env(p, c))
		switch {
		case err != nil:
			w.cannotEvaluate(p.path, err)
		case !holds:
			continue
		case i+1 == c.Case || c.Request == wire.RequestOf(candidate.When):
			w.steps(p, candidate.Steps)
		default:
			w.startOver(p.path, message.New("case_changed", "it took case {was} and would now take case {is}", c.Case, i+1))
		}
		return
	}
	w.startOver(p.path, message.New("case_gone", "it took case {was} and would now take none", c.Case))
}

func (w *walk) subWorkflow(p place, step *plan.Step, c wire.Checkpoint) {
	name := step.Workflow.Name
	if c.Request != "" && (step.Workflow.Detach || c.Request != wire.RequestOf(name)) {
		w.startOver(p.path, message.New("workflow_changed", "it would now start another workflow, or detach it"))
		return
	}
	if step.Workflow.Detach {
		return
	}
	definition := w.Plan.Workflows[name]
	input, err := expr.RenderObject(step.With, w.env(p, c))
	if err == nil {
		input, err = definition.Input.FitObject(input)
	}
	switch {
	case err != nil:
		w.cannotEvaluate(p.path, err)
	case len(w.recorded.within(p.path)) == 1: // it has come to its end, and is done again for its verify
		w.cover(p.path)
	default:
		w.workflow(p.path, definition, input)
	}
}
