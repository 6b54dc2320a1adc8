package study

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// Figures count the times that a workflow or a step was done. Those of a block include the steps in it.
type Figures struct {
	Times int `json:"times"`
	// Each time counts in one of these five, the last three being those that were completed.
	// One with both a person and a model counts as a person's.
	Failed     int `json:"failed"`
	Cancelled  int `json:"cancelled"`
	Untouched  int `json:"untouched"`
	WithModel  int `json:"with_model"`
	WithPerson int `json:"with_person"`

	Spending
	MedianMillis int64 `json:"median_ms"`
	Retries      int   `json:"retries"`
	// Recovered counts the writes that were made once though a send had no clear answer.
	Recovered int `json:"recovered"`
	Decisions int `json:"decisions"`
	Edited    int `json:"edited"`
	Rejected  int `json:"rejected"`
	// Troubled counts the times that a person did more than approve.
	Troubled int `json:"troubled"`

	millis []int64
}

// Percent returns a count as a part of the times.
func (f Figures) Percent(n int) float64 { return 100 * ratio(n, f.Times) }

// Unattended counts the times that were completed without a person.
func (f Figures) Unattended() int { return f.Untouched + f.WithModel }

// Completed counts the times that neither failed nor were cancelled.
func (f Figures) Completed() int { return f.Unattended() + f.WithPerson }

// Median is the median time taken, waits included.
func (f Figures) Median() value.Duration {
	d := time.Duration(f.MedianMillis) * time.Millisecond
	if d > time.Hour {
		return value.Duration(d.Round(time.Minute))
	} else if d > 10*time.Second {
		return value.Duration(d.Round(time.Second))
	}
	return value.Duration(d)
}

// WorkflowReport counts the runs of a workflow that have ended. What it has spent covers the open ones too.
type WorkflowReport struct {
	Workflow string `json:"workflow"`
	Figures
	// Open counts the runs that have not ended, and OpenSpending is their part so far.
	Open         int          `json:"open"`
	OpenSpending Spending     `json:"open_spending"`
	Days         []Day        `json:"days"`
	Steps        []StepReport `json:"steps"`
}

// Day counts the runs that began on one day.
type Day struct {
	Date string `json:"date"`
	Figures
}

// StepReport is about one step, in all rounds of its loops.
type StepReport struct {
	Step string        `json:"step"`
	Kind plan.StepKind `json:"kind,omitempty"` // today
	Figures
	// Runs counts the runs that came to the step, out of OfRuns.
	Runs       int `json:"runs"`
	OfRuns     int `json:"of_runs"`
	ByShortcut int `json:"by_shortcut,omitempty"`

	step *plan.Step
}

// Doer is the step's kind, with how often a shortcut stood in.
func (s StepReport) Doer() string {
	if s.ByShortcut > 0 {
		return fmt.Sprintf("%s, %.0f%% by shortcut", s.Kind, s.Percent(s.ByShortcut))
	}
	return string(s.Kind)
}

// A tally has the figures of one time that a workflow or a step was done.
type tally struct {
	Figures
	model, person, trouble, unsure, shortcut, done bool
}

func (t *tally) take(e wire.Entry, own bool) {
	if e.Usage != nil {
		t.spend(spendingOf(*e.Usage))
		t.model = true
	}
	switch e.Kind {
	case wire.EntryRetry:
		t.Retries += one(e.Attempt > 0)
	case wire.EntrySend:
		t.unsure = t.unsure || e.Error != nil && e.Error.Unsure
	case wire.EntryWritten, wire.EntryReused:
		t.Recovered, t.unsure = t.Recovered+one(t.unsure), false
	case wire.EntryTask:
		t.person, t.trouble = true, t.trouble || e.TaskKind != "" && e.TaskKind != wire.ApprovalTask
	case wire.EntryDecision:
		t.Decisions, t.Edited, t.Rejected = t.Decisions+one(e.Action != ""), t.Edited+one(edits(e)), t.Rejected+one(rejects(e))
	case wire.EntryDone:
		if own {
			t.millis, t.done, t.shortcut = []int64{e.Millis}, true, e.Doer == wire.ByShortcut
			t.Failed, t.Cancelled = 0, 0
		}
	case wire.EntryFailed: // until the step is done all the same
		cancelled := wire.StatusAfter(e.Error) == wire.RunCancelled
		t.Failed, t.Cancelled = one(!cancelled), one(cancelled)
	default:
	}
}

func one(counts bool) int {
	if counts {
		return 1
	}
	return 0
}

