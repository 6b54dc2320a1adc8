package pages

import (
	"errors"
	"net/http"

	"github.com/bridle/bridle/internal/frontend/locale"
	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// A problem is a sentence for anyone, and folded away, the engine's own words for whoever must mend it.
type problem struct{ Text, Details string }

// explain says why a request was refused.
func (v *visit) explain(err error) (status int, _ problem) {
	failure, ok := errors.AsType[*wire.Failure](err)
	if !ok {
		v.log.ErrorContext(v.r.Context(), "a page failed", "route", v.r.Pattern, "error", err)
		return http.StatusInternalServerError, problem{Text: v.Say("Something went wrong, and the worker's log says what. Look at the run before you try again.")}
	}
	p, worded := v.worded(failure)
	if !worded {
		p = problem{Text: locale.Sentence(failure.WithoutHint())}
	}
	return api.HTTPStatus(failure), p
}

// Trouble says why a step has failed. Such a message names tools, paths and expressions, so its kind speaks for it.
func (v *visit) Trouble(failure *wire.Failure) problem {
	p, worded := v.worded(failure)
	if !worded {
		p.Text = v.kindOfTrouble(failure.Kind)
	}
	if failure.Step != "" {
		p.Details = failure.Step + ": " + failure.WithoutHint()
	}
	return p
}

func (v *visit) worded(failure *wire.Failure) (_ problem, worded bool) {
	text, worded := v.Message(failure.Said())
	p := problem{Text: locale.Sentence(text)}
	if !worded || text != failure.WithoutHint() {
		p.Details = failure.WithoutHint()
	}
	return p, worded
}

func (v *visit) kindOfTrouble(kind wire.Kind) string {
	switch kind {
	case wire.Unavailable, wire.Timeout, wire.RateLimited:
		return v.Say("Another system is busy or does not answer.")
	case wire.NotFound:
		return v.Say("Something that the run needs was not found.")
	case wire.Rejected, wire.Conflict:
		return v.Say("Another system has refused it.")
	case wire.Forbidden:
		return v.Say("A permission or a secret is missing.")
	case wire.Denied:
		return v.Say("The policy does not allow it.")
	case wire.Stale:
		return v.Say("The facts have changed since it was decided.")
	case wire.VerifyFailed:
		return v.Say("A result did not pass its check.")
	case wire.Limit:
		return v.Say("A limit was reached.")
	default:
		return v.Say("A step could not be done.")
	}
}

// sentence words a message as a sentence.
func (v *visit) sentence(m message.Message) string {
	text, _ := v.Message(m)
	return locale.Sentence(text)
}

// explainRead says why a page has not got what it reads from a tool.
func (v *visit) explainRead(err error) problem {
	if failure, ok := errors.AsType[*wire.Failure](err); ok && failure.Code != fieldsUnfit().Code {
		return v.Trouble(failure)
	}
	_, p := v.explain(err)
	return p
}

func noSuchPage() error { return wire.Fail(wire.NotFound, "unknown_page", "there is no such page") }
