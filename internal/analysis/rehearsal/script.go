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

// A script keeps track of a case's model and people.
type script struct {
	mu      sync.Mutex
	spoken  []*plan.ModelTurn
	decided []*plan.TestDecision
	seen    []string // tasks, with the votes that they had then
	tasks   []wire.Task
	usage   wire.Usage
	asked   bool // the model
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

// An understudy registers the models' activities, with the case in charge of AgentStep.
type understudy struct{ *performance }

type turnFunc = func(context.Context, wire.TurnRequest) (wire.Turn, error)

func (u understudy) RegisterActivityWithOptions(a any, options activity.RegisterOptions) {
	if askModel, ok := a.(turnFunc); ok {
		a = func(ctx context.Context, request wire.TurnRequest) (turn wire.Turn, err error) {
			if u.RealModel {
				turn, err = u.realTurn(ctx, askModel, request)
			} else {
				step, _, _ := strings.Cut(activity.GetInfo(ctx).ActivityID, "#")
				turn = u.scriptedTurn(step, request)
			}
			u.script.locked(func() { u.script.usage, u.script.asked = u.script.usage.Plus(turn.Usage), true })
			return turn, err
		}
	}
	u.env.RegisterActivityWithOptions(a, options)
}

func (p *performance) realTurn(ctx context.Context, askModel turnFunc, request wire.TurnRequest) (wire.Turn, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(p.ctx, cancel)()
	turn, err := askModel(ctx, request)
	switch {
	case p.ctx.Err() != nil:
		return wire.GivenUp(message.New("interrupted", "Interrupted.")), nil
	case turn.GivesUpCode == wire.NoModel.Code:
		p.script.abort(ErrNoModel)
	case turn.Failure != nil && turn.Failure.Kind == wire.Forbidden && turn.Fallback == "":
		p.script.abort(turn.Failure)
	}
	return turn, err
}

func (p *performance) scriptedTurn(step string, request wire.TurnRequest) wire.Turn {
	var line *plan.ModelTurn
	p.script.locked(func() {
		line = next(p.test.Model, &p.script.spoken, step, func(t *plan.ModelTurn) string { return t.Step })
	})
	if line == nil {
		if len(p.test.Model) > 0 {
			p.script.problem("step %s wants one more turn of the model; add it under model%s", step, p.lastTold(request))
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

func (p *performance) lastTold(request wire.TurnRequest) string {
	passages, _ := p.store.TranscriptParts(p.ctx, request.Transcript)
	if len(passages) < 2 {
		return ""
	}
	told := passages[len(passages)-1].Messages
	return ". It was last told: " + value.Shorten(told[len(told)-1].Text, 500)
}

// attend gives each task that is new, or has a new vote, to the next person in the script.
func (p *performance) attend() {
	open, err := p.store.Inbox(p.ctx)
	p.script.abort(err)
	s := &p.script
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, task := range open {
		state := fmt.Sprint(task.ID, len(task.Votes))
		if slices.Contains(s.seen, state) {
			continue
		}
		s.seen = append(s.seen, state)
		if decision, ours := p.world.truth(task); ours {
			s.resolved = true
			p.after(0, func() { p.decide(task, decision) })
			continue
		}
		if !slices.ContainsFunc(s.tasks, func(earlier wire.Task) bool { return earlier.ID == task.ID }) {
			s.tasks = append(s.tasks, task)
		}
		if task.Standalone {
			continue
		}
		if line := next(p.test.Decisions, &s.decided, task.Step, func(d *plan.TestDecision) string { return d.Step }); line != nil {
			decision := decisionOf(line, task, len(s.decided))
			p.after(line.After.Std(), func() { p.decide(task, decision) })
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

func (p *performance) decide(task wire.Task, decision wire.Decision) {
	refused := func(err error) {
		if refusal, ok := errors.AsType[*temporal.ApplicationError](err); ok {
			err = errors.New(refusal.Message())
		}
		if err != nil {
			p.script.problem("%s at step %s was refused: %v", decision.Action, task.Step, err)
		}
	}
	refused(p.env.UpdateWorkflowByID(task.Execution, wire.DecideUpdate, rand.Text(), &testsuite.TestUpdateCallback{
		OnAccept: func() {}, OnReject: refused, OnComplete: func(_ any, err error) { refused(err) },
	}, decision))
}

func (p *performance) send(event *plan.TestEvent) {
	waiters, err := p.store.AddEvent(p.ctx, wire.Event{ID: rand.Text(), Name: event.Event, Key: event.Key, Data: event.Data})
	for _, waiter := range waiters {
		err = errors.Join(err, p.env.SignalWorkflowByID(waiter.Execution, wire.EventSignal, nil))
	}
	p.script.abort(err)
}
