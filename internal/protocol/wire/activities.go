// Package wire holds the names and payloads that Temporal's histories keep: what
// passes between workflow code, activities and the engine.
//
// They are frozen. A run in flight decodes what an earlier release encoded, so a payload
// may gain a field, and must keep the JSON name, type and meaning of each that it has.
// What no history holds belongs in package api.
package wire

import (
	"context"
	"strconv"
	"strings"
	"time"

	"go.temporal.io/sdk/activity"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
)

// Names in Temporal.
const (
	TaskQueue     = "bridle"
	RunWorkflow   = "bridle.Run"
	TickWorkflow  = "bridle.Tick"
	DecideUpdate  = "decide"
	EventSignal   = "event"
	SnapshotQuery = "snapshot"
)

// Activity is an activity's name, typed so that both sides must agree.
type Activity[In, Out any] string

// Registry is a worker or a test environment.
type Registry interface {
	RegisterActivityWithOptions(a any, options activity.RegisterOptions)
}

// Register serves the activity, with heartbeats if its caller expects them.
func (a Activity[In, Out]) Register(w Registry, do func(context.Context, In) (Out, error)) {
	w.RegisterActivityWithOptions(func(ctx context.Context, in In) (Out, error) {
		if timeout := activity.GetInfo(ctx).HeartbeatTimeout; timeout > 0 {
			beating, stop := context.WithCancel(ctx)
			defer stop()
			go beat(beating, timeout/5)
		}
		return do(ctx, in)
	}, activity.RegisterOptions{Name: string(a)})
}

func beat(ctx context.Context, interval time.Duration) {
	for ticks := time.Tick(interval); ; {
		select {
		case <-ticks:
			activity.RecordHeartbeat(ctx)
		case <-ctx.Done():
			return
		}
	}
}

// None is the result of an activity that has none.
type None struct{}

// The activities.
const (
	Authorize       Activity[Proposal, Verdict]    = "bridle.Authorize"
	Read            Activity[Reading, Reply]       = "bridle.Read"
	Send            Activity[Sending, SendResult]  = "bridle.Send"
	ReadRow         Activity[Wish, Row]            = "bridle.ReadRow"
	SwapRow         Activity[Row, bool]            = "bridle.SwapRow"
	FindUndone      Activity[[]Effect, []int]      = "bridle.FindUndone"
	FindDoubts      Activity[DoubtsQuery, Doubts]  = "bridle.FindDoubts"
	FindUnreached   Activity[Reached, []Row]       = "bridle.FindUnreached"
	KeepsWrites     Activity[string, bool]         = "bridle.KeepsWrites"
	Record          Activity[Progress, None]       = "bridle.Record"
	TakeEvent       Activity[Wait, Arrival]        = "bridle.TakeEvent"
	ReturnEvent     Activity[Wait, None]           = "bridle.ReturnEvent"
	AddEvent        Activity[Event, []Waiter]      = "bridle.AddEvent"
	RunExists       Activity[string, bool]         = "bridle.RunExists"
	PrepareDetached Activity[Detaching, Detached]  = "bridle.PrepareDetached"
	Prepare         Activity[GoStep, Start]        = "bridle.Prepare"
	Fire            Activity[Tick, Fired]          = "bridle.Fire"
	AwaitClose      Activity[None, None]           = "bridle.AwaitClose"
	Remember        Activity[Addition, Remembered] = "bridle.Remember"
	HasNotes        Activity[string, bool]         = "bridle.HasNotes"
	LookUp          Activity[Lookup, string]       = "bridle.LookUp"
	AgentStep       Activity[TurnRequest, Turn]    = "AgentStep"
)

// Caller says what kind of step wants a call.
type Caller string

// The callers.
const (
	ByStep  Caller = "step"
	ByAgent Caller = "agent"
	ByCheck Caller = "check" // also a guard or a verify
	ByUndo  Caller = "undo"
)

