package telemetry

import (
	"cmp"
	"context"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/trace"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/interceptor"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/protocol/wire"
)

type activityInterceptor struct {
	interceptor.ActivityInboundInterceptorBase
	*Observer
}

// InterceptActivity is for Temporal.
func (o *Observer) InterceptActivity(_ context.Context, next interceptor.ActivityInboundInterceptor) interceptor.ActivityInboundInterceptor {
	return &activityInterceptor{interceptor.ActivityInboundInterceptorBase{Next: next}, o}
}

func (w *activityInterceptor) ExecuteActivity(ctx context.Context, in *interceptor.ExecuteActivityInput) (any, error) {
	began := time.Now()
	result, err := w.Next.ExecuteActivity(ctx, in)
	if err != nil {
		return result, err
	}
	switch given := in.Args[0].(type) {
	case wire.Reading:
		if reply := result.(wire.Reply); !reply.Throttled && !reply.Barred {
			w.recordToolCall(ctx, began, given.Request.Tool, reply.Failure)
		}
	case wire.Sending:
		if receipt := result.(wire.SendResult); !receipt.Throttled && !receipt.Superseded {
			w.recordToolCall(ctx, began, given.Request.Tool, receipt.Failure)
		}
	case wire.TurnRequest:
		if turn := result.(wire.Turn); turn.Usage.Turns > 0 || turn.Failure != nil {
			w.recordTurn(ctx, began, given.Model, turn)
		}
	case wire.Progress:
		if run := given.State; run != nil && run.Status.Ended() {
			w.log.InfoContext(ctx, "a run has ended", "run", run.ID, "workflow", run.Workflow, "status", run.Status)
		}
	}
	return result, nil
}

func (o *Observer) recordToolCall(ctx context.Context, began time.Time, tool *plan.Tool, failure *wire.Failure) {
	o.toolSeconds.WithLabelValues(tool.Name, string(tool.Effect), outcomeOf(failure)).Observe(time.Since(began).Seconds())
	o.span(ctx, began, "execute_tool", tool.Name, failure, trace.WithAttributes(attribute.String("gen_ai.tool.name", tool.Name)))
}

func (o *Observer) recordTurn(ctx context.Context, began time.Time, model string, turn wire.Turn) {
	used := turn.Usage
	o.turnSeconds.WithLabelValues(model, outcomeOf(turn.Failure)).Observe(time.Since(began).Seconds())
	o.tokens.WithLabelValues(model, "input").Add(float64(max(used.Input, 0)))
	o.tokens.WithLabelValues(model, "output").Add(float64(max(used.Output, 0)))
	o.cost.WithLabelValues(model).Add(max(wire.Amount(used.Cost).InexactFloat64(), 0))
	o.span(ctx, began, "chat", model, turn.Failure, trace.WithSpanKind(trace.SpanKindClient), trace.WithAttributes(
		attribute.String("gen_ai.provider.name", "openai"),
		attribute.String("gen_ai.request.model", cmp.Or(turn.ModelName, model)),
		attribute.String("gen_ai.conversation.id", activity.GetInfo(ctx).WorkflowExecution.ID),
		attribute.Int("gen_ai.usage.input_tokens", used.Input),
		attribute.Int("gen_ai.usage.output_tokens", used.Output),
	))
}

// span is named as OpenTelemetry's conventions for generative AI say.
func (o *Observer) span(ctx context.Context, began time.Time, operation, subject string, failure *wire.Failure, options ...trace.SpanStartOption) {
	name := operation + " " + subject
	_, span := o.tracer.Start(ctx, name, append(options, trace.WithTimestamp(began), trace.WithAttributes(attribute.String("gen_ai.operation.name", operation)))...)
	defer span.End()
	if failure == nil {
		return
	}
	span.SetAttributes(attribute.String("error.type", string(failure.Kind)))
	span.SetStatus(codes.Error, "")
	if failure.Kind != wire.NotFound { // which is an answer
		o.log.WarnContext(ctx, "a call has failed", "call", name, "kind", failure.Kind, "execution", activity.GetInfo(ctx).WorkflowExecution.ID)
	}
}

func outcomeOf(failure *wire.Failure) string {
	if failure == nil {
		return "ok"
	}
	return string(failure.Kind)
}
