package engine

import (
	"context"
	"sync"

	"go.temporal.io/sdk/client"
	"golang.org/x/sync/semaphore"
)

// updatesAtOnce stays under the ten that Temporal lets an execution have in flight, with room for a second worker.
// Past ten it refuses, drops the work that it had begun, and leaves the client to try again for a minute.
const updatesAtOnce = 5

// update returns once an execution has handled the update. Many for one execution take turns.
func (r *Runner) update(ctx context.Context, execution, name string, argument any) error {
	queue, leave := r.updates.join(execution)
	defer leave()
	if err := queue.Acquire(ctx, 1); err != nil {
		return err
	}
	defer queue.Release(1)
	update, err := r.temporal.UpdateWorkflow(ctx, client.UpdateWorkflowOptions{
		WorkflowID: execution, UpdateName: name, Args: []any{argument}, WaitForStage: client.WorkflowUpdateStageCompleted,
	})
	if err != nil {
		return err
	}
	return update.Get(ctx, nil)
}

// updateQueues has a queue for each execution that is being updated.
type updateQueues struct {
	mu          sync.Mutex
	byExecution map[string]*updateQueue
}

type updateQueue struct {
	*semaphore.Weighted
	members int
}

func (q *updateQueues) join(execution string) (_ *updateQueue, leave func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	queue := q.byExecution[execution]
	if queue == nil {
		queue = &updateQueue{Weighted: semaphore.NewWeighted(updatesAtOnce)}
		q.byExecution[execution] = queue
	}
	queue.members++
	return queue, func() {
		q.mu.Lock()
		defer q.mu.Unlock()
		queue.members--
		if queue.members == 0 {
			delete(q.byExecution, execution)
		}
	}
}
