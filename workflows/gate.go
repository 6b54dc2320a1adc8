package workflows

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"go.temporal.io/sdk/workflow"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// A call is a wish to use a tool. The gate leaves the final arguments in it.
type call struct {
	tool   *plan.Tool
	args   value.Object
	caller wire.Caller
	retry  *plan.Retry
	guard  *plan.Guard
	key    string // in the ledger, for an undo or in place of the default key
	// newSince is the restore after which the write that this call undoes was seen to stand.
	newSince time.Time
	// fixed holds arguments that no edit may change.
	fixed value.Object
	// show is for approvers, and votes is who has approved args.
	show  any
	votes []wire.Vote
	// title and verify are the step's.
	title  string
	verify *plan.Verify
	// ifExists is the step's, and origin is what the gate has learned of a write.
	ifExists plan.IfExists
	origin   origin
	// record keeps the edits and the votes, for when the call is made again. The engine's own calls have none.
	record *checkpoint
}

// A gateResult is the outcome of a read or a write, unless the policy has barred it and nothing was done.
type gateResult struct {
	outcome
	barred bool
}

// call is the gate: every use of a tool passes its schema, the policy and, for
// a write, the ledger. There is no other way to one.
func (f frame) call(c *call) outcome {
	if c.record != nil && c.record.Args != nil {
		c.args, c.votes = c.record.Args, c.record.Votes
	}
	args, err := c.tool.Input.FitObject(c.args)
	if err != nil {
		return failed(unfitArguments(c.tool.Name, err))
	}
	if c.votes != nil && !value.Equal(args, c.args) { // today's tool fills in what nobody has approved
		c.votes = nil
	}
	c.args = f.spelt(c.tool, args)

	use := f.write
	if c.tool.Effect == plan.Read {
		use = f.read
	}
	// A read's activity asks the policy itself, and so does the claim of a write that has to be sent again.
	result := gateResult{barred: true}
	if c.tool.Effect == plan.Read || (f.Round > 0 || f.checkpoint.resumed) && f.madeBefore(c) {
		result = use(c)
	}
	for result.barred {
		if failure := f.permit(c); failure != nil {
			return failed(f.refused(c, failure))
		}
		result = use(c)
	}
	return result.outcome
}

// spelt returns arguments as they go out. A write's check must see the same digits as its
// target, so a run of release 1, which may have sent 2299.00 already, keeps them.
func (f frame) spelt(tool *plan.Tool, args value.Object) value.Object {
	if f.onEngine1() {
		return args
	}
	return tool.Input.PlainIntegers(args)
}

func unfitArguments(tool string, err error) *wire.Failure {
	return wire.Fail(wire.Invalid, "arguments_unfit", "the arguments do not fit {tool}: {cause}", tool, err)
}

// madeBefore spares people the approval of a write that this run has sent before. Their no would come too late.
func (f frame) madeBefore(c *call) bool {
	key, failure := f.keyOf(c)
	if failure != nil {
		return false
	}
	row := local(f, wire.ReadRow, f.wish(c, key))
	return (row.State == wire.Applied || row.State == wire.Claimed) && row.Owner == f.Run.ID && value.Equal(row.Args, c.args)
}

func (f frame) proposal(c *call) wire.Proposal {
	key, _ := f.keyOf(c) // write reports a bad one
	wish, run := f.wish(c, key), f.Run
	run.UsedModel, run.Deciders = run.UsedModel || f.proxy != nil, run.Deciders.Without(f.path)
	return wire.Proposal{
		Tool: c.tool.Name, Effect: c.tool.Effect, Args: c.args, Caller: c.caller, Run: run, Key: key, Votes: c.votes, Rule: wish.Rule, Sender: wish.Sender,
		Retried: (f.Round > 0 || f.checkpoint.askedAnew) && run.Host == "" && c.tool.Effect == plan.Write && c.tool.Key == "" && c.key == "",
	}
}

func (f frame) authorize(c *call) wire.Verdict { return local(f, wire.Authorize, f.proposal(c)) }

// permit gets the approvals that the policy demands. It asks the policy again
// after each, since days may have passed or the arguments have changed.
func (f frame) permit(c *call) *wire.Failure {
	for {
		var verdict wire.Verdict
		if open, found := f.carriedTask(wire.Task{Kind: wire.ApprovalTask, Tool: c.tool.Name, Args: c.args}); found {
			verdict.Demands, c.votes = open.Demands, open.Votes
		} else {
			verdict = f.authorize(c)
		}
		if len(verdict.Demands) == 0 {
			return verdict.Denial
		}
		if f.proxy.inShadow() {
			return wire.Fail(wire.Denied, "approval_in_shadow", "{tool} needs an approval, and a shadow asks nobody", c.tool.Name)
		}
		task, failure := f.approval(c, verdict.Demands)
		switch {
		case failure != nil:
			c.approved(c.args, task.Votes)
			return failure
		case task.Decision.Action == wire.Reject:
			c.approved(c.args, nil)
			return wire.FailWith(wire.Declined, c.rejection(*task.Decision))
		case task.Edits(*task.Decision):
			c.approved(f.spelt(c.tool, task.Decision.Input.(value.Object)), task.Votes)
		default:
			c.approved(c.args, task.Votes)
		}
	}
}

