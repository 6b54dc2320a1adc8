package continuation

import (
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// An anchor is something at a path that the world outside counts on, so that a new leg must come back to it:
// a write, an open task, a timer. An incident is none. It exists to have its step changed.
type anchor struct {
	what    message.Message
	reached bool
}

func anchorsOf(old *plan.Plan, start *wire.Start) map[string]*anchor {
	anchors, paused := map[string]*anchor{}, map[string]bool{}
	for _, task := range start.Carried.Tasks {
		paused[task.Step] = paused[task.Step] || task.Kind == wire.IncidentTask
	}
	for path, c := range start.Carried.Checkpoints {
		if c.Round != start.Round || c.Done || c.Failure != nil || paused[path] {
			continue
		}
		switch tool := old.Tools[c.Tool]; {
		case c.Kind == plan.SleepStep || c.Kind == plan.WaitStep:
			anchors[path] = &anchor{what: message.New("anchor_wait", "{step} is waiting", path)}
		case c.Kind == plan.AgentStep || tool != nil && tool.Effect == plan.Write:
			anchors[path] = &anchor{what: message.New("anchor_sending", "{step} may be making a write", path)}
		}
	}
	for _, effect := range start.Carried.Effects {
		anchors[effect.Step] = &anchor{what: message.New("anchor_write", "{step} has made the write {tool}", effect.Step, effect.Tool)}
	}
	for _, task := range start.Carried.Tasks {
		if task.Kind != wire.IncidentTask {
			anchors[task.Step] = &anchor{what: message.New("anchor_task", "task {task} is open at {step}", task.ID, task.Step)}
		}
	}
	return anchors
}

// paths are sorted, so that those within another are found without going through all.
type paths []string

func pathsOf[T any](byPath map[string]T) paths { return value.Keys(byPath) }

func (p paths) within(outer string) (found []string) {
	first, _ := slices.BinarySearch(p, outer)
	for _, path := range p[first:] {
		if !strings.HasPrefix(path, outer) {
			break
		}
		if plan.Within(path, outer) {
			found = append(found, path)
		}
	}
	return found
}

// anchorWithin returns one of the anchors within a path, if it has any.
func (w *walk) anchorWithin(path string) *anchor {
	if found := w.anchored.within(path); len(found) > 0 {
		return w.anchors[found[0]]
	}
	return nil
}

// cover notes that the new leg accounts for all within a path, but for what lies within the exceptions.
func (w *walk) cover(path string, exceptions ...string) {
	for _, inner := range w.anchored.within(path) {
		if !slices.ContainsFunc(exceptions, func(exception string) bool { return plan.Within(inner, exception) }) {
			w.anchors[inner].reached = true
		}
	}
}

// startOver has an unfinished step begin again, since it no longer fits what it has done. An anchor in it forbids that.
func (w *walk) startOver(path string, why message.Message) {
	if held := w.anchorWithin(path); held != nil {
		w.refuse(path, message.New("changed_though_anchored", "{change}, but {anchor}", why, held.what))
		return
	}
	w.forget(path)
}

func (w *walk) forget(path string) {
	for _, inner := range w.recorded.within(path) {
		delete(w.Carried.Checkpoints, inner)
	}
}
