package workflows_test

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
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
	"github.com/bridle/bridle/internal/apps/payables"
	"github.com/bridle/bridle/internal/language/compiler"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/codec"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/storage/store"
	"github.com/bridle/bridle/internal/testing/testkit"
	"github.com/bridle/bridle/workflows"
)

// A rig runs the real interpreter, activities and store under skipped time.
type rig struct {
	t     *testing.T
	dir   string
	erp   *testkit.ERP
	model *testkit.Model
	store *store.Store
	start time.Time
	// postgres is the address of the books, unless they are in SQLite.
	postgres string
	// database is the address of the store, unless it is in SQLite.
	database string

	loaded     *definitions.Project
	loadedFrom string

	env       *testsuite.TestWorkflowEnvironment
	id        string
	runs      int
	later     []func()
	reactions []func(wire.Task)
	user      wire.Decider    // who decides; by default an admin named clerk
	otherwise func(wire.Task) // once there are no reactions left
	tasks     []wire.Task     // that were opened
	refusals  []string        // of decisions
}

func emptyRig(t *testing.T) *rig {
	t.Helper()
	t.Parallel()
	return &rig{t: t, dir: t.TempDir(), erp: testkit.NewERP(t), model: testkit.NewModel(t), start: time.Date(2026, 12, 18, 9, 0, 0, 0, time.UTC)}
}

// steps makes a rig with the ERP's project and one workflow, named main. More files of a txtar archive may follow it.
func steps(t *testing.T, body string) *rig {
	t.Helper()
	r := emptyRig(t)
	testkit.Write(t, r.dir, testkit.ERPProject(r.erp.URL, r.model.URL)+"-- workflows/main.yaml --\nname: main"+body)
	return r
}

func (r *rig) edit(file, old, replacement string) {
	r.t.Helper()
	testkit.Edit(r.t, filepath.Join(r.dir, file), old, replacement)
}

func (r *rig) run() wire.Run { return r.runWith("main", "{}") }

func (r *rig) runWith(workflow, input string) wire.Run {
	t := r.t
	t.Helper()
	compiled := r.prepare()
	var given value.Object
	require.NoError(t, value.Unmarshal([]byte(input), &given))
	given, err := compiled.Workflows[workflow].Input.FitObject(given)
	require.NoError(t, err)

	r.env.ExecuteWorkflow(wire.RunWorkflow, wire.Start{Run: wire.RunFacts{ID: r.id, Workflow: workflow, StartedAt: r.start}, Input: given, Plan: compiled.Plan(workflow)})
	run, err := r.store.Run(t.Context(), r.id)
	require.NoError(t, err, "%v", r.env.GetWorkflowError())
	run.Timeline, err = r.store.Timeline(t.Context(), r.id)
	require.NoError(t, err)
	require.True(t, run.Status.Ended(), "the run is %s: %v\n%s", run.Status, r.env.GetWorkflowError(), value.JSON(run.Tasks))
	assert.Empty(t, r.reactions, "a task that was expected never came")
	return run
}

// newEnvironment has no timeout for its run. The SDK would leave a real timer for it, which keeps all of the run in memory.
func newEnvironment(id string, records *store.Store, start time.Time, interceptors ...interceptor.WorkerInterceptor) *testsuite.TestWorkflowEnvironment {
	var suite testsuite.WorkflowTestSuite
	suite.SetLogger(log.NewStructuredLogger(slog.New(slog.DiscardHandler)))
	env := suite.NewTestWorkflowEnvironment()
	env.SetStartWorkflowOptions(client.StartWorkflowOptions{ID: id})
	env.SetWorkerOptions(worker.Options{DeadlockDetectionTimeout: time.Minute, Interceptors: interceptors})
	env.SetDataConverter(codec.Converter(records)).SetTestTimeout(time.Minute).SetWorkflowRunTimeout(0).SetStartTime(start)
	return env
}

// load compiles the project again only if its YAML has changed, since the built-in one takes longer than most of its runs.
func (r *rig) load() *definitions.Project {
	r.t.Helper()
	files, texts := os.DirFS(r.dir), ""
	for _, pattern := range []string{"*.yaml", "*/*.yaml"} {
		names, _ := fs.Glob(files, pattern) // The patterns are well-formed.
		for _, name := range names {
			text, err := fs.ReadFile(files, name)
			require.NoError(r.t, err)
			texts += name + string(text)
		}
	}
	if texts != r.loadedFrom {
		var declarations []definitions.GoTool
		for _, tool := range payables.Tools() {
			declarations = append(declarations, tool.GoTool)
		}
		project, err := definitions.Load(files, declarations...)
		require.NoError(r.t, err)
		r.loaded, r.loadedFrom = project, texts
	}
	return r.loaded
}

