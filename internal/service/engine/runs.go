package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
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

func (r *Runner) start(ctx context.Context, by people.Person, request api.StartRequest) (run wire.Run, started bool, _ error) {
	id := request.ID
	run, err := r.store.Run(ctx, id)
	if err == nil && run.Workflow != request.Workflow {
		return run, false, wire.Fail(wire.Conflict, "run_id_taken", "the id {id} is that of a run of {workflow}; choose another", id, run.Workflow)
	}
	if !errors.Is(err, store.ErrNotFound) {
		return run, false, err
	}
	start, err := r.prepare(wire.RunFacts{ID: id, Workflow: request.Workflow, StartedBy: by.Name, StartedAt: time.Now().UTC(), RandomID: request.RandomID}, request.Input)
	if err != nil {
		return run, false, err
	}
	if failure := wire.CheckRunID(id); failure != nil {
		return run, false, failure
	}
	started, err = r.execute(ctx, start, enumspb.WORKFLOW_ID_REUSE_POLICY_REJECT_DUPLICATE)
	switch {
	case started:
		return r.justStarted(ctx, start, err), true, nil
	case err != nil:
		r.log.ErrorContext(ctx, "a run may or may not have started", "run", id, "error", err)
		return run, false, api.MayHaveStarted(id, err)
	default:
		run, err = r.recorded(ctx, id)
		return run, false, err
	}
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
	start.Watched = r.worker != nil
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

func (r *Runner) stop(ctx context.Context, by people.Person, id string, request api.CancelRequest) (wire.Run, error) {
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
