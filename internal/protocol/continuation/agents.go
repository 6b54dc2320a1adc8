package continuation

import (
	"cmp"
	"slices"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// openEnded lets a model or an agent go on with its conversation. One that has
// done nothing binding begins again if it is now asked for something else.
func (w *walk) openEnded(p place, step *plan.Step, c wire.Checkpoint) {
	spec := step.AsAgent()
	b, err := briefOf(spec, w.env(p, c))
	_, engaged := w.checkpoint(p.path + plan.AgentSuffix)
	err = cmp.Or(err, w.tryAssignment(p, step, c))
	shortcut := p.at(plan.ShortcutPath)
	switch {
	case err != nil:
		w.cannotEvaluate(p.path, err)
	case w.anchorWithin(p.path) == nil && c.Request != b.request:
		w.forget(p.path)
	case engaged && b.model == plan.Person:
		w.startOver(p.path, message.New("now_by_person", "a model has begun it, and a person would now do it"))
	case !engaged && b.model != plan.Person && len(w.openTasks(p.path)) > 0:
		w.startOver(p.path, message.New("now_by_model", "a model would now do it"))
	case !engaged && spec.Shortcut != nil && len(w.recorded.within(shortcut.path)) > 0:
		w.cover(p.path, shortcut.path)
		w.shortcut(shortcut, spec.Shortcut)
	case !engaged:
		w.cover(p.path, shortcut.path)
	default:
		w.cover(p.path)
		for _, task := range w.openTasks(p.path) {
			w.checkAgentsCall(task, b)
		}
	}
}

func (w *walk) shortcut(p place, shortcut *plan.Shortcut) {
	p = w.steps(p, shortcut.Steps)
	for i, branch := range shortcut.Branches {
		w.steps(p.at(plan.BranchPath(i)), branch.Steps)
	}
}

// checkAgentsCall refuses if the agent could no longer make the call that a task is about.
func (w *walk) checkAgentsCall(task wire.Task, b brief) {
	if task.Kind != wire.ApprovalTask || !task.ByModel {
		return
	}
	fixed, allowed := b.fixed[task.Tool]
	if !allowed || !value.Equal(value.Merge(task.Args, fixed), task.Args) {
		w.startOver(task.Step, message.New("agents_call_changed", "the agent could no longer make the same call of {tool}", task.Tool))
		return
	}
	w.checkToolsUnchanged(task.Step, task.Tool, task.Args)
}

func (w *walk) openTasks(path string) []wire.Task {
	return slices.DeleteFunc(slices.Clone(w.Carried.Tasks), func(task wire.Task) bool { return task.Step != path || task.Kind == wire.IncidentTask })
}

// A brief is what an open-ended step is asked to do.
type brief struct {
	model, request string
	fixed          map[string]value.Object // by tool
}

func briefOf(spec *plan.Agent, env expr.Env) (brief, error) {
	model, modelErr := spec.Use.Eval(env)
	goal, goalErr := spec.Goal.Eval(env)
	system, systemErr := spec.System.Eval(env)
	data, dataErr := expr.Render(spec.With, env)
	b, err := brief{model: model, fixed: map[string]value.Object{}}, cmp.Or(modelErr, goalErr, systemErr, dataErr)
	for _, tool := range spec.Tools {
		fixed, fixErr := expr.RenderObject(tool.Fix, env)
		b.fixed[tool.Tool], err = fixed, cmp.Or(err, fixErr)
	}
	b.request = wire.RequestOf(goal, system, data, b.fixed)
	return b, err
}
