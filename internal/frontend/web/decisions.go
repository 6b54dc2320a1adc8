package web

import (
	"net/http"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// verdict is the body of a decision. Each route takes reason and its own fields.
type verdict struct {
	Reason  string      `json:"reason,omitempty"`
	Edit    any         `json:"edit,omitempty"`
	Input   any         `json:"input,omitempty"`
	Outcome wire.Action `json:"outcome,omitempty"`
	Result  any         `json:"result,omitempty"`
}

func (a handlers) decide(action wire.Action) handler {
	return func(r *http.Request) (any, error) {
		var v verdict
		if err := decode(r, &v); err != nil {
			return nil, err
		}
		decision := wire.Decision{Task: id(r), Action: action, Reason: v.Reason}
		switch action {
		case wire.Approve:
			decision.Input = v.Edit
		case wire.Answer:
			decision.Input = v.Input
		case "":
			decision.Action, decision.Input = v.Outcome, v.Result
			if v.Outcome != wire.MarkApplied && v.Outcome != wire.MarkNotApplied {
				return nil, wire.Fail(wire.Invalid, "bad_outcome", "the outcome is {applied} or {not_applied}, not {outcome:q}", wire.MarkApplied, wire.MarkNotApplied, v.Outcome)
			}
		}
		if _, expected := verdictOf(decision); !value.Equal(v, expected) {
			return nil, wire.Fail(wire.Invalid, "wrong_decision_field", "approve takes edit, answer takes input, and resolve takes outcome and result; the body has a field of another")
		}
		return a.Runner.Decide(r.Context(), personOf(r), decision)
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
