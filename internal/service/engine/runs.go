package engine

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"

	enumspb "go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/service/people"
	"github.com/bridle/bridle/internal/storage/store"
)

// Start begins a run, unless one with the id exists; then it returns that.
func (r *Runner) Start(ctx context.Context, by people.Person, request api.StartRequest) (run wire.Run, started bool, _ error) {
	if err := by.Can(people.StartRuns); err != nil {
		return run, false, err
	}
	id := cmp.Or(request.ID, request.Workflow+"-"+strings.ToLower(rand.Text()[:10]))
	run, err := r.store.Run(ctx, id)
	if err == nil && run.Workflow != request.Workflow {
		return run, false, wire.Fail(wire.Conflict, "run_id_taken", "the id {id} is that of a run of {workflow}; choose another", id, run.Workflow)
	}
	if !errors.Is(err, store.ErrNotFound) {
		return run, false, err
	}
	start, err := r.prepare(wire.RunFacts{ID: id, Workflow: request.Workflow, StartedBy: by.Name, StartedAt: time.Now().UTC(), RandomID: request.ID == ""}, request.Input)
	if err != nil {
		return run, false, err
	}
	if failure := wire.CheckRunID(id); failure != nil {
		return run, false, failure
	}
	started, err = r.execute(ctx, start, enumspb.WORKFLOW_ID_REUSE_POLICY_REJECT_DUPLICATE)
	if err != nil {
		return run, false, err
	}
	run, err = r.recorded(ctx, id)
	return run, started, err
}

// recorded waits for a run that Temporal has. If another has started it, they or the run itself will record it.
func (r *Runner) recorded(ctx context.Context, id string) (wire.Run, error) {
	for began := time.Now(); time.Since(began) < 15*time.Second && ctx.Err() == nil; time.Sleep(50 * time.Millisecond) {
		if run, err := r.store.Run(ctx, id); !errors.Is(err, store.ErrNotFound) {
			return run, err
		}
	}
	return wire.Run{}, wire.Fail(wire.Conflict, "id_taken_in_temporal", "Temporal has a workflow with the id {id}, which is not a run of this store; choose another id", id)
}

func (r *Runner) prepare(facts wire.RunFacts, input value.Object) (wire.Start, error) {
	project := r.project.Refresh()
	workflow, err := api.Find(CatalogOf(project).Workflows, "workflow", facts.Workflow)
	if err != nil {
		return wire.Start{}, err
	}
	input, err = workflow.Input.FitObject(input)
	if err != nil {
		return wire.Start{}, wire.Fail(wire.Invalid, "input_unfit", "the input does not fit workflow {workflow}: {cause}", workflow.Name, err).Expecting(workflow.Input)
	}
	return wire.Start{Run: facts, Input: input, Plan: project.Plan(workflow.Name)}, nil
}

// execute starts a run in Temporal first: a run that is there records itself, should this process die.
func (r *Runner) execute(ctx context.Context, start wire.Start, reuse enumspb.WorkflowIdReusePolicy) (started bool, err error) {
	_, err = r.temporal.ExecuteWorkflow(ctx, client.StartWorkflowOptions{
		ID: start.Run.ID, TaskQueue: wire.TaskQueue, StaticSummary: start.Run.Workflow, EnableEagerStart: true,
		WorkflowIDReusePolicy: reuse, WorkflowExecutionErrorWhenAlreadyStarted: true, TypedSearchAttributes: start.Run.Attributes(r.searchable),
	}, wire.RunWorkflow, start)
	if _, exists := errors.AsType[*serviceerror.WorkflowExecutionAlreadyStarted](err); exists {
		return false, nil
	} else if err != nil {
		return false, fmt.Errorf("start run %s: %w", start.Run.ID, err)
	}
	return true, r.store.Begin(ctx, start.Record())
}

// Cancel asks a run to stop. It settles its writes first, and undoes them if its definition says so and the request allows.
func (r *Runner) Cancel(ctx context.Context, by people.Person, id string, request api.CancelRequest) (wire.Run, error) {
	if err := by.Can(people.OperateRuns); err != nil {
		return wire.Run{}, err
	}
	run, err := r.records.Run(ctx, id)
	if err != nil || run.Status == wire.RunCancelled {
		return run, err
	}
	if err := api.CheckCancel(run); err != nil {
		return run, err
	}
	if err := r.records.AskToStop(ctx, by, id, request); err != nil {
		return run, err
	}
	if _, err := r.settled(ctx, id); err != nil {
		return run, err
	}
	if err := r.cancel(ctx, id); err != nil {
		return run, err
	}
	run, err = r.records.Run(ctx, id)
	return run, cmp.Or(err, api.CheckCancelledInTime(run))
}

func (r *Runner) cancel(ctx context.Context, id string) error {
	err := r.temporal.CancelWorkflow(ctx, id, "")
	if err == nil || gone(err) {
		return r.reconcile(ctx, id)
	}
	return err
}

func gone(err error) bool {
	_, ok := errors.AsType[*serviceerror.NotFound](err)
	return ok
}
