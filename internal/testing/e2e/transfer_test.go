package e2e_test

import (
	"bufio"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"

	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/testkit"
)

// everyWait makes a payment, waits in one of five ways, and makes another.
const everyWait = `
on_failure: pause
input: {way: integer}
steps:
  - {id: first, call: erp.pay, with: {reference: "${run.id}-first"}}
  - {id: goods, if: input.way == 1, wait: {event: goods, key: all}}
  - {id: ask, if: input.way == 2, agent: {goal: Say., use: person, output: {summary: string}}}
  - {id: order, if: input.way == 3, call: erp.order, with: {id: missing}}
  - {id: inner, if: input.way == 4, workflow: inner}
  - {id: second, call: erp.pay, with: {reference: "${run.id}", amount: "${input.way == 0 ? 20000 : 1}"}}
result: ${steps.first.reference}
-- workflows/inner.yaml --
name: inner
steps: [{id: goods, wait: {event: goods, key: all}}]`

// startWaiting returns the runs as they wait.
func (s *site) startWaiting(count int) (runs []wire.Run) {
	s.edit("bridle.yaml", "timeout: 1s", "timeout: 20s")
	s.startWorker()
	s.addUser("anna", "controller")
	for i := range count {
		id := s.start("main", fmt.Sprintf(`{"way": %d}`, i%5))
		runs = append(runs, s.await(id, func(run wire.Run) bool { return run.Status == wire.Waiting }))
	}
	return runs
}

// finishWaiting decides each task by the id that it had before.
func (s *site) finishWaiting(runs []wire.Run) {
	s.succeeds("send", "goods", "--key", "all")
	var references []string
	for _, run := range runs {
		references = append(references, run.ID+"-first", run.ID)
		switch {
		case len(run.Tasks) == 0:
		case run.Tasks[0].Kind == wire.ApprovalTask:
			s.succeeds("approve", run.Tasks[0].ID)
		case run.Tasks[0].Kind == wire.QuestionTask:
			s.succeeds("answer", run.Tasks[0].ID, "--input", `{"summary": "done"}`)
		default:
			s.succeeds("resume", run.ID, "--skip", "--result", "{}")
		}
	}
	for _, run := range runs {
		completed(s.tb, s.end(run.ID), `"`+run.ID+`-first"`)
	}
	assert.ElementsMatch(s.tb, references, s.paidReferences())
	assert.Len(s.tb, s.erp.Requests(testkit.Pay), len(references))
	assert.Contains(s.tb, s.succeeds("user", "list"), "anna")
}

// killTransfer kills the command once it has said something, and a condition holds.
func (s *site) killTransfer(said string, holds func() bool) {
	cmd := s.command("starter", "transfer")
	progress, err := cmd.StderrPipe()
	require.NoError(s.tb, err)
	require.NoError(s.tb, cmd.Start())
	heard := bufio.NewScanner(progress)
	for all := ""; !strings.Contains(all, said); all += heard.Text() {
		require.True(s.tb, heard.Scan(), "it has said only: %s", all)
	}
	s.until("the moment", holds)
	_, _ = cmd.Process.Kill(), cmd.Wait()
}

func TestAHundredWaitingRunsGoToAClusterThroughKills(t *testing.T) {
	s := erpSite(t, everyWait)
	cluster := s.cluster()
	runs := s.startWaiting(100)
	audit := s.succeeds("audit")
	s.env = cluster
	assert.Contains(t, s.execute("starter", "transfer").progress, "stop it first")
	s.stop()

	atOnce := func() bool { return true }
	s.killTransfer("Parking", func() bool { return len(s.column("bridle.db", "select run from moves")) > len(runs)/3 })
	s.killTransfer("Copying", atOnce)
	s.killTransfer("retired", atOnce)
	s.succeeds("transfer")

	s.env = nil
	for _, args := range [][]string{{"starter", "run", "main", "--input", `{"way": 9}`}, {"starter", "list"}, {"worker", "--listen", "127.0.0.1:0"}} {
		assert.Contains(t, s.execute(args[0], args[1:]...).progress, "this data folder is retired", args)
	}
	s.env = cluster
	s.startWorker()
	assert.Equal(t, audit, s.succeeds("audit"))
	s.finishWaiting(runs)
}

func TestRunsOutliveTheEmbeddedServersDatabase(t *testing.T) {
	s := erpSite(t, everyWait)
	runs := s.startWaiting(5)
	s.stop()
	s.succeeds("transfer", "--in-place")
	require.NoFileExists(t, s.path(".bridle/temporal.db"))
	s.startWorker()
	s.finishWaiting(runs)
}

