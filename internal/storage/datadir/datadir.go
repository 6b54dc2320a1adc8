// Package datadir manages the data folder. One process at a time holds its lock and runs
// Temporal on it. A worker announces its address there, so that commands can reach it.
package datadir

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// Name is the data folder's name in a project.
const Name = ".bridle"

// StoreFile is the store of a worker that has no database server.
const StoreFile = "bridle.db"

// TemporalFile is the database of the embedded server.
const TemporalFile = "temporal.db"

// CallsInFlight is the folder of package crashes.
const CallsInFlight = "in-flight"

// Dir is the absolute path of a data folder.
type Dir string

// Open creates the folder if need be, and makes sure that it can be written.
func Open(path string) (Dir, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	err = os.MkdirAll(path, 0o700)
	if err == nil {
		err = os.WriteFile(filepath.Join(path, ".gitignore"), []byte("*\n"), 0o600)
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return "", fmt.Errorf("cannot write the data folder %s: %w; fix that, or name another with --data", path, failed.Err)
	}
	return Dir(path), err
}

// File returns the path of a file in the folder.
func (d Dir) File(name string) string { return filepath.Join(string(d), name) }

// WithSetupLock runs do while no other process is setting the folder up.
func (d Dir) WithSetupLock(ctx context.Context, do func() error) error {
	lock := flock.New(d.File(setupLock))
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return fmt.Errorf("lock %s: %w", lock.Path(), err)
	}
	return errors.Join(do(), lock.Unlock())
}

// Token returns the secret that lets whoever can read the folder use the API.
func (d Dir) Token(ctx context.Context) (token string, err error) {
	err = d.WithSetupLock(ctx, func() error {
		stored, err := os.ReadFile(d.File(tokenFile))
		token = string(stored)
		if token != "" || err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		token = rand.Text()
		return os.WriteFile(d.File(tokenFile), []byte(token), 0o600)
	})
	return token, err
}

// Worker says where the worker that holds the folder listens.
type Worker struct {
	URL      string `json:"url"`
	Temporal string `json:"temporal"`
	PID      int    `json:"pid"`
	// Cluster is set if runs and store are on servers. The announcement then outlives
	// the worker, so that no command starts an embedded server on this folder.
	Cluster bool `json:"cluster,omitempty"`
}

const (
	hostLock   = "lock"
	setupLock  = "setup.lock"
	tokenFile  = "token"
	workerFile = "worker.json"
)

// A Hold is the sole right to run Temporal on the folder.
type Hold struct {
	dir  Dir
	lock *flock.Flock
}

// TryHold returns nil if another process has the folder.
func (d Dir) TryHold() (*Hold, error) {
	if worker, _ := d.Worker(); worker.Cluster {
		return nil, nil
	}
	lock := flock.New(d.File(hostLock))
	if got, err := lock.TryLock(); err != nil {
		return nil, fmt.Errorf("cannot lock the data folder %s: %w", d, err)
	} else if !got {
		return nil, nil
	}
	hold := &Hold{d, lock}
	hold.Retract() // a worker that was killed has left its announcement
	return hold, nil
}

// Announce writes the worker's address into the folder, where commands look for it.
func (d Dir) Announce(ctx context.Context, worker Worker) error {
	data, _ := json.Marshal(worker)
	return d.WithSetupLock(ctx, func() error {
		draft := d.File(workerFile + ".new")
		return cmp.Or(os.WriteFile(draft, data, 0o600), os.Rename(draft, d.File(workerFile)))
	})
}

// HasStore reports whether the folder has ever had a store of its own.
func (d Dir) HasStore() bool {
	_, err := os.Stat(d.File(StoreFile))
	return err == nil
}

// Retract takes the announcement back.
func (h *Hold) Retract() { _ = os.Remove(h.dir.File(workerFile)) }

// Release gives the folder up.
func (h *Hold) Release() error { return h.lock.Unlock() }

// Worker returns the worker that holds the folder, if one does.
func (d Dir) Worker() (worker Worker, up bool) {
	data, err := os.ReadFile(d.File(workerFile))
	if err != nil || json.Unmarshal(data, &worker) != nil {
		return worker, false
	}
	probe := flock.New(d.File(hostLock))
	defer probe.Close()
	free, err := probe.TryRLock()
	return worker, worker.Cluster || err == nil && !free
}
