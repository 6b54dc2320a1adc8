package engine

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"

	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/log"
	"go.temporal.io/sdk/worker"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/protocol/codec"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/workflows"
)

// cachedRuns is how many executions stay in memory. Any other is replayed from its history when it wakes.
const cachedRuns = 500

var limitCache = sync.OnceFunc(func() { worker.SetStickyWorkflowCacheSize(cachedRuns) })

// Serve connects to Temporal and moves runs on until Close.
func (e *Engine) Serve(ctx context.Context, options client.Options) (err error) {
	limitCache()
	options.DataConverter, options.Logger, options.WorkerHeartbeatInterval = codec.Converter(e.store), log.NewStructuredLogger(e.log), -1
	if e.temporal, err = client.DialContext(ctx, options); err != nil {
		return fmt.Errorf("cannot reach Temporal at %s: %w", options.HostPort, err)
	}
	e.searchable = e.registerAttributes(ctx, cmp.Or(options.Namespace, client.DefaultNamespace))
	w := worker.New(e.temporal, wire.TaskQueue, worker.Options{
		WorkerStopTimeout: e.longestWrite() + wire.MaxQueueing,
		// By default, heartbeats are held back until a fifth of their timeout is left.
		MaxHeartbeatThrottleInterval: time.Second,
		// Checking a large value, or storing it as a blob, can take over the default second.
		DeadlockDetectionTimeout: time.Minute,
	})
	workflows.Register(w)
	e.activities.Register(w)
	e.models.Register(w)
	wire.Fire.Register(w, e.fire)
	s := &sweeper{Engine: e}
	s.sweep(ctx) // first, so that a run which was asked to stop takes no other step
	if err := w.Start(); err != nil {
		e.temporal.Close()
		return fmt.Errorf("start the worker: %w", err)
	}

	background, cancel := context.WithCancel(context.WithoutCancel(ctx))
	var sweeping sync.WaitGroup
	sweeping.Go(func() { s.keepSweeping(background) })
	e.stop = func() {
		cancel()
		sweeping.Wait()
		w.Stop()
		e.temporal.Close()
	}
	return nil
}

func (e *Engine) longestWrite() time.Duration {
	var longest time.Duration
	project, _ := e.Project()
	for _, tool := range project.Tools {
		if tool.Effect == plan.Write {
			longest = max(longest, tool.Timeout.Std())
		}
	}
	return longest
}
