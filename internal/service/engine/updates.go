package engine

import (
	"context"

	"go.temporal.io/sdk/client"
)

// updatesAtOnce stays under the ten that Temporal lets an execution have in flight, with room for a second worker.
// Past ten it refuses, drops the work that it had begun, and leaves the client to try again for a minute.
const updatesAtOnce = 5

// update returns once an execution has handled the update. Many for one execution take turns.
func (r *Runner) update(ctx context.Context, execution, name string, argument any) error {
	done, err := r.updates.take(ctx, execution)
	if err != nil {
		return err
	}
	defer done()
	update, err := r.temporal.UpdateWorkflow(ctx, client.UpdateWorkflowOptions{
		WorkflowID: execution, UpdateName: name, Args: []any{argument}, WaitForStage: client.WorkflowUpdateStageCompleted,
	})
	if err != nil {
		return err
	}
	return update.Get(ctx, nil)
}