func TestAParkedRunThatIsCancelledTakesNoStepThatHasFallenDue(t *testing.T) {
	s := erpSite(t, `
steps:
  - {id: first, call: erp.pay, with: {reference: first}}
  - {id: goods, wait: {event: goods, key: all}}
  - {id: second, call: erp.pay, with: {reference: second}}`)
	s.edit("bridle.yaml", "timeout: 1s", "timeout: 20s")
	run := s.starter("run", "main")
	s.succeeds("transfer", "--in-place")
	s.changeDatabase("bridle.db", `insert into events (id, name, key, data, sent_at) values ('1', 'goods', 'all', 'null', 1)`)
	assert.Equal(t, wire.RunCancelled, s.starter("cancel", run.ID).Status)
	assert.Equal(t, []string{"first"}, s.paidReferences())
}

func TestATimeThatWaitsGoesAlong(t *testing.T) {
	s := triggered(t, `triggers: [{schedule: "@every 1s", workflow: main, overlap: wait}]`, waitsForGo)
	s.startWorker()
	first := s.nthScheduled(1)
	s.untilNoted(first.ID, "waits for this run")
	noted := time.Now()
	s.stop()
	s.succeeds("transfer", "--in-place")

	s.startWorker()
	s.succeeds("send", "go", "--key", first.ID)
	assert.True(t, s.timeOf(s.nthScheduled(2)).Before(noted))
}

func TestAProgramsOwnWorkflowIsNotLeftBehind(t *testing.T) {
	s := erpSite(t, everyWait)
	s.startWorker()
	temporal := s.operator()
	_, err := temporal.ExecuteWorkflow(t.Context(), client.StartWorkflowOptions{ID: "refund-1", TaskQueue: "own"}, "Refund")
	require.NoError(t, err)
	s.untilListed(temporal)
	s.stop()
	assert.Contains(t, s.execute("starter", "transfer", "--in-place").progress, "refund-1 in Temporal is open")
	assert.FileExists(t, s.path(".bridle/temporal.db"))
}

func (s *site) untilListed(temporal client.Client) {
	s.until("Temporal's list", func() bool {
		listed, _ := temporal.CountWorkflow(s.tb.Context(), &workflowservice.CountWorkflowExecutionsRequest{})
		return listed.GetCount() > 0
	})
}

func TestTheBooksAndTheFilesGoAlong(t *testing.T) {
	s := builtInSite(t)
	cluster := s.cluster()
	posted := s.starter("run", "invoice-check", "samples/1-clean.xml")
	large := s.starter("run", "invoice-check", "samples/6-large.xml")
	s.env = cluster

	s.changeDatabase("books.db", "create table own_notes (note text)")
	assert.Contains(t, s.execute("starter", "transfer").progress, "PostgreSQL has no table own_notes")
	assert.Contains(t, s.execute("worker", "--data", "other", "--listen", "127.0.0.1:0").progress, "is not finished")
	s.env = nil
	assert.Equal(t, "refused", s.starter("run", "invoice-check", "samples/4-duplicate.xml").Outcome, "the folder goes on after a transfer that has failed")

	s.changeDatabase("books.db", "drop table own_notes")
	s.env = cluster
	told := s.execute("starter", "transfer")
	require.Zero(t, told.code, told.progress)
	assert.Contains(t, told.progress, "connection shop stays")
	assert.Contains(t, s.execute("starter", "backup", "backup.tar.gz").progress, "is retired")
	assert.Contains(t, s.execute("worker", "--listen", "127.0.0.1:0").progress, "its url still names a file")
	s.edit("bridle.yaml", "sqlite:${data}/books.db", regexp.MustCompile(`connection books to (\S+)`).FindStringSubmatch(told.progress)[1])
	s.startWorker()

	assert.Equal(t, "posted", s.starter("approve", large.Tasks[0].ID).Outcome)
	assert.Equal(t, "refused", s.starter("run", "invoice-check", "samples/4-duplicate.xml").Outcome)
	assert.Equal(t, "posted", s.starter("run", "invoice-check", "samples/2-clean-part-delivery.xml").Outcome)
	assert.Contains(t, s.succeeds("fetch", posted.ID, "--to", "out"), "1-clean.xml")
	assert.Contains(t, s.succeeds("show", posted.ID), "invoice.check")
}

func TestATransferTakesNoDatabaseOrNamespaceThatIsInUse(t *testing.T) {
	s := erpSite(t, everyWait)
	other := *s
	other.dir, other.env = t.TempDir(), s.cluster()
	other.succeeds("init")
	other.startWorker()

	waiting := s.starter("run", "main", "--input", `{"way": 0}`)
	s.env = other.env
	assert.Contains(t, s.execute("starter", "transfer").progress, "already has tables")

	temporal, err := dial(t.Context(), strings.TrimPrefix(other.env[1], "TEMPORAL_ADDRESS="))
	require.NoError(t, err)
	defer temporal.Close()
	other.succeeds("run", "invoice-check", "samples/1-clean.xml")
	s.untilListed(temporal)
	s.env = []string{"BRIDLE_DATABASE=" + testkit.Postgres(t), other.env[1]}
	assert.Contains(t, s.execute("starter", "transfer").progress, "already has runs")
	s.env = nil
	assert.Equal(t, wire.Completed, s.starter("approve", waiting.Tasks[0].ID).Status)
}
