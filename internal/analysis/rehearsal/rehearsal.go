// Package rehearsal runs a project's test cases: the real interpreter, gate and
// ledger under skipped time, in a world that the case makes up.
package rehearsal

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/converter"
	"go.temporal.io/sdk/log"
	"go.temporal.io/sdk/testsuite"
	"go.temporal.io/sdk/worker"

	"github.com/bridle/bridle/activities"
	"github.com/bridle/bridle/agentstep"
	"github.com/bridle/bridle/definitions"
	"github.com/bridle/bridle/internal/language/compiler"
	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/codec"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/storage/store"
	"github.com/bridle/bridle/workflows"
)

const (
	// horizon is how much time may pass before a run counts as waiting for good.
	horizon = 400 * 24 * time.Hour
	// patience is how long nothing may happen in real time. A model's turn can be slow.
	patience = time.Hour
)

// Stage is a project that is ready to be tried.
type Stage struct {
	// Project comes from definitions.LoadWithTests.
	Project *definitions.Project
	Files   fs.FS
	Dir     string
	GoTools []activities.GoTool

	// RealModel leaves out the cases' scripted turns.
	RealModel bool
	// RealReads lets a read that has no mock reach its system.
	RealReads bool
	Changes   Changes
}

// Outcome is how one run of a case went.
type Outcome struct {
	// Problems say why the case has failed.
	Problems []string
	Status   wire.Status
	Effects  []Call
	Usage    wire.Usage
	Took     time.Duration

	askedModel bool
	// recovery says how the run got over its fault, and end how it ended.
	recovery, end string
}

// A performance is one run of a case.
type performance struct {
	Stage
	ctx    context.Context
	test   *plan.TestCase
	env    *testsuite.TestWorkflowEnvironment
	store  *store.Store
	world  *world
	script script
}

// Run runs a case once. Its error is not the case's fault.
func (s Stage) Run(ctx context.Context, test *plan.TestCase) (Outcome, error) {
	return s.run(ctx, test, fault{})
}

func (s Stage) run(ctx context.Context, test *plan.TestCase, f fault) (Outcome, error) {
	began := time.Now()
	project := compiler.ProjectOf(s.Project).Clone() // the changes and the made-up world alter it
	if err := s.Changes.apply(project); err != nil {
		return Outcome{}, err
	}
	data, err := os.MkdirTemp("", "bridle-test-")
	if err != nil {
		return Outcome{}, err
	}
	defer os.RemoveAll(data)
	db, err := store.Open(ctx, ":memory:")
	if err != nil {
		return Outcome{}, err
	}
	defer db.Close()

	p := &performance{Stage: s, ctx: ctx, test: test, store: store.New(db)}
	if project.Workflows[test.Workflow] == nil {
		return Outcome{}, fmt.Errorf("the project in %s has no workflow %s", s.Dir, test.Workflow)
	}
	input, err := p.input(project.Workflows[test.Workflow].Input)
	if err != nil {
		return Outcome{Problems: []string{err.Error()}}, nil
	}
	p.world = newWorld(s, test, project, input, data, f)
	defer p.world.close()
	if err := p.prepare(db, project.Calendar()); err != nil {
		return Outcome{}, err
	}

	facts := wire.RunFacts{ID: p.runID(), Workflow: test.Workflow, StartedBy: cmp.Or(test.StartedBy, "tester"), StartedAt: p.env.Now().UTC()}
	p.env.ExecuteWorkflow(wire.RunWorkflow, wire.Start{Run: facts, Input: input, Plan: p.world.plan})
	outcome, err := p.judge()
	outcome.Took = time.Since(began)
	return outcome, cmp.Or(ctx.Err(), err, p.script.fatal)
}

func (p *performance) prepare(db *sql.DB, calendar expr.Calendar) error {
	effects, err := activities.New(activities.Config{Project: p.Project, Store: db, GoTools: p.world.tools()})
	if err != nil {
		return err
	}
	models, err := agentstep.New(p.Project, db)
	if err != nil {
		return err
	}
	start := time.Now().Truncate(time.Second)
	if p.test.Now != "" {
		start, _ = calendar.Moment(p.test.Now) // checked
	}

	var suite testsuite.WorkflowTestSuite
	suite.SetLogger(log.NewStructuredLogger(slog.New(slog.DiscardHandler)))
	p.env = suite.NewTestWorkflowEnvironment()
	p.env.SetStartWorkflowOptions(client.StartWorkflowOptions{ID: p.runID()})
	p.env.SetDataConverter(codec.Converter(p.store)).SetTestTimeout(patience).SetWorkflowRunTimeout(horizon).SetStartTime(start)
	p.env.SetWorkerOptions(worker.Options{DeadlockDetectionTimeout: time.Minute})
	p.env.SetOnTimerFiredListener(func(string) { p.tick() })
	p.env.SetOnActivityCompletedListener(func(*activity.Info, converter.EncodedValue, error) { p.attend() })
	workflows.Register(p.env)
	effects.Register(p.env)
	models.Register(understudy{p})

	for _, event := range p.test.Events {
		p.after(event.After.Std(), func() { p.send(event) })
	}
	// The run's timeout does not cover those that it has detached.
	p.after(horizon, func() { p.env.SetDetachedChildWait(false) })
	p.tick()
	return nil
}

func (p *performance) runID() string { return cmp.Or(p.test.ID, "test") }

// tick brings the world and the store to the run's time.
func (p *performance) tick() {
	p.world.advance(p.env.Now())
	p.script.abort(p.store.SetClock(p.ctx, p.env.Now()))
}

func (p *performance) after(d time.Duration, do func()) {
	p.env.RegisterDelayedCallback(do, max(d, time.Millisecond))
}

func (p *performance) input(s schema.Schema) (value.Object, error) {
	given, err := s.MapPaths(value.Merge(p.test.Input, nil), func(name string) (any, error) {
		content, err := fs.ReadFile(p.Files, path.Clean(name))
		if err != nil {
			return nil, fmt.Errorf("the input names the file %s, which is not in the project", name)
		}
		hash, err := p.store.PutFile(p.ctx, content)
		return value.File{Name: path.Base(name), Size: len(content), SHA256: hash}.Value(), err
	})
	if err != nil {
		return nil, err
	}
	input, err := s.FitObject(given.(value.Object))
	if err != nil {
		return nil, fmt.Errorf("the input does not fit workflow %s: %w; it should look like %s", p.test.Workflow, err, s.Sketch())
	}
	return input, nil
}
