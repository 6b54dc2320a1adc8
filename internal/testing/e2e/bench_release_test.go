package e2e_test

import (
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/testing/testkit"
)

// A cost is what one command has taken.
type cost struct{ seconds, memoryMB, diskMB float64 }

func (s *site) costOf(args ...string) (c cost, out string) {
	forgetPeak(s.tb)
	disk, cmd, began := s.diskMB(), s.command("starter", args...), time.Now()
	printed, err := cmd.Output()
	require.NoError(s.tb, err)
	return cost{time.Since(began).Seconds(), peakMB(cmd), s.diskMB() - disk}, string(printed)
}

// diskMB leaves out the databases' logs, which do not grow with the work.
func (s *site) diskMB() (total float64) {
	require.NoError(s.tb, fs.WalkDir(os.DirFS(s.path(".bridle")), ".", func(name string, file fs.DirEntry, _ error) error {
		info, err := file.Info()
		if err == nil && strings.HasSuffix(name, ".db") {
			total += float64(info.Size()) / (1 << 20)
		}
		return err
	}))
	return total
}

// besideRelease measures today's commands and, with -binaries, those of a release.
func besideRelease(b *testing.B, measure func(*site) cost) {
	with := func(binaries string) cost {
		s := emptySite(b)
		s.binaries = binaries
		s.succeeds("init")
		return measure(s)
	}
	for b.Loop() {
		today := with("")
		b.Logf("today: %+.1f", today)
		if *binaries != "" {
			then := with(*binaries)
			b.Logf("the release: %+.1f", then)
			b.ReportMetric(today.seconds/then.seconds, "x-time")
			b.ReportMetric(today.memoryMB/then.memoryMB, "x-memory")
			b.ReportMetric(today.diskMB/then.diskMB, "x-disk")
		}
	}
}

func BenchmarkAThousandCleanInvoices(b *testing.B) {
	besideRelease(b, func(s *site) cost {
		s.edit("bridle.yaml", "approval_limit: 10000", "approval_limit: 20000")
		s.orders(1000)
		for i := range 1000 {
			s.bill(i, i, 1+i)
		}
		c, out := s.costOf("run", "invoice-check", "inbox", "--parallel", "8", "--json")
		require.Equal(b, 1000, strings.Count(out, `"status":"completed"`))
		require.Equal(b, 1000, strings.Count(out, `"summary":"Posted`))
		return c
	})
}

func orderLines(count int) string {
	rows := []string{"order;line;supplier;article;description;quantity;unit;price"}
	for i := range count {
		rows = append(rows, fmt.Sprintf("B%d;%d;70001;A%d;Article number %[3]d;10;Stk;12,50", i/5, i%5+1, i))
	}
	return strings.Join(rows, "\n")
}

func BenchmarkALongImport(b *testing.B) {
	besideRelease(b, func(s *site) cost {
		testkit.Write(b, s.dir, "-- orders.csv --\n"+orderLines(100_000))
		s.succeeds("run", "invoice-check", "samples/1-clean.xml") // makes the data folder
		c, out := s.costOf("run", "books-import", "orders.csv")
		require.Contains(b, out, "Imported orders: 100000")
		return c
	})
}
