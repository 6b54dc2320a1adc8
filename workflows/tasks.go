package workflows

import (
	"cmp"
	"fmt"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/bridle/bridle/internal/plan"
	"github.com/bridle/bridle/internal/value"
	"github.com/bridle/bridle/internal/wire"
)

// An openTask waits for a person's decision.
type openTask struct {
	wire.Task
	frame frame
	// vet may refuse a decision that fits the task's schema. The task then stays open.
	vet func(frame, wire.Decision) *wire.Failure
}

// post puts a task in the inbox. Its id covers the tool and the arguments, so
// a decision can never apply to others than the person saw.
func (f frame) post(task wire.Task) wire.Task {
	f.Asked[f.path]++
	task.ID = wire.TaskID(f.Run.ID, f.Round, f.path, f.Asked[f.path], task.Kind, task.Tool, task.Args)
	task.Run, task.Step, task.State, task.CreatedAt, task.Due = f.Run.ID, f.path, wire.TaskOpen, f.now(), f.due
	f.log(wire.Entry{Event: wire.EventTask, Text: fmt.Sprintf("%s %s: %s", task.Kind, task.ID, task.Title)})
	f.pending.Tasks, f.urgent, f.durable = append(f.pending.Tasks, task), true, true
	return task
}

func (f frame) open(task wire.Task, vet func(frame, wire.Decision) *wire.Failure) *openTask {
	t := &openTask{f.post(task), f, vet}
	f.tasks[t.ID] = t
	return t
}

// end is the one transition out of the state open; whichever comes second changes nothing.
func (t *openTask) end(state wire.TaskState, decision *wire.Decision) {
	if t.State != wire.TaskOpen {
		return
	}
	f := t.frame
	t.State, t.Decision = state, decision
	delete(f.tasks, t.ID)
	entry := wire.Entry{Event: wire.EventDecision, Text: fmt.Sprintf("%s %s", t.ID, state)}
	if decision != nil {
		entry.Text, entry.By, entry.Result = t.ID+" "+decision.Describe(), decision.By, decision.Input
	}
	f.log(entry)
	f.pending.Tasks, f.urgent, f.durable = append(f.pending.Tasks, t.Task), true, true
}

// await reports whether the task was decided in the time. Zero is forever.
func (t *openTask) await(timeout time.Duration) bool {
	f, since := t.frame, t.frame.now()
	defer func() { f.awaitedPeople += f.now().Sub(since) }()
	return f.await(wait{until: func() bool { return t.Decision != nil }, timeout: timeout, onPerson: true})
}

// decide puts a task to a person and waits, unless it expires or f is cancelled.
func (f frame) decide(task wire.Task, expires time.Duration, vet func(frame, wire.Decision) *wire.Failure) (wire.Decision, *wire.Failure) {
	if stopped := f.stopped(); stopped != nil {
		return wire.Decision{}, stopped
	}
	if expires > 0 {
		task.ExpiresAt = f.now().Add(expires)
	}
	t := f.open(task, vet)
	switch {
	case t.await(expires):
		return *t.Decision, nil
	case f.stopped() != nil:
		t.end(wire.TaskWithdrawn, nil)
		return wire.Decision{}, f.stopped()
	default:
		t.end(wire.TaskExpired, nil)
		return wire.Decision{}, wire.Failf(wire.Expired, "nobody decided %q within %s", task.Title, value.Duration(expires))
	}
}

// question has a person give a step's value. An answer that misses verify is
// refused while they can still correct it.
func (f frame) question(task wire.Task, expires time.Duration, verify *plan.Verify) outcome {
	task.Kind, task.Actions = wire.QuestionTask, []wire.Action{wire.Answer}
	if task.Schema.IsYesOrNo() {
		task.Actions = []wire.Action{wire.Approve, wire.Reject, wire.Answer}
	}
	decision, failure := f.decide(task, expires, func(f frame, d wire.Decision) *wire.Failure {
		if verify == nil || verify.Call != "" {
			return nil
		}
		return f.verified(verify, outcome{Value: d.Input}).Failure
	})
	return outcome{Value: decision.Input, Failure: failure}
}

// blocked asks a person to remove the cause of a failure, and returns what they did.
func (f frame) blocked(task wire.Task, cause *wire.Failure) wire.Action {
	task.Kind, task.Reason = wire.BlockedTask, cause.Message
	task.Actions = append([]wire.Action{wire.Approve, wire.Reject}, task.Actions...)
	decision, _ := f.decide(task, 0, nil)
	return cmp.Or(decision.Action, wire.Reject)
}

func roles(by string) []string {
	if by == "" {
		return nil
	}
	return []string{by}
}

func (x *execution) acceptDecisions(ctx workflow.Context) {
	must(workflow.SetUpdateHandlerWithOptions(ctx, wire.DecideUpdate, x.takeDecision, workflow.UpdateHandlerOptions{
		Validator: func(d wire.Decision) error {
			_, _, err := x.fitDecision(d)
			return err
		},
	}))
}

func (x *execution) fitDecision(d wire.Decision) (*openTask, wire.Decision, error) {
	t := x.tasks[d.Task]
	if t == nil {
		return nil, d, temporal.NewApplicationError(fmt.Sprintf("task %s is no longer open", d.Task), wire.TaskClosed)
	}
	d, err := t.Fit(d)
	if err != nil {
		return nil, d, temporal.NewApplicationError(err.Error(), wire.BadDecision)
	}
	return t, d, nil
}

func (x *execution) takeDecision(ctx workflow.Context, given wire.Decision) error {
	t, d, err := x.fitDecision(given)
	if err != nil {
		return err
	}
	f := t.frame.in(ctx)
	if t.vet != nil {
		if refusal := t.vet(f, d); refusal != nil {
			return temporal.NewApplicationError(fmt.Sprintf("task %s stays open: %s", t.ID, refusal.Message), wire.BadDecision)
		}
		if _, _, err := x.fitDecision(given); err != nil { // it may have ended meanwhile
			return err
		}
	}
	t.end(wire.TaskDecided, &d)
	f.sync()
	return nil
}
