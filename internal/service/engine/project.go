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
	"github.com/bridle/bridle/internal/service/reload"
	"github.com/bridle/bridle/internal/tools"
)

// Project is a project with its connections and models, kept up to date with its files.
type Project struct {
	*reload.Reloader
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
	keepSecrecy := func(p *definitions.Project) error { return r.keepSecrecy(context.Background(), compiler.ProjectOf(p)) }
	if err := keepSecrecy(checked); err != nil {
		return nil, errors.Join(err, effects.Close())
	}
	reloader.OnEdit(keepSecrecy)
	reloader.OnEdit(effects.Use)
	reloader.OnEdit(models.Use)
	return &Project{Reloader: reloader, source: source, records: r, activities: effects, models: models, log: log}, nil
}

// Close closes the project's connections.
func (p *Project) Close() error { return p.activities.Close() }

// Path resolves a path of the project.
func (p *Project) Path(name string) string { return tools.Folders{Project: p.source.Dir}.Path(name) }

// Today is the date in the project's time zone.
func (p *Project) Today() string {
	return time.Now().In(p.Current().Calendar().Location()).Format(time.DateOnly)
}
