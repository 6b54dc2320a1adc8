package main

import (
	"context"
	"fmt"
	"path/filepath"
	"time"

	"github.com/dbos-inc/dbos-transact-golang/dbos"
	_ "github.com/dbos-inc/dbos-transact-golang/dbos/driver/sqlite"
)

// A dbosApp has DBOS's defaults, and runs in this process.
type dbosApp struct {
	root dbos.Context
	erp  *erp
}

func (l *lab) startDBOS(ctx context.Context) (*dbosApp, error) {
	root, err := dbos.NewContext(ctx, dbos.Config{AppName: "bench", DatabaseURL: "sqlite:" + filepath.Join(l.dir, "dbos.db"), Logger: quiet})
	if err != nil {
		return nil, err
	}
	l.atEnd(func() { _ = dbos.Shutdown(root, time.Second) })
	app := &dbosApp{root, l.erp}
	dbos.RegisterWorkflow(root, app.check)
	dbos.RegisterWorkflow(root, app.readAll)
	return app, dbos.Launch(root)
}

func (a *dbosApp) read(record, number string) dbos.Step[string] {
	return func(ctx context.Context) (string, error) { return a.erp.read(ctx, record, number) }
}

func (a *dbosApp) check(ctx dbos.Context, number string) (string, error) {
	for _, record := range records {
		if _, err := dbos.RunAsStep(ctx, a.read(record, number)); err != nil {
			return "", err
		}
	}
	return dbos.RunAsStep(ctx, func(ctx context.Context) (string, error) { return a.erp.post(ctx, number) })
}

func (a *dbosApp) readAll(ctx dbos.Context, reads int) (string, error) {
	var steps []<-chan dbos.StepOutcome[string]
	for done := range reads {
		for len(steps) < min(done+loopWidth, reads) {
			step, err := dbos.Go(ctx, a.read("orders", fmt.Sprint(len(steps))))
			if err != nil {
				return "", err
			}
			steps = append(steps, step)
		}
		if outcome := <-steps[done]; outcome.Err != nil {
			return "", outcome.Err
		}
	}
	return "", nil
}

func (a *dbosApp) invoice(_ context.Context, number string) error {
	return complete(a.root, a.check, number)
}

func (a *dbosApp) loop(_ context.Context, reads int) error { return complete(a.root, a.readAll, reads) }

func complete[In any](root dbos.Context, workflow dbos.Workflow[In, string], input In) error {
	handle, err := dbos.RunWorkflow(root, workflow, input)
	if err == nil {
		_, err = handle.GetResult()
	}
	return err
}
