package workflows

import (
	"maps"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
)

const maxTitle = 300

// A wording is a text of the project, filled in.
type wording struct {
	Text   string       `json:"text,omitempty"`
	Phrase *wire.Phrase `json:"phrase,omitempty"`
}

func (e *evaluation) wording(t expr.Text) wording {
	if t == "" {
		return wording{}
	}
	phrase := &wire.Phrase{Template: string(t)}
	text, err := t.EvalEscaped(e.env, func(filled string) (string, error) {
		phrase.Values = append(phrase.Values, value.Shorten(filled, maxTitle))
		return filled, nil
	})
	return keep(e, wording{text, phrase}, err)
}

// title gives a task the step's own title, if it has one.
func (w wording) title(task wire.Task) wire.Task {
	if w.Text != "" {
		task = task.Titled(message.New("titled_step", "{title}", w.Text))
		task.Phrase = w.Phrase
	}
	return task
}

// describe notes what the run is about. An expression that fails waits for a later step.
func (f frame) describe(definition *plan.Workflow) {
	about := wire.About{Labels: map[string]string{}}
	for _, title := range definition.Title {
		e := f.evaluate()
		if w := e.wording(title); e.failure == nil && about.Title == "" {
			about.Title, about.Phrase = value.Shorten(w.Text, maxTitle), w.Phrase
		}
	}
	for _, name := range value.Keys(definition.Labels) {
		e := f.evaluate()
		if text := e.text(definition.Labels[name]); e.failure == nil && text != "" {
			about.Labels[name] = value.Shorten(text, maxTitle)
		}
	}
	if about.Title != f.about.Title || !maps.Equal(about.Labels, f.about.Labels) { //workflowcheck:ignore the order does not show
		f.about, f.pending.About = about, &about
	}
}
