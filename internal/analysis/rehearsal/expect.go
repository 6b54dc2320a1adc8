package rehearsal

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

func (cr *caseRun) checkExpectations() (Outcome, error) {
	run, err := cr.store.Run(cr.ctx, cr.runID())
	if err != nil {
		return Outcome{}, errors.Join(err, cr.env.GetWorkflowError())
	}
	ft, s := cr.tools, &cr.script
	outcome := Outcome{Status: run.Status, Effects: ft.effects, Usage: s.usage, askedModel: s.askedModel, Problems: slices.Compact(slices.Concat(ft.problems, s.problems))}
	if ft.fault.kind != "" { // which adds calls and time, so not all expectations need hold
		outcome.recovery, outcome.end = ft.recovery(s.resolved), describeEnd(run)
		outcome.Problems = append(outcome.Problems, cr.unmet(run, slices.DeleteFunc(slices.Clone(cr.test.Expect), func(e *plan.Expectation) bool { return e.OfTheCourse }))...)
		return outcome, nil
	}

	if run.Status != wire.Completed && !slices.ContainsFunc(cr.test.Expect, func(e *plan.Expectation) bool { return e.OfTheEnd }) {
		outcome.Problems = append(outcome.Problems, mismatch("status", string(wire.Completed), describeEnd(run)))
		return outcome, nil
	}
	for _, decision := range cr.test.Decisions {
		if !slices.Contains(s.usedDecisions, decision) {
			outcome.Problems = append(outcome.Problems, fmt.Sprintf("no task came for the decision %q", strings.TrimSpace(decision.Action+" "+decision.Step)))
		}
	}
	for _, mock := range cr.test.Mocks {
		if mock.Error != "" && !mock.Shared && ft.used[mock] == 0 && !cr.RealModel {
			outcome.Problems = append(outcome.Problems, fmt.Sprintf("no call met the error %s that the case has for %s", mock.Error, mock.Tool))
		}
	}
	disagreements, err := cr.shadowProblems()
	outcome.Problems = slices.Concat(outcome.Problems, disagreements, cr.unmet(run, cr.test.Expect))
	if len(outcome.Problems) > 0 && run.Status != wire.Completed {
		outcome.Problems = append(outcome.Problems, "the run is "+describeEnd(run))
	}
	return outcome, err
}

func (cr *caseRun) unmet(run wire.Run, expectations []*plan.Expectation) (problems []string) {
	env := cr.envAfter(run)
	for _, expectation := range expectations {
		if holds, _ := expectation.Holds.Holds(env); !holds {
			expected, actual := expectation.Holds.Explain(env)
			problems = append(problems, mismatch(fmt.Sprintf("%s: %s", expectation.Place, expectation.Holds.Quote()), expected, actual))
		}
	}
	return problems
}

func mismatch(what, expected, actual string) string {
	return fmt.Sprintf("%s\n  expected: %s\n  actual:   %s", what, expected, actual)
}

func describeEnd(run wire.Run) string {
	switch {
	case run.Error != nil:
		return fmt.Sprintf("%s at step %s (%s): %s", run.Status, run.Error.Step, run.Error.Kind, run.Error.Message)
	case len(run.Tasks) > 0:
		return fmt.Sprintf("%s at step %s, for a decision: %s %s", run.Status, run.Tasks[0].Step, run.Tasks[0].Title, run.Tasks[0].Reason)
	default:
		return fmt.Sprintf("%s: %s", run.Status, run.Summary(time.UTC))
	}
}

func (cr *caseRun) envAfter(run wire.Run) expr.Env {
	var failure any
	if run.Error != nil {
		failure = run.Error.Value()
	}
	tasks := []any{}
	for _, t := range cr.script.tasks {
		tasks = append(tasks, value.Object{
			"kind": string(t.Kind), "step": t.Step, "title": t.Title, "tool": t.Tool, "args": value.Merge(t.Args, nil),
			"roles": listOf(t.Roles), "people": listOf(t.People), "not_by": listOf(t.NotBy),
		})
	}
	elapsed := maxSimulatedTime
	if run.Status.Ended() {
		elapsed = run.EndedAt.Sub(run.StartedAt).Truncate(time.Second)
	}
	env := cr.tools.env()
	env.Vars = value.Merge(env.Vars, value.Object{
		"status": string(run.Status), "result": run.Result, "error": failure, "calls": listOf(cr.tools.calls),
		"tasks": tasks, "turns": cr.script.usage.Turns, "elapsed": elapsed,
	})
	return env
}
