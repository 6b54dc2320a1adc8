package workflows_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/testkit"
)

const reportEach = `
input: {references: {type: array, items: string, default: [a]}}
steps:
  - id: all
    for_each:
      over: input.references
      steps: [{id: pay, call: erp.pay, with: {reference: "${item}"}, if_exists: report}]
      result: ${[steps.pay.made, steps.pay.run, steps.pay.result.id]}
result: ${steps.all}`

func TestAStepReportsWhoMadeItsWrite(t *testing.T) {
	t.Run("itself, then another run", func(t *testing.T) {
		r := steps(t, reportEach)
		completed(t, r.run(), `[[true,"run-1","p1"]]`)
		completed(t, r.run(), `[[false,"run-1","p1"]]`)
	})
	t.Run("itself, though the reply was lost", func(t *testing.T) {
		r := steps(t, reportEach)
		r.erp.Next(testkit.Pay, testkit.LoseReply)
		completed(t, r.run(), `[[true,"run-1","p1"]]`)
	})
	t.Run("an earlier item", func(t *testing.T) {
		r := steps(t, reportEach)
		completed(t, r.runWith("main", `{"references": ["a", "a"]}`), `[[true,"run-1","p1"],[false,"run-1","p1"]]`)
	})
	t.Run("someone outside", func(t *testing.T) {
		r := steps(t, reportEach)
		r.erp.Book(testkit.Payment{ID: "by-hand", Reference: "a", Amount: "1"})
		completed(t, r.run(), `[[false,null,"by-hand"]]`)
		completed(t, r.run(), `[[false,null,"by-hand"]]`)
		assert.Empty(t, r.erp.Requests(testkit.Pay))
	})
}

func TestAStepRefusesAWriteThatWasThere(t *testing.T) {
	const onlyNew = `
undo_on_failure: true
steps: [{id: pay, call: erp.pay, with: {reference: a}, if_exists: fail}]
result: ${steps.pay.id}`
	t.Run("of another run", func(t *testing.T) {
		r := steps(t, onlyNew)
		completed(t, r.run(), `"p1"`)
		second := r.run()
		failed(t, second, wire.Conflict, "already written by run run-1")
		assert.Empty(t, second.Tasks, "it does not rely on the write, so there is none to review")
		assert.Len(t, r.erp.Payments(), 1)
	})
	t.Run("of someone outside", func(t *testing.T) {
		r := steps(t, onlyNew)
		r.erp.Book(testkit.Payment{ID: "by-hand", Reference: "a", Amount: "1"})
		failed(t, r.run(), wire.Conflict, "already in the target")
		assert.Len(t, r.erp.Payments(), 1)
	})
	t.Run("and leaves its maker free to undo it", func(t *testing.T) {
		r := steps(t, `
undo_on_failure: true
steps:
  - {id: first, call: erp.pay, with: {reference: a}}
  - {id: second, call: erp.pay, with: {reference: a}, if_exists: fail}`)
		failed(t, r.run(), wire.Conflict, "already written by run run-1")
		assert.Equal(t, []string{"a"}, r.erp.Cancelled())
	})
}
