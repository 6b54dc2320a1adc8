// Package activities is every side effect of a run but the model's turn: the
// policy, reads, sends, the ledger and the bookkeeping.
package activities

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"sync"
	"sync/atomic"

	"go.temporal.io/sdk/activity"

	"github.com/bridle/bridle/definitions"
	"github.com/bridle/bridle/internal/language/compiler"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/storage/store"
	"github.com/bridle/bridle/internal/tools"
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
	store   *store.Store
	folders tools.Folders
	files   tools.Files
	goTools goTools
	setup   atomic.Pointer[setup]
}

// A setup is one version of the project, with its connections.
type setup struct {
	*plan.Project
	lines  map[string]*line
	source *definitions.Project
	plans  sync.Map // of hand-written workflows' steps
}

// New connects to nothing yet.
func New(config Config) (*Activities, error) {
	a := &Activities{store: store.New(config.Store), folders: tools.Folders{Project: config.ProjectDir, Data: config.DataDir}}
	a.files = tools.Files{Store: a.store}
	a.goTools = goTools{config.GoTools, a.files}
	a.setup.Store(&setup{})
	return a, a.Use(config.Project)
}

// Use takes an edited project. A connection that has changed is closed once its calls have ended.
// It must not be called concurrently with itself.
func (a *Activities) Use(edited *definitions.Project) error {
	project := compiler.ProjectOf(edited)
	old := a.setup.Load()
	lines := map[string]*line{inGo: cmp.Or(old.lines[inGo], lineWithin(a.goTools))}
	for name, settings := range project.Connections {
		lines[name] = old.lines[name]
		if lines[name] == nil || !value.Equal(settings, old.Connections[name]) {
			lines[name] = newLine(name, settings, a.folders, a.files)
		}
	}
	a.setup.Store(&setup{Project: project, lines: lines, source: edited})
	for name, l := range old.lines {
		if l != lines[name] {
			go l.retire()
		}
	}
	return nil
}

// Close closes the connections.
func (a *Activities) Close() error {
	var err error
	for _, line := range a.setup.Load().lines {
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
	wire.Prepare.Register(w, a.prepare)
	wire.PrepareDetached.Register(w, a.prepareDetached)
	wire.Read.Register(w, a.readIfAllowed)
	wire.Send.Register(w, a.send)
	wire.ReadRow.Register(w, a.store.Find)
	wire.SwapRow.Register(w, a.store.Swap)
	wire.FindUndone.Register(w, a.store.FindUndone)
	wire.FindDoubts.Register(w, a.store.Doubts)
	wire.FindUnreached.Register(w, a.store.FindUnreached)
	wire.KeepsWrites.Register(w, a.store.KeepsWrites)
	wire.HasNotes.Register(w, a.store.HasNotes)
	wire.TakeEvent.Register(w, a.store.TakeEvent)
	wire.ReturnEvent.Register(w, a.store.ReturnEvent)
	wire.AddEvent.Register(w, a.store.AddEvent)
	wire.RunExists.Register(w, a.store.RunExists)
	wire.Record.Register(w, func(ctx context.Context, p wire.Progress) (wire.None, error) {
		return wire.None{}, a.store.Record(ctx, p)
	})
}
