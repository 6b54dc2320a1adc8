package e2e_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/protocol/ledger"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/testkit"
)

const askPayRemind = `
steps:
  - {id: paid, call: erp.payments, with: {reference: r}}
  - {id: which, workflow: which}
  - {id: pay, if: size(steps.paid) == 0, call: erp.pay, with: {reference: r, amount: "${steps.which.amount}"}}
  - {id: remind, call: erp.remind, with: {supplier: Nordrohr}}
result: ${has(steps.pay)}
-- workflows/which.yaml --
name: which
steps: [{id: how_much, ask: {title: "How much?", output: {amount: number}}}]
result: ${steps.how_much}
`

// failAtTheReminder leaves a run whose payment stands.
func (s *site) failAtTheReminder() {
	s.erp.Next(testkit.Remind, testkit.Status(http.StatusBadRequest))
	s.startWorker()
	asked := s.starter("run", "main", "--id", "r")
	require.Equal(s.tb, "remind", s.starter("answer", asked.Tasks[0].ID, "--input", `{"amount": 5}`).Error.Step)
}

func TestARetryKeepsAnswersAndTheReadsBeforeAWrite(t *testing.T) {
	s := erpSite(t, askPayRemind)
	s.failAtTheReminder()
	run := s.starter("retry", "r")
	completed(t, run, "true")
	assert.Empty(t, run.Tasks)
	assert.Len(t, s.erp.Payments(), 1)
	assert.Equal(t, 1, s.erp.Reminders())
}

func TestARetryAnewAsksAgainAndReportsTheWriteThatItMisses(t *testing.T) {
	s := erpSite(t, askPayRemind)
	s.failAtTheReminder()
	asked := s.starter("retry", "r", "--anew")
	run := s.starter("answer", asked.Tasks[0].ID, "--input", `{"amount": 5}`)
	completed(t, run, "false")
	require.Len(t, run.Tasks, 1)
	assert.Equal(t, ledger.UnreachedCode, run.Tasks[0].Code)
	assert.Equal(t, "erp.pay", run.Tasks[0].Tool)
	assert.Len(t, s.erp.Payments(), 1)
}

func TestARetryOfATerminatedRunKeepsItsAnswers(t *testing.T) {
	s := erpSite(t, askTwice)
	s.startWorker()
	s.starter("approve", s.starter("run", "main", "--id", "r", "--input", `{"who": "anna"}`).Tasks[0].ID)
	require.NoError(t, s.operator().TerminateWorkflow(t.Context(), "r", "", "by hand"))
	require.Equal(t, wire.Terminated, s.end("r").Error.Kind)
	assert.Equal(t, []string{"second"}, s.starter("retry", "r").At)
}
