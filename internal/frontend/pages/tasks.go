package pages

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/service/people"
)

const perPage = 50

// paging has the addresses of the pages around one, if there are any.
type paging struct{ Previous, Next string }

func (v *visit) offset() int {
	offset, _ := strconv.Atoi(v.Query("offset"))
	return max(offset, 0)
}

func (v *visit) paging(more bool) (p paging) {
	at := func(offset int) string {
		query := v.r.URL.Query()
		query.Set("offset", strconv.Itoa(max(offset, 0)))
		return "?" + query.Encode()
	}
	if v.offset() > 0 {
		p.Previous = at(v.offset() - perPage)
	}
	if more {
		p.Next = at(v.offset() + perPage)
	}
	return p
}

type inboxPage struct {
	Tasks     []wire.Task
	Total     int
	Today     string
	Kinds     []wire.TaskKind
	Workflows []api.CatalogItem
	paging
}

func (v *visit) inbox() (err error) {
	page := inboxPage{
		Today: v.engine.Project.Today(), Workflows: v.workflowChoices(),
		Kinds: wire.TaskKinds,
	}
	filter := api.TaskFilter{Kind: wire.TaskKind(v.Query("kind")), Workflow: v.Query("workflow"), Search: v.Query("search"), Offset: v.offset(), Limit: perPage}
	if v.Query("whose") != "all" {
		filter.For = new(v.User.Decider())
	}
	if v.Query("whose") == "overdue" {
		filter.DueBefore = page.Today
	}
	page.Tasks, page.Total, err = v.records.Tasks(v.r.Context(), filter)
	if err != nil {
		return err
	}
	page.paging = v.paging(filter.Offset+perPage < page.Total)
	return v.render(http.StatusOK, "inbox", "Inbox", page)
}

type taskPage struct {
	wire.Task
	Args, Show shown
	Documents  []document
	Evidence   []line
	UsedModel  bool

	// Barred is why the visitor cannot decide, and Agreed why they cannot approve once more.
	Barred, Agreed string
	Form           input
	Why, Problem   string
	Editing        bool
}

// Can reports whether the task takes an action.
func (p taskPage) Can(action wire.Action) bool { return slices.Contains(p.Actions, action) }

// IsYesOrNo reports whether the buttons give a question's field approved.
func (p taskPage) IsYesOrNo() bool { return p.Kind == wire.QuestionTask && p.Schema.IsYesOrNo() }

func (v *visit) taskPage() (page taskPage, err error) {
	ctx := v.r.Context()
	page.Task, err = v.records.Task(ctx, v.id())
	if err != nil {
		return page, err
	}
	run, err := v.records.Run(ctx, page.Run)
	if err != nil {
		return page, err
	}
	timeline, err := v.records.Timeline(ctx, run.ID)
	if err != nil {
		return page, err
	}

	task, said := page.Task, modelWordsOf(timeline)
	page.Args, page.Documents = said.show(task.Args), v.documents(run.Input)
	if task.Show != nil {
		page.Show = said.show(task.Show)
	}
	page.Evidence = evidence(timeline, said)
	page.UsedModel = len(page.Evidence) > 0 || run.FromModel
	if refusal := task.Admit(v.User.Decider(), false); refusal != nil {
		page.Barred = words(refusal.Message) + "."
	} else if task.Admit(v.User.Decider(), true) != nil {
		page.Agreed = "You have approved what you can. It needs another person now."
	}

	switch {
	case task.Kind == wire.ApprovalTask:
		page.Form = formOf("f", "", task.Schema, task.Args, true).without(task.Fixed...)
	case page.IsYesOrNo():
		page.Form = formOf("f", "", task.Schema, nil, true).without("approved", "reason")
	case task.Kind == wire.QuestionTask:
		page.Form = formOf("f", "", task.Schema, nil, true)
	case task.Kind == wire.IncidentTask:
		page.Form = formOf("f", "result", task.Schema, nil, false)
	case task.Schema != nil:
		page.Form = formOf("f", "result", task.Schema, nil, true)
	}
	return page, nil
}

func (v *visit) task() error {
	page, err := v.taskPage()
	if err != nil {
		return err
	}
	return v.render(http.StatusOK, "task", page.Title, page)
}

func (v *visit) decide() error {
	page, err := v.taskPage()
	err = cmp.Or(err, v.readForm(maxForm))
	if err != nil {
		return err
	}
	decision, err := page.decision(v.r.PostForm, v.User)
	if err == nil {
		_, err = v.engine.Runner.Decide(v.r.Context(), v.User, decision)
	}
	if err == nil {
		_, _ = v.records.Follow(v.r.Context(), page.Run, time.Second) // so that the next page has the outcome, if that is quick
		return v.redirect("/runs/" + url.PathEscape(page.Run) + "?decided=" + page.ID)
	}
	var status int
	status, page.Problem = v.explain(err)
	if now, err := v.records.Task(v.r.Context(), page.ID); err == nil {
		page.Task = now
	}
	return v.render(status, "task", page.Title, page)
}

func (p *taskPage) decision(form url.Values, by people.Person) (wire.Decision, error) {
	p.Why, p.Editing = strings.TrimSpace(form.Get("reason")), form.Get("action") == "edit"
	d := wire.Decision{Task: p.ID, Action: wire.Action(form.Get("action")), Reason: p.Why}.MadeBy(by.Decider())
	given, err := p.Form.fill(form)
	switch {
	case d.Action == wire.Reject && d.Reason == "":
		return d, wire.Fail(wire.Invalid, "reason_needed", "give a reason for rejecting")
	case d.Action == wire.Reject:
		return d, nil
	case p.Kind == wire.IncidentTask && d.Action == wire.Answer:
		d.Input, p.Editing = given, true
	case p.Editing:
		d.Action, d.Input = wire.Approve, given
	case p.IsYesOrNo() && d.Action == wire.Approve:
		more, _ := given.(value.Object)
		d.Action, d.Input = wire.Answer, value.Merge(more, p.YesOrNo(d, message.Message.String))
	case d.Action == wire.Answer || d.Action == wire.MarkApplied:
		d.Input = given
	default:
		return d, nil
	}
	return d, err
}

// gist tells one write from the next in a list.
func gist(task wire.Task) string {
	var parts []string
	for _, name := range value.Keys(task.Args) {
		if text := value.Text(task.Args[name]); text != "" && len(text) < 40 && task.Args[name] != false {
			parts = append(parts, strings.ReplaceAll(name, "_", " ")+" "+text)
		}
	}
	return value.Shorten(strings.Join(parts, " · "), 200)
}
