package e2e_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/testkit"
)

func TestAWriteFromBeforeARetryCountsAsMade(t *testing.T) {
	s := erpSite(t, `
steps:
  - {id: pay, call: erp.pay, with: {reference: a}, if_exists: fail}
  - {id: again, call: erp.pay, with: {reference: a}, if_exists: report}
  - {id: remind, call: erp.remind, with: {supplier: a}}
result: ${steps.again.made}`)
	s.startWorker()
	s.erp.Next(testkit.Remind, testkit.Status(http.StatusUnprocessableEntity))
	require.Equal(t, wire.RunFailed, s.starter("run", "main", "--id", "first").Status)
	assert.Equal(t, wire.Conflict, s.starter("run", "main").Error.Kind)

	s.edit("workflows/main.yaml", "id: pay,", "id: renamed,")
	completed(t, s.starter("retry", "first"), "false")
	assert.Len(t, s.erp.Payments(), 1)
}
