package e2e_test

import (
	"net/http"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/testkit"
)

func TestAnIDOutlastsAMigrationAResumeAndARetry(t *testing.T) {
	s := erpSite(t, `
on_failure: pause
steps:
  - id: each
    for_each: {over: "[1, 2]", steps: [{id: pay, call: erp.pay, with: {reference: "${uuid()}"}}]}
  - {id: large, call: erp.pay, with: {reference: "${uuid()}", amount: 20000}}
  - {id: remind, call: erp.remind, with: {supplier: Nordrohr}}
result: first
`)
	s.startWorker()
	approval := s.starter("run", "main", "--id", "r").Tasks[0]
	s.edit("workflows/main.yaml", "result: first", "result: second")
	require.Equal(t, []wire.Task{approval}, s.starter("migrate", "r").Tasks)

	s.erp.Next(testkit.Remind, testkit.Status(http.StatusBadRequest), testkit.Status(http.StatusBadRequest))
	require.Equal(t, []string{"remind"}, s.starter("approve", approval.ID).At)
	require.Equal(t, wire.RunFailed, s.starter("reject", s.starter("resume", "r").Tasks[0].ID).Status)
	completed(t, s.starter("retry", "r", "--anew"), `"second"`)
	assert.Len(t, s.erp.Requests(testkit.Pay), 3)
	assert.Contains(t, s.paidReferences(), approval.Args["reference"])

	s.starter("run", "main", "--id", "other")
	assert.Len(t, slices.Compact(slices.Sorted(slices.Values(s.paidReferences()))), 5, "each run, step and item has its own")
}
