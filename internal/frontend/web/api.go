package web

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/service/engine"
	"github.com/bridle/bridle/internal/service/triggers"
)

const (
	defaultLimit = 100
	maxFollow    = time.Minute
)

//go:embed openapi.json
var openAPI json.RawMessage

type handlers struct {
	engine *engine.Engine
	log    *slog.Logger
}

// looking is the need of a route that changes nothing.
const looking = "-"

type route struct {
	pattern string
	needs   string // a role
	handle  handler
}

func (a handlers) routes() []route {
	e, id := a.engine, func(r *http.Request) string { return r.PathValue("id") }
	return []route{
		{"GET /openapi.json", looking, func(*http.Request) (any, error) { return openAPI, nil }},
		{"GET /catalog", looking, func(*http.Request) (any, error) { return e.Catalog(), nil }},
		{"POST /files", wire.AnyRole, a.upload},
		{"GET /files/{id}", looking, func(r *http.Request) (any, error) { return e.Download(r.Context(), id(r)) }},
		{"POST /tools/{id}/call", wire.Operator, a.call},
		{"POST /runs", wire.AnyRole, a.start},
		{"GET /runs", looking, a.runs},
		{"GET /runs/{id}", looking, a.run},
		{"POST /runs/{id}/cancel", wire.Operator, func(r *http.Request) (any, error) { return e.Cancel(r.Context(), id(r), userOf(r).Name) }},
		{"POST /runs/{id}/retry", wire.Operator, func(r *http.Request) (any, error) { return e.Retry(r.Context(), id(r), userOf(r).Name) }},
		{"POST /events", wire.AnyRole, a.send},
		{"GET /tasks", looking, func(r *http.Request) (any, error) { return e.Inbox(r.Context()) }},
		{"GET /tasks/{id}", looking, func(r *http.Request) (any, error) { return e.Task(r.Context(), id(r)) }},
		{"POST /tasks/{id}/approve", wire.AnyRole, a.decide(wire.Approve)},
		{"POST /tasks/{id}/reject", wire.AnyRole, a.decide(wire.Reject)},
		{"POST /tasks/{id}/answer", wire.AnyRole, a.decide(wire.Answer)},
		{"POST /tasks/{id}/resolve", wire.AnyRole, a.decide("")},
		{"GET /notes", looking, func(r *http.Request) (any, error) { return e.Notes(r.Context(), r.FormValue("key")) }},
		{"DELETE /notes", wire.Operator, func(r *http.Request) (any, error) { return struct{}{}, e.Forget(r.Context(), r.FormValue("key")) }},
		{"GET /transcripts/{id}", looking, func(r *http.Request) (any, error) { return e.Transcript(r.Context(), id(r)) }},
		{"GET /report", looking, studying(e.Report)},
		{"GET /advice", looking, studying(e.Advise)},
		{"GET /audit", looking, a.audit},
		{"GET /users", wire.Admin, func(r *http.Request) (any, error) { return e.Users(r.Context()) }},
		{"POST /users", wire.Admin, a.addUser},
		{"DELETE /users/{id}", wire.Admin, func(r *http.Request) (any, error) {
			return struct{}{}, e.RemoveUser(r.Context(), id(r), userOf(r).Name)
		}},
		{"POST /users/{id}/tokens", wire.Admin, func(r *http.Request) (any, error) { return e.IssueToken(r.Context(), id(r), userOf(r).Name) }},
		{"DELETE /users/{id}/tokens", wire.Admin, func(r *http.Request) (any, error) {
			return struct{}{}, e.RevokeTokens(r.Context(), id(r), userOf(r).Name)
		}},
	}
}

func (a handlers) handler() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/", a.serve(func(r *http.Request) (any, error) {
		return nil, wire.Failf(wire.NotFound, "there is no route %s %s; see %s/openapi.json", r.Method, r.URL.Path, prefix)
	}))
	for _, route := range a.routes() {
		mux.Handle(strings.Replace(route.pattern, " ", " "+prefix, 1), a.serve(func(r *http.Request) (any, error) {
			if err := userOf(r).Needs(route.needs); err != nil && route.needs != looking {
				return nil, err
			}
			return route.handle(r)
		}))
	}
	return mux
}

