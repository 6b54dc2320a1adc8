package engine

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/bridle/bridle/activities"
	"github.com/bridle/bridle/agentstep"
	"github.com/bridle/bridle/definitions"
	"github.com/bridle/bridle/internal/language/compiler"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/service/reload"
	"github.com/bridle/bridle/internal/service/transfer"
	"github.com/bridle/bridle/internal/tools"
)

// Project is a project with its connections and models, kept up to date with its files.
type Project struct {
	*reload.Reloader
	// Parking keeps parked runs so, and schedules from starting others. Set it before Serve.
	Parking bool

	source     reload.Source
	records    *Records
	activities *activities.Activities
	models     *agentstep.Models
	log        *slog.Logger
}

// Load reads the project. It connects to nothing yet.
func (r *Records) Load(source reload.Source, goTools []activities.GoTool, log *slog.Logger) (*Project, error) {
	reloader, err := reload.New(source, log)
	if err != nil {
		return nil, err
	}
	checked := reloader.Current().Checked
	models, err := agentstep.New(checked, r.db)
	if err != nil {
		return nil, err
	}
	effects, err := activities.New(activities.Config{Project: checked, Store: r.db, ProjectDir: source.Dir, DataDir: string(r.dir), GoTools: goTools})
	if err != nil {
		return nil, err
	}
	admit := func(p *definitions.Project) error {
		return r.admit(context.Background(), compiler.ProjectOf(p), source.Dir)
	}
	if err := admit(checked); err != nil {
		return nil, errors.Join(err, effects.Close())
	}
	reloader.OnEdit(admit)
	reloader.OnEdit(effects.Use)
	reloader.OnEdit(models.Use)
	return &Project{Reloader: reloader, source: source, records: r, activities: effects, models: models, log: log}, nil
}

// admit tells the store what it must know of a version of the project, before that is used.
func (r *Records) admit(ctx context.Context, project *plan.Project, dir string) error {
	if err := transfer.CheckConnections(ctx, r.store, project, tools.Folders{Project: dir, Data: string(r.dir)}); err != nil {
		return err
	}
	return errors.Join(r.keepSecrecy(ctx, project), r.notePolicy(ctx, project))
}

// Close closes the project's connections.
func (p *Project) Close() error { return p.activities.Close() }

// Path resolves a path of the project.
func (p *Project) Path(name string) string { return tools.Folders{Project: p.source.Dir}.Path(name) }

// Today is the date in the project's time zone.
func (p *Project) Today() string {
	return time.Now().In(p.Current().Calendar().Location()).Format(time.DateOnly)
}
