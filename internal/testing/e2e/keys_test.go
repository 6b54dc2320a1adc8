package e2e_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/testkit"
)

const (
	byReference  = "key: ${args.reference}"
	payAndRemind = `
steps:
  - {id: pay, call: erp.pay, with: {reference: a, amount: 1}}
  - {id: remind, call: erp.remind, with: {supplier: a}}
result: ${steps.pay.id}`
)

// failAfterPaying leaves the failed run "first", which has made the payment p1 under the key.
func failAfterPaying(t *testing.T, key string) *site {
	s := erpSite(t, payAndRemind)
	s.edit("bridle.yaml", byReference, key)
	s.startWorker()
	s.erp.Next(testkit.Remind, testkit.Status(http.StatusUnprocessableEntity))
	require.Equal(t, wire.RunFailed, s.starter("run", "main", "--id", "first").Status)
	return s
}

func TestARetryAfterAKeyEditKeepsItsWrite(t *testing.T) {
	const none, wider = "description: No key.", byReference + "/${args.amount}"
	for name, edit := range map[string]struct{ from, to string }{
		"changed": {byReference, wider},
		"added":   {none, byReference},
		"removed": {byReference, none},
	} {
		t.Run(name, func(t *testing.T) {
			s := failAfterPaying(t, edit.from)
			s.edit("bridle.yaml", edit.from, edit.to)
			completed(t, s.starter("retry", "first"), `"p1"`)
			assert.Len(t, s.erp.Requests(testkit.Pay), 1)
		})
		t.Run(name+", with other arguments", func(t *testing.T) {
			s := failAfterPaying(t, edit.from)
			s.edit("bridle.yaml", edit.from, edit.to)
			s.edit("workflows/main.yaml", "amount: 1", "amount: 2")
			s.starter("retry", "first")
			assert.Contains(t, s.task("first").Reason, "has a write like this one")
			assert.Len(t, s.erp.Requests(testkit.Pay), 1)
		})
	}
}

func TestRunsOnTheOldKeyAndOnTheNewMakeOneWrite(t *testing.T) {
	s := erpSite(t, `
steps:
  - {id: go, wait: {event: go, key: a}}
  - {id: all, for_each: {over: range(5), parallel: 5, steps: [{id: pay, call: erp.pay, with: {reference: "${string(item)}"}}]}}`)
	s.startWorker()
	s.starter("run", "main", "--id", "old")
	s.edit("bridle.yaml", byReference, "key: eur/${args.reference}")
	s.starter("run", "main", "--id", "new")
	s.erp.Next(testkit.Pay, testkit.LoseReply, testkit.LoseRequest)
	s.succeeds("send", "go", "--key", "a")
	completed(t, s.end("old"), "null")
	completed(t, s.end("new"), "null")
	assert.Len(t, s.erp.Payments(), 5)
}
