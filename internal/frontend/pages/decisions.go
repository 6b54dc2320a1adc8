package pages

import (
	"slices"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// A decided is what a person has said on a task.
type decided struct {
	wire.Entry
	Text     string
	Rejected bool
	// Changes is a table of what an edit has changed.
	Changes *shown
}

func (v *visit) decisions(timeline []wire.Entry, d display, wanted func(wire.Entry) bool) (all []decided) {
	const latest = 50
	entries := slices.DeleteFunc(slices.Clone(timeline), func(entry wire.Entry) bool {
		return entry.Kind != wire.EntryDecision || entry.By == "" || !wanted(entry)
	})
	for _, entry := range entries[max(len(entries)-latest, 0):] {
		one := decided{Entry: entry, Text: v.sentence(message.Message{Code: entry.Code, Params: entry.Params, Text: entry.Text}), Rejected: rejects(entry)}
		if entry.StandsInFor != "" {
			one.Text += " " + v.Say("In place of {absent}.", entry.StandsInFor)
		}
		if entry.Action == wire.Approve && entry.Result != nil {
			// The journal may have only the beginning of the arguments.
			if task, err := v.records.Task(v.r.Context(), entry.Task); err == nil && task.Decision != nil && task.Edits(*task.Decision) {
				one.Changes = new(d.changes(task.Args, task.Decision.Input))
			}
		}
		all = append(all, one)
	}
	return all
}

func rejects(entry wire.Entry) bool {
	answer, _ := entry.Result.(value.Object)
	return entry.Kind == wire.EntryDecision && (entry.Action == wire.Reject || entry.Action == wire.Answer && answer["approved"] == false)
}

func (d display) changes(before value.Object, edited any) shown {
	after, _ := edited.(value.Object)
	table := shown{Columns: []string{d.Say("Changed"), d.Say("From"), d.Say("To")}}
	for _, name := range d.order.sorted(value.Keys(value.Merge(before, after))) {
		if !value.Equal(before[name], after[name]) {
			table.Rows = append(table.Rows, []shown{{Text: d.Name(name)}, d.showField(name, before[name]), d.showField(name, after[name])})
		}
	}
	return table
}

// Verdict says how a task was decided.
func (v *visit) Verdict(task wire.Task) string { return v.sentence(task.Describe(*task.Decision)) }
