package workflows_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/testkit"
)

const (
	payAny = `
input: {reference: {type: string, default: a}, amount: {type: number, default: 1}}
steps: [{id: pay, call: erp.pay, with: "${input}"}]
result: ${steps.pay.id}`
	byReference = "key: ${args.reference}"
)

// rivalIsRejected runs main, and has an operator turn down its write as one that was made before.
func (r *rig) rivalIsRejected(input string) {
	r.t.Helper()
	r.will(wire.Reject, "")
	failed(r.t, r.runWith("main", input), wire.Declined, "rejected")
	task := r.tasks[len(r.tasks)-1]
	assert.Equal(r.t, []string{wire.Operator}, task.Roles)
	assert.Contains(r.t, task.Reason, "The key of erp.pay has changed, and run run-1 has a write like this one")
}

func TestAnEditedKeyHoldsForTheWritesBeforeIt(t *testing.T) {
	for name, keys := range map[string][]string{
		"changed":           {byReference, "key: eur/${args.reference}"},
		"changed twice":     {byReference, "key: eur/${args.reference}", "key: ${args.reference}/eur"},
		"changed, and back": {"key: eur/${args.reference}", byReference, "key: eur/${args.reference}"},
		"added":             {"description: No key.", byReference},
	} {
		t.Run(name, func(t *testing.T) {
			r := steps(t, payAny)
			before := byReference
			for _, key := range keys {
				r.edit("bridle.yaml", before, key)
				completed(t, r.run(), `"p1"`)
				before = key
			}
			assert.Len(t, r.erp.Requests(testkit.Pay), 1)
			completed(t, r.runWith("main", `{"reference": "b"}`), `"p2"`)
		})
	}
}

func TestAPersonComparesWritesThatAnEditedKeyCannotTellApart(t *testing.T) {
	paid := func(t *testing.T) *rig {
		r := steps(t, payAny)
		completed(t, r.run(), `"p1"`)
		return r
	}
	t.Run("the same key and other arguments", func(t *testing.T) {
		r := paid(t)
		r.edit("bridle.yaml", byReference, "key: eur/${args.reference}")
		r.rivalIsRejected(`{"amount": 2}`)
		r.will(wire.Approve, "")
		completed(t, r.runWith("main", `{"amount": 2}`), `"p2"`)
		completed(t, r.runWith("main", `{"amount": 2}`), `"p2"`)
	})
	t.Run("a removed key", func(t *testing.T) {
		r := paid(t)
		r.edit("bridle.yaml", byReference, "")
		r.rivalIsRejected("{}")
		completed(t, r.runWith("main", `{"reference": "b"}`), `"p2"`)
		completed(t, r.runWith("main", `{"reference": "b"}`), `"p3"`)
	})
	t.Run("a key with an argument that the old write lacks", func(t *testing.T) {
		r := paid(t)
		r.edit("bridle.yaml", "input: {reference: string, amount:", "input: {reference: string, firm: {type: string, default: x}, amount:")
		r.edit("bridle.yaml", byReference, "key: ${args.firm}/${args.reference}")
		r.rivalIsRejected("{}")
		r.rivalIsRejected(`{"amount": 2}`)
		completed(t, r.runWith("main", `{"reference": "b"}`), `"p2"`)
	})
	t.Run("a var in the key", func(t *testing.T) {
		r := steps(t, payAny)
		r.edit("bridle.yaml", "timezone:", "vars: {firm: x, other: 1}\ntimezone:")
		r.edit("bridle.yaml", byReference, "key: ${vars.firm}/${args.reference}")
		completed(t, r.run(), `"p1"`)
		r.edit("bridle.yaml", "other: 1", "other: 2")
		completed(t, r.run(), `"p1"`)
		r.edit("bridle.yaml", "firm: x", "firm: z")
		r.rivalIsRejected("{}")
	})
}

func TestAWiderKeyAllowsWhatItWasWidenedFor(t *testing.T) {
	r := steps(t, payAny)
	completed(t, r.run(), `"p1"`)
	r.edit("bridle.yaml", byReference, byReference+"/${args.amount}")
	completed(t, r.runWith("main", `{"amount": 2}`), `"p2"`)
	completed(t, r.run(), `"p1"`)
	assert.Empty(t, r.tasks)
}

func TestAWriteThatWasUndoneIsFreeUnderTheNewKeyToo(t *testing.T) {
	r := steps(t, "\nundo_on_failure: true"+strings.Replace(payAny, "}]\n", "}, {id: stop, if: input.amount == 1, fail: Stop.}]\n", 1))
	failed(t, r.run(), wire.Failed, "Stop.")
	r.edit("bridle.yaml", byReference, "key: eur/${args.reference}")
	completed(t, r.runWith("main", `{"amount": 2}`), `"p2"`)
}
