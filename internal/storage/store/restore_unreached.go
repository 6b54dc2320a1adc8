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
	if run.Status == wire.Completed && !way.refused {
		return
	}
	unreached := way.unreached(t.outline(run.ID), "")
	if len(unreached) == 0 {
		return
	}
	title := message.New("review_unreached", "This run may have got further after the backup; look for its writes, then approve to close this")
	reason := message.New("steps_unreached", "It was restored, and has now ended without reaching {steps}. If it reached them between the backup and the restore, their writes are still in the target.",
		value.Shorten(strings.Join(unreached, ", "), 1000))
	t.postReview(wire.Task{ID: wire.TaskID(run.ID, "unreached", millis(restore)), Run: run.ID}.Titled(title).Because(reason))
}

// A way is where a restored run has been, by the paths of steps.
type way struct {
	passed  map[string]bool // before the backup
	reached map[string]bool // after the restore
	done    map[string]bool
	refused bool // a person has said no since the restore
}

func wayOf(timeline []wire.Entry, restore time.Time) way {
	w := way{passed: map[string]bool{}, reached: map[string]bool{}, done: map[string]bool{}}
	for _, entry := range timeline {
		switch {
		case entry.At.Before(restore):
			w.passed[entry.Step] = w.passed[entry.Step] || entry.Kind == wire.EntryDone || entry.Kind == wire.EntrySkipped
		case entry.Kind != wire.EntrySkipped:
			w.reached[entry.Step] = true
			w.done[entry.Step] = w.done[entry.Step] || entry.Kind == wire.EntryDone
			w.refused = w.refused || saysNo(entry)
		}
	}
	return w
}

func saysNo(entry wire.Entry) bool {
	answer, _ := entry.Result.(value.Object)
	return entry.Kind == wire.EntryDecision && (entry.Action == wire.Reject || answer["approved"] == false)
}

// unreached names the steps that can write, and that have not looked for their writes.
func (w way) unreached(shapes []plan.Shape, within string) (steps []string) {
	for _, shape := range shapes {
		path := within + shape.ID
		if w.passed[path] || w.done[path] && shape.Kind != plan.SwitchStep && shape.Kind != plan.ParallelStep {
			continue
		}
		switch {
		case shape.Writes && !w.reached[path]:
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
