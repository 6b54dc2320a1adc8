package pages

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
)

const inboxCookie = "bridle-inbox"

type inboxPage struct {
	Tasks     []wire.Task
	Total     int
	Kinds     []wire.TaskKind
	Workflows []api.CatalogItem
	// Asking has the ids of the tasks about which the visitor was asked.
	Asking map[string]bool
	paging
}

func (v *visit) inbox() (err error) {
	page := inboxPage{Workflows: v.workflowChoices(), Kinds: wire.TaskKinds}
	filter := api.TaskFilter{Kind: wire.TaskKind(v.Query("kind")), Workflow: v.Query("workflow"), Search: v.Query("search"), Offset: v.offset(), Limit: perPage}
	if v.Query("whose") != "all" {
		filter.For = new(v.User.Decider())
	}
	if v.Query("whose") == "overdue" {
		filter.DueBefore = v.engine.Project.Today()
	}
	page.Tasks, page.Total, err = v.records.Tasks(v.r.Context(), filter)
	if err != nil {
		return err
	}
	page.Asking, err = v.records.Asking(v.r.Context())
	if err != nil {
		return err
	}
	page.paging = v.paging(filter.Offset+perPage < page.Total)
	kept := v.r.URL.Query()
	kept.Del("offset")
	v.remember(inboxCookie, kept.Encode())
	return v.render(http.StatusOK, "inbox", v.Say("Inbox"), page)
}

// Inbox is the address of the inbox with the filter that it last had.
func (v *visit) Inbox() string {
	filter, _ := url.ParseQuery(v.cookie(inboxCookie))
	return strings.TrimSuffix("/?"+filter.Encode(), "?")
}

// A deadline is a date of a task, in words.
type deadline struct {
	Text    string
	Overdue bool
}

// Deadlines lists by when a task should be decided. Only its due date makes it overdue.
func (v *visit) Deadlines(task wire.Task) (all []deadline) {
	today, isOpen := v.engine.Project.Today(), task.State == wire.TaskOpen
	if best := task.BestBy; best != nil && isOpen && best.Date >= today {
		all = append(all, deadline{Text: v.Say("by {date} for {gain}", v.Date(best.Date), v.Text(best.For))})
	} else if best != nil && isOpen {
		all = append(all, deadline{Text: v.Say("too late for {gain}", v.Text(best.For))})
	}
	if task.Due != "" && isOpen && task.Due < today {
		all = append(all, deadline{v.Say("overdue since {date}", v.Date(task.Due)), true})
	} else if task.Due != "" {
		all = append(all, deadline{Text: v.Say("due {date}", v.Date(task.Due))})
	}
	if !task.ExpiresAt.IsZero() && isOpen {
		all = append(all, deadline{Text: v.Say("expires {time}", v.Time(task.ExpiresAt))})
	}
	return all
}

// Gist tells one task from the next in a list, where its title does not.
func (v *visit) Gist(task wire.Task) string {
	var parts []string
	title := v.TitleOf(task).Text
	if about := v.Text(task.About.Title); about != "" && !slices.Contains([]message.Code{"titled_step", "ask_step"}, task.Code) {
		parts = append(parts, about)
		title += about
	}
	parts = append(parts, v.labelsBeside(title, task.About)...)
	if len(parts) > 0 || task.Code == "titled_step" {
		return strings.Join(parts, " · ")
	}
	d := display{Locale: v.Locale}
	for _, name := range value.Keys(task.Args) {
		if s := d.showField(name, task.Args[name]); task.Args[name] != nil && task.Args[name] != false && s.Text != "" && len(s.Text) < 40 {
			parts = append(parts, v.Name(name)+" "+s.Text)
		}
	}
	return value.Shorten(strings.Join(parts, " · "), 200)
}
