// Package reload keeps a worker's project up to date with its files.
//
// Readers get a Snapshot, which never changes, without a lock and without touching the disk.
// While the files have faults, the snapshot keeps the last good version and says what is wrong.
package reload

import (
	"context"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/bridle/bridle/definitions"
	"github.com/bridle/bridle/internal/language/compiler"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
)

const (
	// quiet is how long the files must have been left alone. A bridle.yaml that is half saved may be valid, and lack its policy.
	quiet = 300 * time.Millisecond
	// watchInterval is how often Watch looks at the files.
	watchInterval = time.Second
)

// Source is where a project comes from.
type Source struct {
	Dir   string // where its relative paths start
	Files fs.FS
	Load  func() (*definitions.Project, error)
}

// Snapshot is one version of a project.
type Snapshot struct {
	*plan.Project
	Checked *definitions.Project
	// Faults are those of an edit, which is not in use because of them.
	Faults string

	fingerprint string    // of the files at the last look
	plans       *sync.Map // by workflow
}

// Plan returns the same plan for all runs of a workflow, so that it is encoded once.
func (s *Snapshot) Plan(workflow string) *plan.Plan {
	made, known := s.plans.Load(workflow)
	if !known {
		made, _ = s.plans.LoadOrStore(workflow, s.Project.Plan(workflow))
	}
	return made.(*plan.Plan)
}

// Reloader is safe for concurrent use.
type Reloader struct {
	source  Source
	log     *slog.Logger
	current atomic.Pointer[Snapshot]

	reloading sync.Mutex
	users     []func(*definitions.Project) error
}

// New loads the project, which must have no faults.
func New(source Source, log *slog.Logger) (*Reloader, error) {
	fingerprint, _ := scan(source.Dir, &plan.Project{})
	checked, err := source.Load()
	if err != nil {
		return nil, err
	}
	r := &Reloader{source: source, log: log}
	r.current.Store(&Snapshot{Project: compiler.ProjectOf(checked), Checked: checked, fingerprint: fingerprint, plans: new(sync.Map)})
	return r, nil
}

// OnEdit has each edited version handed to use, one at a time and before any reader sees it.
func (r *Reloader) OnEdit(use func(*definitions.Project) error) {
	r.reloading.Lock()
	defer r.reloading.Unlock()
	r.users = append(r.users, use)
}

// Current returns the project as it was at the last look.
func (r *Reloader) Current() *Snapshot { return r.current.Load() }

// Refresh is Current after a look at the files. It is for what a person may ask right after saving an edit.
func (r *Reloader) Refresh() *Snapshot {
	if fingerprint, _ := scan(r.source.Dir, r.Current().Project); fingerprint != r.Current().fingerprint {
		r.reload()
	}
	return r.Current()
}

// Watch refreshes the project until ctx ends.
func (r *Reloader) Watch(ctx context.Context) {
	for ticks := time.Tick(watchInterval); ; {
		select {
		case <-ticks:
			r.Refresh()
		case <-ctx.Done():
			return
		}
	}
}

func (r *Reloader) reload() {
	r.reloading.Lock()
	defer r.reloading.Unlock()
	next := *r.Current()
	fingerprint, newest := scan(r.source.Dir, next.Project)
	if fingerprint == next.fingerprint { // another caller came first
		return
	}
	time.Sleep(min(quiet-time.Since(newest), quiet))
	checked, err := r.source.Load()
	if after, _ := scan(r.source.Dir, next.Project); after != fingerprint { // they are still being written
		return
	}
	for _, use := range r.users {
		if err == nil {
			err = use(checked)
		}
	}

	next.fingerprint = fingerprint
	if err != nil {
		next.Faults = err.Error()
		r.log.Error("the edited project is not used; the last good one stays", "error", err)
	} else {
		next.Project, next.Checked, next.Faults, next.plans = compiler.ProjectOf(checked), checked, "", new(sync.Map)
		r.log.Info("the edited project is in use")
	}
	r.current.Store(&next)
}

// watched lists the files and folders that make a project. The usual folder of migrations is always among them,
// so that mending a fault there is noticed before any good version has named it.
func watched(project *plan.Project) []string {
	names := []string{definitions.ProjectFile, plan.LockFile, "AGENTS.md", "tools", "workflows", "skills", "migrations"}
	for _, connection := range project.Connections {
		if connection.SQL != nil && connection.SQL.Migrations != "" {
			names = append(names, filepath.Clean(connection.SQL.Migrations))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// scan returns a fingerprint of the project's files, and when the newest was written.
func scan(dir string, project *plan.Project) (fingerprint string, newest time.Time) {
	var files []string
	for _, name := range watched(project) {
		_ = filepath.WalkDir(filepath.Join(dir, name), func(path string, _ fs.DirEntry, _ error) error { // Load reports what cannot be read
			if info, err := os.Stat(path); err == nil {
				files = append(files, fmt.Sprint(path, info.Size(), info.ModTime()))
				if info.ModTime().After(newest) {
					newest = info.ModTime()
				}
			}
			return nil
		})
	}
	return value.Hash(files), newest
}
