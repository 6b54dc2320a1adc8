package web

import (
	_ "embed"
	"encoding/json"
	"log/slog"
	"maps"
	"net/http"
	"strings"

	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/service/engine"
)

//go:embed openapi.json
var openAPI json.RawMessage

type handlers struct {
	engine.Services
	log *slog.Logger
}

// routes returns those of the services that are open. Each operation checks the permission that it needs.
func (a handlers) routes() map[string]handler {
	routes := a.recordRoutes()
	maps.Copy(routes, a.peopleRoutes())
	if a.Project != nil {
		maps.Copy(routes, a.projectRoutes())
		maps.Copy(routes, a.assignmentRoutes())
	}
	if a.Runner != nil {
		maps.Copy(routes, a.runnerRoutes())
	}
	return routes
}

func id(r *http.Request) string { return r.PathValue("id") }

func (a handlers) reader(r *http.Request) *engine.Reader { return a.For(personOf(r)) }

// nothing is the reply of a route that has nothing to say.
type nothing struct{}

func (a handlers) recordRoutes() map[string]handler {
	return map[string]handler{
		"GET /openapi.json":     func(*http.Request) (any, error) { return openAPI, nil },
		"POST /files":           a.upload,
		"GET /files/{id}":       func(r *http.Request) (any, error) { return a.reader(r).Download(r.Context(), id(r)) },
		"GET /runs":             a.runs,
		"GET /runs/{id}":        a.run,
		"GET /tasks":            a.tasks,
		"GET /tasks/{id}":       func(r *http.Request) (any, error) { return a.reader(r).Task(r.Context(), id(r)) },
		"GET /notes":            func(r *http.Request) (any, error) { return a.reader(r).Notes(r.Context(), r.FormValue("key")) },
		"DELETE /notes":         a.forget,
		"GET /transcripts/{id}": func(r *http.Request) (any, error) { return a.reader(r).Transcript(r.Context(), id(r)) },
		"GET /audit":            a.audit,
	}
}

func (a handlers) peopleRoutes() map[string]handler {
	return map[string]handler{
		"GET /users":               func(r *http.Request) (any, error) { return a.People.List(r.Context(), personOf(r)) },
		"POST /users":              a.addUser,
		"PATCH /users/{id}":        a.changeUser,
		"PUT /users/{id}/password": a.setPassword,
		"DELETE /users/{id}":       func(r *http.Request) (any, error) { return nothing{}, a.People.Remove(r.Context(), personOf(r), id(r)) },
		"POST /users/{id}/tokens":  func(r *http.Request) (any, error) { return a.People.IssueToken(r.Context(), personOf(r), id(r)) },
		"DELETE /users/{id}/tokens": func(r *http.Request) (any, error) {
			return nothing{}, a.People.RevokeTokens(r.Context(), personOf(r), id(r))
		},
	}
}

func (a handlers) projectRoutes() map[string]handler {
	return map[string]handler{
		"GET /catalog":              func(r *http.Request) (any, error) { return a.reader(r).Catalog(), nil },
		"POST /tools/{id}/call":     a.call,
		"POST /workflows/{id}/rank": a.rank,
		"GET /report":               studying(a, (*engine.Reader).Report),
		"GET /advice":               studying(a, (*engine.Reader).Advise),
	}
}

func (a handlers) runnerRoutes() map[string]handler {
	return map[string]handler{
		"POST /runs":               a.start,
		"POST /runs/{id}/cancel":   operating(a.Runner.Cancel),
		"POST /runs/{id}/retry":    operating(a.Runner.Retry),
		"POST /runs/{id}/resume":   operating(a.Runner.Resume),
		"POST /runs/{id}/migrate":  operating(a.Runner.Migrate),
		"POST /events":             a.send,
		"POST /tasks/{id}/approve": a.decide(wire.Approve),
		"POST /tasks/{id}/reject":  a.decide(wire.Reject),
		"POST /tasks/{id}/answer":  a.decide(wire.Answer),
		"POST /tasks/{id}/resolve": a.decide(""),
	}
}

func (a handlers) handler() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/", a.serve(func(r *http.Request) (any, error) {
		return nil, wire.Fail(wire.NotFound, "unknown_route", "there is no route {method} {path}; see {prefix}/openapi.json", r.Method, r.URL.Path, prefix)
	}))
	for pattern, handle := range a.routes() {
		mux.Handle(strings.Replace(pattern, " ", " "+prefix, 1), a.serve(handle))
	}
	return mux
}
