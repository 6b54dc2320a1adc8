package workflows_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/testkit"
)

func TestAQuestionGoesToTheOwnerWithinTheirLimit(t *testing.T) {
	for amount, want := range map[string]wire.Assignees{"900": {People: []string{"anna"}}, "9000": {Roles: []string{"controller"}}} {
		t.Run(amount, func(t *testing.T) {
			r := steps(t, `
input: {amount: number}
steps:
  - {id: centre, set: {owner: anna, limit: 1000}}
  - id: release
    ask:
      title: Release it?
      by:
        people: "${input.amount <= steps.centre.limit ? [steps.centre.owner] : []}"
        roles: "${input.amount <= steps.centre.limit ? [] : ['controller']}"
      output: {approved: boolean}
result: ${steps.release.approved}`)
			r.at(1*time.Hour, "Anna", "staff", wire.Approve, "")
			if want.People == nil {
				r.at(2*time.Hour, "ben", "controller", wire.Approve, "")
			}
			completed(t, r.runWith("main", `{"amount": `+amount+`}`), "true")
			assert.Equal(t, want, wire.Assignees{Roles: r.tasks[0].Roles, People: r.tasks[0].People})
			assert.Len(t, r.refusals, len(want.Roles))
		})
	}
}

func TestAQuestionEscalates(t *testing.T) {
	r := steps(t, `
steps: [{id: q, ask: {title: OK, by: [controller, purchasing], escalate: {after: 1d, to: {people: erik}}, expires: 3d, output: {approved: boolean}}}]
result: ${steps.q.approved}`)
	r.at(23*time.Hour, "erik", "cfo", wire.Approve, "")
	r.at(25*time.Hour, "fred", "cfo", wire.Approve, "")
	r.at(26*time.Hour, "erik", "cfo", wire.Reject, "")

	completed(t, r.run(), "false")
	require.Len(t, r.refusals, 2)
	assert.Contains(t, r.refusals[1], `is for "erik", "controller", "purchasing", and not for fred`)
}

func TestWhoeverHasKeyedItInDoesNotConfirmIt(t *testing.T) {
	r := steps(t, `
steps:
  - {id: read, workflow: key}
  - id: each
    for_each:
      over: "[1]"
      steps: [{id: confirm, ask: {title: "Is the IBAN right?", not_by: "${decided_by.read}", output: {approved: boolean}}}]
  - {id: pay, call: erp.pay, with: {reference: a, amount: 20000}}
result: ${steps.pay.amount}
-- workflows/key.yaml --
name: key
steps: [{id: key, model: {prompt: Key it in., use: person, by: "${'account' + 'ing'}", output: {iban: string}}}]
-- workflows/other.yaml --
name: other
steps: [{id: elsewhere, set: 1}]`)
	r.edit("bridle.yaml", "by: controller,", `by: controller, approvals: 2, not_by: "${decided_by.key + decided_by.confirm + decided_by.pay + decided_by.elsewhere}",`)
	r.at(1*time.Hour, "anna", "accounting", wire.Answer, `{"iban": "DE02"}`)
	r.at(2*time.Hour, "ANNA", wire.Admin, wire.Approve, "")
	r.at(3*time.Hour, "ben", "controller", wire.Approve, "")
	r.at(4*time.Hour, "ben", "controller", wire.Approve, "")
	r.at(5*time.Hour, "carl", "controller", wire.Approve, "")
	r.at(6*time.Hour, "dora", "controller", wire.Approve, "")

	completed(t, r.run(), "20000")
	assert.Equal(t, []string{"accounting"}, r.tasks[0].Roles)
	assert.Equal(t, []string{"anna", "ben"}, r.tasks[2].NotBy)
	require.Len(t, r.refusals, 2)
	assert.Contains(t, r.refusals[0], "not for ANNA to decide")
	assert.Contains(t, r.refusals[1], "not for ben to decide")
}

func TestAnEditThatChangesWhoApprovesIsPutToThem(t *testing.T) {
	r := approving(t, `by: {people: "${args.amount <= 25000 ? 'anna' : 'erik'}"}`)
	r.at(1*time.Hour, "anna", "staff", wire.Approve, `{"amount": 30000}`)
	r.at(2*time.Hour, "anna", "staff", wire.Approve, "")
	r.after(3*time.Hour, func() { assert.Empty(t, r.erp.Payments()) })
	r.at(4*time.Hour, "erik", "staff", wire.Approve, "")

	completed(t, r.run(), "30000")
	assert.Len(t, r.refusals, 1)
}

func TestAnAssignmentThatFailsStopsItsStep(t *testing.T) {
	r := steps(t, `
input: {who: {}}
steps: [{id: q, ask: {title: OK, by: "${input.who}", output: {approved: boolean}}}]`)
	failed(t, r.runWith("main", `{"who": {"name": "anna"}}`), wire.Invalid, `{"name":"anna"} is not the name of a role or a person`)
}

func TestARuleWhoseApproversCannotBeWorkedOutDenies(t *testing.T) {
	r := approving(t, `by: "${['controller'][int(args.amount)]}"`)
	failed(t, r.run(), wire.Denied, "since the rule at")
	assert.Empty(t, r.erp.Payments())
}

func TestAnAgentsQuestionAndItsHandOverGoToThoseNamed(t *testing.T) {
	r := agent(t, `ask: true
limits: {turns: 1}
by: {people: "${['an', 'na'].join('')}"}
escalate: {after: 1d, to: cfo}`)
	r.model.Will(testkit.Call("ask_person", `{"question": "Which order?"}`))
	r.at(25*time.Hour, "erik", "cfo", wire.Answer, `{"answer": "The second."}`)
	r.at(26*time.Hour, "erik", "cfo", wire.Answer, `{"summary": "too soon"}`)
	r.at(27*time.Hour, "anna", "staff", wire.Answer, `{"summary": "by hand"}`)

	completed(t, r.run(), `"by hand"`)
	assert.Len(t, r.tasks, 2)
	assert.Len(t, r.refusals, 1)
}