func (f *Figures) add(t *tally) {
	f.Times++
	f.Failed += t.Failed
	f.Cancelled += t.Cancelled
	if t.Failed+t.Cancelled == 0 {
		f.Untouched += one(!t.person && !t.model)
		f.WithModel += one(!t.person && t.model)
		f.WithPerson += one(t.person)
	}
	f.Retries += t.Retries
	f.Recovered += t.Recovered
	f.Decisions += t.Decisions
	f.Edited += t.Edited
	f.Rejected += t.Rejected
	f.Troubled += one(t.trouble || t.Edited+t.Rejected > 0)
	f.millis = append(f.millis, t.millis...)
	f.spend(t.Spending)
}

func (f *Figures) conclude() {
	slices.Sort(f.millis)
	if len(f.millis) > 0 {
		f.MedianMillis = (f.millis[(len(f.millis)-1)/2] + f.millis[len(f.millis)/2]) / 2
	}
}

// Reporter collects runs.
type Reporter struct {
	project   *plan.Project
	workflows map[string]*workflowTotals
}

type workflowTotals struct {
	WorkflowReport
	days  map[string]*Day
	steps map[string]*StepReport
}

// NewReporter takes from the project the steps' kinds and the time zone.
func NewReporter(project *plan.Project) *Reporter {
	return &Reporter{project, map[string]*workflowTotals{}}
}

func entry[V any](m *map[string]*V, key string) *V {
	if *m == nil {
		*m = map[string]*V{}
	}
	if (*m)[key] == nil {
		(*m)[key] = new(V)
	}
	return (*m)[key]
}

// Add takes a run with its timeline.
func (r *Reporter) Add(run wire.Run) {
	s := entry(&r.workflows, run.Workflow)
	whole, steps := tallies(run)
	date := run.StartedAt.In(r.project.Calendar().Location()).Format(time.DateOnly)
	if !run.Status.Ended() {
		s.addOpen(date, whole, steps)
		return
	}
	s.add(whole)
	entry(&s.days, date).add(whole)

	reached := map[*StepReport]bool{}
	for path, t := range steps {
		row := entry(&s.steps, plan.WithoutIndexes(path))
		row.add(t)
		row.ByShortcut += one(t.shortcut)
		row.Runs += one(!reached[row])
		reached[row] = true
	}
}

// addOpen takes only what a run has spent, since it is not yet known who will have had a hand in it.
func (s *workflowTotals) addOpen(date string, whole *tally, steps map[string]*tally) {
	s.Open++
	if whole.isZero() {
		return
	}
	s.spend(whole.Spending)
	s.OpenSpending.spend(whole.Spending)
	entry(&s.days, date).spend(whole.Spending)
	for path, t := range steps {
		if !t.isZero() {
			entry(&s.steps, plan.WithoutIndexes(path)).spend(t.Spending)
		}
	}
}

func tallies(run wire.Run) (whole *tally, steps map[string]*tally) {
	whole = &tally{model: run.FromModel}
	for _, e := range run.Timeline {
		whole.take(e, false)
		if e.Kind == wire.EntrySkipped || e.Kind == wire.EntryShortcut {
			continue
		}
		for path, own := e.Step, true; path != ""; path, own = path[:max(strings.LastIndex(path, "."), 0)], false {
			step := path
			if strings.HasSuffix(step, "]") { // a round belongs to its loop
				step, own = step[:strings.LastIndex(step, "[")], false
			}
			entry(&steps, step).take(e, own)
		}
	}
	for _, t := range steps {
		if run.Status != wire.Completed && !t.done && t.Failed == 0 { // the run's end has cut it short
			t.Cancelled = 1
		}
	}
	whole.Failed, whole.Cancelled = one(run.Status == wire.RunFailed), one(run.Status == wire.RunCancelled)
	whole.millis = []int64{run.EndedAt.Sub(run.StartedAt).Milliseconds()}
	return whole, steps
}

// Report lists the workflows by name, each with the steps that it has today, in their order.
func (r *Reporter) Report() []WorkflowReport {
	all := []WorkflowReport{}
	for _, name := range value.Keys(r.workflows) {
		s := r.workflows[name]
		report := WorkflowReport{Workflow: name, Figures: s.Figures, Open: s.Open, OpenSpending: s.OpenSpending, Days: []Day{}, Steps: []StepReport{}}
		report.conclude()
		for _, date := range value.Keys(s.days) {
			s.days[date].conclude()
			report.Days = append(report.Days, Day{date, s.days[date].Figures})
		}
		for path, step := range r.project.Paths(name) {
			if row := s.steps[path]; row != nil && row.Step == "" { // cases of a switch may share a path
				row.Step, row.Kind, row.OfRuns, row.step = path, step.Kind, s.Times, step
				row.conclude()
				report.Steps = append(report.Steps, *row)
			}
		}
		all = append(all, report)
	}
	return all
}
