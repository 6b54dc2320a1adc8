package study

import (
	"fmt"
	"slices"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// Advisor collects runs, from the newest back.
type Advisor struct {
	project  *plan.Project
	report   *Reporter
	episodes map[[2]string][]*episode // by workflow and step
}

// NewAdvisor advises on the steps that the project has today.
func NewAdvisor(project *plan.Project) *Advisor {
	return &Advisor{project, NewReporter(project), map[[2]string][]*episode{}}
}

// Add takes a run with its timeline.
func (a *Advisor) Add(run wire.Run) {
	if run.Status.Ended() {
		a.report.Add(run)
		episodesOf(run, func(path string, e *episode) {
			key := [2]string{run.Workflow, path}
			a.episodes[key] = append(a.episodes[key], e)
		})
	}
}

// Advice covers each agent step that has run, and each fixed step that often ends with a person.
func (a *Advisor) Advice() []Advice {
	all, taken := []Advice{}, map[string]bool{}
	for _, workflow := range a.project.Workflows {
		for step := range plan.AllSteps(workflow.Steps) {
			taken[step.ID] = true
		}
	}
	for _, workflow := range a.report.Report() {
		for _, row := range workflow.Steps {
			advice, worthIt := adviseReview(row)
			if step := row.step; step.Agent != nil {
				episodes := slices.Clone(a.episodes[[2]string{workflow.Workflow, row.Step}])
				slices.Reverse(episodes)
				advice, worthIt = advise(agentStep{step.Agent, a.project.Tools, taken}, episodes), true
				advice.noteShortcutResults(step.Agent.Shortcut, episodes)
			}
			advice.Workflow, advice.Step = workflow.Workflow, row.Step
			if worthIt {
				all = append(all, advice)
			}
		}
	}
	return all
}

// adviseReview reports a call that often needs more of a person than an approval, or a question that many runs come to.
func adviseReview(row StepReport) (_ Advice, often bool) {
	const tooOften = 0.25
	times, of, reason := row.Troubled, row.Times, "A person had to step in, edit or reject in %d of its %d times. Fix the cause, or let an agent step handle such cases."
	if row.Kind == plan.AskStep {
		times, of, reason = row.Runs, row.OfRuns, "%d of %d runs come to this question. If tools could answer it, make it an agent step, which a person can still take over."
	} else if row.Kind != plan.CallStep {
		return Advice{}, false
	}
	advice := Advice{Verdict: Review, Reason: fmt.Sprintf(reason, times, of), Path: []string{}, Share: ratio(times, of), Runs: of, Successful: of - times}
	return advice, of >= fewestForVerdict && advice.Share >= tooOften
}

// noteShortcutResults says how a step's own shortcut is doing, and who has done the step instead of a model.
func (a *Advice) noteShortcutResults(shortcut *plan.Shortcut, episodes []*episode) {
	if n := count(episodes, func(e *episode) bool { return e.succeeded && !e.byModel && e.trial != wire.Taken }); n > 0 {
		a.notef("A person did the step %d times. That shows no path, but `starter test --from-run` makes cases of those runs to try a model on.", n)
	}
	tried := only(episodes, func(e *episode) bool { return e.trial != "" })
	if shortcut == nil || len(tried) == 0 {
		return
	}
	a.Trials = map[wire.Trial]int{}
	for _, e := range tried {
		a.Trials[e.trial]++
	}

	were := func(trials ...wire.Trial) func(*episode) bool {
		return func(e *episode) bool { return slices.Contains(trials, e.trial) }
	}
	hit := were(wire.Taken, wire.Agreed)
	earlier, latest := tried[:max(len(tried)-fewestForShortcut, 0)], tried[max(len(tried)-fewestForShortcut, 0):]
	before, now := ratio(count(earlier, hit), len(earlier)), ratio(count(latest, hit), len(latest))
	wrong := only(latest, were(wire.Missed, wire.Disagreed))

	switch {
	case ratio(len(wrong), len(latest)) > toleratedShare:
		a.Verdict, a.Reason = Agent, fmt.Sprintf("The shortcut misses: it failed or disagreed in %d of the latest %d runs, last in %s.", len(wrong), len(latest), wrong[len(wrong)-1].run)
	case len(earlier) >= fewestForVerdict && now < before/2:
		a.Verdict, a.Reason = Agent, fmt.Sprintf("The shortcut has begun to miss: it fitted %.0f%% of the earlier runs, but %.0f%% of the latest %d.", 100*before, 100*now, len(latest))
	case shortcut.Mode == plan.Live && a.Trials[wire.Taken] > 0:
		live := len(tried) - slices.IndexFunc(tried, were(wire.Taken))
		a.Verdict, a.Reason = verdictOf(shortcut), fmt.Sprintf("The shortcut did the step in %d of the %d runs since it first did. The paths are the agent's own.", a.Trials[wire.Taken], live)
	case a.Trials[wire.Agreed] >= fewestForShortcut && a.Trials[wire.Disagreed] == 0:
		a.Verdict, a.Reason = verdictOf(shortcut), fmt.Sprintf("The shadow agreed with the agent all %d times that it applied. It can go live.", a.Trials[wire.Agreed])
	case shortcut.Mode == plan.Shadow:
		a.notef("Keep the shortcut in shadow until it has agreed %d times, and you know why it ever did not.", fewestForShortcut)
	}
	a.Saving = nil
}

func verdictOf(shortcut *plan.Shortcut) Verdict {
	for step := range plan.AllSteps(shortcut.Steps) {
		if step.Model != nil {
			return Hybrid
		}
	}
	return Fixed
}
