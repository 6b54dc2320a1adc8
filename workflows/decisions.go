package workflows

import (
	"fmt"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
)

func (x *execution) acceptDecisions(ctx workflow.Context) {
	must(workflow.SetUpdateHandlerWithOptions(ctx, wire.DecideUpdate, x.takeDecision, workflow.UpdateHandlerOptions{
		Validator: func(d wire.Decision) error {
			_, err := x.fitDecision(d, message.Message.String) // a validator must add nothing to the history
			return err
		},
	}))
}

func (x *execution) fitDecision(d wire.Decision, word func(message.Message) string) (wire.Decision, error) {
	t := x.tasks[d.Task]
	if t == nil {
		return d, temporal.NewApplicationError(fmt.Sprintf("task %s is no longer open", d.Task), wire.TaskClosed)
	}
	d, failure := t.Fit(d, word)
	if failure != nil {
		return d, refusal(failure)
	}
	return d, nil
}

func refusal(failure *wire.Failure) error {
	return temporal.NewApplicationError(failure.Message, string(failure.Kind), failure)
}

func (x *execution) takeDecision(ctx workflow.Context, given wire.Decision) error {
	d, err := x.fitDecision(given, frame{execution: x, ctx: ctx}.word)
	if err != nil {
		return err
	}
	t := x.tasks[d.Task]
	f := t.frame.in(ctx)
	if t.vet != nil {
		if failure := t.vet(f, d); failure != nil {
			stays := wire.Fail(wire.Invalid, "task_stays_open", "task {task} stays open: {cause}", t.ID, failure)
			stays.Cause = failure
			return refusal(stays)
		}
		if _, err := x.fitDecision(d, f.word); err != nil { // it may have ended meanwhile
			return err
		}
	}
	t.take(d)
	f.sync()
	return nil
}
