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

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/storage/store"
)

// Start begins a run, unless one with the id exists; then it returns that.
func (e *Engine) Start(ctx context.Context, request api.StartRequest, by string) (run wire.Run, started bool, err error) {
	id := cmp.Or(request.ID, request.Workflow+"-"+strings.ToLower(rand.Text()[:10]))
	if run, err = e.store.Run(ctx, id); err == nil && run.Workflow != request.Workflow {
		return run, false, wire.Failf(wire.Conflict, "the id %s is that of a run of %s; choose another", id, run.Workflow)
	} else if !errors.Is(err, store.ErrNotFound) {
		return run, false, err
	}
	start, err := e.prepare(wire.RunFacts{ID: id, Workflow: request.Workflow, StartedBy: by, StartedAt: time.Now().UTC()}, request.Input)
	if err != nil {
		return run, false, err
	}
	if err := wire.CheckRunID(id); err != nil {
		return run, false, wire.Failf(wire.Invalid, "%v", err)
	}
	if started, err = e.execute(ctx, start, enumspb.WORKFLOW_ID_REUSE_POLICY_REJECT_DUPLICATE); err != nil {
		return run, false, err
	}
	run, err = e.recorded(ctx, id)
	return run, started, err
}

// recorded waits for a run that Temporal has. If another has started it, they or the run itself will record it.
func (e *Engine) recorded(ctx context.Context, id string) (wire.Run, error) {
	for began := time.Now(); time.Since(began) < 15*time.Second && ctx.Err() == nil; time.Sleep(50 * time.Millisecond) {
		if run, err := e.store.Run(ctx, id); !errors.Is(err, store.ErrNotFound) {
			return run, err
		}
	}
	return wire.Run{}, wire.Failf(wire.Conflict, "Temporal has a workflow with the id %s, which is not a run of this store; choose another id", id)
}

func (e *Engine) prepare(facts wire.RunFacts, input value.Object) (wire.Start, error) {
	project, _ := e.Project()
	workflow, err := api.Find(catalogOf(project).Workflows, "workflow", facts.Workflow)
	if err != nil {
		return wire.Start{}, err
	}
	if input, err = workflow.Input.FitObject(input); err != nil {
		return wire.Start{}, wire.Failf(wire.Invalid, "the input does not fit workflow %s: %v; it should look like %s", workflow.Name, err, workflow.Input.Sketch())
	}
	return wire.Start{Run: facts, Input: input, Plan: project.Plan(workflow.Name)}, nil
}

// execute starts a run in Temporal first: a run that is there records itself, should this process die.
func (e *Engine) execute(ctx context.Context, start wire.Start, reuse enumspb.WorkflowIdReusePolicy) (started bool, err error) {
	_, err = e.temporal.ExecuteWorkflow(ctx, client.StartWorkflowOptions{
		ID: start.Run.ID, TaskQueue: wire.TaskQueue, StaticSummary: start.Run.Workflow, EnableEagerStart: true,
		WorkflowIDReusePolicy: reuse, WorkflowExecutionErrorWhenAlreadyStarted: true, TypedSearchAttributes: start.Run.Attributes(e.searchable),
	}, wire.RunWorkflow, start)
	if _, exists := errors.AsType[*serviceerror.WorkflowExecutionAlreadyStarted](err); exists {
		return false, nil
	} else if err != nil {
		return false, fmt.Errorf("start run %s: %w", start.Run.ID, err)
	}
	return true, e.store.Begin(ctx, start.Record())
}