func (a handlers) hook(r *http.Request) (any, error) {
	const maxHookBody = 1 << 20
	body, err := readBody(r, maxHookBody)
	if err != nil {
		return nil, err
	}
	runs, err := triggers.Receive(r.Context(), a.engine, r.PathValue("name"), r.Header, body)
	if failure, refused := errors.AsType[*wire.Failure](err); refused {
		a.log.WarnContext(r.Context(), "a signed delivery was refused", "webhook", r.PathValue("name"), "error", failure)
	}
	return woken{runs}, err
}

func (a handlers) addUser(r *http.Request) (any, error) {
	var account wire.Account
	if err := decode(r, &account); err != nil {
		return nil, err
	}
	account, err := a.engine.AddUser(r.Context(), account, userOf(r).Name)
	return created{account}, err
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
	return a.engine.Audit(r.Context(), int64(after), since)
}

func studying[T any](study func(ctx context.Context, workflow string, since time.Time) (T, error)) handler {
	return func(r *http.Request) (any, error) {
		since, err := sinceOf(r)
		if err != nil {
			return nil, err
		}
		return study(r.Context(), r.FormValue("workflow"), since)
	}
}

func sinceOf(r *http.Request) (time.Time, error) {
	since, err := time.Parse(time.RFC3339, cmp.Or(r.FormValue("since"), "1970-01-01T00:00:00Z"))
	if err != nil {
		return since, wire.Failf(wire.Invalid, "since must be a time like 2026-03-31T00:00:00Z")
	}
	return since, nil
}

func number(r *http.Request, name string, fallback int) (int, error) {
	n, err := strconv.Atoi(cmp.Or(r.FormValue(name), strconv.Itoa(fallback)))
	if err != nil || n < 0 {
		return 0, wire.Failf(wire.Invalid, "%s must be a whole number", name)
	}
	return n, nil
}

func (a handlers) upload(r *http.Request) (any, error) {
	content, err := readBody(r, value.MaxFileSize)
	if err != nil {
		return nil, err
	}
	file, err := a.engine.Upload(r.Context(), value.Shorten(path.Base(cmp.Or(r.URL.Query().Get("name"), "file")), 255), content)
	return created{file}, err
}

func (a handlers) call(r *http.Request) (any, error) {
	var args value.Object
	if err := decode(r, &args); err != nil {
		return nil, err
	}
	return a.engine.Call(r.Context(), r.PathValue("id"), args)
}

func (a handlers) start(r *http.Request) (any, error) {
	var order api.StartRequest
	if err := decode(r, &order); err != nil {
		return nil, err
	}
	run, started, err := a.engine.Start(r.Context(), order, userOf(r).Name)
	if started {
		return created{run}, err
	}
	return run, err
}

func (a handlers) runs(r *http.Request) (any, error) {
	filter := api.RunFilter{Status: wire.Status(r.FormValue("status")), Workflow: r.FormValue("workflow"), Parent: r.FormValue("parent"), Search: r.FormValue("search")}
	if filter.Status != "" && !slices.Contains(wire.Statuses, filter.Status) {
		return nil, wire.Failf(wire.Invalid, "there is no status %q; there are %v", filter.Status, wire.Statuses)
	}
	var err error
	if filter.Limit, err = number(r, "limit", defaultLimit); err != nil {
		return nil, err
	}
	if filter.Offset, err = number(r, "offset", 0); err != nil {
		return nil, err
	}
	return a.engine.Runs(r.Context(), filter)
}

func (a handlers) run(r *http.Request) (any, error) {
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

func (a handlers) send(r *http.Request) (any, error) {
	var event wire.Event
	if err := decode(r, &event); err != nil {
		return nil, err
	}
	runs, err := a.engine.Send(r.Context(), event)
	return woken{runs}, err
}
