package engine

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/service/people"
	"github.com/bridle/bridle/internal/storage/crashes"
	"github.com/bridle/bridle/internal/storage/datadir"
	"github.com/bridle/bridle/internal/storage/store"
	"github.com/bridle/bridle/internal/tools"
)

// Records is what the store knows.
type Records struct {
	dir   datadir.Dir
	db    *sql.DB
	store *store.Store
	// embedded is set unless the store is a cluster's.
	embedded bool
	ends     ends
	// secrecy is by workflow.
	secrecy atomic.Pointer[map[string]plan.Secrecy]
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
	r := &Records{dir: home.Dir, db: db, store: store.New(db), embedded: home.Database == ""}
	if err := r.keepSecrecy(ctx, &plan.Project{}); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return r, nil
}

func (r *Records) watchCrashes(ctx context.Context) (watch *crashes.Watch, err error) {
	err = r.dir.WithSetupLock(ctx, func() error {
		watch, err = crashes.Open(r.dir.File(datadir.CallsInFlight))
		return err
	})
	return watch, err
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
	hash, err := r.store.PutUpload(ctx, by.ID, content)
	if err != nil {
		return value.File{}, fmt.Errorf("store %s: %w", name, err)
	}
	return value.File{Name: name, Size: len(content), SHA256: hash}, nil
}

// Files is for the worker's own use. People go by Upload and a Reader.
func (r *Records) Files() tools.Files { return tools.Files{Store: r.store} }

// TryWriting fails unless the store can commit a change.
func (r *Records) TryWriting(ctx context.Context) error { return r.store.TryWriting(ctx) }

// Counts returns the numbers of runs, tasks and unsettled writes.
func (r *Records) Counts(ctx context.Context) (store.Counts, error) { return r.store.Counts(ctx) }

// Forget deletes the notes under a key.
func (r *Records) Forget(ctx context.Context, by people.Person, key string) error {
	if err := by.Can(people.ForgetNotes); err != nil {
		return err
	}
	notes, err := newReader(r, nil, by).Notes(ctx, key)
	found := len(notes) > 0
	if err == nil && found {
		found, err = r.store.Forget(ctx, key)
	}
	if err == nil && !found {
		return wire.Fail(wire.NotFound, "unknown_notes", "there are no notes under {key:q}", key)
	}
	return err
}
