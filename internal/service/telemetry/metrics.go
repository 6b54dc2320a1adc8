package telemetry

import (
	"context"
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/bridle/bridle/internal/storage/store"
)

// metrics count what this worker has done.
type metrics struct {
	toolSeconds, turnSeconds *prometheus.HistogramVec
	tokens, cost             *prometheus.CounterVec
}

func newMetrics() metrics {
	histogram := func(name, help string, labels ...string) *prometheus.HistogramVec {
		return prometheus.NewHistogramVec(prometheus.HistogramOpts{Name: name, Help: help, Buckets: prometheus.ExponentialBuckets(0.005, 4, 9)}, labels)
	}
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return prometheus.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	return metrics{
		toolSeconds: histogram("bridle_tool_call_seconds", "Reads and sends.", "tool", "effect", "outcome"),
		turnSeconds: histogram("bridle_model_turn_seconds", "Turns of models.", "model", "outcome"),
		tokens:      counter("bridle_model_tokens_total", "Tokens sent and received.", "model", "direction"),
		cost:        counter("bridle_model_cost_total", "What they cost, at the project's prices.", "model"),
	}
}

// Metrics serves Prometheus. The counts that come from the store are the same on every worker.
func (o *Observer) Metrics(count func(context.Context) (store.Counts, error)) http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(o.toolSeconds, o.turnSeconds, o.tokens, o.cost, storeCollector(count),
		collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return promhttp.HandlerFor(registry, promhttp.HandlerOpts{})
}

var (
	runs      = prometheus.NewDesc("bridle_runs", "Runs in the store.", []string{"workflow", "status"}, nil)
	tasks     = prometheus.NewDesc("bridle_open_tasks", "Tasks that wait for a person.", []string{"kind"}, nil)
	unsettled = prometheus.NewDesc("bridle_unsettled_writes", "Writes whose outcome is still unknown after their time to land.", nil, nil)
)

type storeCollector func(context.Context) (store.Counts, error)

func (storeCollector) Describe(all chan<- *prometheus.Desc) {
	all <- runs
	all <- tasks
	all <- unsettled
}

func (count storeCollector) Collect(all chan<- prometheus.Metric) {
	c, err := count(context.Background())
	if err != nil {
		all <- prometheus.NewInvalidMetric(runs, err)
		return
	}
	for _, r := range c.Runs {
		all <- prometheus.MustNewConstMetric(runs, prometheus.GaugeValue, float64(r.N), r.Workflow, r.Status)
	}
	for _, t := range c.Tasks {
		all <- prometheus.MustNewConstMetric(tasks, prometheus.GaugeValue, float64(t.N), t.Kind)
	}
	all <- prometheus.MustNewConstMetric(unsettled, prometheus.GaugeValue, float64(c.Unsettled))
}
