package workflows

import (
	"cmp"
	"slices"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// hookResults is what hooks had to say.
type hookResults struct {
	said    []string
	refusal *wire.Failure
	end     *ending
}

func (r *hookResults) add(more hookResults) {
	r.said, r.end = append(r.said, more.said...), cmp.Or(r.end, more.end)
}

// apply tells the model, after any tool results, which must follow their calls directly.
func (r hookResults) apply(talk *conversation) *ending {
	for _, text := range slices.Compact(r.said) {
		talk.tell(text)
	}
	return r.end
}

func (a agent) hooks(at plan.Moment, talk *conversation, vars value.Object) (r hookResults) {
	var e *evaluation
	for i, hook := range a.Spec.Hooks {
		if hook.At != at || hook.Once && a.Fired[i] {
			continue
		}
		if e == nil {
			e = a.hookScope(talk, vars).evaluate()
		}
		var text string
		fires := e.holds(hook.When)
		if fires {
			text = e.text(hook.Say)
		}
		if e.failure != nil { // it may have been there to stop something
			return hookResults{end: giveUp("hook_failed", "A hook at {moment} failed: {cause}", at, e.failure)}
		}
		if !fires {
			continue
		}
		set(&a.Fired, i, true)
		a.note(wire.EntryHook, "hook_fired", "{action}: {text}", cmp.Or(string(hook.Then), "says"), text)
		switch hook.Then {
		case plan.Refuse:
			r.refusal = wire.Fail(wire.Denied, "hook_refused", "{text}", cmp.Or(text, "a hook refuses this call"))
		case plan.HandOver:
			r.end = giveUp("hook_handed_over", "{text}", cmp.Or(text, "A hook hands over."))
			r.end.stuck = hook.EndsShift
		default:
			r.said = append(r.said, text)
		}
	}
	return r
}

func (a agent) hookScope(talk *conversation, vars value.Object) frame {
	calls := make([]any, len(talk.Calls))
	for i, c := range talk.Calls {
		calls[i] = c.value()
	}
	f := a.frame
	f.vars = value.Merge(value.Merge(f.vars, vars), value.Object{
		"turn": talk.Turns, "calls": calls,
		"usage": value.Object{"turns": value.Whole(a.Usage.Turns), "tokens": value.Whole(a.Usage.Input + a.Usage.Output), "cost": cmp.Or(a.Usage.Cost, "0")},
	})
	return f
}

// callsKept is how far back hooks and loop detection see.
const callsKept = 50

// A madeCall is what is kept of a tool call.
type madeCall struct {
	Tool        string       `json:"tool"`
	Args        value.Object `json:"args,omitempty"`
	OK          bool         `json:"ok,omitempty"`
	Excerpt     string       `json:"excerpt"`
	Fingerprint string       `json:"print"`            // of the call with its result
	Target      string       `json:"target,omitempty"` // what it changed
	// Repeats counts this call with this result since anything was changed; Changes counts the writes to its target.
	Repeats int `json:"repeats"`
	Changes int `json:"changes,omitempty"`
}

func (c madeCall) value() value.Object {
	return value.Object{"tool": c.Tool, "args": c.Args, "ok": c.OK, "repeats": value.Whole(c.Repeats), "changes": value.Whole(c.Changes)}
}

func (c *conversation) record(q *toolRequest, target string) madeCall {
	text := q.text()
	args, _ := value.MapLeaves(q.args, func(leaf any) any {
		if s, ok := leaf.(string); ok {
			return value.Shorten(s, 500)
		}
		return leaf
	}).(value.Object)
	made := madeCall{Tool: q.name(), Args: args, OK: q.Failure == nil, Excerpt: value.Shorten(text, 300), Fingerprint: value.Hash(q.Name, q.args, text)[:16], Target: target}
	c.Calls = append(c.Calls[max(len(c.Calls)-callsKept+1, 0):], made)
	changedSince := false
	for i, earlier := range slices.Backward(c.Calls) {
		changedSince = changedSince || earlier.Target != "" && i < len(c.Calls)-1
		if earlier.Fingerprint == made.Fingerprint && !changedSince {
			made.Repeats++
		}
		if target != "" && earlier.Target == target {
			made.Changes++
		}
	}
	c.Calls[len(c.Calls)-1] = made
	return made
}

// targetOf names what a write changed: its business key, or else its first required argument.
func (a agent) targetOf(q *toolRequest) string {
	if !q.changed {
		return ""
	}
	var target any
	if required := q.tool.Input.Required(); q.tool.Key != "" {
		target, _ = a.keyOf(a.agentCall(q))
	} else if len(required) > 0 {
		target = q.args[required[0]]
	}
	return value.Hash(q.tool.Name, target)[:16]
}
