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
	compiled := compiler.ProjectOf(loaded).Plan(c.Run.Workflow)
	s.plans.Store(c.Step, compiled)
	return compiled, nil
}
