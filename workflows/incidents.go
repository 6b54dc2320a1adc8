package workflows

import (
	"cmp"
	"slices"
	"time"

	"go.temporal.io/sdk/workflow"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// The bounds of the pause before a step that an outage has stopped is tried again.
const (
	soonestRetry = time.Minute
	latestRetry  = time.Hour
)

// A catcher is an on_error or an on_failure: fail around a place. An error that one of them takes does not pause the run.
type catcher struct {
	When expr.Expr    `json:"when,omitempty"`
	Vars value.Object `json:"vars,omitempty"`
}

func (f frame) catching(fallback *plan.Case) frame {
	if fallback != nil {
		f.catchers = append(slices.Clip(f.catchers), catcher{fallback.When, f.vars})
	}
	return f
}

// catchersForChild returns the frame's catchers with only the values that they read.
func (f frame) catchersForChild() (pruned []catcher) {
	if len(f.catchers) == 0 || !f.Plan.MayPause() {
		return nil
	}
	for _, c := range f.catchers {
		pruned = append(pruned, catcher{c.When, expr.Prune(c.Vars, c.When.Reads())})
	}
	return pruned
}

// pausesFor reports whether a failure has arisen at this very place, is trouble and not a decision, and would end the run.
func (f frame) pausesFor(failure *wire.Failure) bool {
	if failure == nil || failure.Step != "" || f.proxy != nil || f.stopped() != nil {
		return false
	}
	if failure.IsCrash() { // An operator must hear of it, whatever the workflow says.
		return f.Run.Host == ""
	}
	if !f.Pauses || slices.Contains([]wire.Kind{wire.Failed, wire.Declined, wire.Cancelled, wire.Terminated}, failure.Kind) {
		return false
	}
	return !slices.ContainsFunc(f.catchers, func(c catcher) bool {
		f.vars = c.Vars
		return f.withError(failure).evaluate().holds(c.When)
	})
}

// pausing does the work. Where the run pauses for its failure, the frame waits here with an incident until the
// outage is over, or a person gives up. Resuming and skipping do not come here: they begin a new leg.
func (f frame) pausing(work func(frame) outcome) outcome {
	incident := f.carriedIncident()
	for {
		if incident != nil {
			if failure := incident.awaitRetry(); failure != nil {
				return failed(failure)
			}
			f.checkpoint.resumed = true
		}
		out := work(f)
		if !f.pausesFor(out.Failure) {
			if incident != nil {
				incident.end(wire.TaskWithdrawn, nil)
			}
			return out
		}
		incident = f.raise(incident, out.Failure)
	}
}

// carriedIncident takes up the incident that an earlier leg had here. That of an agent is its own execution's.
func (f frame) carriedIncident() *openTask {
	carried, found := f.carriedTask(wire.Task{Kind: wire.IncidentTask})
	if _, ofAgent := f.Carried.Checkpoints[f.path+plan.AgentSuffix]; !found || ofAgent {
		return nil
	}
	carried.Schema = f.checkpoint.declared
	return f.open(carried, nil)
}

// raise opens an incident for a failure, or brings the open one up to date.
func (f frame) raise(incident *openTask, failure *wire.Failure) *openTask {
	f.blame(failure)
	if incident == nil {
		task := wire.Task{
			Kind: wire.IncidentTask, Roles: roles(wire.Operator), Actions: []wire.Action{wire.Approve, wire.Answer, wire.Reject},
			Schema: f.checkpoint.declared, CreatedAt: f.now(),
		}
		return f.open(f.explained(task, failure), nil)
	}
	if incident.State == wire.TaskOpen {
		incident.Task = f.explained(incident.Task, failure)
		f.record(incident.Task)
	}
	return incident
}

func (f frame) explained(task wire.Task, failure *wire.Failure) wire.Task {
	task.Error, task.RetryAt = failure, time.Time{}
	title := message.New("step_failed", "Step {step} failed, and the run is paused", f.path)
	// The rest of the history is kept for the steps to come. A new leg has a new history.
	if failure.Kind.IsOutage() && workflow.GetInfo(f.ctx).GetCurrentHistoryLength() < maxHistoryEvents/2 {
		pause := min(max(f.now().Sub(task.CreatedAt)/4, soonestRetry), latestRetry)
		task.RetryAt = f.now().Add(max(pause, failure.RetryAfter.Std()))
		title = message.New("step_met_outage", "Step {step} met an outage, and tries again by itself", f.path)
	}
	return task.Titled(title).Because(failure.Said())
}

// awaitRetry returns nothing when it is time to try again, and otherwise the failure with which the step ends.
func (t *openTask) awaitRetry() *wire.Failure {
	if t.Decision != nil || t.awaitUntil(t.RetryAt) {
		return cmp.Or(t.frame.stopped(), t.Error)
	}
	stopped := t.frame.stopped()
	if stopped != nil {
		t.end(wire.TaskWithdrawn, nil)
	}
	return stopped
}
