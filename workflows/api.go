package workflows

import (
	"cmp"

	enumspb "go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// Call uses a tool of the project from a hand-written workflow, through the same gate as a call step:
// schema, policy, approvals, retries and the ledger. It decodes the tool's result into result, which may be nil.
//
// The step's name and the arguments identify a write for the whole life of the workflow, with its retries, resets and
// continuations: the same again gives the first result and writes nothing. In a loop, put the item in the name.
//
// A failure wraps a *temporal.ApplicationError whose Type is the kind, such as not_found or declined.
func Call(ctx workflow.Context, step, tool string, args, result any) error {
	definition := value.Object{"id": "step", "call": tool, "with": "${input.data}"}
	return runGoStep(ctx, wire.GoCall, step, definition, "", args, result)
}

// Brief says what an agent is to do.
type Brief struct {
	Goal string
	// Data is a struct or a map, shown apart from the instructions.
	Data any
	// Tools are the only ones that it can call.
	Tools []string
	// Output maps the fields of the answer to their types, such as string or boolean, or to JSON Schemas.
	Output map[string]any
	// Model is an entry of the project's models. Default: default.
	Model string
	// By is the role that takes over from the model.
	By string
	// MaxTurns is where a person takes over. Default: that of an agent step.
	MaxTurns int
}

// Agent is an agent step in a hand-written workflow. It decodes the answer into result, and is otherwise like Call.
// From then on the policy sees run.used_model in all calls of this workflow.
func Agent(ctx workflow.Context, step string, brief Brief, result any) error {
	agent := value.Object{
		"goal": "${input.goal}", "with": "${input.data}", "tools": append([]string{}, brief.Tools...), "output": brief.Output,
		"use": cmp.Or(brief.Model, plan.DefaultModel),
	}
	if brief.By != "" {
		agent["by"] = brief.By
	}
	if brief.MaxTurns != 0 {
		agent["limits"] = value.Object{"turns": brief.MaxTurns}
	}
	return runGoStep(ctx, wire.GoAgent, step, value.Object{"id": "step", "agent": agent}, brief.Goal, brief.Data, result)
}

// runGoStep does a step as a run of its own, which people see, decide and audit like any other.
func runGoStep(ctx workflow.Context, kind, step string, definition value.Object, goal string, data, result any) error {
	var given value.Object
	if err := value.Convert(data, &given); err != nil {
		return temporal.NewNonRetryableApplicationError("step "+step+" takes a struct or a map", string(wire.Invalid), err)
	}
	info := workflow.GetInfo(ctx)
	host := value.Shorten(info.WorkflowExecution.ID, 100) + ":" + value.Hash(info.FirstRunID)[:12]
	c := wire.GoStep{
		Run:  wire.RunFacts{ID: host + ":" + step, Workflow: kind, Host: host, StartedBy: "(" + info.WorkflowType.Name + ")", StartedAt: workflow.Now(ctx).UTC()},
		Step: value.JSON(definition), Input: value.Object{"goal": goal, "data": value.Merge(given, nil)}, Exact: value.Whole(1),
	}
	c.Run.ParentBegan = info.WorkflowStartTime.UTC()
	var start wire.Start
	if err := workflow.ExecuteLocalActivity(localContext(ctx, storeTimeout, step), string(wire.Prepare), c).Get(ctx, &start); err != nil {
		return err
	}
	// It is never terminated with its host, since a write that was begun must be settled.
	ctx = workflow.WithChildOptions(ctx, workflow.ChildWorkflowOptions{
		WorkflowID: c.Run.ID, StaticSummary: step, WaitForCancellation: true, ParentClosePolicy: enumspb.PARENT_CLOSE_POLICY_REQUEST_CANCEL,
	})
	var reply wire.Reply
	if err := workflow.ExecuteChildWorkflow(ctx, wire.RunWorkflow, start).Get(ctx, &reply); err != nil || result == nil {
		return err
	}
	return value.Convert(reply.Result, result)
}
