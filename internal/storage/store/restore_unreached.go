package store

import (
	"slices"
	"strings"
	"time"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// endRestored has a person look for the writes that a restored run may have made in the gap, at steps that it
// has now stopped short of. Their arguments were never worked out, so no check can.
func (t *tx) endRestored(run wire.Run) {
	restore := t.lastRestore()
	if !restore.After(run.StartedAt) {
		return
	}
	t.exec(`delete from gone_writes where run = $1`, run.ID)
	way := wayOf(t.timeline(run.ID), restore)
	if run.Status == wire.Completed && len(way.turns) == 0 {
		return
	}
	unreached := way.unreached(t.outline(run.ID), "")
	if len(unreached) == 0 {
		return
	}
	title := message.New("review_unreached", "This run may have got further after the backup; look for its writes, then approve to close this")
	reason := message.New("steps_unreached", "It was restored, and has now ended without looking for the writes of {steps}. If it made them between the backup and the restore, they are still in the target.",
		value.Shorten(strings.Join(unreached, ", "), 1000))
	t.postReview(wire.Task{ID: wire.TaskID(run.ID, "unreached", millis(restore)), Run: run.ID}.Titled(title).Because(reason))
}

// A way is where a restored run has been, by the paths of steps.
type way struct {
	passed map[string]bool // before the backup
	done   map[string]bool // after the restore
	looked map[look]bool
	turns  []string // where a person has said no, or skipped a step, since the restore
}

// A look is a step's search for the write of a tool.
type look struct{ step, tool string }

func wayOf(timeline []wire.Entry, restore time.Time) way {
	w := way{passed: map[string]bool{}, done: map[string]bool{}, looked: map[look]bool{}}
	for _, entry := range timeline {
		switch {
		case entry.At.Before(restore):
			w.passed[entry.Step] = w.passed[entry.Step] || entry.Kind == wire.EntryDone || entry.Kind == wire.EntrySkipped || skips(entry)
		case entry.Kind == wire.EntryDone:
			w.done[entry.Step] = true
		case entry.Kind == wire.EntryCheck && entry.Error == nil, entry.Kind.IsWrite(), entry.Action == wire.MarkApplied, entry.Action == wire.MarkNotApplied:
			w.looked[look{entry.Step, entry.Tool}] = true
		case saysNo(entry) || skips(entry):
			w.turns = append(w.turns, entry.Step)
		}
	}
	return w
}

func saysNo(entry wire.Entry) bool {
	answer, _ := entry.Result.(value.Object)
	return entry.Kind == wire.EntryDecision && (entry.Action == wire.Reject || answer["approved"] == false)
}

func skips(entry wire.Entry) bool { return entry.Code == wire.SkippedCode }

// covered reports whether the run has come to all the writes that it can have made within a step.
func (w way) covered(shape plan.Shape, path string) bool {
	turned := slices.ContainsFunc(w.turns, func(turn string) bool { return plan.Within(turn, path) })
	return w.passed[path] || w.done[path] && !turned && shape.Kind != plan.SwitchStep && shape.Kind != plan.ParallelStep
}

// unreached names the steps that can write, and that have not looked for their writes.
func (w way) unreached(shapes []plan.Shape, within string) (steps []string) {
	for _, shape := range shapes {
		path := within + shape.ID
		if w.covered(shape, path) {
			continue
		}
		switch {
		case shape.Writes && !w.looked[look{path, shape.Detail}]:
			steps = append(steps, path+" ("+shape.Detail+")")
		case shape.Kind == plan.WorkflowStep || shape.Kind == plan.AgentStep:
			steps = append(steps, path+" ("+string(shape.Kind)+")")
		}
		for _, branch := range shape.Branches {
			steps = append(steps, w.unreached(branch.Steps, strings.TrimSuffix(path+"."+branch.Path, ".")+".")...)
		}
	}
	return slices.Compact(steps)
}
