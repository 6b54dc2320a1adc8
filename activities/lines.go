package activities

import (
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/bridle/bridle/internal/plan"
	"github.com/bridle/bridle/internal/tools"
	"github.com/bridle/bridle/internal/tools/httptool"
	"github.com/bridle/bridle/internal/tools/mcptool"
	"github.com/bridle/bridle/internal/tools/sqltool"
	"github.com/bridle/bridle/internal/tools/workspace"
)

// A line is a connection with its rate.
type line struct {
	tools.Connection
	rate  *rate.Limiter
	inUse sync.RWMutex
}

func (l *line) retire() {
	l.inUse.Lock()
	defer l.inUse.Unlock()
	_ = l.Close() // nobody is left to tell
}

func newLine(name string, settings *plan.Connection, folders tools.Folders) *line {
	l := &line{rate: rate.NewLimiter(rate.Inf, 1)}
	if r := settings.Rate; r != nil {
		l.rate = rate.NewLimiter(rate.Every(r.Per.Std()/time.Duration(r.Calls)), 1)
	}
	switch {
	case settings.HTTP != nil:
		l.Connection = httptool.New(name, settings.HTTP, l.rate)
	case settings.SQL != nil:
		l.Connection = sqltool.New(name, settings.SQL, folders)
	case settings.MCP != nil:
		l.Connection = mcptool.New(name, settings.MCP, folders)
	case settings.Workspace != nil:
		l.Connection = workspace.New(name, settings.Workspace, folders)
	}
	return l
}
