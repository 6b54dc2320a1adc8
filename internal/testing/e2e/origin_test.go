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

func TestAfterARetryOneStepCountsAsTheMakerOfAWrite(t *testing.T) {
	const (
		report = "{id: pay, call: erp.pay, with: {reference: a}, if_exists: report}"
		remind = "  - {id: remind, call: erp.remind, with: {supplier: a}}\n"
	)
	for name, c := range map[string]struct{ workflow, from, to, made string }{
		"not that of a sub-workflow": {
			workflow: "  - " + report + "\n  - {id: inner, workflow: inner}\n" + remind + "result: ${[steps.pay.made, steps.inner]}\n" +
				"-- workflows/inner.yaml --\nname: inner\nsteps: [" + report + "]\nresult: ${steps.pay.made}",
			from: "id: pay", to: "id: pay", made: "[true,false]",
		},
		"not one that was put before it": {
			workflow: "  - {id: early, if: 1 == 2, call: erp.pay, with: {reference: a}}\n  - " + report + "\n" + remind + "result: ${steps.pay.made}",
			from:     "1 == 2", to: "1 == 1", made: "true",
		},
		"not two items of a list that has changed": {
			workflow: "  - {id: all, for_each: {over: \"['b', 'a']\", steps: [{id: pay, call: erp.pay, with: {reference: \"${item}\"}, if_exists: report}], result: \"${steps.pay.made}\"}}\n" +
				remind + "result: ${steps.all}",
			from: "'b'", to: "'a'", made: "[true,false]",
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := erpSite(t, "\nsteps:\n"+c.workflow)
			s.startWorker()
			s.erp.Next(testkit.Remind, testkit.Status(http.StatusUnprocessableEntity))
			require.Equal(t, wire.RunFailed, s.starter("run", "main", "--id", "first").Status)
			s.edit("workflows/main.yaml", c.from, c.to)
			completed(t, s.starter("retry", "first"), c.made)
		})
	}
}
