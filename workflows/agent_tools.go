package workflows

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
)

const (
	maxCallsPerTurn = 50
	parallelReads   = 8

	alreadyDone = "This is already done, and was not done again. "
)

// A toolRequest is one tool call of a model, and what came of it.
type toolRequest struct {
	wire.ToolCall
	tool *plan.Tool // of the project; or
	own  *ownTool   // of the harness
	args value.Object

	answered bool
	outcome
	remark  string // said before the result
	changed bool   // a write was made
}

func (q *toolRequest) name() string {
	if q.tool != nil {
		return q.tool.Name
	}
	return value.Shorten(q.Name, 64)
}

func (q *toolRequest) refuse(failure *wire.Failure) { q.answered, q.Failure = true, failure }

func (q *toolRequest) isRead() bool { return q.answered || q.tool != nil && q.tool.Effect == plan.Read }

// text is what the model is told.
func (q *toolRequest) text() string {
	if q.Failure != nil {
		return fmt.Sprintf("%sError (%s): %s", q.remark, q.Failure.Kind, q.Failure.Message)
	}
	return q.remark + value.Text(q.Value)
}

// useTools answers every call of a reply, in order. Reads that follow each other run at once.
func (a agent) useTools(r role, talk *conversation, calls []wire.ToolCall) *ending {
	requests := make([]*toolRequest, len(calls))
	for i, call := range calls {
		requests[i] = a.parse(r, call)
		if i >= maxCallsPerTurn {
			requests[i].refuse(wire.Fail(wire.Limit, "too_many_calls", "one reply can make at most {limit} calls", maxCallsPerTurn))
		}
	}
	var hooked hookResults
	for len(requests) > 0 && hooked.end == nil {
		size := 1
		for a.Spec.Has(plan.ParallelReads) && size < len(requests) && requests[0].isRead() && requests[size].isRead() {
			size++
		}
		a.useTogether(r, talk, requests[:size], &hooked)
		requests = requests[size:]
	}
	return hooked.apply(talk)
}

func (a agent) useTogether(r role, talk *conversation, requests []*toolRequest, hooked *hookResults) {
	for _, q := range requests {
		if !q.answered {
			before := a.hooks(plan.BeforeTool, talk, value.Object{"call": value.Object{"tool": q.name(), "args": q.args}})
			hooked.add(before)
			if before.refusal != nil {
				q.refuse(before.refusal)
			}
		}
	}
	if hooked.end != nil {
		return
	}
	a.fanOut(len(requests), parallelReads, func(f frame, i int) outcome {
		branch := a
		branch.frame = f
		branch.carryOut(r, talk, requests[i])
		return outcome{}
	})
	for _, q := range requests {
		talk.Pending = append(talk.Pending, wire.Message{Role: wire.ToolRole, CallID: q.ID, Text: q.text()})
		a.noteEvidence(talk, q)
		made := talk.record(q, a.targetOf(q))
		hooked.add(a.hooks(plan.AfterTool, talk, value.Object{"call": made.value(), "result": q.Value}))
	}
}

// parse checks a call against what the role was given, whatever the model believes it has.
func (a agent) parse(r role, call wire.ToolCall) *toolRequest {
	q := &toolRequest{ToolCall: call}
	own := a.ownTools(r)
	if i := slices.IndexFunc(r.tools, func(name string) bool { return plan.ModelName(name) == plan.ModelName(call.Name) }); i >= 0 {
		q.tool = a.Plan.Tools[r.tools[i]]
	} else if i := slices.IndexFunc(own, func(tool ownTool) bool { return tool.Name == call.Name }); i >= 0 {
		q.own = &own[i]
	} else {
		var names []string
		for _, offer := range a.offers(r) {
			names = append(names, offer.Name)
		}
		q.refuse(wire.Fail(wire.Denied, "tool_not_offered", "you have no tool {tool:q}; you have {choices}", q.name(), value.Choices(names)))
		return q
	}
	if err := a.parseJSON(call.Arguments, &q.args); err != nil {
		q.args = nil
		q.refuse(wire.Fail(wire.Invalid, "arguments_not_json", "the arguments are not a JSON object, so nothing was done. You wrote: {text}", value.Shorten(call.Arguments, 300)))
		return q
	}
	var err error
	if q.own != nil {
		q.args, err = q.own.Input.FitObject(q.args)
	} else {
		fixed := a.Fixed[q.tool.Name]
		if !value.Equal(value.Merge(fixed, q.args), value.Merge(q.args, fixed)) {
			q.remark = fmt.Sprintf("The step fixes these arguments, so yours were ignored: %s\n", value.JSON(fixed))
		}
		q.args, err = q.tool.Input.FitObject(value.Merge(q.args, fixed))
	}
	if err != nil {
		q.refuse(unfitArguments(call.Name, err))
	}
	return q
}

