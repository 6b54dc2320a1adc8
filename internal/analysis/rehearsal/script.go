package rehearsal

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/testsuite"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// ErrNoModel ends an evaluation that would only measure people.
var ErrNoModel = errors.New("no model is configured; set its base_url or api_key, or the variables that they name")

// A script records which of a case's model turns and decisions have been used.
type script struct {
	mu            sync.Mutex
	usedTurns     []*plan.ModelTurn
	usedDecisions []*plan.TestDecision
	seen          []string // tasks, with the votes that they had then
	tasks         []wire.Task
	usage         wire.Usage
	askedModel    bool
	// resolved is set if the fault needed a person.
	resolved bool
	problems []string
	fatal    error
}

func (s *script) locked(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
}

func (s *script) abort(err error) { s.locked(func() { s.fatal = cmp.Or(s.fatal, err) }) }

func (s *script) problem(format string, args ...any) {
	s.locked(func() { s.problems = append(s.problems, fmt.Sprintf(format, args...)) })
}

// next takes the first line that is for a step and has not been used.
func next[T any](all []*T, used *[]*T, path string, stepOf func(*T) string) *T {
	for _, line := range all {
		step := stepOf(line)
		if !slices.Contains(*used, line) && (step == "" || step == path || strings.HasSuffix("."+plan.WithoutIndexes(path), "."+step)) {
			*used = append(*used, line)
			return line
		}
	}
	return nil
}

// A scriptedModelRegistry registers the models' activities, but lets the case's script answer AgentStep.
type scriptedModelRegistry struct{ *caseRun }

type turnFunc = func(context.Context, wire.TurnRequest) (wire.Turn, error)

func (u scriptedModelRegistry) RegisterActivityWithOptions(a any, options activity.RegisterOptions) {
	if askModel, ok := a.(turnFunc); ok {
		a = func(ctx context.Context, request wire.TurnRequest) (turn wire.Turn, err error) {
			if u.RealModel {
				turn, err = u.realTurn(ctx, askModel, request)
			} else {
				step, _, _ := strings.Cut(activity.GetInfo(ctx).ActivityID, "#")
				turn = u.scriptedTurn(step, request)
			}
			u.script.locked(func() { u.script.usage, u.script.askedModel = u.script.usage.Plus(turn.Usage), true })
			return turn, err
		}
	}
	u.env.RegisterActivityWithOptions(a, options)
}

func (cr *caseRun) realTurn(ctx context.Context, askModel turnFunc, request wire.TurnRequest) (wire.Turn, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(cr.ctx, cancel)()
	turn, err := askModel(ctx, request)
	switch {
	case cr.ctx.Err() != nil:
		return wire.GivenUp(message.New("interrupted", "Interrupted.")), nil
	case turn.GivesUpCode == wire.NoModel.Code:
		cr.script.abort(ErrNoModel)
	case turn.Failure != nil && turn.Failure.Kind == wire.Forbidden && turn.Fallback == "":
		cr.script.abort(turn.Failure)
	}
	return turn, err
}

func (cr *caseRun) scriptedTurn(step string, request wire.TurnRequest) wire.Turn {
	var line *plan.ModelTurn
	cr.script.locked(func() {
		line = next(cr.test.Model, &cr.script.usedTurns, step, func(t *plan.ModelTurn) string { return t.Step })
	})
	if line == nil {
		if len(cr.test.Model) > 0 {
			cr.script.problem("step %s wants one more turn of the model; add it under model%s", step, cr.lastMessageToModel(request))
		}
		return wire.GivenUp(wire.NoModel)
	}

	turn := wire.Turn{Transcript: request.Transcript, Usage: wire.Usage{Turns: 1}}
	if line.Answer != nil {
		turn.Text = value.Text(line.Answer)
	}
	for i, call := range line.Calls {
		turn.Calls = append(turn.Calls, wire.ToolCall{ID: fmt.Sprint("call_", i), Name: plan.ModelName(call.Tool), Arguments: value.JSON(value.Merge(call.With, nil))})
	}
	return turn
}

func (cr *caseRun) lastMessageToModel(request wire.TurnRequest) string {
	parts, _ := cr.store.TranscriptParts(cr.ctx, request.Transcript)
	if len(parts) < 2 {
		return ""
	}
	told := parts[len(parts)-1].Messages
	return ". It was last told: " + value.Shorten(told[len(told)-1].Text, 500)
}

// decideOpenTasks gives each task that is new, or has a new vote, to the next person in the script.
func (cr *caseRun) decideOpenTasks() {
	open, err := cr.store.Inbox(cr.ctx)
	cr.script.abort(err)
	s := &cr.script
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, task := range open {
		state := fmt.Sprint(task.ID, len(task.Votes))
		if slices.Contains(s.seen, state) {
			continue
		}
		s.seen = append(s.seen, state)
		if decision, ours := cr.tools.resolveUnknownWrite(task); ours {
			s.resolved = true
			cr.after(0, func() { cr.decide(task, decision) })
			continue
		}
		if !slices.ContainsFunc(s.tasks, func(earlier wire.Task) bool { return earlier.ID == task.ID }) {
			s.tasks = append(s.tasks, task)
		}
		if task.Standalone {
			continue
		}
		if line := next(cr.test.Decisions, &s.usedDecisions, task.Step, func(d *plan.TestDecision) string { return d.Step }); line != nil {
			decision := decisionOf(line, task, len(s.usedDecisions))
			cr.after(line.After.Std(), func() { cr.decide(task, decision) })
		}
	}
}

func decisionOf(line *plan.TestDecision, task wire.Task, number int) wire.Decision {
	d := wire.Decision{Task: task.ID, Action: wire.Action(line.Action), By: cmp.Or(line.By, fmt.Sprint("person-", number)), Roles: line.Roles, Reason: line.Reason, Input: line.Input}
	d.Person = wire.PersonIDOf(d.By)
	if d.Roles == nil {
		d.Roles = []string{wire.Admin}
	}
	return d
}

func (cr *caseRun) decide(task wire.Task, decision wire.Decision) {
	refused := func(err error) {
		if refusal, ok := errors.AsType[*temporal.ApplicationError](err); ok {
			err = errors.New(refusal.Message())
		}
		if err != nil {
			cr.script.problem("%s at step %s was refused: %v", decision.Action, task.Step, err)
		}
	}
	refused(cr.env.UpdateWorkflowByID(task.Execution, wire.DecideUpdate, rand.Text(), &testsuite.TestUpdateCallback{
		OnAccept: func() {}, OnReject: refused, OnComplete: func(_ any, err error) { refused(err) },
	}, decision))
}

func (cr *caseRun) send(event *plan.TestEvent) {
	waiters, err := cr.store.AddEvent(cr.ctx, wire.Event{ID: rand.Text(), Name: event.Event, Key: event.Key, Data: event.Data})
	for _, waiter := range waiters {
		err = errors.Join(err, cr.env.SignalWorkflowByID(waiter.Execution, wire.EventSignal, nil))
	}
	cr.script.abort(err)
}
