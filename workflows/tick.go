package workflows

import (
	"time"

	"go.temporal.io/sdk/workflow"

	"github.com/bridle/bridle/internal/protocol/wire"
)

// tick is what a Temporal schedule starts. A schedule's arguments are fixed, and a run's plan must be today's.
func tick(ctx workflow.Context, schedule string) error {
	options := durableRecord
	options.ScheduleToCloseTimeout = time.Hour // or it would hold up the ticks after it
	due := wire.Tick{Schedule: schedule, ID: workflow.GetInfo(ctx).WorkflowExecution.ID}
	return workflow.ExecuteActivity(workflow.WithActivityOptions(ctx, options), string(wire.Fire), due).Get(ctx, nil)
}
