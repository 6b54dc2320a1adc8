package workflows_test

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/mock"
	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/converter"

	"github.com/bridle/bridle/activities"
	"github.com/bridle/bridle/agentstep"
	"github.com/bridle/bridle/internal/apps/payables"
	"github.com/bridle/bridle/internal/apps/payables/check"
	"github.com/bridle/bridle/internal/language/compiler"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/storage/store"
	"github.com/bridle/bridle/internal/testing/company"
	"github.com/bridle/bridle/internal/testing/testkit"
	"github.com/bridle/bridle/workflows"
)

// An office runs the built-in project for the generated company, without a model. Unlike a rig, it opens the store and the tools once.
type office struct {
	t       *testing.T
	db      *sql.DB
	store   *store.Store
	project *plan.Project
	effects *activities.Activities
	models  *agentstep.Models
	now     time.Time
	runs    int
}

// newOffice keeps the shipped settings. It only names the company, and gives a rate for the dollar.
func newOffice(t *testing.T) *office {
	r := builtIn(t)
	r.withoutModel()
	r.edit("bridle.yaml", ", seed: data/sample-books", "")
	r.edit("bridle.yaml", "us: []", "us: "+value.JSON([]string{company.Name, company.VATID, company.IBAN}))
	rates := value.Object{}
	for month := range 24 {
		rates[time.Date(2026, time.Month(month+1), 1, 0, 0, 0, 0, time.UTC).Format("2006-01")] = 1.16
	}
	r.edit("bridle.yaml", "rates: {}", "rates: "+value.JSON(value.Object{"USD": rates}))

	project := r.load()
	file := filepath.Join(r.dir, "bridle.db")
	require.NoError(t, os.WriteFile(file, emptyStore(t), 0o600))
	o := &office{t: t, db: openQuickly(file), project: compiler.ProjectOf(project)}
	o.store = store.New(o.db)
	var err error
	o.effects, err = activities.New(activities.Config{Project: project, Store: o.db, ProjectDir: r.dir, DataDir: r.dir, GoTools: payables.Tools()})
	require.NoError(t, err)
	o.models, err = agentstep.New(project, o.db)
	require.NoError(t, err)
	testkit.CleanUp(t, func() { assert.NoError(t, errors.Join(o.effects.Close(), o.db.Close())) })
	return o
}

// newRun returns a rig that has nothing but a test environment, a second after the last one.
func (o *office) newRun() *rig {
	o.runs++
	o.now = o.now.Add(time.Second)
	_, err := o.db.ExecContext(o.t.Context(), "update clock set now = $1", o.now.UnixMilli())
	require.NoError(o.t, err)

	r := &rig{t: o.t, store: o.store, start: o.now, id: fmt.Sprint("run-", o.runs)}
	r.env = newEnvironment(r.id, o.store, o.now)
	r.env.SetOnActivityCompletedListener(func(*activity.Info, converter.EncodedValue, error) { r.react() })
	r.otherwise = func(task wire.Task) {
		assert.Fail(o.t, "a task that nobody expects", value.JSON(task))
		r.decide(task, wire.Reject, "")
	}
	workflows.Register(r.env)
	o.effects.Register(r.env)
	o.models.Register(r.env)
	return r
}

// run wants the workflow to complete, and converts its result.
func (o *office) run(r *rig, workflow string, input value.Object, result any) {
	var given value.Object
	require.NoError(o.t, value.Convert(input, &given))
	given, err := o.project.Workflows[workflow].Input.FitObject(given)
	require.NoError(o.t, err)
	r.env.ExecuteWorkflow(wire.RunWorkflow, wire.Start{Run: wire.RunFacts{ID: r.id, Workflow: workflow, StartedAt: r.start}, Input: given, Plan: o.project.Plan(workflow)})
	run, err := o.store.Run(o.t.Context(), r.id)
	require.NoError(o.t, err, "%v", r.env.GetWorkflowError())
	require.Equal(o.t, wire.Completed, run.Status, "%s of %s: %s %v", workflow, value.JSON(input), value.JSON(run.Error), r.refusals)
	require.NoError(o.t, value.Convert(run.Result, result))
}

func (o *office) upload(file company.File) value.Object {
	hash, err := o.store.PutBlob(o.t.Context(), file.Content)
	require.NoError(o.t, err)
	return value.Object{"file": value.File{Name: file.Name, Size: len(file.Content), SHA256: hash}}
}

func (o *office) imports(r *rig, list company.File) {
	var result struct {
		Warnings      []value.Object
		UnusedColumns []string `json:"unused_columns"`
	}
	r.otherwise = func(confirmation wire.Task) { r.decide(confirmation, wire.Approve, "") } // of new bank accounts
	o.run(r, "books-import", o.upload(list), &result)
	assert.Empty(o.t, result.Warnings)
	assert.Empty(o.t, result.UnusedColumns)
}

// A fate is what has become of an invoice.
type fate struct {
	company.Invoice `json:"-"`
	Outcome         string
	Summary         string
	Entry           int
	Findings        []check.Finding
	// tasks counts the questions and the approvals.
	tasks int
}

func (f fate) posted() bool  { return f.Outcome == "posted" }
func (f fate) unasked() bool { return f.tasks == 0 }

func (o *office) check(invoice company.Invoice) fate {
	r, f := o.newRun(), fate{Invoice: invoice}
	r.otherwise = func(task wire.Task) { r.decideAsClerk(task, invoice) }
	if late := invoice.LateReceipt; late != nil {
		r.env.RegisterDelayedCallback(func() {
			meanwhile := o.newRun()
			meanwhile.env.OnSignalExternalWorkflow(mock.Anything, r.id, mock.Anything, wire.EventSignal, mock.Anything).
				Run(func(mock.Arguments) { r.env.SignalWorkflow(wire.EventSignal, nil) }).Return(nil)
			o.imports(meanwhile, *late)
		}, day+time.Hour)
	}
	o.run(r, "invoice-check", o.upload(invoice.File), &f)
	f.tasks = len(r.tasks)
	return f
}

// decideAsClerk knows whether an invoice is good, and says no more than yes or no. It gives a tax key only if the task
// asks for one, and never an account, an order or an earlier invoice. So the bookings are the product's own.
func (r *rig) decideAsClerk(task wire.Task, invoice company.Invoice) {
	const patience = 3
	switch {
	case invoice.Error != "" || len(r.tasks) > patience:
		r.decide(task, wire.Reject, "")
	case task.Tool == "books.post":
		for person := range task.Lacking {
			r.user = wire.Decider{Name: fmt.Sprint("controller-", person), Roles: []string{"controller"}}
			r.decide(task, wire.Approve, "")
		}
	default:
		answer := value.Object{"approved": true, "reason": "It is right."}
		if strings.Contains(value.JSON(task.Show), `fill in \"tax_key\"`) {
			answer["tax_key"] = cmp.Or(string(invoice.TaxKey), "none")
		}
		if invoice.GoodsReturned {
			answer["goods_returned"] = true
		}
		r.decide(task, wire.Answer, value.JSON(answer))
	}
}

// export returns the files that accounting gets.
func (o *office) export() (files []company.File) {
	var result struct {
		Files    []value.File
		Warnings []string
	}
	o.run(o.newRun(), "invoice-export", value.Object{}, &result)
	assert.Empty(o.t, result.Warnings)
	for _, file := range result.Files {
		content, err := o.store.Blob(o.t.Context(), file.SHA256)
		require.NoError(o.t, err)
		files = append(files, company.File{Name: file.Name, Content: content})
	}
	return files
}
