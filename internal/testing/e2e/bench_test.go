package e2e_test

import (
	"fmt"
	"os"
	"os/exec"
	"runtime/debug"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// peakMB is the most memory that a process has held, on Linux.
func peakMB(ended *exec.Cmd) float64 {
	return float64(ended.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024
}

// forgetPeak must come before a command whose peak is wanted, since Linux counts a child's from that of its parent.
func forgetPeak(tb testing.TB) {
	const resetPeak = "5"
	debug.FreeOSMemory()
	require.NoError(tb, os.WriteFile("/proc/self/clear_refs", []byte(resetPeak), 0))
}

func BenchmarkOneInvoiceFromCold(b *testing.B) {
	for b.Loop() {
		b.StopTimer()
		starter := builtInSite(b).command("starter", "run", "invoice-check", "samples/1-clean.xml")
		b.StartTimer()
		require.NoError(b, starter.Run())
		b.ReportMetric(peakMB(starter), "MB")
	}
}

func BenchmarkForEach(b *testing.B) {
	s := erpSite(b, `
input: {count: integer}
steps:
  - id: all
    for_each: {over: range(input.count), parallel: 8, steps: [{id: get, call: erp.order, with: {id: a}}], result: "${steps.get.total}"}
result: ${steps.all.sum()}`)
	s.startWorker()
	seconds := func(items int) float64 {
		began := time.Now()
		completed(b, s.end(s.start("main", fmt.Sprintf(`{"count": %d}`, items))), fmt.Sprint(100*items))
		return time.Since(began).Seconds()
	}
	for b.Loop() {
		few, many := seconds(1000), seconds(10_000)
		b.ReportMetric(many, "s/10000")
		b.ReportMetric(many/few, "x/1000")
	}
}

func BenchmarkWaitingRuns(b *testing.B) {
	waiting := func(items int) float64 {
		s := builtInSite(b)
		s.edit("data/sample-books/sqlite/2_open_items.sql", "insert into open_items", fmt.Sprintf(`
			with recursive numbers (n) as (select 3 union all select n + 1 from numbers where n < %d)
			insert into open_items (number, customer, amount, due) select 'B-' || n, 'Customer', '100', '2020-01-01' from numbers;
			insert into open_items`, items))
		s.startWorker()
		s.start("dunning", "{}")
		for found := 0; found < items; time.Sleep(2 * time.Second) {
			runs, err := s.api.Runs(b.Context(), api.RunFilter{Status: wire.Waiting, Workflow: "dunning-item", Limit: items})
			require.NoError(b, err)
			found = len(runs)
		}
		s.stop()
		return peakMB(s.worker)
	}
	for b.Loop() {
		few, many := waiting(300), waiting(3000)
		b.ReportMetric(many, "MB/3000")
		b.ReportMetric(many/few, "x/300")
	}
}
