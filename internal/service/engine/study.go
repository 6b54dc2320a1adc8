package engine

import (
	"cmp"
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
func (r *Reader) Report(ctx context.Context, workflow string, since time.Time) ([]study.WorkflowReport, error) {
	reporter := study.NewReporter(r.project.Refresh().Project)
	err := r.study(ctx, workflow, since, func(run wire.Run, _ sight) { reporter.Add(run) })
	return reporter.Report(), err
}

// Advise says, from the runs since a time, which steps should change hands.
func (r *Reader) Advise(ctx context.Context, workflow string, since time.Time) ([]study.Advice, error) {
	advisor := study.NewAdvisor(r.project.Refresh().Project)
	add := func(run wire.Run, s sight) {
		if s.isClear() && !run.Erased { // advice quotes values
			advisor.Add(run)
		}
	}
	if err := r.study(ctx, workflow, since, add); err != nil {
		return nil, err
	}
	all := advisor.Advice()
	for i := range all {
		if advice := &all[i]; advice.Shortcut != "" {
			if err := r.project.admits(*advice.Place, advice.Shortcut); err != nil {
				advice.Notes = append(advice.Notes, fmt.Sprintf("A shortcut was found, but it cannot be added: %v", err))
				advice.Shortcut, advice.Place, advice.Examples = "", nil, nil
			}
		}
	}
	return all, nil
}

func (r *Reader) study(ctx context.Context, workflow string, since time.Time, add func(wire.Run, sight)) error {
	if _, err := api.Find(r.Catalog().Workflows, "workflow", workflow); err != nil && workflow != "" {
		return err
	}
	var unseen error
	err := r.store.Journals(ctx, workflow, since, func(run wire.Run) {
		s, err := r.sightOf(ctx, run.ID)
		unseen = cmp.Or(unseen, err)
		if err == nil && !s.hidden {
			add(run, s)
		}
	})
	return cmp.Or(err, unseen)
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
