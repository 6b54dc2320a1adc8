package workflows_test

import (
	"time"

	enumspb "go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/interceptor"
	"go.temporal.io/sdk/testsuite"
	"go.temporal.io/sdk/workflow"

	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/workflows"
)

// stretch is how much longer time is in a test environment than its workflows see. While an activity runs,
// the environment fires timers by the wall clock, so on a busy machine a short one would fire before its turn.
const stretch = 200

const discardSignal = "discard"

// A leg is one root execution with its children, in a test environment of its own. It moves only within advance.
// In between, the environment waits in a callback with nothing in flight, and can be queried.
type leg struct {
	env         *testsuite.TestWorkflowEnvironment
	incarnation string
	began       time.Time
	start       *wire.Start // until it has begun

	goOn, resting      chan struct{}
	closed, terminated bool
}

func (s *site) newLeg(start wire.Start, incarnation string) *leg {
	l := &leg{incarnation: incarnation, began: s.h.now(), start: &start, goOn: make(chan struct{}), resting: make(chan struct{})}
	l.env = newEnvironment(start.Run.ID, s.store, l.began, &legInterceptor{leg: l})
	l.env.SetOnTimerFiredListener(func(string) { s.reach(l.now()) })
	workflows.Register(l.env)
	s.activities.Register(l.env)
	return l
}

func (l *leg) now() time.Time { return l.began.Add(l.env.Now().Sub(l.began) / stretch) }

// advance returns once the leg has come to that time, or to its end.
func (l *leg) advance(to time.Time) {
	if l.closed || l.terminated {
		return
	}
	l.env.RegisterDelayedCallback(func() {
		l.resting <- struct{}{}
		<-l.goOn
	}, to.Sub(l.now())*stretch)
	if start := l.start; start != nil {
		l.start = nil
		go func() {
			defer close(l.resting)
			l.env.ExecuteWorkflow(wire.RunWorkflow, *start)
		}()
	} else {
		l.goOn <- struct{}{}
	}
	_, open := <-l.resting
	l.closed = !open
}

// discard frees a leg's goroutines, without letting it do anything more.
func (l *leg) discard() {
	if !l.closed && l.start == nil {
		l.env.SignalWorkflow(discardSignal, nil)
		l.goOn <- struct{}{}
		<-l.resting
	}
	l.closed = true
}

type legInterceptor struct {
	interceptor.WorkerInterceptorBase
	leg *leg
}

func (i *legInterceptor) InterceptWorkflow(_ workflow.Context, next interceptor.WorkflowInboundInterceptor) interceptor.WorkflowInboundInterceptor {
	return &legInbound{WorkflowInboundInterceptorBase: interceptor.WorkflowInboundInterceptorBase{Next: next}, leg: i.leg}
}

type legInbound struct {
	interceptor.WorkflowInboundInterceptorBase
	leg *leg
}

func (i *legInbound) Init(next interceptor.WorkflowOutboundInterceptor) error {
	return i.Next.Init(&legOutbound{WorkflowOutboundInterceptorBase: interceptor.WorkflowOutboundInterceptorBase{Next: next}, leg: i.leg})
}

func (i *legInbound) ExecuteWorkflow(ctx workflow.Context, in *interceptor.ExecuteWorkflowInput) (any, error) {
	workflow.Go(ctx, func(ctx workflow.Context) {
		workflow.GetSignalChannel(ctx, discardSignal).Receive(ctx, nil)
		panic("discarded") // the test environment has no other way to terminate an execution
	})
	return i.Next.ExecuteWorkflow(ctx, in)
}

type legOutbound struct {
	interceptor.WorkflowOutboundInterceptorBase
	leg *leg
}

func (o *legOutbound) Now(workflow.Context) time.Time { return o.leg.now() }

// GetInfo tells the legs apart, which have the same run id in their test environments.
func (o *legOutbound) GetInfo(ctx workflow.Context) *workflow.Info {
	info := *o.Next.GetInfo(ctx)
	info.WorkflowExecution.RunID += o.leg.incarnation
	return &info
}

func (o *legOutbound) NewTimerWithOptions(ctx workflow.Context, d time.Duration, options workflow.TimerOptions) workflow.Future {
	return o.Next.NewTimerWithOptions(ctx, d*stretch, options)
}

// ExecuteChildWorkflow spells out the server's default, which the test environment lacks.
func (o *legOutbound) ExecuteChildWorkflow(ctx workflow.Context, name string, args ...any) workflow.ChildWorkflowFuture {
	options := workflow.GetChildWorkflowOptions(ctx)
	options.ParentClosePolicy = enumspb.PARENT_CLOSE_POLICY_TERMINATE
	return o.Next.ExecuteChildWorkflow(workflow.WithChildOptions(ctx, options), name, args...)
}