// Proposal is a call put to the policy.
type Proposal struct {
	Tool   string       `json:"tool"`
	Effect plan.Effect  `json:"effect"`
	Args   value.Object `json:"args"`
	Caller Caller       `json:"caller"`
	Run    RunFacts     `json:"run"`
	// Key is the write's own row, which is not among the run's other writes.
	Key string `json:"key,omitempty"`
	// Retried is set if the run has been retried, and Key is a DefaultKey.
	Retried bool `json:"retried,omitempty"`
	// Votes is who has approved these arguments.
	Votes []Vote `json:"votes,omitempty"`
	// Rule is what Key was derived by. A read and an undo have none.
	Rule *KeyRule `json:"rule,omitempty"`
	Sender
}

// Wish returns the proposed write.
func (p Proposal) Wish() Wish {
	return Wish{RowID: RowID{Tool: p.Tool, Key: p.Key}, Sender: p.Sender, Rule: p.Rule, Run: p.Run.ID, Args: p.Args}
}

// RunFacts is what expressions know of their run.
type RunFacts struct {
	ID        string    `json:"id"`
	Workflow  string    `json:"workflow"`
	StartedBy string    `json:"started_by"`
	StartedAt time.Time `json:"started_at"`
	UsedModel bool      `json:"used_model,omitempty"`
	// RandomID is set if Bridle has made up the id, so that no earlier run can have had it.
	RandomID bool `json:"random_id,omitempty"`
	// ParentBegan is when the run or the host began that has started this one.
	ParentBegan time.Time `json:"parent_began,omitzero"`
	// Host names the hand-written workflow that this run is one call of.
	Host string `json:"host,omitempty"`
	// Deciders also has those of the run that detached this one, up to then.
	Deciders Deciders `json:"deciders,omitempty"`
}

// Value returns the variable run.
func (r RunFacts) Value(now time.Time, calendar expr.Calendar) value.Object {
	now = now.In(calendar.Location())
	return value.Object{
		"id":         r.ID,
		"workflow":   r.Workflow,
		"started_by": r.StartedBy,
		"started_at": r.StartedAt.In(now.Location()),
		"used_model": r.UsedModel,
		"now":        now,
		"today":      now.Format(time.DateOnly),
	}
}

// Seed is what the ids of a step follow from. A resume, a migration and a retry all keep it.
func (r RunFacts) Seed(path string) expr.Seed {
	return expr.Seed(strconv.FormatInt(r.StartedAt.UnixMicro(), 10)).At(r.ID).At(path)
}

// Verdict is the policy's answer. With nothing set, the call is allowed.
type Verdict struct {
	Denial  *Failure `json:"denial,omitempty"`
	Demands []Demand `json:"approvals,omitempty"`
}

// Allows reports whether nothing stands in the call's way.
func (v Verdict) Allows() bool { return v.Denial == nil && len(v.Demands) == 0 }

// Request is a call whose arguments fit its tool.
type Request struct {
	Tool     *plan.Tool    `json:"tool"`
	Args     value.Object  `json:"args"`
	Vars     value.Object  `json:"vars,omitempty"`
	Calendar expr.Calendar `json:"calendar"`
}

// Env is what the tool's own templates see.
func (r Request) Env() expr.Env {
	return expr.Env{Vars: value.Object{"args": r.Args, "vars": r.Vars}, Calendar: r.Calendar}
}

// Reading is a read, which is made if the policy allows it.
type Reading struct {
	Request  Request  `json:"request"`
	Proposal Proposal `json:"proposal"`
}

// Reply is the outcome of a read.
type Reply struct {
	Result  any      `json:"result,omitempty"`
	Failure *Failure `json:"failure,omitempty"`
	// Throttled means that the connection had no room, and nothing was done.
	Throttled bool `json:"throttled,omitempty"`
	// Barred means that the policy stands in the way, and nothing was done.
	Barred bool `json:"barred,omitempty"`
}

// MaxQueueing is how long an activity waits for room on a connection.
const MaxQueueing = 3 * time.Second

// Tick is one time of a schedule.
type Tick struct {
	Schedule string `json:"schedule"`
	ID       string `json:"id"` // the schedule's, with the time
}

// Time returns the time that is due, in RFC 3339.
func (t Tick) Time() string { return strings.TrimPrefix(t.ID, t.Schedule+"-") }

// Fired is what came of a tick.
type Fired struct {
	// PutOff is set if the tick has to wait for an earlier run, or for the end of a transfer.
	PutOff bool `json:"put_off,omitempty"`
}
