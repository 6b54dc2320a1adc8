package activities

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"go.temporal.io/sdk/temporal"

	"github.com/bridle/bridle/internal/language/compiler"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/storage/store"
)

// prepare turns a call of a hand-written workflow into the start of a run.
func (a *Activities) prepare(ctx context.Context, c wire.GoStep) (wire.Start, error) {
	compiled, err := a.setup.Load().planOf(c)
	if _, exact := c.Exact.(json.Number); !exact {
		err = errors.New("the worker's client would round numbers; give it activities.DataConverter")
	}
	if failure := wire.CheckRunID(c.Run.ID); failure != nil && err == nil {
		err = failure
	}
	if err != nil {
		return wire.Start{}, temporal.NewNonRetryableApplicationError(err.Error(), string(wire.Invalid), nil)
	}
	start := wire.Start{Run: c.Run, Parent: c.Run.Host, Input: c.Input, Plan: compiled}
	if earlier, err := a.store.Run(ctx, c.Run.ID); err == nil {
		start.Round = earlier.Round + 1
	} else if !errors.Is(err, store.ErrNotFound) {
		return start, err
	}
	agents, err := a.store.Runs(ctx, api.RunFilter{Parent: c.Run.Host, Workflow: wire.GoAgent, Limit: 1})
	start.Run.UsedModel = len(agents) > 0
	return start, err
}

// planOf compiles a step as part of the project, so that it passes the same check as any other.
func (s *setup) planOf(c wire.GoStep) (*plan.Plan, error) {
	if known, ok := s.plans.Load(c.Step); ok {
		return known.(*plan.Plan), nil
	}
	const workflow = "name: %s\ninput: {goal: string, data: object}\nsteps: [%s]\nresult: ${steps.step}"
	loaded, err := s.source.With("workflows/"+c.Run.Workflow+".yaml", fmt.Sprintf(workflow, c.Run.Workflow, c.Step))
	if err != nil {
		return nil, err
	}
	compiled := compiler.ProjectOf(loaded).Plan(c.Run.Workflow).WithoutPausing() // the Go workflow gets the error
	s.plans.Store(c.Step, compiled)
	return compiled, nil
}

// prepareDetached gives a run that another starts the definitions of today.
func (a *Activities) prepareDetached(ctx context.Context, d wire.Detaching) (wire.Detached, error) {
	exists, err := a.store.RunExists(ctx, d.ID)
	if exists || err != nil {
		return wire.Detached{}, err
	}
	project := a.setup.Load()
	workflow := project.Workflows[d.Workflow]
	if workflow == nil {
		return wire.Detached{Failure: wire.Fail(wire.NotFound, "detached_workflow_gone",
			"run {run} was not started, since the project no longer has a workflow {workflow}; put it back, or change the step", d.ID, d.Workflow)}, nil
	}
	input, misfit := workflow.Input.FitObject(d.Input)
	if misfit != nil {
		return wire.Detached{Failure: wire.Fail(wire.Invalid, "detached_input_unfit",
			"run {run} was not started, since the input does not fit workflow {workflow} as it is today: {cause}", d.ID, d.Workflow, misfit)}, nil
	}
	return wire.Detached{Input: input, Plan: project.Plan(d.Workflow)}, nil
}
