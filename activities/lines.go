package activities

import (
	"sync"

	"golang.org/x/time/rate"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/tools"
	"github.com/bridle/bridle/internal/tools/connect"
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

func newLine(name string, settings *plan.Connection, folders tools.Folders, files tools.Files) *line {
	limiter := connect.Rate(settings)
	return &line{Connection: connect.To(name, settings, folders, files, limiter), rate: limiter}
}
