package e2e_test

import (
	"flag"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/testkit"
)

var saveFolderAs = flag.String("save-folder", "", "save the backup of TestABackupGoesOnWhereItWasMade under this new name, for the test of earlier releases")

// waitingRuns has one run wait for an approval, one for an event, and one for a person who stands in for a model.
const waitingRuns = `
input: {for: string}
steps:
  - {id: first, call: erp.pay, with: {reference: "${input.for}-first"}}
  - {id: goods, if: input.for == 'event', wait: {event: goods, key: a}}
  - {id: ask, if: input.for == 'answer', agent: {goal: Say., use: person, output: {summary: string}}}
  - {id: second, call: erp.pay, with: {reference: "${input.for}", amount: "${input.for == 'approval' ? 20000 : 1}"}}
result: ${steps.first.reference}`

// bookFirstPayments gives a new ERP what those runs had paid when they were backed up.
func (s *site) bookFirstPayments() {
	for i, id := range []string{"approval", "event", "answer"} {
		s.erp.Book(testkit.Payment{ID: fmt.Sprint("p", i+1), Reference: id + "-first", Amount: "1"})
	}
}

// finishRestored ends those runs in a new place, whose ERP has seen none of the writes of the run that had ended.
func finishRestored(s *site, backup string) {
	s.bookFirstPayments()
	s.succeeds("restore", backup)
	s.startWorker()
	s.succeeds("approve", s.task("approval").ID)
	s.succeeds("send", "goods", "--key", "a")
	s.succeeds("answer", s.task("answer").ID, "--input", `{"summary": "done"}`)
	for _, id := range []string{"approval", "event", "answer"} {
		completed(s.tb, s.end(id), `"`+id+`-first"`)
	}
	completed(s.tb, s.starter("run", "main", "--input", `{"for": "ended"}`), `"ended-first"`)
	assert.Len(s.tb, s.erp.Requests(testkit.Pay), 3, "only what the ledger does not have")
	assert.Contains(s.tb, s.succeeds("user", "list"), "anna")
}

func TestABackupGoesOnWhereItWasMade(t *testing.T) {
	s := erpSite(t, waitingRuns)
	s.edit("bridle.yaml", ", expires: 3d", "")
	s.startWorker()
	s.addUser("anna", "controller")
	for _, id := range []string{"approval", "event", "answer", "ended"} {
		s.starter("run", "main", "--id", id, "--input", `{"for": "`+id+`"}`)
	}
	backup := s.path("backup.tar.gz")
	if *saveFolderAs != "" {
		backup, _ = filepath.Abs(filepath.Join("testdata", *saveFolderAs+".tar.gz"))
	}
	s.succeeds("backup", backup)
	assert.Contains(t, s.execute("starter", "restore", backup).progress, "is not empty")

	whole, err := os.ReadFile(backup)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(s.path("cut.tar.gz"), whole[:len(whole)-4], 0o600))
	assert.Contains(t, s.execute("starter", "restore", "cut.tar.gz", "--data", "other").progress, "not a whole backup")
	assert.NoDirExists(t, s.path("other"))

	t.Run("restored", func(t *testing.T) { finishRestored(erpSite(t, waitingRuns), backup) })
}

// A failure here would lose what users have stored. Add a migration; never save a folder again.
func TestTheDataFoldersOfEarlierReleasesGoOn(t *testing.T) {
	backups, err := filepath.Glob(filepath.Join(testkit.Root(t), "internal/testing/e2e/testdata/*.tar.gz"))
	require.NoError(t, err)
	require.NotEmpty(t, backups)
	for _, backup := range backups {
		t.Run(filepath.Base(backup), func(t *testing.T) { finishRestored(erpSite(t, waitingRuns), backup) })
	}
}