func (a agent) carryOut(r role, talk *conversation, q *toolRequest) {
	switch {
	case q.answered:
		a.log(wire.Entry{Kind: wire.EntryCall, Tool: q.name(), Args: q.args, Error: q.Failure})
	case q.own != nil:
		q.outcome = q.own.do(a, r, talk, q.args)
		a.log(wire.Entry{Kind: wire.EntryCall, Tool: q.name(), Args: q.args, Result: value.Shorten(value.Text(q.Value), 500), Error: q.Failure})
	case q.tool.Effect == plan.Read:
		q.outcome = a.callForModel(a.agentCall(q))
	default:
		a.agentWrite(q)
	}
}

func (a agent) agentCall(q *toolRequest) *call {
	return &call{tool: q.tool, args: q.args, fixed: a.Fixed[q.tool.Name], caller: wire.ByAgent, retry: a.retryOf(q.tool.Name)}
}

// callForModel takes a model's call to the gate.
func (a agent) callForModel(c *call) outcome {
	out, record := a.partForModel(wire.RequestOf(c.tool.Name, c.args), func(a agent) outcome {
		c.record = a.checkpoint
		return a.call(c)
	})
	if record.Args != nil {
		c.args = record.Args
	}
	return out
}

func (a agent) retryOf(tool string) *plan.Retry { return cmp.Or(a.Spec.Retries[tool], a.Retry) }

// agentWrite spares people a second task for a write that was made or declined before.
func (a agent) agentWrite(q *toolRequest) {
	asked := value.Hash(q.tool.Name, q.args)
	if said := cmp.Or(a.Settled[asked], a.Settled[a.writeID(q.tool, q.args)]); said != "" {
		q.Value = a.word(message.Message{Text: said})
		a.log(wire.Entry{Kind: wire.EntryCall, Tool: q.name(), Args: q.args, Result: said})
		return
	}

	c := a.agentCall(q)
	if q.tool.Repeatable {
		c.key = fmt.Sprintf("%s/%d/%s/%s", a.Run.ID, a.Round, a.path, a.writeID(q.tool, q.args)[:16])
	}
	q.outcome = a.callForModel(c)
	if !value.Equal(c.args, q.args) {
		q.remark += fmt.Sprintf("A person changed the arguments to %s. That stands; do not repeat your call.\n", value.JSON(c.args))
	}
	switch {
	case q.Failure == nil:
		q.changed = true
		if sent, isObject := q.Value.(value.Object); isObject && q.tool.Mail && !slices.Contains(a.Mails, value.Text(sent["id"])) {
			a.Mails = append(a.Mails, value.Text(sent["id"]))
		}
		said := alreadyDone + value.Shorten(q.text(), 1000)
		set(&a.Settled, a.writeID(q.tool, q.args), said)
		set(&a.Settled, a.writeID(q.tool, c.args), said)
	case q.Failure.Kind == wire.Declined:
		set(&a.Settled, asked, "This was already declined, and nobody was asked again: "+q.Failure.Message)
	}
	if q.Failure != nil {
		a.log(wire.Entry{Kind: wire.EntryCall, Tool: q.name(), Args: c.args, Error: q.Failure})
	}
}

// writeID identifies a write. One that is repeatable counts as new after any other.
func (a agent) writeID(tool *plan.Tool, args value.Object) string {
	if tool.Repeatable {
		return value.Hash(tool.Name, args, a.writesSoFar())
	}
	return value.Hash(tool.Name, args)
}
