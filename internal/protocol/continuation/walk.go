package continuation

import (
	"slices"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// A walk goes through a leg's plan as the leg will, for as far as its checkpoints reach, and
// calls nothing. On its way it fits the checkpoints to the plan.
type walk struct {
	*wire.Start
	old      *plan.Plan
	anchors  map[string]*anchor
	anchored paths
	recorded paths
	// visited has the unfinished places that the leg comes back to.
	visited map[string]bool
	// oldSteps has the fingerprints of the old plan's steps, and edited what is known of the new one's.
	oldSteps map[string]bool
	edited   map[*plan.Step]bool
	refusal  *wire.Failure
}

// A place is a path, and what expressions see there.
type place struct {
	path string
	vars value.Object
}

func (p place) at(name string) place { return place{plan.Join(p.path, name), p.vars} }
func (p place) index(i int) place    { return place{plan.Index(p.path, i), p.vars} }

func (p place) with(name string, v any) place {
	return place{p.path, value.Merge(p.vars, value.Object{name: v})}
}

func newWalk(old *plan.Plan, next *wire.Start) *walk {
	w := &walk{
		Start: next, old: old, anchors: anchorsOf(old, next), recorded: pathsOf(next.Carried.Checkpoints),
		visited: map[string]bool{}, oldSteps: map[string]bool{}, edited: map[*plan.Step]bool{},
	}
	w.anchored = pathsOf(w.anchors)
	for _, step := range old.Paths(next.Run.Workflow) {
		w.oldSteps[fingerprint(old, step)] = true
	}
	return w
}

func (w *walk) run() *wire.Failure {
	definition := w.Plan.Workflows[w.Run.Workflow]
	input, err := definition.Input.FitObject(w.Input)
	if err != nil {
		return wire.Fail(wire.Conflict, "input_no_longer_fits", "run {run} cannot go on with today's definitions: its input does not fit: {cause}", w.Run.ID, err)
	}
	w.Input = input
	w.workflow("", definition, input)

	for _, path := range w.anchored {
		if left := w.anchors[path]; !left.reached {
			w.refuse(path, message.New("anchor_not_reached", "{anchor}, and the run would not come to that step again", left.what))
		}
	}
	for _, effect := range w.Carried.Effects {
		if w.Plan.Tools[effect.Tool] == nil {
			w.refuse(effect.Step, message.New("tool_of_write_gone", "it has made the write {tool}, which the workflow no longer has", effect.Tool))
		}
	}
	w.Carried.Tasks = slices.DeleteFunc(w.Carried.Tasks, func(task wire.Task) bool {
		_, kept := w.checkpoint(task.Step)
		return task.Kind == wire.IncidentTask && (!kept || !w.visited[task.Step])
	})
	return w.refusal
}

// refuse keeps the first reason.
func (w *walk) refuse(path string, why message.Message) {
	if w.refusal == nil {
		w.refusal = wire.Fail(wire.Conflict, "run_cannot_move", "run {run} cannot go on with these definitions, because of step {step}: {cause}", w.Run.ID, path, why)
		w.refusal.Step = path
	}
}

// checkpoint returns what this attempt has done at a path. That of an earlier attempt binds nothing.
func (w *walk) checkpoint(path string) (wire.Checkpoint, bool) {
	c, found := w.Carried.Checkpoints[path]
	return c, found && c.Round == w.Round
}

func (w *walk) env(p place, c wire.Checkpoint) expr.Env {
	return expr.Env{Vars: p.vars, Calendar: w.Plan.Calendar, Seed: w.Run.Seed(p.path)}.With("run", w.Run.Value(c.Began, w.Plan.Calendar))
}

func (w *walk) workflow(path string, definition *plan.Workflow, input value.Object) {
	p := place{path, value.Object{"input": input, "vars": w.Plan.Vars, expr.StepsVar: value.Object{}}}
	w.steps(p, definition.Steps)
	result := p.at(plan.ResultPath).path
	w.visited[result] = true
	w.cover(result) // where a restored run may be asking about its writes
	if c, found := w.checkpoint(result); found && c.Done {
		w.fitValue(result, c, definition.Output, definition.Output)
	}
}

// steps returns the place after them.
func (w *walk) steps(p place, steps []*plan.Step) place {
	for i, step := range steps {
		here := p.at(step.ID)
		c, done := w.step(here, step)
		switch {
		case done && c.Finishes:
			return p
		case !done && !w.onlyLooks(step):
			w.checkNothingFollows(p, here.path, steps[i+1:])
		case done && !c.Skipped:
			earlier, _ := p.vars[expr.StepsVar].(value.Object)
			p = p.with(expr.StepsVar, value.Merge(earlier, value.Object{step.ID: c.Value}))
		}
	}
	return p
}

// checkNothingFollows refuses a step that is still to be done, and that stands before what has happened.
func (w *walk) checkNothingFollows(block place, path string, later []*plan.Step) {
	for _, step := range later {
		if held := w.anchorWithin(block.at(step.ID).path); held != nil {
			w.refuse(path, message.New("step_comes_too_late", "it has yet to be done, and comes before what has happened: {anchor}", held.what))
			return
		}
	}
}

// onlyLooks reports whether a step does nothing but read and compute, so that it can be made up for at any time.
func (w *walk) onlyLooks(step *plan.Step) bool {
	for inner := range plan.AllSteps([]*plan.Step{step}) {
		switch inner.Kind {
		case plan.SetStep, plan.SwitchStep, plan.ForEachStep, plan.ParallelStep:
		case plan.CallStep:
			if w.Plan.Tools[inner.Call].Effect != plan.Read {
				return false
			}
		default:
			return false
		}
	}
	return true
}

// step returns the checkpoint of a step, if the leg will go past it without doing anything.
func (w *walk) step(p place, step *plan.Step) (_ wire.Checkpoint, done bool) {
	c, found := w.checkpoint(p.path)
	switch {
	case found && c.Skipped && step.If == "":
		w.forget(p.path)
	case found && c.Done:
		return w.finished(p, step, c), true
	case found:
		w.unfinished(p, step, c)
	}
	return w.computed(p, step)
}

// computed gives the value that a set step which is still to be done will have, if all that it reads is known.
func (w *walk) computed(p place, step *plan.Step) (c wire.Checkpoint, known bool) {
	if step.Kind != plan.SetStep {
		return c, false
	}
	holds, err := step.If.Holds(w.env(p, c))
	c.Skipped = !holds
	if holds {
		c.Value, err = expr.Render(step.Set, w.env(p, c))
	}
	return c, err == nil
}
