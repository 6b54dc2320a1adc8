package triggers

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/storage/store"
)

// A notice is an alert in words. It has no arguments, findings or error message; those are for people who have signed in.
type notice struct {
	// id is the same in each delivery.
	id    string
	event event
	// subject and letter make a mail, for each person whom it concerns.
	subject, letter string
}

// An event is what a webhook gets.
type event struct {
	Type string `json:"type"`
	// Text is shown as it is by chat services. They would take a supplier's words for markup, so it has no title.
	Text     string        `json:"text"`
	URL      string        `json:"url"`
	Task     string        `json:"task,omitempty"`
	Run      string        `json:"run"`
	Kind     wire.TaskKind `json:"kind,omitempty"`
	Roles    []string      `json:"roles,omitempty"`
	People   []string      `json:"people,omitempty"`
	To       []string      `json:"to,omitempty"` // whom a task was forwarded to, who was asked, or who has a reply
	Due      string        `json:"due,omitempty"`
	Workflow string        `json:"workflow,omitempty"`
	Error    *cause        `json:"error,omitempty"`
}

// A cause is the part of a failure that holds no data.
type cause struct {
	Kind wire.Kind    `json:"kind"`
	Code message.Code `json:"code,omitempty"`
	Step string       `json:"step,omitempty"`
}

func noticeOf(alert store.Alert, address string) notice {
	if alert.Run != nil {
		return failureNotice(alert.Run, address)
	}
	return taskNotice(alert, address)
}

// confidentialNotice is for those who do not see the run. It only says that there is something to look at.
func confidentialNotice(alert store.Alert, address string) notice {
	e, title := event{Type: "run.failed", URL: address + "/runs?status=failed"}, "A confidential run has failed"
	if task := alert.Task; task != nil {
		e, title = event{Type: "task." + alert.Occasion, URL: address + "/tasks/" + task.ID, Task: task.ID, Kind: task.Kind}, "A confidential task "+news(alert.Occasion)
	}
	e.Text = title + ": " + e.URL
	return notice{
		id: "c-" + value.Hash(alert.Subject)[:16] + "-" + alert.Occasion, event: e,
		subject: fmt.Sprintf("[%s] %s", alert.Occasion, title), letter: e.Text + "\n",
	}
}

// taskNotice never has the text of a remark, which could hold anything.
func taskNotice(alert store.Alert, address string) notice {
	task, occasion := alert.Task, alert.Occasion
	link := address + "/tasks/" + task.ID
	title := value.Shorten(strings.Join(strings.Fields(task.Title), " "), 150)
	if task.ByModel && task.Tool == "" {
		title = "An agent has a question"
	}
	return notice{
		id: alert.Subject + "-" + occasion,
		event: event{
			Type: "task." + occasion, Text: fmt.Sprintf("A task (%s) %s: %s", task.Kind, news(occasion), link), URL: link,
			Task: task.ID, Run: task.Run, Kind: task.Kind, Roles: task.Roles, People: task.People, To: alert.To, Due: task.Due,
		},
		subject: fmt.Sprintf("[%s] %s", occasion, title),
		letter:  fmt.Sprintf("%s\n\n%s %s:\n%s\n", title, cmp.Or(task.About.Title, "Run "+task.Run), wish(alert), link),
	}
}

func news(occasion string) string {
	switch api.RemarkKind(occasion) {
	case api.Asked:
		return "has a question for a colleague"
	case api.Replied:
		return "has a colleague's reply"
	default:
		return "is " + occasion
	}
}

// wish says what a run wants of whoever gets the mail.
func wish(alert store.Alert) string {
	switch to := strings.Join(alert.To, ", "); alert.Occasion {
	case store.Unattended:
		return "waits for a decision, and too few of the people who have an account can give it"
	case string(api.Forwarded):
		return "was forwarded to " + to + ", and waits for a decision"
	case string(api.Asked):
		return "has a colleague's question for " + to
	case string(api.Replied):
		return "has a colleague's reply for " + to
	default:
		return "waits for a decision"
	}
}

func failureNotice(run *wire.Run, address string) notice {
	link := address + "/runs/" + url.PathEscape(run.ID)
	title := fmt.Sprintf("A run of %s has failed", run.Workflow)
	if run.Error.Step != "" {
		title += " at step " + run.Error.Step
	}
	title += fmt.Sprintf(" (%s)", run.Error.Kind)
	return notice{
		id: "r-" + value.Hash(run.ID, run.Round)[:16] + "-failed",
		event: event{
			Type: "run.failed", Text: title + ": " + link, URL: link,
			Run: run.ID, Workflow: run.Workflow, Error: &cause{run.Error.Kind, run.Error.Code, run.Error.Step},
		},
		subject: "[failed] " + title,
		letter:  fmt.Sprintf("%s\n\n%s\nIts page says why, and what it has written:\n%s\n", title, cmp.Or(run.Title, "Run "+run.ID), link),
	}
}
