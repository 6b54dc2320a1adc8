package activities

import (
	"cmp"
	"context"
	"sync"

	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/tools"
	"github.com/bridle/bridle/internal/tools/connect"
)

// A line is a connection with its bounds.
type line struct {
	tools.Connection
	rate     *rate.Limiter
	inFlight *semaphore.Weighted
	inUse    sync.RWMutex
}

func newLine(name string, settings *plan.Connection, folders tools.Folders, files tools.Files) *line {
	limiter, atOnce := connect.Rate(settings), cmp.Or(settings.AtOnce, plan.DefaultAtOnce)
	return &line{Connection: connect.To(name, settings, folders, files, limiter), rate: limiter, inFlight: semaphore.NewWeighted(int64(atOnce))}
}

// lineWithin is for tools that reach nothing outside the worker.
func lineWithin(connection tools.Connection) *line {
	return &line{Connection: connection, rate: rate.NewLimiter(rate.Inf, 1), inFlight: semaphore.NewWeighted(plan.DefaultAtOnce)}
}

// enter waits for room on the line, unless that would take long.
func (l *line) enter(ctx context.Context) (leave func(), entered bool) {
	ctx, cancel := context.WithTimeout(ctx, wire.MaxQueueing)
	defer cancel()
	if l.inFlight.Acquire(ctx, 1) != nil {
		return nil, false
	}
	if l.rate.Wait(ctx) != nil {
		l.inFlight.Release(1)
		return nil, false
	}
	return func() { l.inFlight.Release(1) }, true
}

func (l *line) retire() {
	l.inUse.Lock()
	defer l.inUse.Unlock()
	_ = l.Close() // nobody is left to tell
}
