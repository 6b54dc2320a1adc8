// Package activities is every side effect of a run but the model's turn: the
// policy, reads, sends, the ledger and the bookkeeping.
package activities

import (
	"context"
	"database/sql"
	"errors"

	"go.temporal.io/sdk/activity"

	"github.com/bridle/bridle/definitions"
	"github.com/bridle/bridle/internal/plan"
	"github.com/bridle/bridle/internal/store"
	"github.com/bridle/bridle/internal/tools"
	"github.com/bridle/bridle/internal/wire"
)

// Config is what the activities work with.
type Config struct {
	// Project gives the connections and the policy, also to runs that began under another.
	Project *definitions.Project
	// Store is Bridle's own database.
	Store *sql.DB
	// ProjectDir is where relative paths start, and DataDir is ${data}.
	ProjectDir, DataDir string
	// GoTools are the functions behind the project's definitions.GoTool.
	GoTools []GoTool
}

// Activities serves one worker.
type Activities struct {
	project *plan.Project
	store   *store.Store
	lines   map[string]line
}

// New connects to nothing yet.
func New(config Config) (*Activities, error) {
	project, err := plan.Of(config.Project)
	if err != nil {
		return nil, err
	}
	a := &Activities{project: project, store: store.New(config.Store), lines: map[string]line{}}
	a.lines[inGo] = line{Connection: goTools{config.GoTools, a.store}}
	for name, connection := range project.Connections {
		a.lines[name] = newLine(name, connection, tools.Folders{Project: config.ProjectDir, Data: config.DataDir})
	}
	return a, nil
}

// Close closes the connections.
func (a *Activities) Close() error {
	var err error
	for _, line := range a.lines {
		err = errors.Join(err, line.Close())
	}
	return err
}

// Registry is a worker or a test environment.
type Registry interface {
	RegisterActivityWithOptions(a any, options activity.RegisterOptions)
}

// Register adds the activities.
func (a *Activities) Register(w Registry) {
	wire.Authorize.Register(w, a.authorize)
	wire.Read.Register(w, a.read)
	wire.Send.Register(w, a.send)
	wire.ReadRow.Register(w, a.store.Row)
	wire.SwapRow.Register(w, a.store.Swap)
	wire.FindUndone.Register(w, a.store.FindUndone)
	wire.TakeEvent.Register(w, a.store.TakeEvent)
	wire.AddEvent.Register(w, a.store.AddEvent)
	wire.RunExists.Register(w, a.store.RunExists)
	wire.Record.Register(w, func(ctx context.Context, p wire.Progress) (wire.None, error) {
		return wire.None{}, a.store.Record(ctx, p)
	})
}
