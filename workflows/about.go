package workflows

import (
	"maps"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
)

const maxTitle = 300

// titled gives a task its step's own title, if there is one.
func titled(task wire.Task, title string) wire.Task {
	if title == "" {
		return task
	}
	return task.Titled(message.New("titled_step", "{title}", title))
}

// describe notes what the run is about. An expression that fails waits for a later step.
func (f frame) describe(definition *plan.Workflow) {
	about := wire.About{Labels: map[string]string{}}
	for _, title := range definition.Title {
		e := f.evaluate()
		if text := e.text(title); e.failure == nil && about.Title == "" {
			about.Title = value.Shorten(text, maxTitle)
		}
	}
	for _, name := range value.Keys(definition.Labels) {
		e := f.evaluate()
		if text := e.text(definition.Labels[name]); e.failure == nil && text != "" {
			about.Labels[name] = value.Shorten(text, maxTitle)
		}
	}
	if !saySame(about, f.about) {
		f.about, f.pending.About = about, &about
	}
}

//workflowcheck:ignore the order in which maps are compared does not show
func saySame(a, b wire.About) bool { return a.Title == b.Title && maps.Equal(a.Labels, b.Labels) }
