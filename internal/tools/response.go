package tools

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/tools/secrets"
)

// Response is an answer of a web API, an MCP server or a command, and what it means by default.
type Response struct {
	Status  int
	Header  http.Header
	Body    any
	Failure *wire.Failure
}

// Value returns r as expressions see it.
func (r Response) Value() value.Object {
	headers := value.Object{}
	for name, values := range r.Header {
		headers[strings.ToLower(name)] = strings.Join(values, ", ")
	}
	return value.Object{"ok": r.Failure == nil, "status": value.Whole(r.Status), "headers": headers, "body": r.Body}
}

// Judged returns r as the first of the tool's outcomes that holds has it.
func (r Response) Judged(request wire.Request, keeper *secrets.Keeper) Response {
	env := request.Env().With("response", r.Value())
	for _, rule := range request.Tool.Outcomes {
		holds, err := rule.When.Holds(env)
		if holds {
			r, err = r.under(rule, env, request.Tool.Name, keeper)
		}
		// A rule that was written for a success often cannot be evaluated for an error page.
		if err != nil && r.Failure == nil {
			r.Failure = wire.Fail(wire.Invalid, "outcome_failed", "an outcome of {tool} failed: {cause}", request.Tool.Name, err).Maybe()
		}
		if holds {
			break
		}
	}
	return r
}

func (r Response) under(rule *plan.Outcome, env expr.Env, tool string, keeper *secrets.Keeper) (_ Response, err error) {
	if rule.Then == plan.OK {
		r.Failure = nil
		if rule.Result != nil {
			r.Body, err = expr.Render(rule.Result, env)
		}
		return r, err
	}
	message, _ := rule.Message.Eval(env) // the body says it too
	r.Failure = wire.Fail(wire.Kind(rule.Then), "outcome_error", "{tool} answered: {text}", tool, cmp.Or(message, Excerpt(r.Body, keeper)))
	r.Failure.Status, r.Failure.RetryAfter = r.Status, retryAfter(r.Header)
	if rule.Then == plan.Unknown {
		r.Failure.Kind, r.Failure.Unsure = wire.Unavailable, true
	}
	return r, nil
}

// Excerpt quotes a body in a message.
func Excerpt(body any, keeper *secrets.Keeper) string {
	if body == nil {
		return ""
	}
	hidden, _ := keeper.Hide(body, nil)
	return value.Shorten(strings.Join(strings.Fields(value.Text(hidden)), " "), 500)
}
