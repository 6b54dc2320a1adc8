package workflows

import (
	"cmp"
	"fmt"

	"go.temporal.io/sdk/workflow"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// A report is what a child execution tells its parent. It completes with one
// even if it fails or is cancelled, since its writes must not be lost.
type report struct {
	outcome
	Effects   []wire.Effect `json:"effects,omitempty"`
	Left      []wire.RowID  `json:"left,omitempty"`
	UsedModel bool          `json:"used_model,omitempty"`
	Deciders  wire.Deciders `json:"deciders,omitempty"`
}

func (f frame) report(out outcome) report {
	f.beginEnding()
	f.withdrawCarried("")
	f.sync()
	f.close()
	return report{out, f.Effects, f.Left, f.Run.UsedModel, f.Run.Deciders}
}

// child has a job done by another execution of this run.
func (f frame) child(name string, job any, handed wire.Carried) outcome {
	if stopped := f.stopped(); stopped != nil {
		f.takeBack(handed)
		return failed(stopped)
	}
	f.children++
	p := part{
		Run: f.Run, Round: f.Round, Leg: f.Leg, Moved: f.Moved, Plan: f.Plan, Name: fmt.Sprintf("%s/%s#%d", f.Name, f.path, f.children),
		Step: f.path, Due: f.due, BestBy: f.bestBy, Proxy: f.proxy, Pauses: f.Pauses, Catchers: f.catchersForChild(), Carried: handed,
	}
	child, heard := f.track(handed)
	defer heard()
	// The child counts as busy from before it starts until this execution has heard of its end.
	markBusy := func() {
		f.pending.Busy = append(f.pending.Busy, p.Name)
		f.sync()
	}
	markBusy()
	ctx, cancel := workflow.NewDisconnectedContext(f.ctx)
	ctx = workflow.WithChildOptions(ctx, workflow.ChildWorkflowOptions{WaitForCancellation: true, StaticSummary: f.summary(), TypedSearchAttributes: f.Run.Attributes(f.searchable())})
	future := workflow.ExecuteChildWorkflow(ctx, name, p, job)
	workflow.Go(f.background, func(ctx workflow.Context) {
		var started workflow.Execution
		_ = future.GetChildWorkflowExecution().Get(ctx, &started) // one that did not start has no id
		child.Execution = started.ID
	})
	if !f.await(wait{until: future.IsReady}) {
		f.awaitWork(future.GetChildWorkflowExecution().IsReady)
		markBusy()
		cancel()
		f.uncancellable().await(wait{until: future.IsReady})
	}
	f.pending.Ended, f.urgent = append(f.pending.Ended, p.Name), true

	if err := future.Get(ctx, nil); err != nil {
		return failed(wire.Fail(wire.Terminated, "part_terminated", "a part of the run was ended in Temporal: {cause}", err))
	}
	var r report
	must(future.Get(ctx, &r))
	f.Effects, f.Left, f.Run.UsedModel = append(f.Effects, r.Effects...), append(f.Left, r.Left...), f.Run.UsedModel || r.UsedModel
	f.Run.Deciders = f.Run.Deciders.And(r.Deciders)
	f.checkpoint.Effects = append(f.checkpoint.Effects, r.Effects...)
	return r.outcome
}

func (f frame) searchable() bool { return wire.HasAttributes(workflow.GetTypedSearchAttributes(f.ctx)) }

type subWorkflowJob struct {
	Name  string       `json:"name"`
	Input value.Object `json:"input"`
}

func runSubWorkflow(ctx workflow.Context, p part, job subWorkflowJob) (report, error) {
	f := begin(ctx, p)
	out := f.workflow(p.Plan.Workflows[job.Name], job.Input)
	f.pending.Checkpoints = f.allCheckpoints()
	return f.report(out), nil
}

func (f frame) otherWorkflow(step *plan.Step) outcome {
	e, name := f.opening(), step.Workflow.Name
	given, id := e.object(step.With), e.text(step.Workflow.ID)
	input, err := f.Plan.Workflows[name].Input.FitObject(given)
	switch {
	case e.failure != nil:
		return failed(e.failure)
	case step.Workflow.Detach && f.detachesOnTodaysPlan():
		if err != nil {
			input = given // today's definition may take it
		}
		return f.detach(wire.Detaching{ID: cmp.Or(id, f.detachedID(name, input)), Workflow: name, Input: given}, f.onTodaysPlan)
	case err != nil:
		return failed(wire.Fail(wire.Invalid, "input_unfit", "the input does not fit workflow {workflow}: {cause}", name, err))
	case step.Workflow.Detach:
		return f.detach(wire.Detaching{ID: cmp.Or(id, f.detachedID(name, input)), Workflow: name, Input: input}, f.onOwnPlan)
	default:
		f.checkpoint.asked = []any{name}
		if f.Plan.Workflows[name].Input.Marks() != nil { // so that its values are known, and their copies can be hidden
			f.log(wire.Entry{Kind: wire.EntryInput, Args: input})
		}
		return f.child(subWorkflow, subWorkflowJob{name, input}, f.carriedFor(func(path string) bool {
			return path != f.path && plan.Within(path, f.path) && !plan.Within(path, f.at(plan.OnError).path)
		}))
	}
}
