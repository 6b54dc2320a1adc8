// Package telemetry is what a worker tells its operators: metrics, traces, and a log line for
// each run and each failed call. None of it holds arguments, results or a model's text.
package telemetry

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/sdk/resource"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"
	"go.opentelemetry.io/otel/trace/noop"
	"go.temporal.io/sdk/contrib/opentelemetry"
	"go.temporal.io/sdk/interceptor"
)

// Observer watches one worker's activities.
type Observer struct {
	interceptor.InterceptorBase
	metrics
	log    *slog.Logger
	tracer trace.Tracer

	// These are set if traces are exported.
	provider *sdktrace.TracerProvider
	tracing  interceptor.Interceptor
}

// New exports traces if OpenTelemetry's variables name an endpoint.
func New(ctx context.Context, version string, log *slog.Logger) (*Observer, error) {
	o := &Observer{metrics: newMetrics(), log: log, tracer: noop.Tracer{}}
	if os.Getenv("OTEL_EXPORTER_OTLP_ENDPOINT")+os.Getenv("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT") == "" {
		return o, nil
	}
	exporter, err := otlptracehttp.New(ctx)
	if err != nil {
		return nil, fmt.Errorf("cannot export traces as the OTEL_… variables say: %w", err)
	}
	service, err := resource.New(ctx, resource.WithAttributes(attribute.String("service.name", "bridle"), attribute.String("service.version", version)), resource.WithFromEnv())
	if err != nil {
		return nil, fmt.Errorf("OTEL_RESOURCE_ATTRIBUTES: %w", err)
	}
	o.provider = sdktrace.NewTracerProvider(sdktrace.WithBatcher(exporter), sdktrace.WithResource(service))
	o.tracer = o.provider.Tracer("bridle")
	o.tracing, err = opentelemetry.NewTracingInterceptor(opentelemetry.TracerOptions{Tracer: o.tracer, SpanStarter: startQuietSpan})
	return o, err
}

// A quietSpan does not export the text of an error, since that can quote a document.
type quietSpan struct{ trace.Span }

func (quietSpan) RecordError(error, ...trace.EventOption) {}
func (s quietSpan) SetStatus(code codes.Code, _ string)   { s.Span.SetStatus(code, "") }

func startQuietSpan(ctx context.Context, tracer trace.Tracer, name string, options ...trace.SpanStartOption) trace.Span {
	_, span := tracer.Start(ctx, name, options...)
	return quietSpan{span}
}

// Interceptors are for the worker's client.
func (o *Observer) Interceptors() []interceptor.ClientInterceptor {
	if o.tracing == nil {
		return []interceptor.ClientInterceptor{o}
	}
	return []interceptor.ClientInterceptor{o.tracing, o}
}

// Close sends the spans that are left.
func (o *Observer) Close() error {
	if o.provider == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	return o.provider.Shutdown(ctx)
}
