// Package triggers is what a worker does by itself: it takes in files, mails and webhooks,
// keeps the schedules, and tells people of tasks and failed runs.
package triggers

import (
	"cmp"
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/service/engine"
	"github.com/bridle/bridle/internal/tools/oauth"
)

// Start works until its result is called. Links in notices begin with the address.
func Start(ctx context.Context, e engine.Services, address string, log *slog.Logger) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var jobs sync.WaitGroup
	keep := func(what string, job func(context.Context, *plan.Project) error) {
		jobs.Go(func() { repeat(ctx, e, log.With("job", what), job) })
	}
	keep("folders", (&folders{engine: e, log: log}).sweep)
	keep("notices", notifier{e, address, log, tokenSources{}}.tell)
	keep("mailboxes", newMailboxes(e, log).sweep)
	var scheduled *plan.Project
	keep("schedules", func(ctx context.Context, project *plan.Project) (err error) {
		if project != scheduled {
			err = e.Runner.Schedule(ctx, project)
			if err == nil {
				scheduled = project
			}
		}
		return err
	})
	return func() {
		cancel()
		jobs.Wait()
	}
}

// repeat does a job every second, and less often while it fails.
func repeat(ctx context.Context, e engine.Services, log *slog.Logger, job func(context.Context, *plan.Project) error) {
	for pause := time.Second; ; {
		if err := job(ctx, e.Project.Current().Project); err != nil && ctx.Err() == nil {
			pause = min(2*pause, time.Minute)
			log.WarnContext(ctx, "failed, and will be tried again", "error", err)
		} else {
			pause = time.Second
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return
		}
	}
}

func envOf(project *plan.Project) expr.Env {
	return expr.Env{Vars: value.Object{"vars": project.Vars}, Calendar: project.Calendar()}
}

// tokenSources keep the tokens of one job from one use to the next.
type tokenSources map[string]*oauth.Source

func (t tokenSources) of(settings *plan.OAuth2) *oauth.Source {
	key := value.JSON(settings)
	t[key] = cmp.Or(t[key], new(oauth.Source))
	return t[key]
}
