// Package agentstep is the AgentStep activity: one turn of a model, with the
// context in and tool calls or an answer out. The loop around it is workflow code.
package agentstep

import (
	"context"
	"database/sql"
	"fmt"
	"net/http"
	"slices"
	"sync/atomic"

	"go.temporal.io/sdk/activity"

	"github.com/bridle/bridle/definitions"
	"github.com/bridle/bridle/internal/language/compiler"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/storage/crashes"
	"github.com/bridle/bridle/internal/storage/store"
)

// Models has the activities that call a project's models. A worker needs one.
type Models struct {
	project atomic.Pointer[plan.Project]
	store   *store.Store
	client  *http.Client
}

// New uses the project's models, and keeps transcripts in Bridle's own database.
func New(project *definitions.Project, db *sql.DB) (*Models, error) {
	m := &Models{store: store.New(db), client: newClient()}
	return m, m.Use(project)
}

// newClient follows no redirect, which would carry the key elsewhere.
func newClient() *http.Client {
	return &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
}

// Use takes an edited project.
func (m *Models) Use(project *definitions.Project) error {
	m.project.Store(compiler.ProjectOf(project))
	return nil
}

func (m *Models) models() map[string]*plan.Model { return m.project.Load().Models }

// Registry is a worker or a test environment.
type Registry interface {
	RegisterActivityWithOptions(a any, options activity.RegisterOptions)
}

// Register adds AgentStep, and the activities that keep its transcripts.
func (m *Models) Register(w Registry) {
	wire.AgentStep.Register(w, m.step)
	wire.Remember.Register(w, m.remember)
	wire.LookUp.Register(w, m.lookUp)
}

func (m *Models) step(ctx context.Context, request wire.TurnRequest) (wire.Turn, error) {
	model := m.models()[request.Model]
	if model == nil && request.Model != plan.DefaultModel {
		return wire.Turn{Failure: wire.Fail(wire.Invalid, "unknown_model", "unknown model {model:q}; the project has {choices}", request.Model, value.Choices(value.Keys(m.models())))}, nil
	}
	if model == nil || !configured(model) {
		return m.unconfigured(request.Model), nil
	}
	ended, refusal := admit(ctx, request.Model)
	if ended == nil {
		return wire.Turn{Failure: refusal}, ctx.Err()
	}
	defer ended()
	t, err := m.load(ctx, request.Transcript)
	if err != nil {
		return wire.Turn{}, err
	}
	s := session{Models: m, name: request.Model, model: model, window: m.window(request.TargetModel), deadline: request.Deadline}
	var turn wire.Turn
	if request.Compact {
		turn, err = s.compact(ctx, t, request.Notes)
	} else {
		turn, err = s.turn(ctx, t, request)
	}
	if turn.Failure != nil {
		turn.Fallback = model.Fallback
		err = ctx.Err() // a worker that stops uses up no attempt
	}
	return turn, err
}

// admit waits until a turn may begin. It gives neither result if the context ends first.
func admit(ctx context.Context, model string) (ended func(), refusal *wire.Failure) {
	for ended == nil && refusal == nil && ctx.Err() == nil {
		ended, refusal = crashes.Begin(ctx, "the model "+model, "")
	}
	return ended, refusal
}

func (m *Models) unconfigured(name string) wire.Turn {
	if model := m.models()[name]; model != nil && model.Fallback != "" {
		return wire.Turn{Failure: wire.Fail(wire.NotFound, "model_not_configured", "model {model} is not configured", name), Fallback: model.Fallback}
	}
	return wire.GivenUp(wire.NoModel)
}

func (s session) turn(ctx context.Context, t transcript, request wire.TurnRequest) (wire.Turn, error) {
	if request.MayCompact && t.filling(s.window) {
		return wire.Turn{Full: true}, nil
	}
	// Some servers would silently drop what does not fit.
	if t.size() > s.window.surelyFull() {
		return wire.Turn{Full: true}, nil
	}
	messages := slices.Concat(t.head.Messages, t.tail)
	reply := s.converse(ctx, prompt{offers: usable(t.offers(), messages), answer: t.head.Answer, messages: messages}, !request.MustCall)
	if reply.Full {
		reply.Window = s.window.below(t.size()).tokens()
	}
	if reply.message == nil {
		return reply.Turn, nil
	}
	var err error
	reply.Transcript, err = s.keep(ctx, wire.TranscriptPart{After: t.hash, Messages: []wire.Message{*reply.message}})
	if err != nil {
		return wire.Turn{}, fmt.Errorf("store the model's reply: %w", err)
	}
	return reply.Turn, nil
}