func TestARestoredRunDoesNotRepeatWhatItWroteAfterTheBackup(t *testing.T) {
	s := erpSite(t, `
steps:
  - {id: goods, wait: {event: goods, key: a}}
  - {id: pay, call: erp.pay, with: {reference: a}}
  - {id: remind, call: erp.remind, with: {supplier: a}}`)
	s.starter("run", "main")
	s.succeeds("backup", "backup.tar.gz")
	assert.Equal(t, wire.Completed, s.starter("send", "goods", "--key", "a").Status)
	s.loseAndRestore()

	tasks := s.starter("send", "goods", "--key", "a").Tasks
	require.Len(t, tasks, 1)
	assert.Contains(t, tasks[0].Reason, "restored from a backup")
	assert.Equal(t, wire.Completed, s.starter("resolve", tasks[0].ID, "applied").Status)
	assert.Len(t, s.erp.Payments(), 1)
	assert.Equal(t, 1, s.erp.Reminders())

	assert.Equal(t, wire.Completed, s.starter("run", "main").Status, "a new run has nothing to recall")
}

// loseAndRestore throws away all that has happened since backup.tar.gz was made.
func (s *site) loseAndRestore() {
	require.NoError(s.tb, os.RemoveAll(s.path(".bridle")))
	s.succeeds("restore", "backup.tar.gz")
}

func TestARestoredRunSaysThatItsWriteWasMadeAnew(t *testing.T) {
	s := erpSite(t, `
undo_on_failure: true
steps:
  - {id: pay, call: erp.pay, with: {reference: a}}
  - {id: keep, ask: {title: Keep it?, output: {approved: boolean}}}`)
	keep := s.starter("run", "main", "--id", "held").Tasks[0]
	s.succeeds("backup", "backup.tar.gz")
	s.starter("cancel", "held")
	s.starter("retry", "held")
	s.loseAndRestore()

	s.startWorker()
	assert.Contains(t, s.starter("approve", keep.ID).Tasks[0].Reason, "the check finds one with another result")
	assert.Len(t, s.erp.Payments(), 1)
}

func TestARestoredRunDoesNotCompleteOnAWriteThatWasUndone(t *testing.T) {
	s := erpSite(t, `
undo_on_failure: true
steps:
  - {id: pay, call: erp.pay, with: {reference: a}}
  - {id: keep, ask: {title: Keep it?, output: {approved: boolean}}}
result: ${steps.pay.id}`)
	keep := s.starter("run", "main", "--id", "held").Tasks[0]
	s.succeeds("backup", "backup.tar.gz")
	s.starter("cancel", "held")
	s.loseAndRestore()

	s.startWorker()
	doubt := s.starter("approve", keep.ID).Tasks[0]
	assert.Contains(t, doubt.Reason, "the check no longer finds it")
	assert.Equal(t, wire.RunFailed, s.starter("resolve", doubt.ID, "not-applied").Status)
	assert.Empty(t, s.erp.Payments())

	completed(t, s.starter("retry", "held"), `"p2"`)
	assert.Len(t, s.erp.Payments(), 1)
}

func TestAWriteThatIsRejectedAfterARestoreIsNotMadeTwice(t *testing.T) {
	s := erpSite(t, "\nsteps: [{id: pay, call: erp.pay, with: {reference: a, amount: 20000}}]\nresult: ${steps.pay.id}")
	approval := s.starter("run", "main").Tasks[0]
	s.succeeds("backup", "backup.tar.gz")
	completed(t, s.starter("approve", approval.ID), `"p1"`)
	s.loseAndRestore()

	s.startWorker()
	rejected := s.starter("reject", approval.ID, "--reason", "paid already")
	require.Len(t, rejected.Tasks, 1)
	assert.Contains(t, rejected.Tasks[0].Title, "is in the target although it was not allowed")
	completed(t, s.starter("approve", s.starter("run", "main").Tasks[0].ID), `"p1"`)
	assert.Len(t, s.erp.Payments(), 1)
}

