package engine

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/bridle/bridle/activities"
	"github.com/bridle/bridle/agentstep"
	"github.com/bridle/bridle/definitions"
	"github.com/bridle/bridle/internal/language/compiler"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/tools"
)

// quiet is how long the files must have been left alone. A bridle.yaml that is half saved may be valid, and lack its policy.
const quiet = 300 * time.Millisecond

// Source is where a project comes from.
type Source struct {
	Dir     string // where its relative paths start
	Load    func() (*definitions.Project, error)
	Files   fs.FS
	GoTools []activities.GoTool
}

// current is the last version of the project that had no fault.
type current struct {
	Source
	mu      sync.Mutex
	loaded  *definitions.Project
	project *plan.Project
	seen    string // the state of the files at the last look
	faults  string // of those files
}

// Load gives the engine its project.
func (e *Engine) Load(source Source) error {
	c := &e.current
	c.Source = source
	c.seen, _ = c.look()
	loaded, err := source.Load()
	if err != nil {
		return err
	}
	c.loaded, c.project = loaded, compiler.ProjectOf(loaded)
	if e.models, err = agentstep.New(loaded, e.db); err != nil {
		return err
	}
	e.activities, err = activities.New(activities.Config{Project: loaded, Store: e.db, ProjectDir: source.Dir, DataDir: string(e.dir), GoTools: source.GoTools})
	return err
}

// look returns the state of the project's files, and when the newest was written.
func (c *current) look() (state string, newest time.Time) {
	var files []string
	for _, name := range []string{definitions.ProjectFile, plan.LockFile, "AGENTS.md", "tools", "workflows", "skills"} {
		_ = filepath.WalkDir(filepath.Join(c.Dir, name), func(path string, _ fs.DirEntry, _ error) error {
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

// Project returns the project as its files have it now or, while they have faults, as it last was.
func (e *Engine) Project() (project *plan.Project, faults string) {
	c := &e.current
	c.mu.Lock()
	defer c.mu.Unlock()
	state, newest := c.look()
	if state != c.seen {
		time.Sleep(min(quiet-time.Since(newest), quiet))
		loaded, err := c.Load()
		if after, _ := c.look(); after == state {
			c.seen = state
			e.adopt(loaded, err)
		}
	}
	return c.project, c.faults
}

func (e *Engine) adopt(loaded *definitions.Project, err error) {
	c := &e.current
	if err == nil {
		err = errors.Join(e.activities.Use(loaded), e.models.Use(loaded))
	}
	if err != nil {
		c.faults = err.Error()
		e.log.Error("the edited project is not used; the last good one stays", "error", err)
		return
	}
	c.loaded, c.project, c.faults = loaded, compiler.ProjectOf(loaded), ""
	e.log.Info("the edited project is in use")
}

// Path resolves a path of the project.
func (e *Engine) Path(name string) string { return tools.Folders{Project: e.current.Dir}.Path(name) }

// Catalog returns what the project offers.
func (e *Engine) Catalog() api.Catalog {
	project, faults := e.Project()
	catalog := catalogOf(project)
	catalog.Faults = faults
	return catalog
}

func catalogOf(project *plan.Project) api.Catalog {
	catalog := api.Catalog{Workflows: []api.CatalogItem{}, Tools: []api.CatalogItem{}}
	for _, name := range value.Keys(project.Workflows) {
		w := project.Workflows[name]
		catalog.Workflows = append(catalog.Workflows, api.CatalogItem{Name: name, Description: w.Description, Input: w.Input})
	}
	for _, name := range value.Keys(project.Tools) {
		t := project.Tools[name]
		catalog.Tools = append(catalog.Tools, api.CatalogItem{Name: name, Description: t.Description, Input: t.Input, Effect: t.Effect})
	}
	return catalog
}

// Call tries a read tool.
func (e *Engine) Call(ctx context.Context, tool string, args value.Object) (any, error) {
	if _, err := api.Find(e.Catalog().Tools, "tool", tool); err != nil {
		return nil, err
	}
	result, err := e.activities.Try(ctx, tool, args)
	if _, ok := errors.AsType[*wire.Failure](err); err != nil && !ok {
		return nil, wire.Failf(wire.Invalid, "%v", err)
	}
	return result, err
}
