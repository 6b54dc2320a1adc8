package workflows

import (
	"fmt"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// An agent's record is its progress at the start of the present turn, and a checkpoint for each part of
// that turn: a reply of the model, a call, a question. To go on, it takes the turn again from that
// progress, and the parts that were finished give their outcomes without being done.

// takeTurn takes one turn, or pauses in it, and reports whether the step is over.
func (a agent) takeTurn() (out outcome, over bool) {
	a.frame = a.enter(a.turnPath(), "")
	a.checkpoint.declared = a.Spec.Output
	out = a.pausing(func(frame) outcome {
		a.parts = map[string]int{}
		if a.checkpoint.Agent == nil {
			a.keepProgress()
		} else {
			a.rewind()
		}
		out, over = a.advance()
		a.retelling = false
		return out
	})
	a.withdrawCarried(a.path)
	if over || out.Failure != nil {
		return out, true
	}
	a.checkpoints, a.Carried = map[string]*checkpoint{}, wire.Carried{}
	return out, false
}

func (a agent) turnPath() string { return a.Step + plan.AgentSuffix }

// A keptProgress also names the model of the brief, which may have changed when it is read.
type keptProgress struct {
	progress
	Model string `json:"model"`
}

func (a agent) keepProgress() {
	kept := keptProgress{a.progress, a.Model}
	kept.Elapsed = a.elapsed()
	a.checkpoints[a.turnPath()].Agent = []byte(value.JSON(kept))
}

// rewind goes back to the start of the turn.
func (a agent) rewind() {
	var kept keptProgress
	must(value.Unmarshal(a.checkpoint.Agent, &kept))
	a.progress, a.began, a.awaitedPeople, a.retelling = kept.progress, a.now(), 0, true
	if a.Talk != nil && kept.Model != a.Model {
		a.Talk.TargetModel = wire.TargetModel{Model: a.Model}
	}
	a.Carried.Checkpoints = a.allCheckpoints()
	delete(a.Carried.Checkpoints, a.turnPath())
	a.checkpoints = map[string]*checkpoint{a.turnPath(): a.checkpoint}
}

// enterPart gives the agent the checkpoint of the next part of the turn that has this name.
func (a agent) enterPart(name string) agent {
	a.parts[name]++
	a.frame = a.enter(fmt.Sprintf("%s#%s#%d", a.turnPath(), name, a.parts[name]), "")
	a.retelling = a.retelling && a.checkpoint.Done
	return a
}

// part does a part of the turn, unless it is finished. After a failure it is done again.
func (a agent) part(name string, work func(agent) outcome) outcome {
	a = a.enterPart(name)
	if !a.checkpoint.Done {
		out := work(a)
		a.checkpoint.finish(out)
		return out
	}
	return a.checkpoint.outcome()
}

// partForModel is part for an outcome that the model is told. It stands even if it is a failure.
func (a agent) partForModel(name string, work func(agent) outcome) (outcome, *checkpoint) {
	a = a.enterPart(name)
	c := a.checkpoint
	if c.Done {
		return outcome{Value: c.Value, Failure: c.Failure}, c
	}
	out := work(a)
	if a.stopped() == nil {
		c.Done, c.Value, c.Failure = true, out.Value, out.Failure
	}
	return out, c
}

// writesSoFar leaves out the writes of those parts of the turn that it has yet to go through again.
func (a agent) writesSoFar() int {
	count := len(a.Effects)
	for _, path := range value.Keys(a.Carried.Checkpoints) {
		count -= len(a.Carried.Checkpoints[path].Effects)
	}
	return count
}
