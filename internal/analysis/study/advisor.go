package study

import (
	"fmt"
	"slices"
	"strings"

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

// Advice covers each agent step that has run, each model step or question that follows a rule, and each fixed step that often ends with a person.
func (a *Advisor) Advice() []Advice {
	all, taken := []Advice{}, map[string]bool{}
	for _, workflow := range a.project.Workflows {
		for step := range plan.AllSteps(workflow.Steps) {
			taken[step.ID] = true
		}
	}
	for _, workflow := range a.report.Report() {
		for _, row := range workflow.Steps {
			episodes := slices.Clone(a.episodes[[2]string{workflow.Workflow, row.Step}])
			slices.Reverse(episodes)
			advice, worthIt := adviseStep(row, agentStep{row.step.AsAgent(), a.project.Tools, taken}, episodes)
			advice.Workflow, advice.Step = workflow.Workflow, row.Step
			if worthIt {
				all = append(all, advice)
			}
		}
	}
	return all
}

func adviseStep(row StepReport, of agentStep, episodes []*episode) (advice Advice, worthIt bool) {
	switch {
	case of.agent == nil || slices.Contains(strings.Split(row.Step, "."), plan.ShortcutPath):
		return adviseReview(row)
	case row.Kind == plan.AgentStep:
		advice = advise(of, episodes)
		if n := count(episodes, func(e *episode) bool { return e.succeeded && !e.byModel && e.trial != wire.Taken }); n > 0 {
			advice.notef("A person did the step %d times. That shows no path, but `starter test --from-run` makes cases of those runs to try a model on.", n)
		}
		advice.noteTrials(of.agent.Shortcut, episodes, fewestForShortcut)
	case of.agent.Shortcut != nil:
		advice = Advice{Verdict: Agent, Reason: "Its shortcut has yet to prove itself.", Path: []string{}, Runs: len(episodes)}
		advice.Successful = count(episodes, func(e *episode) bool { return e.succeeded })
		advice.noteTrials(of.agent.Shortcut, episodes, fewestForRule/3)
	case of.agent.NotBy != nil || of.agent.InPerson: // It matters who answers.
		return adviseReview(row)
	default:
		advice, worthIt = adviseRules(of, episodes)
		if !worthIt {
			return adviseReview(row)
		}
	}
	return advice, true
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