func (r *rig) prepare() *plan.Project {
	t := r.t
	t.Helper()
	project := r.load()
	db, err := store.Open(t.Context(), cmp.Or(r.database, filepath.Join(r.dir, "bridle.db")))
	require.NoError(t, err)
	effects, err := activities.New(activities.Config{Project: project, Store: db, ProjectDir: r.dir, DataDir: r.dir, GoTools: payables.Tools()})
	require.NoError(t, err)
	models, err := agentstep.New(project, db)
	require.NoError(t, err)
	testkit.CleanUp(t, func() { assert.NoError(t, errors.Join(effects.Close(), db.Close())) })

	r.runs++
	r.store, r.id = store.New(db), "run-"+string(value.Whole(r.runs))
	r.env = newEnvironment(r.id, r.store, r.start)
	r.env.SetOnActivityCompletedListener(func(*activity.Info, converter.EncodedValue, error) { r.react() })
	workflows.Register(r.env)
	effects.Register(r.env)
	models.Register(r.env)
	for _, schedule := range r.later {
		schedule()
	}
	r.later = nil
	return compiler.ProjectOf(project)
}

// after does something when that much of the next run's time has passed.
func (r *rig) after(d time.Duration, do func()) {
	r.later = append(r.later, func() { r.env.RegisterDelayedCallback(do, d) })
}

// onTask reacts to the next task that is opened.
func (r *rig) onTask(react func(wire.Task)) { r.reactions = append(r.reactions, react) }

// will decides the next task that is opened.
func (r *rig) will(action wire.Action, input string) {
	r.onTask(func(task wire.Task) { r.decide(task, action, input) })
}

func (r *rig) react() {
	open, err := r.store.Inbox(r.t.Context())
	assert.NoError(r.t, err)
	for _, task := range open {
		if slices.ContainsFunc(r.tasks, func(seen wire.Task) bool { return seen.ID == task.ID }) {
			continue
		}
		react := r.otherwise
		r.tasks = append(r.tasks, task)
		if len(r.reactions) > 0 {
			react, r.reactions = r.reactions[0], r.reactions[1:]
		}
		if react != nil {
			r.env.RegisterDelayedCallback(func() { react(task) }, time.Millisecond)
		}
	}
}

func (r *rig) decide(task wire.Task, action wire.Action, input string) {
	decision := wire.Decision{Task: task.ID, Action: action, By: cmp.Or(r.user.Name, "clerk"), Roles: r.user.Roles}
	decision.Person = wire.PersonIDOf(decision.By)
	if r.user.Name == "" {
		decision.Roles = []string{wire.Admin}
	}
	if input != "" {
		assert.NoError(r.t, value.Unmarshal([]byte(input), &decision.Input))
	}
	refused := func(err error) {
		if err != nil {
			r.refusals = append(r.refusals, err.Error())
		}
	}
	assert.NoError(r.t, r.env.UpdateWorkflowByID(task.Execution, wire.DecideUpdate, rand.Text(), &testsuite.TestUpdateCallback{
		OnAccept: func() {}, OnReject: refused, OnComplete: func(_ any, err error) { refused(err) },
	}, decision))
}

func (r *rig) send(event, key string, data any) {
	waiters, err := r.store.AddEvent(r.t.Context(), wire.Event{ID: value.Hash(event, key, data), Name: event, Key: key, Data: data})
	assert.NoError(r.t, err)
	for _, waiter := range waiters {
		assert.NoError(r.t, r.env.SignalWorkflowByID(waiter.Execution, wire.EventSignal, nil))
	}
}

func (r *rig) status() wire.Status {
	run, err := r.store.Run(r.t.Context(), r.id)
	assert.NoError(r.t, err)
	return run.Status
}

func completed(t *testing.T, run wire.Run, result string) {
	t.Helper()
	require.Nil(t, run.Error)
	require.Equal(t, wire.Completed, run.Status)
	assert.Equal(t, result, value.JSON(run.Result))
}

func failed(t *testing.T, run wire.Run, kind wire.Kind, message string) {
	t.Helper()
	require.NotNil(t, run.Error, "the run ended with %s", value.JSON(run.Result))
	assert.Equal(t, kind, run.Error.Kind, run.Error.Message)
	assert.Contains(t, run.Error.Message, message)
}

// events lists those of the timeline that are of the given kinds.
func events(run wire.Run, kinds ...wire.EntryKind) (found []wire.EntryKind) {
	for _, entry := range run.Timeline {
		if slices.Contains(kinds, entry.Kind) {
			found = append(found, entry.Kind)
		}
	}
	return found
}

func took(run wire.Run) time.Duration { return run.EndedAt.Sub(run.StartedAt).Round(time.Second) }

const day = 24 * time.Hour
