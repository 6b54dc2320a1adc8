package rehearsal

import (
	"go.temporal.io/sdk/interceptor"
	"go.temporal.io/sdk/workflow"
)

// noHeartbeats takes the heartbeat timeout off every activity. A rehearsal has no worker to lose, and
// inside a child workflow Temporal's test environment enforces a timeout of which it does not tell the activity.
type noHeartbeats struct {
	interceptor.WorkerInterceptorBase
}

func (*noHeartbeats) InterceptWorkflow(_ workflow.Context, next interceptor.WorkflowInboundInterceptor) interceptor.WorkflowInboundInterceptor {
	return &heartbeatsIn{interceptor.WorkflowInboundInterceptorBase{Next: next}}
}

type heartbeatsIn struct {
	interceptor.WorkflowInboundInterceptorBase
}

func (in *heartbeatsIn) Init(next interceptor.WorkflowOutboundInterceptor) error {
	return in.Next.Init(&heartbeatsOut{interceptor.WorkflowOutboundInterceptorBase{Next: next}})
}

type heartbeatsOut struct {
	interceptor.WorkflowOutboundInterceptorBase
}

func (out *heartbeatsOut) ExecuteActivity(ctx workflow.Context, name string, args ...any) workflow.Future {
	return out.Next.ExecuteActivity(workflow.WithHeartbeatTimeout(ctx, 0), name, args...)
}
