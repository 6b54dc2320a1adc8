package workflows

import (
	"fmt"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/bridle/bridle/internal/protocol/wire"
)

func (x *execution) acceptDecisions(ctx workflow.Context) {
	must(workflow.SetUpdateHandlerWithOptions(ctx, wire.DecideUpdate, x.takeDecision, workflow.UpdateHandlerOptions{
		Validator: func(d wire.Decision) error {
			_, _, err := x.fitDecision(d)
			return err
		},
	}))
}

func (x *execution) fitDecision(d wire.Decision) (*openTask, wire.Decision, error) {
	t := x.tasks[d.Task]
	if t == nil {
		return nil, d, temporal.NewApplicationError(fmt.Sprintf("task %s is no longer open", d.Task), wire.TaskClosed)
	}
	d, refusal := t.Fit(d)
	if refusal != nil {
		return nil, d, temporal.NewApplicationError(refusal.Message, string(refusal.Kind))
	}
	return t, d, nil
}

func (x *execution) takeDecision(ctx workflow.Context, given wire.Decision) error {
	t, d, err := x.fitDecision(given)
	if err != nil {
		return err
	}
	f := t.frame.in(ctx)
	if t.vet != nil {
		if refusal := t.vet(f, d); refusal != nil {
			return temporal.NewApplicationError(fmt.Sprintf("task %s stays open: %s", t.ID, refusal.Message), string(wire.Invalid))
		}
		if _, _, err := x.fitDecision(given); err != nil { // it may have ended meanwhile
			return err
		}
	}
	t.take(d)
	f.sync()
	return nil
}
