package engine

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/service/people"
	"github.com/bridle/bridle/internal/storage/datadir"
	"github.com/bridle/bridle/internal/storage/store"
	"github.com/bridle/bridle/internal/tools"
)

// Records is what the store knows.
type Records struct {
	dir   datadir.Dir
	db    *sql.DB
	store *store.Store
}

// Home is where an engine keeps things.
type Home struct {
	Dir datadir.Dir
	// Database is the address of a store in PostgreSQL. Without one, the store is a file in Dir.
	Database string
}

// Open opens the store.
func Open(ctx context.Context, home Home) (*Records, error) {
	var db *sql.DB
	err := home.Dir.WithSetupLock(ctx, func() (err error) {
		db, err = store.Open(ctx, cmp.Or(home.Database, home.Dir.File(datadir.StoreFile)))
		return err
	})
	if err != nil {
		return nil, err
	}
	return &Records{dir: home.Dir, db: db, store: store.New(db)}, nil
}

// Close closes the store. The later stages must be closed before.
func (r *Records) Close() error { return r.db.Close() }

// People returns the accounts in the store.
func (r *Records) People() *people.Directory { return people.NewDirectory(r.store) }

// Upload stores a file for use in a run's input.
func (r *Records) Upload(ctx context.Context, by people.Person, name string, content []byte) (value.File, error) {
	if err := by.Can(people.StartRuns); err != nil {
		return value.File{}, err
	}
	hash, err := r.store.PutFile(ctx, content)
	if err != nil {
		return value.File{}, fmt.Errorf("store %s: %w", name, err)
	}
	return value.File{Name: name, Size: len(content), SHA256: hash}, nil
}

// Files is for the worker's own use. People go by Upload and Download.
func (r *Records) Files() tools.Files { return tools.Files{Store: r.store} }

// Download returns a stored file as it was given.
func (r *Records) Download(ctx context.Context, hash string) ([]byte, error) {
	content, err := r.store.Blob(ctx, hash)
	if errors.Is(err, store.ErrNotFound) {
		return nil, wire.Fail(wire.NotFound, "unknown_file", "there is no file with the SHA-256 {hash:q}", hash)
	}
	return content, err
}

// Transcript returns what a model had before it, and what it said.
func (r *Records) Transcript(ctx context.Context, hash string) (messages []wire.Message, _ error) {
	parts, err := r.store.TranscriptParts(ctx, hash)
	if errors.Is(err, store.ErrNotFound) {
		return nil, wire.Fail(wire.NotFound, "unknown_transcript", "there is no transcript {hash:q}, or the project's retention has ended for it", hash)
	}
	for _, part := range parts {
		messages = append(messages, part.Messages...)
	}
	return messages, err
}

// Audit returns a page of the audit trail.
func (r *Records) Audit(ctx context.Context, after int64, since time.Time) ([]api.AuditRecord, error) {
	const page = 500
	return r.store.Audit(ctx, after, since, page)
}

// Counts returns the numbers of runs, tasks and unsettled writes.
func (r *Records) Counts(ctx context.Context) (store.Counts, error) { return r.store.Counts(ctx) }

// Notes returns agents' notes under a key, or with none, all of them.
func (r *Records) Notes(ctx context.Context, key string) ([]wire.Note, error) {
	return r.store.Notes(ctx, key)
}

// Forget deletes the notes under a key.
func (r *Records) Forget(ctx context.Context, by people.Person, key string) error {
	if err := by.Can(people.ForgetNotes); err != nil {
		return err
	}
	found, err := r.store.Forget(ctx, key)
	if err == nil && !found {
		return wire.Fail(wire.NotFound, "unknown_notes", "there are no notes under {key:q}", key)
	}
	return err
}
