package e2e_test

import (
	"flag"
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

// finishRestored ends those runs in a new place, whose ERP has seen none of their writes.
func finishRestored(s *site, backup string) {
	s.succeeds("restore", backup)
	s.startWorker()
	s.succeeds("approve", s.task("approval").ID)
	s.succeeds("send", "goods", "--key", "a")
	s.succeeds("answer", s.task("answer").ID, "--input", `{"summary": "done"}`)
	for _, id := range []string{"approval", "event", "answer"} {
		completed(s.tb, s.end(id), `"`+id+`-first"`)
	}
	completed(s.tb, s.starter("run", "main", "--input", `{"for": "ended"}`), `"ended-first"`)
	assert.Len(s.tb, s.erp.Payments(), 3, "only what the ledger does not have")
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
	assert.Contains(t, s.execute("starter", "backup", backup).progress, "stop it")
	s.stop()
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
	require.NoError(t, os.RemoveAll(s.path(".bridle")))

	s.succeeds("restore", "backup.tar.gz")
	tasks := s.starter("send", "goods", "--key", "a").Tasks
	require.Len(t, tasks, 1)
	assert.Contains(t, tasks[0].Reason, "restored from a backup")
	assert.Equal(t, wire.Completed, s.starter("resolve", tasks[0].ID, "applied").Status)
	assert.Len(t, s.erp.Payments(), 1)
	assert.Equal(t, 1, s.erp.Reminders())

	assert.Equal(t, wire.Completed, s.starter("run", "main").Status, "a new run has nothing to recall")
}
