package web

import (
	"context"
	"net/http"
	"net/url"
	"strconv"

	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/service/people"
)

// assignmentRoutes need the project, which has the time zone of a stand-in's days.
func (a handlers) assignmentRoutes() map[string]handler {
	return map[string]handler{
		"GET /tasks/{id}/remarks":  func(r *http.Request) (any, error) { return a.reader(r).Remarks(r.Context(), id(r)) },
		"POST /tasks/{id}/forward": remarking(a.Project.Forward),
		"POST /tasks/{id}/ask":     remarking(a.Project.Ask),
		"POST /tasks/{id}/comment": remarking(a.Project.Comment),
		"GET /stand-ins":           func(r *http.Request) (any, error) { return a.Project.StandIns(r.Context()) },
		"POST /stand-ins":          a.nameStandIn,
		"DELETE /stand-ins/{id}": func(r *http.Request) (any, error) {
			return nothing{}, a.Project.EndStandIn(r.Context(), personOf(r), id(r))
		},
	}
}

func remarking(do func(context.Context, people.Person, string, api.RemarkRequest) (api.Remark, error)) handler {
	return func(r *http.Request) (any, error) {
		var request api.RemarkRequest
		if err := decode(r, &request); err != nil {
			return nil, err
		}
		remark, err := do(r.Context(), personOf(r), id(r), request)
		return created{remark}, err
	}
}

func (a handlers) nameStandIn(r *http.Request) (any, error) {
	var wanted api.StandIn
	if err := decode(r, &wanted); err != nil {
		return nil, err
	}
	named, err := a.Project.NameStandIn(r.Context(), personOf(r), wanted)
	return created{named}, err
}

// MyTasks returns the caller's own inbox, the soonest due first.
func (c Client) MyTasks(ctx context.Context) (all []wire.Task, _ error) {
	for {
		page, err := get[[]wire.Task](ctx, c, "/tasks", url.Values{"mine": {"true"}, "offset": {strconv.Itoa(len(all))}})
		all = append(all, page...)
		if err != nil || len(page) < defaultLimit {
			return all, err
		}
	}
}

// Remarks returns the conversation about a task.
func (c Client) Remarks(ctx context.Context, task string) ([]api.Remark, error) {
	return get[[]api.Remark](ctx, c, "/tasks/"+url.PathEscape(task)+"/remarks", nil)
}

// Forward puts a task in one person's inbox.
func (c Client) Forward(ctx context.Context, task string, request api.RemarkRequest) (api.Remark, error) {
	return post[api.Remark](ctx, c, "/tasks/"+url.PathEscape(task)+"/forward", request)
}

// Ask puts a question about a task to a colleague.
func (c Client) Ask(ctx context.Context, task string, request api.RemarkRequest) (api.Remark, error) {
	return post[api.Remark](ctx, c, "/tasks/"+url.PathEscape(task)+"/ask", request)
}

// Comment writes about a task, or replies to whoever has asked.
func (c Client) Comment(ctx context.Context, task string, request api.RemarkRequest) (api.Remark, error) {
	return post[api.Remark](ctx, c, "/tasks/"+url.PathEscape(task)+"/comment", request)
}

// StandIns lists those of today and of days to come.
func (c Client) StandIns(ctx context.Context) ([]api.StandIn, error) {
	return get[[]api.StandIn](ctx, c, "/stand-ins", nil)
}

// NameStandIn returns the stand-in with its id.
func (c Client) NameStandIn(ctx context.Context, wanted api.StandIn) (api.StandIn, error) {
	return post[api.StandIn](ctx, c, "/stand-ins", wanted)
}

// EndStandIn ends one at once.
func (c Client) EndStandIn(ctx context.Context, id string) error {
	return c.delete(ctx, "/stand-ins/"+url.PathEscape(id))
}
