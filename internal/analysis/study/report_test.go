package study

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/protocol/wire"
)

func TestABlockFailsWithItsStepUnlessItRecovers(t *testing.T) {
	_, steps := tallies(wire.Run{Timeline: []wire.Entry{
		{Step: "a.inner", Kind: wire.EntryFailed}, {Step: "a", Kind: wire.EntryDone}, {Step: "b[0].inner", Kind: wire.EntryFailed},
	}})
	assert.Equal(t, []int{0, 1}, []int{steps["a"].Failed, steps["b"].Failed})
}

func TestTheMedianOfTwoLiesBetweenThem(t *testing.T) {
	f := Figures{millis: []int64{4000, 0}}
	f.conclude()
	assert.EqualValues(t, 2000, f.MedianMillis)
}

func reportOn(runs ...wire.Run) WorkflowReport {
	steps := []*plan.Step{{ID: "read", Kind: plan.ModelStep}, {ID: "pay", Kind: plan.CallStep}}
	reporter := NewReporter(&plan.Project{Workflows: map[string]*plan.Workflow{"w": {Name: "w", Block: plan.Block{Steps: steps}}}})
	for _, run := range runs {
		run.Workflow = "w"
		reporter.Add(run)
	}
	return reporter.Report()[0]
}

// reading is a run whose first step has called a model once at each cost.
func reading(status wire.Status, costs ...json.Number) wire.Run {
	run := wire.Run{Status: status}
	for _, cost := range costs {
		run.Timeline = append(run.Timeline, wire.Entry{Step: "read", Kind: wire.EntryTurn, Usage: &wire.Usage{Turns: 1, Input: 100, Cost: cost}})
	}
	run.Timeline = append(run.Timeline, wire.Entry{Step: "read", Kind: wire.EntryDone})
	return run
}

func TestWhatFailedOrWasCancelledIsNotCountedAsDoneByItself(t *testing.T) {
	paying := func(status wire.Status, kind wire.EntryKind, failure *wire.Failure) wire.Run {
		return wire.Run{Status: status, Timeline: []wire.Entry{{Step: "pay", Kind: kind, Error: failure}}}
	}
	report := reportOn(
		paying(wire.Completed, wire.EntryDone, nil),
		paying(wire.RunFailed, wire.EntryFailed, &wire.Failure{Kind: wire.Rejected}),
		paying(wire.RunCancelled, wire.EntryFailed, &wire.Failure{Kind: wire.Cancelled}),
		paying(wire.RunCancelled, wire.EntrySend, nil),
	)
	for _, f := range []Figures{report.Figures, report.Days[0].Figures, report.Steps[0].Figures} {
		assert.Equal(t, []int{4, 1, 1, 1, 2}, []int{f.Times, f.Completed(), f.Untouched, f.Failed, f.Cancelled})
	}
	assert.Zero(t, reportOn(reading(wire.RunFailed, "1")).WithModel)
}

func TestTheCostIncludesThatOfOpenRuns(t *testing.T) {
	report := reportOn(reading(wire.Completed, "0.25"), reading(wire.Waiting, "1", "2"))
	for _, f := range []Figures{report.Figures, report.Days[0].Figures, report.Steps[0].Figures} {
		assert.Equal(t, []any{1, 300, "3.2500"}, []any{f.Times, f.Tokens(), f.Cost()})
	}
	assert.Equal(t, "3.0000", report.OpenSpending.Cost())
}

func TestACallWithoutAPriceIsNotFree(t *testing.T) {
	for cost, calls := range map[string][]json.Number{"unknown": {"", ""}, "over 0.5000": {"0.5", ""}, "0.5000": {"0.5", "0"}, "": {"0"}} {
		report := reportOn(reading(wire.Completed, calls...))
		assert.Equal(t, cost, report.Cost())
		assert.Equal(t, cost, report.Steps[0].Cost())
	}
}
