package pages

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/service/people"
)

type runsPage struct {
	Runs      []wire.Run
	Statuses  []wire.Status
	Outcomes  []choice
	Workflows []api.CatalogItem
	paging
}

func (v *visit) runs() error {
	runs, err := v.records.Runs(v.r.Context(), api.RunFilter{
		Brief:  true,
		Status: wire.Status(v.Query("status")), Workflow: v.Query("workflow"), Outcome: v.Query("outcome"), Search: v.Query("search"),
		Offset: v.offset(), Limit: perPage + 1,
	})
	if err != nil {
		return err
	}
	slices.Reverse(runs)
	return v.render(http.StatusOK, "runs", v.Say("Runs"), runsPage{
		Runs: runs[:min(len(runs), perPage)], Statuses: wire.Statuses, Outcomes: v.outcomes(runs), Workflows: v.workflowChoices(), paging: v.paging(len(runs) > perPage),
	})
}

// outcomes are those that the workflows declare, and any other that is in sight.
func (v *visit) outcomes(runs []wire.Run) (choices []choice) {
	names := []string{v.Query("outcome")}
	for _, workflow := range v.workflowChoices() {
		names = append(names, value.Keys(cmp.Or(v.project.Workflows[workflow.Name], &plan.Workflow{}).Outcomes)...)
	}
	for _, run := range runs {
		names = append(names, run.Outcome)
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		if name != "" {
			choices = append(choices, choice{name, v.outcome(name)})
		}
	}
	return choices
}

type runPage struct {
	wire.Run
	Summary     shown
	Given, Rest *shown
	Decisions   []decided
	Picture     []box
	Lines       []line
	Usage       wire.Usage
	// Today is the version that the run could be migrated to, if it is not on it.
	Today string
	paging
}

func (v *visit) run() error {
	const linesPerPage = 500
	ctx := v.r.Context()
	run, err := v.records.Run(ctx, v.id())
	if err != nil {
		return v.engine.Runner.ExplainMissing(ctx, v.id(), err)
	}
	timeline, err := v.records.Timeline(ctx, run.ID)
	if err != nil {
		return err
	}
	outline, err := v.records.Outline(ctx, run.ID)
	if err != nil {
		return err
	}

	d := display{Locale: v.Locale, said: modelWordsOf(timeline), order: orderAt(v.project.Project, run.Workflow, "")}
	result, _ := run.Result.(value.Object)
	page := runPage{
		Run: run, Summary: shown{Text: v.summaryOf(run.Result), ByModel: result["summary"] != nil && d.said.gave("summary", result["summary"])},
		Picture: trailOf(run, timeline).draw(outline, "", true), Decisions: v.decisions(timeline, d, func(wire.Entry) bool { return true }),
	}
	if len(run.Input) > 0 {
		page.Given = new(d.show(run.Input))
	}
	if rest := restOf(run.Result); rest != nil {
		page.Rest = new(d.translating().show(rest))
	}
	if project := v.engine.Project.Refresh(); !run.Status.Ended() && project.Workflows[run.Workflow] != nil {
		if today := project.Plan(run.Workflow).Version(); today != run.Version {
			page.Today = today
		}
	}
	for _, entry := range timeline {
		if entry.Usage != nil {
			page.Usage = page.Usage.Plus(*entry.Usage)
		}
	}
	// The newest lines are on the first page.
	end := max(len(timeline)-v.offset()/perPage*linesPerPage, 0)
	for _, entry := range timeline[max(end-linesPerPage, 0):end] {
		if !slices.Contains([]wire.EntryKind{wire.EntrySkipped, wire.EntryCase, wire.EntryBrief}, entry.Kind) {
			page.Lines = append(page.Lines, lineOf(entry, d))
		}
	}
	page.paging = v.paging(end > linesPerPage)
	return v.render(http.StatusOK, "run", v.Heading(run), page)
}

// A line is an entry of the journal.
type line struct {
	wire.Entry
	Args, Result *shown
	ByModel      bool
	Rejects      bool
}

func lineOf(entry wire.Entry, d display) line {
	l := line{Entry: entry, Rejects: rejects(entry), ByModel: entry.Kind == wire.EntryTurn || entry.Kind == wire.EntryCompact && entry.Usage != nil}
	if len(entry.Args) > 0 {
		l.Args = new(d.show(entry.Args))
	}
	if entry.Result != nil {
		l.Result = new(d.show(entry.Result))
	}
	return l
}

// evidence is the latest of what models have said and looked at.
func evidence(timeline []wire.Entry, d display) (lines []line) {
	const latest = 40
	theirs := map[string]bool{}
	for _, entry := range timeline {
		theirs[entry.Step] = theirs[entry.Step] || entry.Kind == wire.EntryTurn
		if theirs[entry.Step] && (entry.Kind.IsWrite() || slices.Contains([]wire.EntryKind{wire.EntryTurn, wire.EntryRead, wire.EntryCall}, entry.Kind)) {
			lines = append(lines, lineOf(entry, d))
		}
	}
	return lines[max(len(lines)-latest, 0):]
}

func operate[Request any](v *visit, do func(context.Context, people.Person, string, Request) (wire.Run, error), request Request) error {
	if _, err := do(v.r.Context(), v.User, v.id(), request); err != nil {
		return err
	}
	return v.redirect("/runs/" + url.PathEscape(v.id()))
}

func (v *visit) cancel() error {
	if err := v.readForm(maxForm); err != nil {
		return err
	}
	return operate(v, v.engine.Runner.Cancel, api.CancelRequest{NoUndo: v.r.PostForm.Has("no_undo")})
}

func (v *visit) retry() error {
	if err := v.readForm(maxForm); err != nil {
		return err
	}
	return operate(v, v.engine.Runner.Retry, api.RetryRequest{Anew: v.r.PostForm.Has("anew")})
}

func (v *visit) migrate() error { return operate(v, v.engine.Runner.Migrate, api.MigrateRequest{}) }

func (v *visit) transcript() error {
	messages, err := v.records.Transcript(v.r.Context(), v.id())
	if err != nil {
		return err
	}
	return v.render(http.StatusOK, "transcript", v.Say("Transcript"), messages)
}
