package engine

import (
	"context"
	"sync"

	"golang.org/x/sync/semaphore"
)

// turns lets a few at once work on the same thing, and has the others wait in order.
type turns struct {
	atOnce int64

	mu     sync.Mutex
	queues map[string]*queue
}

type queue struct {
	*semaphore.Weighted
	members int
}

func newTurns(atOnce int64) *turns { return &turns{atOnce: atOnce, queues: map[string]*queue{}} }

// take waits for a turn, which lasts until the result is called.
func (t *turns) take(ctx context.Context, name string) (done func(), _ error) {
	q := t.join(name)
	if err := q.Acquire(ctx, 1); err != nil {
		t.leave(name)
		return nil, err
	}
	return func() {
		q.Release(1)
		t.leave(name)
	}, nil
}

func (t *turns) join(name string) *queue {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.queues[name] == nil {
		t.queues[name] = &queue{Weighted: semaphore.NewWeighted(t.atOnce)}
	}
	t.queues[name].members++
	return t.queues[name]
}

func (t *turns) leave(name string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.queues[name].members--
	if t.queues[name].members == 0 {
		delete(t.queues, name)
	}
}
