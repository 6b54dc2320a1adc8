package pages

import (
	"context"
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/service/engine"
	"github.com/bridle/bridle/internal/service/people"
)

// A conversation is what people have done with a task short of deciding it, and what the visitor can add.
type conversation struct {
	Remarks []api.Remark
	engine.Colleagues
	// Askers wait for the visitor's reply.
	Askers     []string
	MayComment bool
	// As is the visitor as the task sees them.
	As wire.Decider

	// Refused is the kind of remark that was not taken, and Draft what the visitor had put in its form.
	Refused api.RemarkKind
	Draft   api.RemarkRequest
}

// MaxText is how many characters a remark can have.
func (conversation) MaxText() int { return api.MaxRemark }

// HasText reports whether there is something that a person should read before they decide.
func (c conversation) HasText() bool {
	return slices.ContainsFunc(c.Remarks, func(remark api.Remark) bool { return remark.Text != "" })
}

// DraftOf returns what the form for a kind of remark holds.
func (c conversation) DraftOf(kind api.RemarkKind) (draft api.RemarkRequest) {
	if kind == c.Refused {
		draft = c.Draft
	}
	return draft
}

func (v *visit) readConversation(task wire.Task, c *conversation) (err error) {
	ctx := v.r.Context()
	c.Remarks, err = v.records.Remarks(ctx, task.ID)
	if err != nil {
		return err
	}
	c.Askers = engine.WaitingFor(v.User, c.Remarks)
	c.MayComment = c.Askers != nil || v.Can(people.DecideTasks)
	c.Colleagues, err = v.records.Colleagues(ctx, task)
	if err != nil {
		return err
	}
	c.As, err = v.records.Capacity(ctx, task)
	return err
}

// remark takes a form of the conversation. It has the task's own address, so that a refusal leaves the page's other forms working.
func (v *visit) remark(page taskPage) error {
	kind := api.RemarkKind(v.r.PostFormValue("remark"))
	request := api.RemarkRequest{To: v.r.PostFormValue("to"), Text: v.r.PostFormValue("text")}
	do, known := map[api.RemarkKind]func(context.Context, people.Person, string, api.RemarkRequest) (api.Remark, error){
		api.Forwarded: v.engine.Project.Forward, api.Asked: v.engine.Project.Ask, api.Commented: v.engine.Project.Comment,
	}[kind]
	if !known {
		return noSuchPage()
	}
	_, err := do(v.r.Context(), v.User, page.ID, request)
	if err == nil {
		return v.redirect("/tasks/" + page.ID + "#remarks")
	}
	var status int
	status, page.Problem = v.explain(err)
	page.Conversation.Refused, page.Conversation.Draft = kind, request
	return v.renderTask(status, page)
}

// Did says who has made a remark, and to whom.
func (v *visit) Did(remark api.Remark) string {
	switch to := strings.Join(remark.To, ", "); remark.Kind {
	case api.Forwarded:
		return v.Say("{person} forwarded it to {to}", remark.By, to)
	case api.Asked:
		return v.Say("{person} asked {to}", remark.By, to)
	case api.Replied:
		return v.Say("{person} replied to {to}", remark.By, to)
	default:
		return remark.By
	}
}

// Addressees lists people by name, and roles by their labels.
func (v *visit) Addressees(named, roles []string) string {
	names := slices.Clone(named)
	if len(roles) > 0 {
		names = append(names, v.Roles(roles))
	}
	return strings.Join(names, ", ")
}

// Whose says whom a task waits for. It is empty if that is anyone.
func (v *visit) Whose(task wire.Task) string {
	var parts []string
	if names := v.Addressees(task.People, task.Roles); names != "" {
		parts = append(parts, v.Say("for {roles}", names))
	}
	if task.ForwardedTo != "" {
		parts = append(parts, v.Say("forwarded to {person}", task.ForwardedTo))
	}
	if task.Unattended {
		parts = append(parts, v.Say("nobody can decide it"))
	}
	return strings.Join(parts, " · ")
}
