package continuation

import (
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
)

func (w *walk) forEach(p place, step *plan.Step, c wire.Checkpoint) {
	if c.Request == "" {
		return
	}
	over, err := step.ForEach.Over.Eval(w.env(p, c))
	items, _ := over.([]any)
	switch {
	case err != nil:
		w.cannotEvaluate(p.path, err)
		return
	case c.Request != wire.RequestOf(items):
		w.startOver(p.path, message.New("list_changed", "{expression} would now give another list", step.ForEach.Over.Quote()))
		return
	}
	for _, path := range w.recorded.within(p.path) {
		first, inside := plan.ItemOf(path, p.path)
		inner, found := w.checkpoint(path)
		switch {
		case !inside || !found || plan.Parent(path) != p.path:
		case path == p.index(first).path:
			w.item(p.index(first).with(step.ForEach.As, items[first]).with("index", value.Whole(first)), step, inner)
		case inner.Done: // a stretch of items
			values, _ := w.fitValue(path, inner, nil, w.needed(step, inner)).Value.([]any)
			for i := range values {
				w.cover(p.index(first + i).path)
			}
		}
	}
}

func (w *walk) item(p place, step *plan.Step, c wire.Checkpoint) {
	w.visited[p.path] = true
	switch {
	case c.Done:
		w.cover(p.path)
		if !c.Finishes {
			w.fitValue(p.path, c, nil, w.needed(step, c).Items())
		}
	case c.Failure != nil:
		w.failed(p, step.ForEach.OnError, c)
	default:
		w.steps(p, step.ForEach.Steps)
	}
}

func (w *walk) repeat(p place, loop *plan.Repeat) {
	var previous any
	for round := 1; round <= loop.Max; round++ {
		inside := p.index(round)
		c, found := w.checkpoint(inside.path)
		if !found {
			return
		}
		if !c.Done {
			w.steps(inside.with("round", value.Whole(round)).with("previous", previous), loop.Steps)
			return
		}
		w.cover(inside.path)
		previous = c.Value
	}
}