// Retry starts a failed or cancelled run again, on today's definitions. It keeps
// its id, so the ledger knows the writes that it has already made.
func (e *Engine) Retry(ctx context.Context, id, by string) (wire.Run, error) {
	run, err := e.Run(ctx, id)
	if err != nil {
		return run, err
	}
	if run.Status != wire.RunFailed && run.Status != wire.RunCancelled {
		return run, wire.Failf(wire.Conflict, "run %s is %s; only a failed or cancelled run can be retried", id, run.Status)
	}
	start, err := e.prepare(wire.RunFacts{ID: id, Workflow: run.Workflow, StartedBy: run.StartedBy, StartedAt: run.StartedAt, UsedModel: run.FromModel}, run.Input)
	if err != nil {
		return run, err
	}
	start.Round, start.Parent = run.Round+1, run.Parent

	// A run records its end just before Temporal closes it.
	closing, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	if _ = e.temporal.GetWorkflow(closing, id, "").Get(closing, nil); closing.Err() != nil {
		return run, wire.Failf(wire.Conflict, "run %s is still open in Temporal; try again", id)
	}
	if _, err := e.execute(ctx, start, enumspb.WORKFLOW_ID_REUSE_POLICY_ALLOW_DUPLICATE_FAILED_ONLY); err != nil {
		return run, err
	}
	if err := e.store.AddEntry(ctx, id, decided(by, "retried")); err != nil {
		return run, err
	}
	return e.Run(ctx, id)
}

// Cancel asks a run to stop. It settles its writes first, and undoes them if its definition says so.
func (e *Engine) Cancel(ctx context.Context, id, by string) (wire.Run, error) {
	run, err := e.Run(ctx, id)
	if err != nil || run.Status == wire.RunCancelled {
		return run, err
	}
	if run.Status.Ended() {
		return run, wire.Failf(wire.Conflict, "run %s has already %s", id, run.Status)
	}
	if err := errors.Join(e.AskToStop(ctx, id, by), e.cancel(ctx, id)); err != nil {
		return run, err
	}
	return e.Run(ctx, id)
}

// AskToStop is the half of Cancel that needs no Temporal. Serve does the rest before any run moves.
func (e *Engine) AskToStop(ctx context.Context, id, by string) error {
	return e.store.Cancelling(ctx, id, decided(by, "cancelled"))
}

func decided(by, what string) wire.Entry {
	return wire.Entry{ID: rand.Text(), At: time.Now().UTC(), Kind: wire.EntryDecision, By: by, Text: what + " by " + by}
}

func (e *Engine) cancel(ctx context.Context, id string) error {
	err := e.temporal.CancelWorkflow(ctx, id, "")
	if err == nil || gone(err) {
		return e.reconcile(ctx, id)
	}
	return err
}

func gone(err error) bool {
	_, ok := errors.AsType[*serviceerror.NotFound](err)
	return ok
}

// Run returns a run as it stands.
func (e *Engine) Run(ctx context.Context, id string) (wire.Run, error) {
	run, err := e.store.Run(ctx, id)
	if errors.Is(err, store.ErrNotFound) {
		return run, wire.Failf(wire.NotFound, "there is no run %q; `starter list` shows the runs", id)
	}
	return run, err
}

// Follow returns a run once it has nothing to do, or when the time is up.
func (e *Engine) Follow(ctx context.Context, id string, atMost time.Duration) (wire.Run, error) {
	// Polling the store also sees what other workers do.
	for began := time.Now(); time.Since(began) < atMost && ctx.Err() == nil; {
		if running, err := e.store.IsRunning(ctx, id); err != nil || !running {
			break
		}
		select {
		case <-time.After(min(3*time.Millisecond+time.Since(began)/8, 250*time.Millisecond)):
		case <-ctx.Done():
		}
	}
	return e.Run(ctx, id)
}

// Timeline returns a run's journal.
func (e *Engine) Timeline(ctx context.Context, id string) ([]wire.Entry, error) {
	return e.store.Timeline(ctx, id)
}

// Outline returns the shape of the workflow that a run began with.
func (e *Engine) Outline(ctx context.Context, id string) ([]plan.Shape, error) {
	return e.store.Outline(ctx, id)
}

// Runs returns the newest runs that fit, oldest first.
func (e *Engine) Runs(ctx context.Context, filter api.RunFilter) ([]wire.Run, error) {
	return e.store.Runs(ctx, filter)
}
