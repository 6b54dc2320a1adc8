package workflows_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/testkit"
)

const findsTheTotal = `
steps:
  - id: find
    agent: {goal: Find the total., tools: [erp.order], must_read: [erp.order], skills: [orders], preload: [orders], output: {total: number}}
    verify:
      rules: [{holds: "calls.exists(c, c.result.total == result.total)", say: You have read no such total.}]
result: ${steps.find}
-- skills/orders/SKILL.md --
---
name: orders
description: On orders.
---
An order has a total.
`

func (r *rig) orderTotal() string {
	return value.JSON(r.call("erp.order", `{"id": "1"}`).(value.Object)["total"])
}

func TestAnAnswerMustFollowTheReadsAndFitThem(t *testing.T) {
	r := steps(t, findsTheTotal)
	total := r.orderTotal()
	r.model.Will(testkit.Say(`{"total": 1}`), testkit.Call("erp_order", `{"id": "1"}`), testkit.Say(`{"total": -1}`), testkit.Say(`So it is {"total": `+total+`}, I think.`))
	assert.Equal(t, `{"total":`+total+`}`, value.JSON(r.run().Result))

	seen := r.model.Requests()
	require.Len(t, seen, 4)
	assert.Contains(t, seen[0].Text(), "An order has a total.")
	assert.Equal(t, []string{"erp_order"}, seen[0].Offered(), "there is no skill to load, and no long result to read")
	assert.Contains(t, seen[1].Last(), "Call erp_order first")
	assert.Contains(t, seen[3].Last(), "You have read no such total.")
}

func TestARuleOverCallsDoesNotBindAPerson(t *testing.T) {
	r := steps(t, findsTheTotal)
	r.edit("workflows/main.yaml", "goal:", "use: person, goal:")
	r.will(wire.Answer, `{"total": 7}`)
	assert.Equal(t, `{"total":7}`, value.JSON(r.run().Result))
}

func TestAServerHoldsAnAgentsAnswerToItsSchema(t *testing.T) {
	r := steps(t, findsTheTotal)
	r.edit("bridle.yaml", "model: main", "model: main, structured: true")
	total := r.orderTotal()
	r.model.Will(testkit.Call("erp_order", `{"id": "1"}`), testkit.Say("total = "+total), testkit.Say(`{"total": `+total+`}`))
	assert.Equal(t, wire.Completed, r.run().Status)

	seen := r.model.Requests()
	require.Len(t, seen, 3)
	assert.NotContains(t, seen[1].Body, "response_format")
	assert.Contains(t, seen[2].Body, "response_format")
	assert.Empty(t, seen[2].Offered())
}

func TestAModelWithoutToolCallsChoosesByASchema(t *testing.T) {
	r := steps(t, findsTheTotal)
	r.edit("bridle.yaml", "model: main", "model: main, tools: schema")
	total := r.orderTotal()
	r.model.Will(testkit.Say(`{"tool": "erp_order", "arguments": {"id": "1"}}`), testkit.Say(`{"total": `+total+`}`))
	assert.Equal(t, `{"total":`+total+`}`, value.JSON(r.run().Result))

	seen := r.model.Requests()
	require.Len(t, seen, 2)
	assert.Empty(t, seen[0].Offered())
	assert.Contains(t, seen[0].Body, `"properties":{"tool":{"enum":["erp_order"]},"arguments":`)
	assert.NotContains(t, seen[0].Body, `"required":["total"]`, "it cannot answer before it has read")
	assert.Contains(t, seen[1].Body, `"required":["total"]`)
	assert.Contains(t, seen[1].Last(), "The result of erp_order")
}

func TestAnAnswerThatComesTooEarlyIsHeldToACall(t *testing.T) {
	r := steps(t, findsTheTotal)
	r.edit("bridle.yaml", "model: main", "model: main, structured: true")
	answer := `{"total":` + r.orderTotal() + `}`
	r.model.Will(testkit.Say(`{"total": 1}`), testkit.Say(`{"tool": "erp_order", "arguments": {"id": "1"}}`), testkit.Say(answer))
	assert.Equal(t, answer, value.JSON(r.run().Result))

	seen := r.model.Requests()
	require.Len(t, seen, 3)
	assert.Contains(t, seen[1].Body, `"properties":{"tool":{"enum":["erp_order"]},"arguments":`)
	assert.NotContains(t, seen[1].Body, `"required":["total"]`)
}
