package activities

import (
	"cmp"
	"context"
	"time"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/ledger"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/storage/crashes"
	"github.com/bridle/bridle/internal/tools"
	"github.com/bridle/bridle/internal/tools/connect"
	"github.com/bridle/bridle/internal/tools/filetool"
)

// admit lets a step's call begin, and must be told when it has ended. With neither result, the call has to come again later.
func (a *Activities) admit(ctx context.Context, tool *plan.Tool, step string) (ended func(), refusal *wire.Failure) {
	lines := a.setup.Load().lines
	leave, entered := cmp.Or(lines[tool.Connection], lines[inGo]).enter(ctx)
	if !entered {
		return nil, nil
	}
	end, refusal := crashes.Begin(ctx, tool.Name, step)
	if end == nil {
		leave()
		return nil, refusal
	}
	return func() {
		end()
		leave()
	}, nil
}

func (a *Activities) call(ctx context.Context, request wire.Request, idempotencyKey string) (any, *wire.Failure) {
	tool, project := request.Tool, a.setup.Load()
	if tool.BuiltIn {
		return filetool.Tools{Files: a.files}.Call(ctx, request, idempotencyKey)
	}
	l, ok := project.lines[tool.Connection]
	if !ok || tool.Connection != inGo && !project.Connections[tool.Connection].Serves(tool) {
		return nil, wire.Fail(wire.Forbidden, "connection_removed", "the project no longer has the connection {connection:q} that this run's {tool} needs; put it back", tool.Connection, tool.Name)
	}
	if tool.Effect == plan.Write && project.Tools[tool.Name] == nil {
		return nil, wire.Fail(wire.Forbidden, "tool_removed", "the project no longer has this run's tool {tool}, so no policy speaks of it; put it back, with its rules", tool.Name)
	}
	l.inUse.RLock()
	defer l.inUse.RUnlock()
	result, failure := connect.Call(ctx, l.Connection, request, idempotencyKey, func(ctx context.Context) (any, error) {
		return a.goTools.do(ctx, request, idempotencyKey)
	})
	if failure != nil {
		return nil, failure
	}
	if err := value.Check(result); err != nil {
		return nil, tools.TooLarge(tool.Name, err)
	}
	result, err := tool.Returns.Fit(result)
	if err != nil {
		return nil, wire.Fail(wire.Invalid, "reply_unfit", "the reply of {tool} does not fit its returns: {cause}", tool.Name, err).Maybe()
	}
	return result, nil
}

func (a *Activities) readIfAllowed(ctx context.Context, reading wire.Reading) (wire.Reply, error) {
	if verdict, err := a.authorize(ctx, reading.Proposal); err != nil || !verdict.Allows() {
		return wire.Reply{Barred: true}, err
	}
	return a.read(ctx, reading.Request, reading.Proposal.Step)
}

func (a *Activities) read(ctx context.Context, request wire.Request, step string) (wire.Reply, error) {
	ended, refusal := a.admit(ctx, request.Tool, step)
	if ended == nil {
		return wire.Reply{Failure: refusal, Throttled: refusal == nil}, ctx.Err()
	}
	defer ended()
	window, cancel := context.WithTimeout(ctx, request.Tool.Timeout.Std())
	defer cancel()
	result, failure := a.call(window, request, "")
	if failure != nil {
		failure.Unsure = false
	}
	// If the worker is stopping, that is no failure of the tool, and uses up no attempt.
	return wire.Reply{Result: result, Failure: failure}, ctx.Err()
}

func (a *Activities) send(ctx context.Context, sending wire.Sending) (wire.SendResult, error) {
	ended, refusal := a.admit(ctx, sending.Request.Tool, sending.Claim.Step)
	if ended == nil {
		return wire.SendResult{Failure: refusal, Throttled: refusal == nil}, nil
	}
	defer ended()
	if sending.Proposal.Caller != wire.ByUndo {
		sending.Proposal.Rule = sending.Request.KeyRule() // a send that release 1 scheduled has none
	}
	return ledger.Send(ctx, policedRows{a.store, a.setup.Load().Project, sending.Proposal}, sending.Claim, func(ctx context.Context, idempotencyKey string) (any, *wire.Failure) {
		return a.call(ctx, sending.Request, idempotencyKey)
	})
}

// Try calls a read tool outside any run, as far as its schema and the policy allow.
func (a *Activities) Try(ctx context.Context, name string, args map[string]any) (any, error) {
	project := a.setup.Load()
	tool := project.Tools[name]
	if tool == nil || tool.Effect != plan.Read {
		return nil, wire.Fail(wire.Invalid, "not_a_read_tool", "{tool} is not a read tool; only a run can write", name)
	}
	args, err := tool.Input.FitObject(args)
	if err != nil {
		return nil, wire.Fail(wire.Invalid, "arguments_unfit", "the arguments do not fit {tool}: {cause}", name, err).WithHint("they should look like " + tool.Input.Sketch())
	}
	args = tool.Input.PlainIntegers(args)
	verdict, err := a.authorize(ctx, wire.Proposal{Tool: name, Effect: plan.Read, Args: args, Caller: wire.ByStep, Run: wire.RunFacts{StartedAt: time.Now()}})
	switch {
	case err != nil:
		return nil, err
	case verdict.Denial != nil:
		return nil, verdict.Denial
	case len(verdict.Demands) > 0:
		return nil, wire.Fail(wire.Denied, "approval_outside_run", "{tool} needs an approval, which only a run can ask for", name)
	}
	reply, err := a.read(ctx, wire.Request{Tool: tool, Args: args, Vars: project.Vars, Calendar: project.Calendar()}, "")
	switch {
	case reply.Throttled:
		return nil, wire.Fail(wire.RateLimited, "connection_at_rate", "connection {connection} is at its rate, or has all its calls in flight; try again later", tool.Connection)
	case reply.Failure != nil:
		return nil, reply.Failure
	default:
		return reply.Result, err
	}
}
