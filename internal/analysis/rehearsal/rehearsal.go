// Package rehearsal runs a project's test cases, for `starter test` and `starter eval`.
//
// A Runner runs a case through the real interpreter, gate and ledger, with simulated time.
// The case's script stands in for models and people. Its mocks answer the tools, and a
// scratch database or folder answers those that have none.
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
	"go.temporal.io/sdk/interceptor"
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
	"github.com/bridle/bridle/internal/tools"
	"github.com/bridle/bridle/workflows"
)

const (
	// maxSimulatedTime is how much time may pass before a run counts as waiting for good.
	maxSimulatedTime = 400 * 24 * time.Hour
	// idleTimeout is how long nothing may happen in real time. A model's turn can be slow.
	idleTimeout = time.Hour
)

// Runner runs the test cases of one project, or of one variant of it.
type Runner struct {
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
	// recovery says how the run got over its fault, and end describes how it ended.
	recovery, end string
}

// A caseRun is one run of a case.
type caseRun struct {
	Runner
	ctx    context.Context
	test   *plan.TestCase
	env    *testsuite.TestWorkflowEnvironment
	store  *store.Store
	tools  *fakeTools
	script script
}

// Run runs a case once. An error means that it could not be run; a case that fails has Problems.
func (s Runner) Run(ctx context.Context, test *plan.TestCase) (Outcome, error) {
	return s.run(ctx, test, fault{})
}

func (s Runner) run(ctx context.Context, test *plan.TestCase, f fault) (Outcome, error) {
	began := time.Now()
	project := compiler.ProjectOf(s.Project).Clone() // the changes and the fake tools alter it
	if err := s.Changes.apply(project); err != nil {
		return Outcome{}, err
	}
	settleShortcuts(project, test)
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

	cr := &caseRun{Runner: s, ctx: ctx, test: test, store: store.New(db)}
	if project.Workflows[test.Workflow] == nil {
		return Outcome{}, fmt.Errorf("the project in %s has no workflow %s", s.Dir, test.Workflow)
	}
	input, err := cr.input(project.Workflows[test.Workflow].Input)
	if err != nil {
		return Outcome{Problems: []string{err.Error()}}, nil
	}
	cr.tools = newFakeTools(s, test, project, input, data, tools.Files{Store: cr.store}, f)
	defer cr.tools.close()
	if err := cr.prepare(db, project.Calendar()); err != nil {
		return Outcome{}, err
	}

	facts := wire.RunFacts{ID: cr.runID(), Workflow: test.Workflow, StartedBy: cmp.Or(test.StartedBy, "tester"), StartedAt: cr.env.Now().UTC()}
	cr.env.ExecuteWorkflow(wire.RunWorkflow, wire.Start{Run: facts, Input: input, Plan: cr.tools.plan})
	outcome, err := cr.checkExpectations()
	outcome.Took = time.Since(began)
	return outcome, cmp.Or(ctx.Err(), err, cr.script.fatal)
}

func (cr *caseRun) prepare(db *sql.DB, calendar expr.Calendar) error {
	effects, err := activities.New(activities.Config{Project: cr.Project, Store: db, GoTools: cr.tools.asGoTools()})
	if err != nil {
		return err
	}
	models, err := agentstep.New(cr.Project, db)
	if err != nil {
		return err
	}
	start := time.Now().Truncate(time.Second)
	if cr.test.Now != "" {
		start, _ = calendar.Moment(cr.test.Now) // checked
	}

	var suite testsuite.WorkflowTestSuite
	suite.SetLogger(log.NewStructuredLogger(slog.New(slog.DiscardHandler)))
	cr.env = suite.NewTestWorkflowEnvironment()
	cr.env.SetStartWorkflowOptions(client.StartWorkflowOptions{ID: cr.runID()})
	cr.env.SetDataConverter(codec.Converter(cr.store)).SetTestTimeout(idleTimeout).SetWorkflowRunTimeout(maxSimulatedTime).SetStartTime(start)
	cr.env.SetWorkerOptions(worker.Options{DeadlockDetectionTimeout: time.Minute, Interceptors: []interceptor.WorkerInterceptor{&noHeartbeats{}}})
	cr.env.SetOnTimerFiredListener(func(string) { cr.advanceClock() })
	cr.env.SetOnActivityCompletedListener(func(*activity.Info, converter.EncodedValue, error) { cr.decideOpenTasks() })
	workflows.Register(cr.env)
	effects.Register(cr.env)
	models.Register(scriptedModelRegistry{cr})

	for _, event := range cr.test.Events {
		cr.after(event.After.Std(), func() { cr.send(event) })
	}
	// The run's timeout does not cover those that it has detached.
	cr.after(maxSimulatedTime, func() { cr.env.SetDetachedChildWait(false) })
	cr.advanceClock()
	return nil
}

func (cr *caseRun) runID() string { return cmp.Or(cr.test.ID, "test") }

// advanceClock sets the clocks of the tools and the store to the run's time.
func (cr *caseRun) advanceClock() {
	cr.tools.advance(cr.env.Now())
	cr.script.abort(cr.store.SetClock(cr.ctx, cr.env.Now()))
}

func (cr *caseRun) after(d time.Duration, do func()) {
	cr.env.RegisterDelayedCallback(do, max(d, time.Millisecond))
}

// withFiles puts the project's file in place of each path that stands where the schema wants a file.
func (s Runner) withFiles(ctx context.Context, files tools.Files, wanted schema.Schema, v any) (any, error) {
	return wanted.MapPaths(v, func(name string) (any, error) {
		content, err := fs.ReadFile(s.Files, path.Clean(name))
		if err != nil {
			return nil, fmt.Errorf("the case names the file %s, which is not in the project", name)
		}
		file, failure := files.Keep(ctx, name, content)
		if failure != nil {
			return nil, failure
		}
		return file.Value(), nil
	})
}

func (cr *caseRun) input(s schema.Schema) (value.Object, error) {
	given, err := cr.withFiles(cr.ctx, tools.Files{Store: cr.store}, s, value.Merge(cr.test.Input, nil))
	if err != nil {
		return nil, err
	}
	input, err := s.FitObject(given.(value.Object))
	if err != nil {
		return nil, fmt.Errorf("the input does not fit workflow %s: %w; it should look like %s", cr.test.Workflow, err, s.Sketch())
	}
	return input, nil
}
