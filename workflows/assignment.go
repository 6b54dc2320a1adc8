package workflows

import (
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// answerDemand is the id of a question's one demand.
const answerDemand = "answer"

// demand fills in who is to answer a step's questions. It gives nil for one fixed role,
// and for any plan of engine 1, where by is a role whatever it looks like.
func (f frame) demand(e *evaluation, a plan.Assignment) *wire.Demand {
	if a.IsOneRole() || f.onEngine1() {
		return nil
	}
	demand, err := wire.DemandOf(a, e.env, f.Run.Deciders)
	demand.ID = answerDemand
	return keep(e, &demand, err)
}

// assigned returns a question as one for those whom its step names.
func assigned(task wire.Task, a plan.Assignment, demand *wire.Demand) wire.Task {
	if demand == nil {
		task.Roles = roles(a.By.String())
		return task
	}
	task.Demands = []wire.Demand{*demand}
	task.Tally()
	return task
}

// noteDecider remembers who has had a say in a step, for the assignments after it.
func (t *openTask) noteDecider(d wire.Decision) {
	if t.Kind == wire.ApprovalTask || t.Kind == wire.QuestionTask {
		t.frame.Run.Deciders = t.frame.Run.Deciders.With(t.Step, d.By, d.StandsInFor)
	}
}