func TestTheRunsInABackupOfRelease1Reconcile(t *testing.T) {
	s := erpSite(t, waitingRuns)
	s.bookFirstPayments()
	s.erp.Book(testkit.Payment{ID: "in-gap", Reference: "approval", Amount: "20000"})
	s.erp.Void("p2")
	s.succeeds("restore", filepath.Join(testkit.Root(t), "internal/testing/e2e/testdata/format-1.tar.gz"))
	s.startWorker()

	rejected := s.starter("reject", s.task("approval").ID, "--reason", "paid already")
	require.Len(t, rejected.Tasks, 1)
	assert.Contains(t, rejected.Tasks[0].Title, "is in the target although it was not allowed")

	s.succeeds("send", "goods", "--key", "a")
	assert.Contains(t, s.starter("resolve", s.task("event").ID, "not-applied").Error.Message, `key "event-first" was undone`)
	assert.Empty(t, s.erp.Requests(testkit.Pay))
}

func TestARestoredRunReconcilesInItsNextLeg(t *testing.T) {
	s := erpSite(t, `
on_failure: pause
input: {name: string}
steps:
  - {id: first, call: erp.pay, with: {reference: "${input.name}-first"}}
  - {id: second, call: erp.pay, with: {reference: "${input.name}"}}
result: done`)
	ids := []string{"resumed", "skipped", "cancelled", "rejected", "migrated"}
	s.startWorker()
	for _, id := range ids {
		s.erp.Next(testkit.Pay, testkit.Behave, testkit.Status(http.StatusUnprocessableEntity))
		require.Equal(t, wire.IncidentTask, s.starter("run", "main", "--id", id, "--input", `{"name": "`+id+`"}`).Tasks[0].Kind)
	}
	s.stop()
	s.succeeds("backup", "backup.tar.gz")
	s.succeeds("resume", "--workflow", "main")
	s.erp.Void("p5") // the first of migrated
	sent := len(s.erp.Requests(testkit.Pay))
	s.loseAndRestore()
	s.startWorker()

	completed(t, s.starter("resume", "resumed"), `"done"`)
	for _, run := range []wire.Run{
		s.starter("resume", "skipped", "--skip", "--result", `{"id": "none", "amount": 0}`),
		s.starter("cancel", "cancelled"),
		s.starter("reject", s.task("rejected").ID),
	} {
		require.Len(t, run.Tasks, 1, run.ID)
		assert.Contains(t, run.Tasks[0].Reason, "without looking for the writes of second (erp.pay)")
	}

	doubt := s.starter("resume", "migrated").Tasks[0]
	require.Contains(t, doubt.Reason, "the check no longer finds it")
	s.edit("workflows/main.yaml", "result: done", "result: mended")
	s.succeeds("migrate", "migrated")
	assert.Contains(t, s.starter("resolve", s.task("migrated").ID, "not-applied").Error.Message, "was undone after that")
	assert.Len(t, s.erp.Requests(testkit.Pay), sent)

	completed(t, s.starter("retry", "migrated"), `"mended"`)
	assert.Len(t, s.erp.Payments(), 2*len(ids))
}

func TestABackupOfAWorkerAtWorkHasEveryRunWhole(t *testing.T) {
	s := erpSite(t, `
steps:
  - {id: first, call: erp.pay, with: {reference: "${run.id}-first"}}
  - {id: second, call: erp.pay, with: {reference: "${run.id}-second"}}`)
	s.edit("bridle.yaml", "timeout: 1s", "timeout: 5s")
	s.startWorker()
	s.end(s.start("main", "{}"))
	saved := make(chan ended)
	go func() { saved <- s.execute("starter", "backup", "backup.tar.gz") }()
	for saving := true; saving; {
		select {
		case e := <-saved:
			require.Zero(t, e.code, e.progress)
			saving = false
		default:
			first, second := s.start("main", "{}"), s.start("main", "{}")
			s.end(first)
			s.end(second)
		}
	}
	s.stop()
	paid := len(s.erp.Requests(testkit.Pay))

	s.loseAndRestore()
	s.startWorker()
	for _, run := range s.runs("") {
		assert.Equal(t, wire.Completed, s.end(run.ID).Status)
	}
	assert.Len(t, s.erp.Requests(testkit.Pay), paid)
}
