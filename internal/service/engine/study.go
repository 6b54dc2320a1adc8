package engine

import (
	"context"
	"fmt"
	"io/fs"
	"time"

	"github.com/bridle/bridle/internal/analysis/study"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// Report sums up the runs since a time. An empty workflow selects all.
func (e *Engine) Report(ctx context.Context, workflow string, since time.Time) ([]study.WorkflowReport, error) {
	project, _ := e.Project()
	reporter := study.NewReporter(project)
	err := e.study(ctx, workflow, since, reporter.Add)
	return reporter.Report(), err
}

// Advise says, from the runs since a time, which steps should change hands.
func (e *Engine) Advise(ctx context.Context, workflow string, since time.Time) ([]study.Advice, error) {
	project, _ := e.Project()
	advisor := study.NewAdvisor(project)
	if err := e.study(ctx, workflow, since, advisor.Add); err != nil {
		return nil, err
	}
	all := advisor.Advice()
	for i := range all {
		if advice := &all[i]; advice.Shortcut != "" {
			if err := e.current.admits(*advice.Place, advice.Shortcut); err != nil {
				advice.Notes = append(advice.Notes, fmt.Sprintf("A shortcut was found, but it does not pass check: %v", err))
				advice.Shortcut, advice.Place = "", nil
			}
		}
	}
	return all, nil
}

func (e *Engine) study(ctx context.Context, workflow string, since time.Time, add func(wire.Run)) error {
	if _, err := api.Find(e.Catalog().Workflows, "workflow", workflow); err != nil && workflow != "" {
		return err
	}
	return e.store.Journals(ctx, workflow, since, add)
}

// admits checks the project as it would be with a shortcut.
func (c *current) admits(at plan.Place, shortcut string) error {
	file, err := fs.ReadFile(c.Files, at.File)
	if err != nil {
		return err
	}
	edited, err := study.Splice(string(file), at, shortcut)
	if err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	_, err = c.loaded.With(at.File, edited)
	return err
}
