package web

import (
	"cmp"
	"log/slog"
	"net/http"
	"path"
	"slices"
	"strconv"
	"time"

	"github.com/bridle/bridle/internal/engine"
	"github.com/bridle/bridle/internal/value"
	"github.com/bridle/bridle/internal/wire"
)

const (
	defaultLimit = 100
	maxFollow    = time.Minute
)

type api struct {
	engine *engine.Engine
	user   string
	log    *slog.Logger
}

func (a api) routes() http.Handler {
	mux := http.NewServeMux()
	for _, route := range []struct {
		method, path string
		handle       handler
	}{
		{"GET", "/catalog", func(*http.Request) (any, error) { return a.engine.Catalog(), nil }},
		{"POST", "/files", a.upload},
		{"GET", "/files/{sha256}", func(r *http.Request) (any, error) { return a.engine.Download(r.Context(), r.PathValue("sha256")) }},
		{"POST", "/tools/{name}/call", a.call},
		{"POST", "/runs", a.start},
		{"GET", "/runs", a.runs},
		{"GET", "/runs/{id}", a.run},
		{"POST", "/runs/{id}/cancel", func(r *http.Request) (any, error) { return a.engine.Cancel(r.Context(), r.PathValue("id")) }},
		{"POST", "/runs/{id}/retry", func(r *http.Request) (any, error) { return a.engine.Retry(r.Context(), r.PathValue("id")) }},
		{"POST", "/events", a.send},
		{"GET", "/tasks", func(r *http.Request) (any, error) { return a.engine.Inbox(r.Context()) }},
		{"GET", "/tasks/{id}", func(r *http.Request) (any, error) { return a.engine.Task(r.Context(), r.PathValue("id")) }},
		{"POST", "/tasks/{id}/approve", a.decide(wire.Approve)},
		{"POST", "/tasks/{id}/reject", a.decide(wire.Reject)},
		{"POST", "/tasks/{id}/answer", a.decide(wire.Answer)},
		{"POST", "/tasks/{id}/resolve", a.decide("")},
		{"GET", "/notes", func(r *http.Request) (any, error) { return a.engine.Notes(r.Context(), r.FormValue("key")) }},
		{"DELETE", "/notes", func(r *http.Request) (any, error) {
			return struct{}{}, a.engine.Forget(r.Context(), r.FormValue("key"))
		}},
	} {
		mux.Handle(route.method+" "+prefix+route.path, a.serve(route.handle))
	}
	return mux
}

func (a api) upload(r *http.Request) (any, error) {
	content, err := readBody(r, wire.MaxFileSize)
	if err != nil {
		return nil, err
	}
	file, err := a.engine.Upload(r.Context(), value.Shorten(path.Base(cmp.Or(r.URL.Query().Get("name"), "file")), 255), content)
	return created{file}, err
}

func (a api) call(r *http.Request) (any, error) {
	var args value.Object
	if err := decode(r, &args); err != nil {
		return nil, err
	}
	return a.engine.Call(r.Context(), r.PathValue("name"), args)
}

func (a api) start(r *http.Request) (any, error) {
	var order wire.Order
	if err := decode(r, &order); err != nil {
		return nil, err
	}
	run, started, err := a.engine.Start(r.Context(), order, a.user)
	if started {
		return created{run}, err
	}
	return run, err
}

func (a api) runs(r *http.Request) (any, error) {
	filter := wire.RunFilter{Status: wire.Status(r.FormValue("status")), Workflow: r.FormValue("workflow"), Parent: r.FormValue("parent")}
	if filter.Status != "" && !slices.Contains(wire.Statuses, filter.Status) {
		return nil, wire.Failf(wire.Invalid, "there is no status %q; there are %v", filter.Status, wire.Statuses)
	}
	var err error
	if filter.Limit, err = strconv.Atoi(cmp.Or(r.FormValue("limit"), strconv.Itoa(defaultLimit))); err != nil || filter.Limit < 1 {
		return nil, wire.Failf(wire.Invalid, "the limit must be a whole number from 1")
	}
	return a.engine.Runs(r.Context(), filter)
}

func (a api) run(r *http.Request) (any, error) {
	follow, err := value.ParseDuration(cmp.Or(r.FormValue("follow"), "0s"))
	if err != nil {
		return nil, wire.Failf(wire.Invalid, "follow: %v", err)
	}
	run, err := a.engine.Follow(r.Context(), r.PathValue("id"), min(follow.Std(), maxFollow))
	if err == nil && r.FormValue("timeline") == "true" {
		run.Timeline, err = a.engine.Timeline(r.Context(), run.ID)
	}
	return run, err
}

// woken is the answer to an event.
type woken struct {
	Runs []string `json:"runs"`
}

func (a api) send(r *http.Request) (any, error) {
	var event wire.Notice
	if err := decode(r, &event); err != nil {
		return nil, err
	}
	runs, err := a.engine.Send(r.Context(), event)
	return woken{runs}, err
}

// verdict is the body of a decision. Each route takes reason and its own fields.
type verdict struct {
	Reason  string      `json:"reason,omitempty"`
	Edit    any         `json:"edit,omitempty"`
	Input   any         `json:"input,omitempty"`
	Outcome wire.Action `json:"outcome,omitempty"`
	Result  any         `json:"result,omitempty"`
}

func (a api) decide(action wire.Action) handler {
	return func(r *http.Request) (any, error) {
		var v verdict
		if err := decode(r, &v); err != nil {
			return nil, err
		}
		decision := wire.Decision{Task: r.PathValue("id"), Action: action, By: a.user, Reason: v.Reason}
		switch action {
		case wire.Approve:
			decision.Input = v.Edit
		case wire.Answer:
			decision.Input = v.Input
		case "":
			if decision.Action, decision.Input = v.Outcome, v.Result; v.Outcome != wire.MarkApplied && v.Outcome != wire.MarkNotApplied {
				return nil, wire.Failf(wire.Invalid, "the outcome is %s or %s, not %q", wire.MarkApplied, wire.MarkNotApplied, v.Outcome)
			}
		}
		if _, expected := verdictOf(decision); !value.Equal(v, expected) {
			return nil, wire.Failf(wire.Invalid, "approve takes edit, answer takes input, and resolve takes outcome and result; the body has a field of another")
		}
		return a.engine.Decide(r.Context(), decision)
	}
}

// verdictOf returns the route and the body that make a decision.
func verdictOf(d wire.Decision) (string, verdict) {
	switch d.Action {
	case wire.Approve:
		return "approve", verdict{Reason: d.Reason, Edit: d.Input}
	case wire.Answer:
		return "answer", verdict{Reason: d.Reason, Input: d.Input}
	case wire.Reject:
		return "reject", verdict{Reason: d.Reason}
	default:
		return "resolve", verdict{Reason: d.Reason, Outcome: d.Action, Result: d.Input}
	}
}
