package e2e_test

import (
	"math/rand/v2"
	"net/http"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/api/workflowservice/v1"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/testkit"
)

func TestHealthFailsWhileTheStoreCannotWrite(t *testing.T) {
	s := erpSite(t, payByID)
	s.startWorker()
	health := func() int {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, s.api.URL+"/healthz", nil)
		require.NoError(t, err)
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
		return response.StatusCode
	}
	assert.Equal(t, http.StatusOK, health())
	s.changeDatabase("bridle.db", `create trigger full before insert on facts begin select raise(fail, 'database or disk is full'); end`)
	assert.Equal(t, http.StatusServiceUnavailable, health())
	s.changeDatabase("bridle.db", `drop trigger full`)
	assert.Equal(t, http.StatusOK, health())
}

func TestAChangedPolicyIsInTheAuditTrail(t *testing.T) {
	s := erpSite(t, payByID)
	s.edit("bridle.yaml", "args.amount > 250000", "args.amount > vars.most")
	s.edit("bridle.yaml", "models:", "vars: {most: 250000, other: 1}\nmodels:")
	changes := func() []api.AuditRecord {
		s.succeeds("run", "main")
		return slices.DeleteFunc(lines[api.AuditRecord](t, s.succeeds("audit", "--json")), func(r api.AuditRecord) bool { return r.Kind != wire.EntryPolicy })
	}
	require.Empty(t, changes())
	s.edit("bridle.yaml", "other: 1}", "other: 2}\n# The rules move down a line.")
	require.Empty(t, changes())

	s.edit("bridle.yaml", "most: 250000", "most: 900000") // while no worker is up
	s.startWorker()
	s.edit("bridle.yaml", "then: approve, by: controller, expires: 3d", "then: allow")
	found := changes()
	require.Len(t, found, 2)
	assert.JSONEq(t, `{
		"removed": [{"tools": ["erp.pay"], "when": "args.amount > vars.most", "then": "deny", "vars": {"most": 250000}}],
		"added": [{"tools": ["erp.pay"], "when": "args.amount > vars.most", "then": "deny", "vars": {"most": 900000}}]}`, value.JSON(found[0].Args))
	assert.Contains(t, value.JSON(found[1].Args["removed"]), "controller")
}

func TestRetentionErasesARunAndKeepsItsKeys(t *testing.T) {
	s := erpSite(t, `
input: {name: string, file: file}
title: For ${input.name}
steps:
  - {id: pay, call: erp.pay, with: {reference: once}}
  - {id: remind, call: erp.remind, with: {supplier: "${input.name}"}}
  - {id: inner, workflow: inner, with: {name: "${input.name}"}}
result: {outcome: paid, summary: "Paid ${input.name}."}
-- workflows/inner.yaml --
name: inner
input: {name: string}
steps: [{id: ask, ask: {title: "Is ${input.name} right?", output: {approved: boolean, reason: {type: string, optional: true}}}}]`)
	const megabytes = 5
	noise := make([]byte, megabytes<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	require.NoError(t, os.WriteFile(s.path("letter.txt"), append([]byte("Dear Vogelsang"), noise...), 0o600))
	run := s.starter("run", "main", "letter.txt", "--input", `{"name": "Vogelsang"}`)
	s.succeeds("approve", run.Tasks[0].ID, "--reason", "Vogelsang has called")
	require.True(t, s.folderHolds("Vogelsang"))

	s.edit("bridle.yaml", "models:", "retention: 1s\nerase: [main]\nmodels:")
	s.changeDatabase("bridle.db", `update runs set ended_at = 1; update entries set at = 1`)
	s.startWorker()
	temporal := s.operator()
	s.until("the erasure", func() bool {
		left, err := temporal.CountWorkflow(t.Context(), &workflowservice.CountWorkflowExecutionsRequest{})
		store, _ := os.Stat(s.path(".bridle/bridle.db"))
		return err == nil && left.GetCount() == 0 && store.Size() < megabytes<<20/2
	})
	erased := s.starter("show", run.ID)
	assert.True(t, erased.Erased)
	assert.Equal(t, "paid", erased.Outcome)
	assert.Regexp(t, `decision.*\n`, s.succeeds("audit"))
	assert.Regexp(t, `decided by \w+; the rest is erased`, s.succeeds("show", run.ID))
	s.succeeds("report")
	s.stop()
	s.succeeds("backup", "backup.tar.gz") // Opening and closing each database leaves no log behind.
	assert.False(t, s.folderHolds("Vogelsang"))

	testkit.Write(t, s.dir, "-- letter.txt --\nanother")
	assert.Contains(t, s.starter("run", "main", "letter.txt", "--input", `{"name": "Other"}`).Error.Message, "whose arguments and result the retention has erased")
	assert.Len(t, s.erp.Payments(), 1)
}
