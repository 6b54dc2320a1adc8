package pages

import (
	"cmp"
	"errors"
	"net/url"
	"strings"
	"time"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/service/people"
)

func (v *visit) decide() error {
	page, err := v.taskPage()
	err = cmp.Or(err, v.readForm(maxForm))
	if err != nil {
		return err
	}
	if v.r.PostForm.Has("remark") {
		return v.remark(page)
	}
	decision, err := page.decision(v.r.PostForm, v.User)
	if err == nil {
		_, err = v.engine.Runner.Decide(v.r.Context(), v.User, decision)
	}
	switch failure, refused := errors.AsType[*wire.Failure](err); {
	case refused && failure.Cause != nil:
		err = failure.Cause
	case refused && failure.Kind == wire.Conflict:
		_, _ = v.records.Follow(v.r.Context(), page.Run, time.Second) // until the store has the decision that came first
		if now, unread := v.records.Task(v.r.Context(), page.ID); unread == nil {
			page.Task = now
		}
		if repeats(page.Task, decision) {
			err = nil
		}
	}
	if err != nil {
		var status int
		status, page.Problem = v.explain(page.display.place(&page.Form, err))
		return v.renderTask(status, page)
	}
	_, _ = v.records.Follow(v.r.Context(), page.Run, time.Second) // so that the next page has the outcome, if that is quick
	return v.redirect("/runs/" + url.PathEscape(page.Run) + "?decided=" + page.ID)
}

// repeats reports whether the person has made this very decision before, as with a double click.
func repeats(task wire.Task, d wire.Decision) bool {
	d, misfit := task.Complete(d, message.Message.String)
	if misfit == nil && task.WasDecidedBy(d.Decider()) {
		return task.Decision.Action == d.Action && value.Equal(task.Decision.Input, d.Input)
	}
	return misfit == nil && d.Action == wire.Approve && !task.Edits(d) && task.HasVoteOf(d.Decider())
}

func (p *taskPage) decision(form url.Values, by people.Person) (wire.Decision, error) {
	p.Why, p.Editing = strings.TrimSpace(form.Get("reason")), form.Get("action") == "edit"
	d := wire.Decision{Task: p.ID, Action: wire.Action(form.Get("action")), Reason: p.Why}.MadeBy(by.Decider())
	given, err := p.display.fill(&p.Form, form)
	switch {
	case p.Kind == wire.IncidentTask && d.Action == wire.Answer:
		d.Input, p.Editing = given, true
	case p.Editing:
		d.Action, d.Input = wire.Approve, given
	case p.IsYesOrNo() && d.Action == wire.Approve:
		more, _ := given.(value.Object)
		d.Action, d.Input = wire.Answer, value.Merge(more, p.YesOrNo(d, message.Message.String))
	case d.Action == wire.Answer || d.Action == wire.MarkApplied:
		d.Input = given
	default: // The form is not part of this decision.
		p.Form.forgive()
		err = nil
	}
	if d.Action == wire.Reject && d.Reason == "" {
		return d, wire.Fail(wire.Invalid, "reason_needed", "give a reason for rejecting")
	}
	return d, err
}
