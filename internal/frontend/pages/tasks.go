package pages

import (
	"net/http"
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
)

type taskPage struct {
	wire.Task
	// Args is what will be written, after any edit.
	Args, Show shown
	Documents  []document
	Sources    []source
	Evidence   []line
	Earlier    []decided
	UsedModel  bool

	Conversation conversation

	// Barred is why the visitor cannot decide. HasAgreed is set if they cannot approve once more.
	Barred    string
	HasAgreed bool
	Form      input
	Offers    []offer
	Why       string
	Problem   problem
	Editing   bool

	display display
	run     wire.Run
}

// Can reports whether the task takes an action.
func (p taskPage) Can(action wire.Action) bool { return slices.Contains(p.Actions, action) }

// IsYesOrNo reports whether the buttons give a question's field approved.
func (p taskPage) IsYesOrNo() bool { return p.Kind == wire.QuestionTask && p.Schema.IsYesOrNo() }

// taskPage has all that a decision needs. What is slow to read is left to renderTask.
func (v *visit) taskPage() (page taskPage, err error) {
	ctx := v.r.Context()
	page.Task, err = v.records.Task(ctx, v.id())
	if err != nil {
		return page, err
	}
	page.run, err = v.records.Run(ctx, page.Run)
	if err != nil {
		return page, err
	}
	page.display = display{Locale: v.Locale, order: orderAt(v.project.Project, page.run.Workflow, page.Step)}
	page.Form = page.form()
	return page, nil
}

func (p taskPage) form() input {
	switch d := p.display; {
	case p.Kind == wire.ApprovalTask:
		return d.form("f", "", p.Schema, p.Task.Args, true).without(p.Fixed...)
	case p.IsYesOrNo():
		return d.form("f", "", p.Schema, p.Prefill, true).without("approved", "reason")
	case p.Kind == wire.QuestionTask:
		return d.form("f", "", p.Schema, p.Prefill, true)
	case p.Kind == wire.IncidentTask:
		return d.form("f", "result", p.Schema, nil, false)
	case p.Schema != nil:
		return d.form("f", "result", p.Schema, nil, true)
	default:
		return input{}
	}
}

func (v *visit) task() error {
	page, err := v.taskPage()
	if err != nil {
		return err
	}
	return v.renderTask(http.StatusOK, page)
}

func (v *visit) renderTask(status int, page taskPage) error {
	timeline, err := v.records.Timeline(v.r.Context(), page.Run)
	if err != nil {
		return err
	}
	task, d := page.Task, page.display
	d.said = modelWordsOf(timeline)

	page.Args = d.show(task.Args)
	if task.Decision != nil && task.Edits(*task.Decision) {
		page.Args = d.show(task.Decision.Input)
	}
	if task.Show != nil {
		page.Show = d.translating().show(task.Show)
	}
	page.Documents, page.Evidence = v.documents([]any{d.inOrder(page.run.Input), task.Args, task.Show}), evidence(timeline, d)
	page.UsedModel = len(page.Evidence) > 0 || page.run.FromModel
	page.Earlier = v.decisions(timeline, d, func(entry wire.Entry) bool {
		return entry.Task == task.ID || entry.Step == task.Step && task.Kind == wire.ApprovalTask && !entry.At.After(task.CreatedAt)
	})

	if err := v.readConversation(task, &page.Conversation); err != nil {
		return err
	}
	if refusal := task.Admit(page.Conversation.As, false); refusal != nil {
		page.Barred = v.sentence(refusal.Said())
		if page.Conversation.Askers != nil {
			page.Barred = v.Say("You can reply below. Someone else decides.")
		}
	} else if task.State == wire.TaskOpen {
		page.HasAgreed = task.Admit(page.Conversation.As, true) != nil
		page.Offers, page.Sources = v.offers(v.project.StepAt(page.run.Workflow, task.Step), &page.Form), v.sources(task, d)
	}
	return v.render(status, "task", v.TitleOf(task).Text, page)
}

// TitleOf returns a task's title, which is marked if a model wrote it.
func (v *visit) TitleOf(task wire.Task) shown {
	m := message.Message{Code: task.Code, Params: task.Params, Text: task.Title}
	if m.Code == "approve_call" || m.Code == "" && task.Kind == wire.ApprovalTask && task.Title == "Approve "+task.Tool {
		m.Code, m.Params = "approve_call", message.Params{"tool": task.Tool}
	}
	text, worded := v.Message(m)
	if !worded {
		text = v.Text(task.Title)
	}
	return shown{Text: text, ByModel: task.ByModel && task.Tool == ""}
}

// ReasonFor says why people are asked, for a task without demands.
func (v *visit) ReasonFor(task wire.Task) problem {
	reason := &wire.Failure{Code: task.ReasonCode, Params: task.ReasonParams, Message: task.Reason}
	if task.Error != nil {
		return v.Trouble(task.Error)
	}
	if p, worded := v.worded(reason); worded {
		return problem{Text: p.Text}
	}
	return problem{Text: task.Reason}
}

// Demanded says why a rule asks for approval, and whose.
func (v *visit) Demanded(demand wire.Demand) (said struct{ Why, Whose string }) {
	said.Why, _ = v.Message(message.Message{Code: demand.Code, Params: demand.Params, Text: v.Text(demand.Reason)})
	said.Whose = v.Say("Approvals needed: {count}", demand.Count)
	if whom := demand.Addressees(); len(whom.Names()) > 0 && !slices.Contains(whom.Roles, wire.AnyRole) {
		said.Whose += " · " + v.Addressees(whom.People, whom.Roles)
	}
	if len(demand.NotBy) > 0 {
		said.Whose += " · " + v.Say("not {people}", strings.Join(demand.NotBy, ", "))
	}
	return said
}

// Roles lists roles by their labels.
func (v *visit) Roles(roles []string) string {
	labels := make([]string, len(roles))
	for i, role := range roles {
		labels[i] = v.Name(role)
	}
	return strings.Join(labels, ", ")
}
