package workflows

import (
	"time"

	"go.temporal.io/sdk/workflow"

	"github.com/bridle/bridle/internal/protocol/wire"
)

const longestTickPause = time.Minute

// tick is what a Temporal schedule starts. A schedule's arguments are fixed, and a run's plan must be today's.
// Temporal drops the times that pass while a tick is open, so at most one is ever put off.
func tick(ctx workflow.Context, schedule string) error {
	options := durableRecord
	options.ScheduleToCloseTimeout = time.Hour // or it would hold up the ticks after it
	info := workflow.GetInfo(ctx)
	due := wire.Tick{Schedule: schedule, ID: info.WorkflowExecution.ID}
	for pause := time.Second; !info.GetContinueAsNewSuggested(); pause = min(2*pause, longestTickPause) {
		var fired wire.Fired
		err := workflow.ExecuteActivity(workflow.WithActivityOptions(ctx, options), string(wire.Fire), due).Get(ctx, &fired)
		if err != nil || !fired.PutOff {
			return err
		}
		if err := workflow.Sleep(ctx, pause); err != nil {
			return err
		}
	}
	return workflow.NewContinueAsNewError(ctx, wire.TickWorkflow, schedule)
}
