package web

import (
	"cmp"
	"context"
	"net/http"
	"path"
	"slices"
	"strconv"
	"time"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/service/engine"
	"github.com/bridle/bridle/internal/service/people"
)

const (
	defaultLimit = 100
	maxFollow    = time.Minute
)

func (a handlers) forget(r *http.Request) (any, error) {
	return nothing{}, a.Records.Forget(r.Context(), personOf(r), r.FormValue("key"))
}

func (a handlers) addUser(r *http.Request) (any, error) {
	var account people.Account
	if err := decode(r, &account); err != nil {
		return nil, err
	}
	account, err := a.People.Add(r.Context(), personOf(r), account)
	return created{account}, err
}

func (a handlers) changeUser(r *http.Request) (any, error) {
	var change people.Change
	if err := decode(r, &change); err != nil {
		return nil, err
	}
	return a.People.Change(r.Context(), personOf(r), id(r), change)
}

// newPassword is the body that sets one.
type newPassword struct {
	Password string `json:"password,omitempty"`
}

func (a handlers) setPassword(r *http.Request) (any, error) {
	var body newPassword
	if err := decode(r, &body); err != nil {
		return nil, err
	}
	return a.People.SetPassword(r.Context(), personOf(r), id(r), body.Password)
}

func (a handlers) audit(r *http.Request) (any, error) {
	after, err := number(r, "after", 0)
	if err != nil {
		return nil, err
	}
	since, err := sinceOf(r)
	if err != nil {
		return nil, err
	}
	return a.reader(r).Audit(r.Context(), int64(after), since)
}

func studying[T any](a handlers, study func(*engine.Reader, context.Context, string, time.Time) (T, error)) handler {
	return func(r *http.Request) (any, error) {
		since, err := sinceOf(r)
		if err != nil {
			return nil, err
		}
		return study(a.reader(r), r.Context(), r.FormValue("workflow"), since)
	}
}

func sinceOf(r *http.Request) (time.Time, error) {
	since, err := time.Parse(time.RFC3339, cmp.Or(r.FormValue("since"), "1970-01-01T00:00:00Z"))
	if err != nil {
		return since, wire.Fail(wire.Invalid, "bad_since", "since must be a time like 2026-03-31T00:00:00Z")
	}
	return since, nil
}

func number(r *http.Request, name string, fallback int) (int, error) {
	n, err := strconv.Atoi(cmp.Or(r.FormValue(name), strconv.Itoa(fallback)))
	if err != nil || n < 0 {
		return 0, wire.Fail(wire.Invalid, "not_a_whole_number", "{name} must be a whole number", name)
	}
	return n, nil
}

func (a handlers) upload(r *http.Request) (any, error) {
	if err := personOf(r).Can(people.StartRuns); err != nil { // before a large body is read
		return nil, err
	}
	content, err := readBody(r, value.MaxFileSize)
	if err != nil {
		return nil, err
	}
	file, err := a.Records.Upload(r.Context(), personOf(r), value.Shorten(path.Base(cmp.Or(r.URL.Query().Get("name"), "file")), 255), content)
	return created{file}, err
}

func (a handlers) call(r *http.Request) (any, error) {
	var args value.Object
	if err := decode(r, &args); err != nil {
		return nil, err
	}
	return a.reader(r).Call(r.Context(), id(r), args)
}

func (a handlers) rank(r *http.Request) (any, error) {
	var input value.Object
	if err := decode(r, &input); err != nil {
		return nil, err
	}
	return a.Project.Rank(r.Context(), personOf(r), id(r), input)
}

func (a handlers) start(r *http.Request) (any, error) {
	var request api.StartRequest
	if err := decode(r, &request); err != nil {
		return nil, err
	}
	run, started, err := a.Runner.Start(r.Context(), personOf(r), request)
	if started {
		return created{run}, err
	}
	return run, err
}

// tasks gives all that are open, or on request a page of them in the inbox's order.
func (a handlers) tasks(r *http.Request) (any, error) {
	var filter api.TaskFilter
	if r.FormValue("mine") == "true" {
		filter.For = new(personOf(r).Decider())
	} else if r.FormValue("limit") == "" && r.FormValue("offset") == "" {
		return a.reader(r).Inbox(r.Context())
	}
	limit, limitErr := number(r, "limit", defaultLimit)
	offset, offsetErr := number(r, "offset", 0)
	if err := cmp.Or(limitErr, offsetErr); err != nil {
		return nil, err
	}
	filter.Offset, filter.Limit = offset, limit
	tasks, _, err := a.reader(r).Tasks(r.Context(), filter)
	return append([]wire.Task{}, tasks...), err
}

func (a handlers) runs(r *http.Request) (any, error) {
	filter := api.RunFilter{Status: wire.Status(r.FormValue("status")), Workflow: r.FormValue("workflow"), Parent: r.FormValue("parent"), Search: r.FormValue("search")}
	if filter.Status != "" && !slices.Contains(wire.Statuses, filter.Status) {
		return nil, wire.Fail(wire.Invalid, "unknown_status", "there is no status {status:q}; there are {choices}", filter.Status, wire.Statuses)
	}
	filter.Task, filter.Open = wire.TaskKind(r.FormValue("task")), r.FormValue("open") == "true"
	filter.Outcome, filter.Brief = r.FormValue("outcome"), r.FormValue("brief") == "true"
	if err := api.CheckTaskKind(filter.Task); err != nil {
		return nil, err
	}
	var err error
	filter.Limit, err = number(r, "limit", defaultLimit)
	if err != nil {
		return nil, err
	}
	filter.Offset, err = number(r, "offset", 0)
	if err != nil {
		return nil, err
	}
	return a.reader(r).Runs(r.Context(), filter)
}

func (a handlers) run(r *http.Request) (any, error) {
	follow, err := value.ParseDuration(cmp.Or(r.FormValue("follow"), "0s"))
	if err != nil {
		return nil, wire.Fail(wire.Invalid, "bad_follow", "follow: {cause}", err)
	}
	run, err := a.reader(r).Follow(r.Context(), id(r), min(follow.Std(), maxFollow))
	if err != nil && a.Runner != nil {
		return nil, a.Runner.ExplainMissing(r.Context(), id(r), err)
	}
	if err == nil && r.FormValue("timeline") == "true" {
		run.Timeline, err = a.reader(r).Timeline(r.Context(), run.ID)
	}
	return run, err
}

// woken is the answer to an event.
type woken struct {
	Runs []string `json:"runs"`
}

// operating is the route of an operation on one run. Its body may be left out.
func operating[Request any](operate func(context.Context, people.Person, string, Request) (wire.Run, error)) handler {
	return func(r *http.Request) (any, error) {
		var request Request
		if err := decode(r, &request); err != nil {
			return nil, err
		}
		return operate(r.Context(), personOf(r), id(r), request)
	}
}

func (a handlers) send(r *http.Request) (any, error) {
	var event wire.Event
	if err := decode(r, &event); err != nil {
		return nil, err
	}
	runs, err := a.Runner.Send(r.Context(), personOf(r), event)
	return woken{runs}, err
}
