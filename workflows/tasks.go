package workflows

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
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
	identity := []any{f.Run.ID, f.Round, f.path, f.Asked[f.path], task.Kind, task.Tool, task.Args}
	if f.Moved {
		identity = append(identity, f.Leg)
	}
	task.ID = wire.TaskID(identity...)
	task.Run, task.Step, task.State, task.CreatedAt, task.Due = f.Run.ID, f.path, wire.TaskOpen, f.now(), f.due
	task.BestBy = f.bestBy
	f.update(task, wire.Entry{Kind: wire.EntryTask, TaskKind: task.Kind}.Saying(message.New("task_opened", "{kind}: {title}", task.Kind, task.Title)))
	return task
}

// update tells the store of a task as it is now, and the journal why.
func (f frame) update(task wire.Task, entry wire.Entry) {
	entry.Task = task.ID
	f.log(entry)
	f.record(task)
}

func (f frame) record(task wire.Task) {
	f.pending.Tasks, f.urgent, f.durable = append(f.pending.Tasks, task), true, true
}

func (f frame) open(task wire.Task, vet func(frame, wire.Decision) *wire.Failure) *openTask {
	if carried, found := f.carriedTask(task); found {
		task = f.adopt(task, carried)
	} else {
		task = f.post(task)
	}
	t := &openTask{task, f, vet}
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
	entry := wire.Entry{Kind: wire.EntryDecision, Tool: t.Tool, Args: t.Args}.Saying(message.New("task_closed", "{state}", state))
	if decision != nil {
		entry = t.Record(*decision)
	}
	f.update(t.Task, entry)
}

// take counts a decision. An approval ends the task only once enough people have given one, or if it is an edit.
func (t *openTask) take(d wire.Decision) {
	t.noteDecider(d)
	if t.Kind == wire.ApprovalTask && d.Action == wire.Approve {
		if t.Edits(d) {
			t.Votes = nil // they were for other arguments
		}
		t.Votes = append(slices.Clip(t.Votes), t.VoteOf(d.Decider(), t.frame.now()))
		t.Tally()
		if t.Lacking > 0 && !t.Edits(d) {
			t.frame.update(t.Task, t.Record(d))
			return
		}
	}
	t.end(wire.TaskDecided, &d)
}

// escalate brings in those whom each demand escalates to, at its time, unless the task ends before.
func (t *openTask) escalate(expires time.Duration) {
	byTime := func(a, b wire.Demand) int { return cmp.Compare(a.EscalateAfter, b.EscalateAfter) }
	t.Demands = slices.SortedStableFunc(slices.Values(t.Demands), byTime)
	for i, demand := range t.Demands {
		if demand.EscalateTo == "" || demand.Escalated || expires > 0 && demand.EscalateAfter.Std() >= expires {
			continue
		}
		if t.awaitUntil(t.CreatedAt.Add(demand.EscalateAfter.Std())) || t.frame.stopped() != nil {
			return
		}
		if demand.Lacks(t.Votes) > 0 {
			t.Demands = slices.Clone(t.Demands) // the outbox may still hold the old ones
			t.Demands[i].Escalated = true
			t.Tally()
			to := cmp.Or(strings.Join(demand.EscalatesTo().Names(), ", "), wire.Admin)
			t.frame.update(t.Task, wire.Entry{Kind: wire.EntryTask}.Saying(message.New("task_escalated", "escalated to {role}", to)))
		}
	}
}

// awaitUntil is await up to a time. Zero is forever.
func (t *openTask) awaitUntil(deadline time.Time) bool {
	if deadline.IsZero() {
		return t.await(0)
	}
	return t.await(max(deadline.Sub(t.frame.now()), time.Millisecond))
}

// await reports whether the task was decided in the time. Zero is forever.
func (t *openTask) await(timeout time.Duration) bool {
	f, since := t.frame, t.frame.now()
	defer func() { f.awaitedPeople += f.now().Sub(since) }()
	return f.await(wait{until: func() bool { return t.Decision != nil }, timeout: timeout, onPerson: true})
}

// decide puts a task to people and returns it decided, unless it expires or f is cancelled.
func (f frame) decide(task wire.Task, expires time.Duration, vet func(frame, wire.Decision) *wire.Failure) (wire.Task, *wire.Failure) {
	if stopped := f.stopped(); stopped != nil {
		return task, stopped
	}
	if expires > 0 {
		task.ExpiresAt = f.now().Add(expires)
	}
	t := f.open(task, vet)
	t.escalate(expires)
	switch {
	case t.Decision != nil || t.awaitUntil(t.ExpiresAt):
		return t.Task, nil
	case f.stopped() != nil:
		t.end(wire.TaskWithdrawn, nil)
		return t.Task, f.stopped()
	default:
		t.end(wire.TaskExpired, nil)
		return t.Task, wire.Fail(wire.Expired, "task_expired", "nobody decided {title:q} within {duration}", task.Title, value.Duration(expires))
	}
}

// question has a person give a step's value. An answer that misses verify is
// refused while they can still correct it.
func (f frame) question(task wire.Task, expires time.Duration, verify *plan.Verify) outcome {
	task.Kind, task.Actions = wire.QuestionTask, []wire.Action{wire.Answer, wire.Reject}
	if task.Schema.IsYesOrNo() {
		task.Actions = []wire.Action{wire.Approve, wire.Reject, wire.Answer}
	}
	task, failure := f.decide(task, expires, func(f frame, d wire.Decision) *wire.Failure {
		if verify == nil || verify.Call != "" || d.Action == wire.Reject {
			return nil
		}
		return f.verified(verify, outcome{Value: d.Input}).Failure
	})
	if failure != nil {
		return failed(failure)
	}
	if task.Decision.Action == wire.Reject {
		rejected := message.New("question_rejected", "{title:q} was rejected by {person}", task.Title, task.Decision.By)
		return failed(wire.FailWith(wire.Declined, rejected.Because(task.Decision.Reason)))
	}
	return outcome{Value: task.Decision.Input}
}

// blocked asks a person to remove the cause of a failure, and returns what they did.
func (f frame) blocked(task wire.Task, cause *wire.Failure) wire.Action {
	task = task.Because(cause.Said())
	task.Kind, task.Roles = wire.BlockedTask, roles(wire.Operator)
	task.Actions = append([]wire.Action{wire.Approve, wire.Reject}, task.Actions...)
	if task, failure := f.decide(task, 0, nil); failure == nil {
		return task.Decision.Action
	}
	return wire.Reject
}

func roles(by string) []string {
	if by == "" {
		return nil
	}
	return []string{by}
}
