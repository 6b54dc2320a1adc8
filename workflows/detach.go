package workflows

import (
	enumspb "go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// detach starts a run of its own, unless one with that id has ever existed.
func (f frame) detach(d wire.Detaching, prepare func(wire.Detaching) wire.Detached) outcome {
	if failure := wire.CheckRunID(d.ID); failure != nil {
		return failed(failure)
	}
	facts := wire.RunFacts{ID: d.ID, Workflow: d.Workflow, StartedBy: f.Run.StartedBy, StartedAt: f.now(), ParentBegan: f.Run.StartedAt, UsedModel: f.Run.UsedModel}
	facts.Deciders = f.Run.Deciders.Inherited()
	prepared := prepare(d)
	if prepared.Plan == nil {
		return outcome{Value: value.Object{"id": d.ID, "started": false}, Failure: prepared.Failure}
	}
	start := wire.Start{Run: facts, Parent: f.Run.ID, Input: prepared.Input, Plan: prepared.Plan}
	ctx := workflow.WithChildOptions(f.uncancellable().ctx, workflow.ChildWorkflowOptions{
		WorkflowID:            d.ID,
		WorkflowIDReusePolicy: enumspb.WORKFLOW_ID_REUSE_POLICY_REJECT_DUPLICATE,
		ParentClosePolicy:     enumspb.PARENT_CLOSE_POLICY_ABANDON,
		StaticSummary:         d.Workflow,
		TypedSearchAttributes: facts.Attributes(f.searchable()),
	})
	execution := workflow.ExecuteChildWorkflow(ctx, wire.RunWorkflow, start).GetChildWorkflowExecution()
	f.awaitWork(execution.IsReady)
	err := execution.Get(ctx, nil)
	if err == nil {
		f.pending.Started = append(f.pending.Started, start.Record())
	} else if !temporal.IsWorkflowExecutionAlreadyStartedError(err) {
		return failed(wire.Fail(wire.Unavailable, "run_not_started", "Temporal did not start run {run}: {cause}", d.ID, err))
	}
	return outcome{Value: value.Object{"id": d.ID, "started": err == nil}}
}

// detachedID is the id of a run whose step gives it none.
func (f frame) detachedID(name string, input value.Object) string {
	return name + "-" + value.Hash(f.Run.ID, f.path, input)[:12]
}

// detachesOnTodaysPlan is false only in the replay of a step that release 1 has run.
// The path is part of the change's id, since Temporal keeps one answer for each id.
func (f frame) detachesOnTodaysPlan() bool {
	return !f.onEngine1() || workflow.GetVersion(f.ctx, "detach/"+f.path, workflow.DefaultVersion, 1) == 1
}

func (f frame) onTodaysPlan(d wire.Detaching) wire.Detached { return local(f, wire.PrepareDetached, d) }

// onOwnPlan is how release 1 prepared a detached run.
func (f frame) onOwnPlan(d wire.Detaching) wire.Detached {
	if local(f, wire.RunExists, d.ID) {
		return wire.Detached{}
	}
	return wire.Detached{Input: d.Input, Plan: f.Plan.For(d.Workflow)}
}
