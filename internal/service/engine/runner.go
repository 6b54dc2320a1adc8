package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/log"
	"go.temporal.io/sdk/worker"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/protocol/codec"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/storage/crashes"
	"github.com/bridle/bridle/internal/storage/store"
	"github.com/bridle/bridle/workflows"
)

// cachedRuns is how many executions stay in memory. Any other is replayed from its history when it wakes.
const cachedRuns = 500

// unbounded stands for no limit, since the SDK takes zero for its default.
const unbounded = 1_000_000

var limitCache = sync.OnceFunc(func() { worker.SetStickyWorkflowCacheSize(cachedRuns) })

// Runner moves runs on.
type Runner struct {
	records *Records
	project *Project
	store   *store.Store
	log     *slog.Logger

	temporal  client.Client
	namespace string
	worker    worker.Worker
	crashes   *crashes.Watch
	// searchable is set if Temporal knows Bridle's search attributes.
	searchable bool
	// updates are taken in turns by execution, and moves by run.
	updates, moves *turns

	stopBackground       context.CancelFunc
	background, closings sync.WaitGroup
}

// Runner returns one that only passes requests on to Temporal. Serve makes one that also does the work.
func (p *Project) Runner(temporal client.Client) *Runner {
	return &Runner{
		records: p.records, project: p, store: p.records.store, log: p.log, temporal: temporal,
		updates: newTurns(updatesAtOnce), moves: newTurns(1),
	}
}

func (p *Project) dial(ctx context.Context, options client.Options) (*Runner, error) {
	converter := codec.Converter
	if p.records.embedded {
		converter = codec.PackingConverter
	}
	options.DataConverter, options.Logger, options.WorkerHeartbeatInterval = converter(p.records.store), log.NewStructuredLogger(p.log), -1
	temporal, err := client.DialContext(ctx, options)
	if err != nil {
		return nil, fmt.Errorf("cannot reach Temporal at %s: %w", options.HostPort, err)
	}
	r := p.Runner(temporal)
	r.namespace = cmp.Or(options.Namespace, client.DefaultNamespace)
	r.searchable = r.registerAttributes(ctx)
	return r, nil
}

// Serve connects to Temporal and moves runs on until Close.
func (p *Project) Serve(ctx context.Context, options client.Options) (*Runner, error) {
	limitCache()
	r, err := p.dial(ctx, options)
	if err != nil {
		return nil, err
	}
	r.crashes, err = p.records.watchCrashes(ctx)
	if err != nil {
		r.temporal.Close()
		return nil, err
	}
	r.worker = worker.New(r.temporal, wire.TaskQueue, worker.Options{
		BackgroundActivityContext: r.crashes.Context(context.Background()),
		// Each connection bounds its own calls. With a bound on all, the ledger and the journal would queue behind one that hangs.
		MaxConcurrentActivityExecutionSize: unbounded, MaxConcurrentLocalActivityExecutionSize: unbounded,
		WorkerStopTimeout: longestWrite(p.Current().Project) + wire.MaxQueueing,
		// By default, heartbeats are held back until a fifth of their timeout is left.
		MaxHeartbeatThrottleInterval: time.Second,
		// Checking a large value, or storing it as a blob, can take over the default second.
		DeadlockDetectionTimeout: time.Minute,
	})
	workflows.Register(r.worker)
	p.activities.Register(r.worker)
	p.models.Register(r.worker)
	wire.Fire.Register(r.worker, r.fire)
	wire.AwaitClose.Register(r.worker, r.awaitClose)

	s := &sweeper{Runner: r}
	s.sweep(ctx) // first, so that a run which was asked to stop takes no other step
	if err := r.worker.Start(); err != nil {
		r.temporal.Close()
		return nil, errors.Join(fmt.Errorf("start the worker: %w", err), r.crashes.Close())
	}
	background, stop := context.WithCancel(context.WithoutCancel(ctx))
	r.stopBackground = stop
	r.background.Go(func() { s.keepSweeping(background) })
	r.background.Go(func() { r.keepRetention(background) })
	r.background.Go(func() { p.Watch(background) })
	return r, nil
}

// Close ends what Serve has begun. It lets writes in flight finish.
func (r *Runner) Close() error {
	r.stopBackground()
	r.background.Wait()
	r.worker.Stop()
	r.closings.Wait()
	r.temporal.Close()
	return r.crashes.Close()
}

func longestWrite(project *plan.Project) time.Duration {
	var longest time.Duration
	for _, tool := range project.Tools {
		if tool.Effect == plan.Write {
			longest = max(longest, tool.Timeout.Std())
		}
	}
	return longest
}
