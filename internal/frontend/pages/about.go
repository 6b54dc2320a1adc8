package pages

import (
	"cmp"
	"maps"
	"strings"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// Heading says what a run is about. Without a title, its id has to.
func (v *visit) Heading(run wire.Run) string { return cmp.Or(v.Text(run.Title), run.ID) }

// Labels lists a run's labels, but for those that its title has.
func (v *visit) Labels(run wire.Run) string {
	return strings.Join(v.labelsBeside(v.Heading(run), run.About), " · ")
}

func (v *visit) labelsBeside(title string, about wire.About) (labels []string) {
	d := display{Locale: v.Locale, translates: true}
	for _, name := range value.Keys(about.Labels) {
		if text := d.scalar(name, about.Labels[name]); !strings.Contains(title, text) {
			labels = append(labels, v.Name(name)+" "+text)
		}
	}
	return labels
}

// A tag is a word in a colour.
type tag struct{ Label, Class string }

// Standing is a run's status or, once it has one, its outcome, which is green only if its workflow says so.
func (v *visit) Standing(run wire.Run) tag {
	outcome := wire.OutcomeOf(run.Result)
	if run.Status != wire.Completed || outcome == "" {
		return tag{v.Name(string(run.Status)), string(run.Status)}
	}
	tone := cmp.Or(v.project.Workflows[run.Workflow], &plan.Workflow{}).Outcomes[outcome]
	return tag{v.outcome(outcome), "completed " + string(cmp.Or(tone, "neutral"))}
}

func (v *visit) outcome(outcome string) string {
	if label, found := v.Option("outcome", outcome); found {
		return label
	}
	return v.Name(outcome)
}

// Summary says in a line where a run stands.
func (v *visit) Summary(run wire.Run) string {
	const width = 200
	switch {
	case run.Error != nil:
		return value.Shorten(v.Trouble(run.Error).Text, width)
	case len(run.Tasks) > 0:
		return value.Shorten(v.TitleOf(run.Tasks[0]).Text, width)
	case len(run.Waits) > 0:
		return v.Waiting(run.Waits[0])
	default:
		return value.Shorten(v.summaryOf(run.Result), width)
	}
}

// summaryOf translates a result's summary, with the messages of the result that it quotes.
func (v *visit) summaryOf(result any) string {
	fields, _ := result.(value.Object)
	summary, _ := fields["summary"].(string)
	for _, name := range value.Keys(fields) {
		list, _ := fields[name].([]any)
		for _, item := range list[:min(len(list), itemsShown)] {
			if m, ok := message.In(item); ok && m.Text != "" && strings.Contains(summary, m.Text) {
				translated, _ := v.Message(m)
				summary = strings.Replace(summary, m.Text, translated, 1)
			}
		}
	}
	return v.Text(summary)
}

// restOf is a result without what heads the page.
func restOf(result any) any {
	fields, isObject := result.(value.Object)
	if !isObject {
		return result
	}
	fields = maps.Clone(fields)
	if _, isText := fields["summary"].(string); isText {
		delete(fields, "summary")
	}
	if wire.OutcomeOf(result) != "" {
		delete(fields, "outcome")
	}
	if len(fields) == 0 {
		return nil
	}
	return fields
}

// Waiting says what a step waits for.
func (v *visit) Waiting(w wire.Wait) string {
	switch {
	case w.Title != "":
		return v.Text(w.Title)
	case w.Event == "":
		return v.Say("Waits until {time}.", v.Time(w.Until))
	case w.Until.IsZero():
		return v.Say("Waits for: {event} ({key}).", v.Name(w.Event), w.Key)
	default:
		return v.Say("Waits for: {event} ({key}). If nothing comes, the next step is at {time}.", v.Name(w.Event), w.Key, v.Time(w.Until))
	}
}
