package pages

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// A box is a step in the picture of a run.
type box struct {
	plan.Shape
	// State is done, skipped, failed, stopped, waiting, running, or empty if the run has not come there.
	// A step whose error an on_error has taken is rejected if a person said no, and otherwise handled.
	State string
	Times int
	Lanes []lane
}

type lane struct {
	Label string
	Taken bool
	Boxes []box
}

// A trail is where a run has been, by the paths of steps without their loops' indexes.
type trail struct {
	states map[string]string
	times  map[string]int
	cases  map[string]bool
}

func trailOf(run wire.Run, timeline []wire.Entry) trail {
	t := trail{map[string]string{}, map[string]int{}, map[string]bool{}}
	mishaps := map[string]string{} // how a step will stand if it is done all the same
	for _, entry := range timeline {
		switch path := plan.WithoutIndexes(entry.Step); entry.Kind {
		case wire.EntryStarted:
			clear(t.states)
			clear(t.times)
			clear(t.cases)
			clear(mishaps)
		case wire.EntrySkipped:
			t.mark(path, cmp.Or(t.states[path], "skipped"))
			if t.states[path] == "running" {
				t.states[path] = "skipped"
			}
		case wire.EntryDone:
			t.mark(path, cmp.Or(mishaps[entry.Step], "done"))
			t.times[path]++
			delete(mishaps, entry.Step)
		case wire.EntryFailed:
			t.mark(path, "failed")
			mishaps[entry.Step] = cmp.Or(mishaps[entry.Step], "handled")
		case wire.EntryDecision:
			delete(mishaps, entry.Step)
			if rejects(entry) {
				mishaps[entry.Step] = "rejected"
			}
		case wire.EntryTurn: // An agent goes on after a no to one of its writes.
			delete(mishaps, entry.Step)
			t.mark(path, "running")
		case wire.EntryStopped:
			t.stopInside(path)
		case wire.EntryCase:
			t.mark(path, "running")
			t.cases[path+"#"+strconv.Itoa(entry.Case)] = true
		case wire.EntryUndo, wire.EntryLedger, wire.EntryWoke:
		default:
			if t.states[path] != "done" {
				t.mark(path, "running")
			}
		}
	}
	for _, task := range run.Tasks {
		t.mark(plan.WithoutIndexes(task.Step), "waiting")
	}
	for _, w := range run.Waits {
		t.mark(plan.WithoutIndexes(w.Step), "waiting")
	}
	for path, state := range t.states {
		if state == "running" && run.Status.Ended() {
			t.states[path] = "stopped"
		} else if state == "running" && run.Status == wire.Waiting {
			t.states[path] = "waiting"
		}
	}
	return t
}

// mark also notes that the blocks around the step were entered.
func (t trail) mark(path, state string) {
	t.states[path] = state
	for end := strings.LastIndex(path, "."); end > 0; end = strings.LastIndex(path[:end], ".") {
		t.states[path[:end]] = cmp.Or(t.states[path[:end]], "running")
	}
}

func (t trail) stopInside(branch string) {
	for path, state := range t.states {
		if state == "running" && strings.HasPrefix(path, branch+".") {
			t.states[path] = "stopped"
		}
	}
}

// draw takes reached because the cases of a switch may give their steps the same ids.
func (t trail) draw(shapes []plan.Shape, prefix string, reached bool) (boxes []box) {
	for _, shape := range shapes {
		b, path := box{Shape: shape}, prefix+shape.ID
		if reached {
			b.State, b.Times = t.states[path], t.times[path]
		}
		for i, branch := range shape.Branches {
			inner, taken := path, b.State != "" && b.State != "skipped"
			if branch.Path != "" {
				inner += "." + branch.Path
				taken = taken && (branch.Path != plan.OnError || t.states[inner] != "")
			} else if shape.Kind == plan.SwitchStep {
				taken = taken && t.cases[path+"#"+strconv.Itoa(i+1)]
			}
			b.Lanes = append(b.Lanes, lane{branch.Label, taken, t.draw(branch.Steps, inner+".", taken)})
		}
		boxes = append(boxes, b)
	}
	return boxes
}
