package e2e_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/analysis/study"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/storage/store"
	"github.com/bridle/bridle/internal/testing/testkit"
)

func (s *site) advice(workflow string) study.Advice {
	all := lines[study.Advice](s.tb, s.succeeds("advise", workflow, "--json"))
	require.Len(s.tb, all, 1)
	return all[0]
}

// apply lets advise write into a file, which must keep all of its lines.
func (s *site) apply(workflow, file string, cases int) {
	before, err := os.ReadFile(s.path(file))
	require.NoError(s.tb, err)
	e := s.execute("starter", "advise", workflow, "--apply")
	require.Zero(s.tb, e.code, e.progress)
	assert.Equal(s.tb, cases, strings.Count(e.progress, "Wrote tests"), e.progress)
	after, err := os.ReadFile(s.path(file))
	require.NoError(s.tb, err)
	assert.Subset(s.tb, strings.Split(string(after), "\n"), strings.Split(string(before), "\n"))
	s.succeeds("check")
}

func TestFromAnAgentToFixedSteps(t *testing.T) {
	const file = "workflows/delivery-time.yaml"
	s := shopSite(t)
	s.startWorker()
	earlier := s.investigate(4700, 4705)
	assert.Contains(t, s.advice("delivery-time").Reason, "Too few runs")

	earlier = append(earlier, s.investigate(4705, 4760)...)
	callsOfThirty := len(s.model.Requests()) / 2
	advice := s.advice("delivery-time")
	require.Equal(t, study.Fixed, advice.Verdict, advice.Reason)
	assert.Equal(t, []string{"shop.import_log"}, advice.Path)
	assert.Equal(t, &study.BackTest{Runs: 18, Agreed: 18}, advice.BackTest)
	assert.Contains(t, advice.Shortcut, "steps.erp.exported_days == steps.shop.shown_days", "a branch is told by the step's data")

	s.apply("delivery-time", file, 6)
	s.investigate(4760, 4770)
	assert.Equal(t, map[wire.Trial]int{wire.Agreed: 9}, s.advice("delivery-time").Trials)

	s.edit(file, "mode: shadow", "mode: live")
	before := len(s.model.Requests())
	for i, run := range s.investigate(4770, 4800) {
		like := value.JSON(earlier[i].Result) // an article 70 lower has the same fault
		completed(t, run, strings.ReplaceAll(like, fmt.Sprint(4700+i), fmt.Sprint(4770+i)))
	}
	calls := len(s.model.Requests()) - before
	t.Logf("30 runs took %d calls of the model, and now take %d", callsOfThirty, calls)
	assert.LessOrEqual(t, 10*calls, callsOfThirty)
	assert.Regexp(t, `why +agent, \d+% by shortcut`, s.succeeds("report"))

	s.succeeds("test", "delivery-time")
	s.edit(file, "The ERP exports another time.", "Something else.")
	assert.Contains(t, s.execute("starter", "test", "delivery-time").out, `the shortcut of step why disagreed: explanation is "Something else."`)
}

func TestTwelveEqualCodingsOfARentBecomeARule(t *testing.T) {
	const file, coded = "workflows/invoice-coding.yaml", `{"approved": true, "account": "4210", "cost_centre": "100"}`
	s := builtInSite(t)
	s.startWorker()
	month := 0
	bill := func(net string) wire.Run {
		month++
		invoice := testkit.Invoice{
			Number: fmt.Sprint("M-", month), Date: fmt.Sprintf("%d-%02d-01", 2025+month/12, 1+month%12),
			Lines: []testkit.Line{{Article: fmt.Sprint("Rent for month ", month), Quantity: "1", Price: net}},
		}
		require.NoError(t, os.WriteFile(s.path("rent.xml"), []byte(invoice.UBL()), 0o644))
		return s.starter("run", "invoice-check", "rent.xml", "--id", invoice.Number)
	}
	code := func(run wire.Run) {
		require.Len(t, run.Tasks, 1)
		require.Equal(t, "posted", field(s.starter("answer", run.Tasks[0].ID, "--input", coded), "outcome"))
	}
	for range 12 {
		code(bill("1000"))
	}
	advice := s.advice("invoice-check")
	require.Equal(t, study.Fixed, advice.Verdict, "%s %s", advice.Reason, advice.Notes)
	assert.Equal(t, &study.BackTest{Runs: 4, Agreed: 4}, advice.BackTest)

	s.apply("invoice-check", file, 2)
	for range 4 {
		code(bill("1000"))
	}
	assert.Contains(t, s.advice("invoice-check").Reason, "It can go live")

	waiting := bill("1000")
	s.edit(file, "mode: shadow", "mode: live")
	moved := s.starter("migrate", waiting.ID)
	assert.Equal(t, waiting.Tasks[0].ID, moved.Tasks[0].ID, "a question that is open stays with its person")
	code(moved)

	run := bill("1000")
	assert.Equal(t, "posted", field(run, "outcome"))
	timeline := lines[wire.Run](t, s.succeeds("show", run.ID, "--json"))[0].Timeline
	assert.True(t, slices.ContainsFunc(timeline, func(e wire.Entry) bool { return e.Tool == "books.post" && e.Args["account"] == "4210" }))
	assert.Len(t, bill("1050").Tasks, 1, "a higher rent goes to a person")

	s.edit(file, "sample: 0.05", "sample: 1")
	s.starter("answer", bill("1000").Tasks[0].ID, "--input", `{"approved": true, "account": "4220"}`)
	key := lines[wire.Note](t, s.succeeds("notes", "--json"))[0].Key
	assert.Regexp(t, "the shortcut has stood down.* starter notes --forget "+key, s.advice("invoice-check").Reason)
}

// The runs are copies of 100 real ones.
func BenchmarkAdviseOnTenThousandRuns(b *testing.B) {
	s := shopSite(b)
	s.startWorker()
	runs := s.investigate(4700, 4800)
	s.stop()

	db, err := store.Open(b.Context(), s.path(".bridle/bridle.db"))
	require.NoError(b, err)
	defer db.Close()
	for i := len(runs); i < 10_000; i++ {
		run := runs[i%len(runs)]
		entries, err := store.New(db).Timeline(b.Context(), run.ID)
		require.NoError(b, err)
		run.ID = fmt.Sprint("copy-", i)
		for n := range entries {
			entries[n].ID += run.ID
		}
		require.NoError(b, store.New(db).Record(b.Context(), wire.Progress{Run: run.ID, State: &run, Entries: entries}))
	}
	for b.Loop() {
		require.Equal(b, 9000, s.advice("delivery-time").Runs)
	}
}
