// Package engine opens a project on a data folder, and offers what people do
// with runs: start, follow, decide and list.
package engine

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"

	"go.temporal.io/sdk/client"

	"github.com/bridle/bridle/activities"
	"github.com/bridle/bridle/agentstep"
	"github.com/bridle/bridle/definitions"
	"github.com/bridle/bridle/internal/datadir"
	"github.com/bridle/bridle/internal/plan"
	"github.com/bridle/bridle/internal/store"
	"github.com/bridle/bridle/internal/value"
	"github.com/bridle/bridle/internal/wire"
)

const storeFile = "bridle.db"

// Engine does more with each of Open, Load and Serve: look at runs, call tools, move runs on.
//
// An error that is the caller's fault is a *wire.Failure.
type Engine struct {
	dir   datadir.Dir
	db    *sql.DB
	store *store.Store
	log   *slog.Logger

	project    *plan.Project
	activities *activities.Activities
	models     *agentstep.Models

	temporal client.Client
	stop     func()
}

// Open opens the store.
func Open(ctx context.Context, dir datadir.Dir, log *slog.Logger) (*Engine, error) {
	e := &Engine{dir: dir, log: log, stop: func() {}}
	err := dir.Setting(ctx, func() (err error) {
		e.db, err = store.Open(ctx, dir.File(storeFile))
		return err
	})
	if err != nil {
		return nil, err
	}
	e.store = store.New(e.db)
	return e, nil
}

// Load gives the engine its project, whose relative paths start in dir.
func (e *Engine) Load(project *definitions.Project, dir string, goTools []activities.GoTool) (err error) {
	if e.project, err = plan.Of(project); err != nil {
		return err
	}
	if e.models, err = agentstep.New(project, e.db); err != nil {
		return err
	}
	e.activities, err = activities.New(activities.Config{Project: project, Store: e.db, ProjectDir: dir, DataDir: string(e.dir), GoTools: goTools})
	return err
}

// Close lets writes in flight finish.
func (e *Engine) Close() error {
	e.stop()
	var err error
	if e.activities != nil {
		err = e.activities.Close()
	}
	return errors.Join(err, e.db.Close())
}

// Catalog returns what the project offers.
func (e *Engine) Catalog() wire.Catalog {
	catalog := wire.Catalog{Workflows: []wire.Offering{}, Tools: []wire.Offering{}}
	for _, name := range value.Keys(e.project.Workflows) {
		w := e.project.Workflows[name]
		catalog.Workflows = append(catalog.Workflows, wire.Offering{Name: name, Description: w.Description, Input: w.Input})
	}
	for _, name := range value.Keys(e.project.Tools) {
		t := e.project.Tools[name]
		catalog.Tools = append(catalog.Tools, wire.Offering{Name: name, Description: t.Description, Input: t.Input, Effect: t.Effect})
	}
	return catalog
}

// Call tries a read tool.
func (e *Engine) Call(ctx context.Context, tool string, args value.Object) (any, error) {
	if _, err := wire.Find(e.Catalog().Tools, "tool", tool); err != nil {
		return nil, err
	}
	result, err := e.activities.Try(ctx, tool, args)
	if _, ok := errors.AsType[*wire.Failure](err); err != nil && !ok {
		return nil, wire.Failf(wire.Invalid, "%v", err)
	}
	return result, err
}

// Upload stores a file for use in a run's input.
func (e *Engine) Upload(ctx context.Context, name string, content []byte) (wire.File, error) {
	hash, err := e.store.PutBlob(ctx, content)
	if err != nil {
		return wire.File{}, fmt.Errorf("store %s: %w", name, err)
	}
	return wire.File{Name: name, Size: len(content), SHA256: hash}, nil
}

// Download returns a stored file as it was given.
func (e *Engine) Download(ctx context.Context, hash string) ([]byte, error) {
	content, err := e.store.Blob(ctx, hash)
	if errors.Is(err, store.ErrNotFound) {
		return nil, wire.Failf(wire.NotFound, "there is no file with the SHA-256 %q", hash)
	}
	return content, err
}

// Notes returns agents' notes under a key, or with none, all of them.
func (e *Engine) Notes(ctx context.Context, key string) ([]wire.Note, error) {
	return e.store.Notes(ctx, key)
}

// Forget deletes the notes under a key.
func (e *Engine) Forget(ctx context.Context, key string) error {
	found, err := e.store.Forget(ctx, key)
	if err == nil && !found {
		return wire.Failf(wire.NotFound, "there are no notes under %q", key)
	}
	return err
}
