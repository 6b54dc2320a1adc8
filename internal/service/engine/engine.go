// Package engine opens a project on a data folder, and offers what people do
// with runs: start, follow, decide and list.
package engine

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"go.temporal.io/sdk/client"

	"github.com/bridle/bridle/activities"
	"github.com/bridle/bridle/agentstep"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/storage/datadir"
	"github.com/bridle/bridle/internal/storage/store"
)

// Engine does more with each of Open, Load and Serve: look at runs, call tools, move runs on.
//
// An error that is the caller's fault is a *wire.Failure.
type Engine struct {
	dir   datadir.Dir
	db    *sql.DB
	store *store.Store
	log   *slog.Logger

	current    current
	activities *activities.Activities
	models     *agentstep.Models

	temporal client.Client
	// searchable is set if Temporal knows Bridle's search attributes.
	searchable bool
	stop       func()
}

// Home is where an engine keeps things.
type Home struct {
	Dir datadir.Dir
	// Database is the address of a store in PostgreSQL. Without one, the store is a file in Dir.
	Database string
}

// Open opens the store.
func Open(ctx context.Context, home Home, log *slog.Logger) (*Engine, error) {
	e := &Engine{dir: home.Dir, log: log, stop: func() {}}
	err := home.Dir.Setting(ctx, func() (err error) {
		e.db, err = store.Open(ctx, cmp.Or(home.Database, home.Dir.File(datadir.StoreFile)))
		return err
	})
	if err != nil {
		return nil, err
	}
	e.store = store.New(e.db)
	return e, nil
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

// Upload stores a file for use in a run's input.
func (e *Engine) Upload(ctx context.Context, name string, content []byte) (value.File, error) {
	hash, err := e.store.PutFile(ctx, content)
	if err != nil {
		return value.File{}, fmt.Errorf("store %s: %w", name, err)
	}
	return value.File{Name: name, Size: len(content), SHA256: hash}, nil
}

// Download returns a stored file as it was given.
func (e *Engine) Download(ctx context.Context, hash string) ([]byte, error) {
	content, err := e.store.Blob(ctx, hash)
	if errors.Is(err, store.ErrNotFound) {
		return nil, wire.Failf(wire.NotFound, "there is no file with the SHA-256 %q", hash)
	}
	return content, err
}

// Transcript returns what a model had before it, and what it said.
func (e *Engine) Transcript(ctx context.Context, hash string) (messages []wire.Message, _ error) {
	parts, err := e.store.TranscriptParts(ctx, hash)
	if err != nil {
		return nil, wire.Failf(wire.NotFound, "there is no transcript %q, or the project's retention has ended for it", hash)
	}
	for _, part := range parts {
		messages = append(messages, part.Messages...)
	}
	return messages, nil
}

// Audit returns a page of the audit trail.
func (e *Engine) Audit(ctx context.Context, after int64, since time.Time) ([]api.AuditRecord, error) {
	const page = 500
	return e.store.Audit(ctx, after, since, page)
}

// Counts counts runs, tasks and unsettled writes.
func (e *Engine) Counts(ctx context.Context) (store.Counts, error) { return e.store.Counts(ctx) }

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
