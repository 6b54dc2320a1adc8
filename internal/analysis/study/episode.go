// Package study reads the journals of past runs, for `starter report` and `starter advise`.
//
// A Reporter sums up what each step costs and how often it needs a person. An Advisor cuts
// the journals into episodes, one for each time that an agent, a model or a person did a step. From
// episodes that are alike it derives a draft of fixed steps, and back-tests that on later ones.
// The drafts of a step are the branches of a proposal.
package study

import (
	"cmp"
	"slices"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// An episode is one time that an open-ended step or a question was answered.
type episode struct {
	run string
	// succeeded is set if the run completed, and no person overruled anything in it.
	succeeded bool
	byModel   bool
	// vars is what the step could see.
	vars   value.Object
	calls  []call
	answer value.Object
	usage  wire.Usage
	millis int64
	// trial is what came of the step's shortcut, in the branch with that number.
	trial  wire.Trial
	branch int
	// standDown says how to end it, if that branch has stood down.
	standDown string
	// incomplete is set if some value is not known in full.
	incomplete bool
}

// A call is a tool call that succeeded.
type call struct {
	tool   string
	args   value.Object
	result any
	write  bool
	turn   int
}

// episodesOf yields the open-ended steps of a run that have ended, each with its path.
func episodesOf(run wire.Run, yield func(path string, e *episode)) {
	succeeded := run.Status == wire.Completed && !slices.ContainsFunc(run.Timeline, func(e wire.Entry) bool { return edits(e) || e.Action == wire.Reject })
	open := map[string]*episode{}
	for _, entry := range run.Timeline {
		if entry.Kind == wire.EntryBrief {
			open[entry.Step] = &episode{run: run.ID, vars: entry.Args, incomplete: entry.Shortened}
		}
		e := open[entry.Step]
		if e == nil {
			continue
		}
		e.take(entry)
		if entry.Kind == wire.EntryDone || entry.Kind == wire.EntryFailed {
			e.succeeded = succeeded && entry.Kind == wire.EntryDone
			// Reads of one turn run side by side, and end in any order.
			slices.SortStableFunc(e.calls, func(a, b call) int {
				if a.turn != b.turn || a.write || b.write {
					return 0
				}
				return cmp.Compare(a.tool, b.tool)
			})
			delete(open, entry.Step)
			yield(plan.WithoutIndexes(entry.Step), e)
		}
	}
}

func (e *episode) take(entry wire.Entry) {
	if entry.Usage != nil {
		e.usage = e.usage.Plus(*entry.Usage)
	}
	switch {
	case entry.Trial == wire.StoodDown:
		e.standDown = entry.Text
	case entry.Kind == wire.EntryShortcut:
		e.trial, e.branch = entry.Trial, entry.Case
	case entry.Kind == wire.EntryDone:
		e.answer, _ = entry.Result.(value.Object)
		e.byModel, e.millis, e.incomplete = entry.Doer == wire.ByModel, entry.Millis, e.incomplete || entry.Shortened
	case entry.Error != nil:
	case entry.Caller == wire.ByAgent || entry.Kind == wire.EntryCall && entry.Tool == plan.AskPersonTool:
		e.calls = append(e.calls, call{entry.Tool, value.Merge(entry.Args, nil), entry.Result, entry.Kind.IsWrite(), e.usage.Turns})
		e.incomplete = e.incomplete || entry.Shortened
	}
}

func edits(e wire.Entry) bool {
	return e.Action == wire.Approve && e.Result != nil && !value.Equal(e.Result, e.Args)
}

func rejects(e wire.Entry) bool {
	answer, _ := e.Result.(value.Object)
	return e.Action == wire.Reject || e.Action == wire.Answer && answer["approved"] == false
}
