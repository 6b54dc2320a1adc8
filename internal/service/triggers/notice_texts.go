package triggers

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/service/people"
	"github.com/bridle/bridle/internal/storage/store"
)

// A notice is an alert in words. It has no arguments, findings or error message; those are for people who have signed in.
type notice struct {
	// id is the same in each delivery.
	id    string
	event event
	// subject and letter make a mail, for each person whom it concerns.
	subject, letter string
	concerns        func(people.Person) bool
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
	return taskNotice(alert.Task, alert.Occasion, address)
}

// confidentialNotice is for those who do not see the run. It only says that there is something to look at.
func confidentialNotice(alert store.Alert, address string) notice {
	e, title := event{Type: "run.failed", URL: address + "/runs?status=failed"}, "A confidential run has failed"
	if task := alert.Task; task != nil {
		e, title = event{Type: "task." + alert.Occasion, URL: address + "/tasks/" + task.ID, Task: task.ID, Kind: task.Kind}, "A confidential task is "+alert.Occasion
	}
	e.Text = title + ": " + e.URL
	return notice{
		id: "c-" + value.Hash(alert.Subject)[:16] + "-" + alert.Occasion, event: e,
		subject: fmt.Sprintf("[%s] %s", alert.Occasion, title), letter: e.Text + "\n",
		concerns: func(people.Person) bool { return false },
	}
}

func taskNotice(task *wire.Task, occasion, address string) notice {
	link := address + "/tasks/" + task.ID
	title := value.Shorten(strings.Join(strings.Fields(task.Title), " "), 150)
	if task.ByModel && task.Tool == "" {
		title = "An agent has a question"
	}
	return notice{
		id: task.ID + "-" + occasion,
		event: event{
			Type: "task." + occasion, Text: fmt.Sprintf("A task (%s) is %s: %s", task.Kind, occasion, link), URL: link,
			Task: task.ID, Run: task.Run, Kind: task.Kind, Roles: task.Roles, Due: task.Due,
		},
		subject:  fmt.Sprintf("[%s] %s", occasion, title),
		letter:   fmt.Sprintf("%s\n\n%s waits for a decision:\n%s\n", title, cmp.Or(task.About.Title, "Run "+task.Run), link),
		concerns: func(person people.Person) bool { return task.Admit(person.Decider(), true) == nil },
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
		subject:  "[failed] " + title,
		letter:   fmt.Sprintf("%s\n\n%s\nIts page says why, and what it has written:\n%s\n", title, cmp.Or(run.Title, "Run "+run.ID), link),
		concerns: func(person people.Person) bool { return person.Can(people.OperateRuns) == nil },
	}
}