// rejection leaves the tool's name out where the step has words for people.
func (c *call) rejection(d wire.Decision) message.Message {
	if c.title != "" {
		return d.Describe()
	}
	return message.New("call_rejected", "{tool} was rejected by {person}", c.tool.Name, d.By).Because(d.Reason)
}

func (c *call) approved(args value.Object, votes []wire.Vote) {
	c.args, c.votes = args, votes
	if c.record != nil {
		c.record.Args, c.record.Votes = args, votes
	}
}

func (f frame) approval(c *call, demands []wire.Demand) (wire.Task, *wire.Failure) {
	task := wire.Task{
		Kind: wire.ApprovalTask, Tool: c.tool.Name, Args: c.args, Show: c.show, ByModel: c.caller == wire.ByAgent,
		Schema: c.tool.Input, Actions: []wire.Action{wire.Approve, wire.Reject}, Fixed: value.Keys(c.fixed), Demands: demands, Votes: c.votes,
	}.Titled(message.New("approve_call", "Approve {tool}", c.tool.Title()))
	task = titled(task, c.title)
	var reasons []string
	var expires value.Duration
	for _, demand := range demands {
		reasons = append(reasons, demand.Reason)
		if demand.Expires > 0 && (expires == 0 || demand.Expires < expires) {
			expires = demand.Expires
		}
	}
	task.Reason = strings.Join(reasons, " ")
	task.Tally()

	return f.decide(task, expires.Std(), func(f frame, d wire.Decision) *wire.Failure {
		edited, ok := d.Input.(value.Object)
		if !ok {
			return nil
		}
		if slices.ContainsFunc(value.Keys(c.fixed), func(name string) bool { return !value.Equal(edited[name], c.args[name]) }) {
			return wire.Fail(wire.Invalid, "arguments_fixed", "the step fixes {names}, which an edit cannot change", value.Choices(value.Keys(c.fixed)))
		}
		if miss := f.missedBy(c, edited); miss != nil {
			return miss
		}
		changed := *c
		changed.args = edited
		return f.authorize(&changed).Denial
	})
}

func (f frame) request(tool *plan.Tool, args value.Object) wire.Request {
	return wire.Request{Tool: tool, Args: args, Vars: f.Plan.Vars, Calendar: f.Plan.Calendar}
}

// overhead is the time that an activity may need besides the tool's own timeout.
const overhead = wire.MaxQueueing + 5*time.Second

func (f frame) read(c *call) gateResult {
	attempts := f.attempts(c.retry, c.tool.Name)
	attempts.unattended = f.checking || f.proxy != nil
	for f.stopped() == nil {
		reply := f.readOnce(wire.Reading{Request: f.request(c.tool, c.args), Proposal: f.proposal(c)})
		if reply.Barred {
			return gateResult{barred: true}
		}
		if reply.Throttled {
			attempts.yield()
			continue
		}
		f.log(wire.Entry{Kind: wire.EntryRead, Tool: c.tool.Name, Args: c.args, Attempt: attempts.count, Result: reply.Result, Error: reply.Failure, Caller: c.caller})
		if reply.Failure == nil || !attempts.again(reply.Failure) && f.stopped() == nil {
			return gateResult{outcome: outcome{Value: reply.Result, Failure: reply.Failure}}
		}
	}
	return gateResult{outcome: failed(f.stopped())}
}

// longestLocalRead is well under the 30 minutes after which Temporal gives up a workflow task, and with it the local activities.
const longestLocalRead = 10 * time.Minute

func (f frame) readOnce(reading wire.Reading) wire.Reply {
	timeout := reading.Request.Tool.Timeout.Std()
	if timeout <= longestLocalRead || f.onEngine1() && workflow.GetVersion(f.ctx, "long-read/"+f.path, workflow.DefaultVersion, 1) < 1 {
		return localFor(f, timeout+overhead, wire.Read, reading)
	}
	reply, err := remote(f, workflow.ActivityOptions{StartToCloseTimeout: timeout + overhead, RetryPolicy: untilDone}, wire.Read, reading)
	if err != nil {
		reply.Failure = cmp.Or(f.stopped(), wire.Fail(wire.Unavailable, "read_broke_off", "the read of {tool} broke off: {cause}", reading.Request.Tool.Name, err))
	}
	return reply
}

// internalRead makes a read on the engine's own account: a check, a guard or a read-back.
func (f frame) internalRead(read plan.Invocation) outcome {
	e := f.evaluate()
	c := &call{tool: f.Plan.Tools[read.Call], args: e.object(read.With), caller: wire.ByCheck, retry: internalReadRetry}
	if e.failure != nil {
		return failed(e.failure)
	}
	return f.call(c)
}

var internalReadRetry = &plan.Retry{
	When:       plan.DefaultRetry().When,
	Backoff:    value.Duration(500 * time.Millisecond),
	MaxBackoff: value.Duration(time.Minute),
}
