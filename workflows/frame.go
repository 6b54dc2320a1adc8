package workflows

import (
	"cmp"
	"time"

	"go.temporal.io/sdk/workflow"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// Temporal terminates an execution at 51,200 events or 50 MB. Stopping earlier leaves room to undo.
const (
	maxHistoryEvents = 40_000
	maxHistoryBytes  = 40 << 20
)

// A frame is a place in a plan: the step's path, and what its expressions see.
// It is passed by value and belongs to one branch.
type frame struct {
	*execution
	ctx    workflow.Context
	path   string
	due    string // of the tasks opened here
	bestBy *wire.BestBy
	title  string // of the step
	vars   value.Object
	// checkpoint is the innermost one around the place, and catchers are the on_errors around it.
	checkpoint *checkpoint
	catchers   []catcher
	// proxy is set inside a shortcut.
	proxy *proxy
	// checking is set inside a write's check, whose failure has a task of its own.
	checking bool
}

func (f frame) at(name string) frame {
	f.path = plan.Join(f.path, name)
	return f
}

func (f frame) with(name string, v any) frame {
	f.vars = value.Merge(f.vars, value.Object{name: v})
	return f
}

// in moves the frame to another branch.
func (f frame) in(ctx workflow.Context) frame {
	f.ctx = ctx
	return f
}

func (f frame) uncancellable() frame {
	ctx, _ := workflow.NewDisconnectedContext(f.ctx)
	return f.in(ctx)
}

func (f frame) now() time.Time { return workflow.Now(f.ctx).UTC() }

func (f frame) envAt(now time.Time) expr.Env {
	return expr.Env{Vars: f.vars, Calendar: f.Plan.Calendar, Seed: f.Run.Seed(f.path)}.With("run", f.Run.Value(now, f.Plan.Calendar))
}

// stopped says why no new work may begin here.
func (f frame) stopped() *wire.Failure {
	if f.ctx.Err() != nil {
		return wire.Fail(wire.Cancelled, "run_cancelled", "the run was cancelled")
	}
	return nil
}

func (f frame) outOfRoom() *wire.Failure {
	if info := workflow.GetInfo(f.ctx); info.GetCurrentHistoryLength() > maxHistoryEvents || info.GetCurrentHistorySize() > maxHistoryBytes {
		return wire.Fail(wire.Limit, "history_full", "the run has nearly filled its history in Temporal; move the body of its longest loop into a workflow step")
	}
	return nil
}

// An outcome is how a step or block ended.
type outcome struct {
	Value   any           `json:"value,omitempty"`
	Failure *wire.Failure `json:"failure,omitempty"`
	// Finished is set if Value is the result of the whole workflow.
	Finished bool `json:"finished,omitempty"`
	// By is set if Value is the answer of a model or a shortcut.
	By wire.Doer `json:"by,omitempty"`
}

func (o outcome) stops() bool { return o.Failure != nil || o.Finished }

func failed(failure *wire.Failure) outcome { return outcome{Failure: failure} }

// invalid is the failure of an expression.
func invalid(err error) *wire.Failure {
	return wire.Fail(wire.Invalid, "expression_failed", "{cause}", err)
}

// An evaluation fills in several templates, and keeps the first failure.
type evaluation struct {
	env     expr.Env
	failure *wire.Failure
}

func (f frame) evaluate() *evaluation { return &evaluation{env: f.envAt(f.now())} }

// opening evaluates what a step begins with, such as its arguments. The clock stands
// at the time when the step first began, so a step that is done again asks for the same.
func (f frame) opening() *evaluation { return &evaluation{env: f.envAt(f.checkpoint.Began)} }

func keep[T any](e *evaluation, v T, err error) T {
	if err != nil && e.failure == nil {
		e.failure = invalid(err)
	}
	return v
}

func (e *evaluation) text(t expr.Text) string {
	text, err := t.Eval(e.env)
	return keep(e, text, err)
}

func (e *evaluation) value(t expr.Template) any {
	v, err := expr.Render(t, e.env)
	return bounded(e, v, err)
}

func (e *evaluation) object(t expr.Template) value.Object {
	object, err := expr.RenderObject(t, e.env)
	return bounded(e, object, err)
}

// bounded is keep for a value that the run could not store. A run of release 1 may have gone on with one, and must replay.
func bounded[T any](e *evaluation, v T, err error) (none T) {
	if e.env.Calendar.Release1 || err != nil {
		return keep(e, v, err)
	}
	if err := value.Check(v); err != nil {
		e.failure = cmp.Or(e.failure, wire.Fail(wire.Limit, "value_past_limit", "the step's value is {cause}; keep less in it", err))
		return none
	}
	return v
}

func (e *evaluation) holds(x expr.Expr) bool {
	holds, err := x.Holds(e.env)
	return keep(e, holds, err)
}

func (e *evaluation) duration(t expr.Text) time.Duration {
	d, err := value.ParseSignedDuration(e.text(t))
	return keep(e, d.Std(), err)
}

func (e *evaluation) moment(t expr.Text) time.Time {
	moment, err := e.env.Calendar.Moment(e.text(t))
	return keep(e, moment, err)
}

// date gives nothing for null.
func (e *evaluation) date(t expr.Template) string {
	given := e.value(t)
	if given == nil {
		return ""
	}
	moment, err := e.env.Calendar.Moment(value.Text(given))
	return keep(e, moment.In(e.env.Calendar.Location()).Format(time.DateOnly), err)
}

func (e *evaluation) render(t expr.Template) outcome {
	v := e.value(t)
	if e.failure != nil {
		return failed(e.failure)
	}
	return outcome{Value: v}
}
