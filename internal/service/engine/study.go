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
func (p *Project) Report(ctx context.Context, workflow string, since time.Time) ([]study.WorkflowReport, error) {
	reporter := study.NewReporter(p.Refresh().Project)
	err := p.study(ctx, workflow, since, reporter.Add)
	return reporter.Report(), err
}

// Advise says, from the runs since a time, which steps should change hands.
func (p *Project) Advise(ctx context.Context, workflow string, since time.Time) ([]study.Advice, error) {
	advisor := study.NewAdvisor(p.Refresh().Project)
	if err := p.study(ctx, workflow, since, advisor.Add); err != nil {
		return nil, err
	}
	all := advisor.Advice()
	for i := range all {
		if advice := &all[i]; advice.Shortcut != "" {
			if err := p.admits(*advice.Place, advice.Shortcut); err != nil {
				advice.Notes = append(advice.Notes, fmt.Sprintf("A shortcut was found, but it does not pass check: %v", err))
				advice.Shortcut, advice.Place = "", nil
			}
		}
	}
	return all, nil
}

func (p *Project) study(ctx context.Context, workflow string, since time.Time, add func(wire.Run)) error {
	if _, err := api.Find(CatalogOf(p.Current()).Workflows, "workflow", workflow); err != nil && workflow != "" {
		return err
	}
	return p.records.store.Journals(ctx, workflow, since, add)
}

// admits checks the project as it would be with a shortcut.
func (p *Project) admits(at plan.Place, shortcut string) error {
	file, err := fs.ReadFile(p.source.Files, at.File)
	if err != nil {
		return err
	}
	edited, err := study.Splice(string(file), at, shortcut)
	if err != nil {
		return err
	}
	_, err = p.Current().Checked.With(at.File, edited)
	return err
}
