package workflows_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/protocol/wire"
)

// approving has a payment of 20,000 under a rule with these terms.
func approving(t *testing.T, terms string) *rig {
	t.Helper()
	r := steps(t, `
steps: [{id: pay, call: erp.pay, with: {reference: a, amount: 20000}}]
result: ${steps.pay.amount}`)
	r.edit("bridle.yaml", "by: controller, expires: 3d", terms)
	return r
}

// at has a person decide the newest task when that much time has passed.
func (r *rig) at(d time.Duration, name, role string, action wire.Action, input string) {
	r.after(d, func() {
		r.user = wire.Decider{Name: name, Roles: []string{role}}
		r.decide(r.tasks[len(r.tasks)-1], action, input)
	})
}

func TestTwoApprovalsNeedTwoPeopleWithTheRole(t *testing.T) {
	r := approving(t, "by: controller, approvals: 2, not_by: [Dora]")
	r.at(1*time.Hour, "anna", "controller", wire.Approve, "")
	r.at(2*time.Hour, "anna", "controller", wire.Approve, "")
	r.at(3*time.Hour, "carl", "sales", wire.Approve, "")
	r.at(4*time.Hour, "dora", wire.Admin, wire.Approve, "")
	r.after(5*time.Hour, func() { assert.Empty(t, r.erp.Payments()) })
	r.at(6*time.Hour, "ben", "controller", wire.Approve, "")

	completed(t, r.run(), "20000")
	assert.Len(t, r.erp.Payments(), 1)
	require.Len(t, r.refusals, 3)
	assert.Contains(t, r.refusals[0], "it needs another person's")
	assert.Contains(t, r.refusals[1], "which carl does not hold")
	assert.Contains(t, r.refusals[2], "not for dora to decide")
}

func TestAnEditVoidsEarlierVotes(t *testing.T) {
	r := approving(t, "by: controller, approvals: 2")
	r.at(1*time.Hour, "anna", "controller", wire.Approve, "")
	r.at(2*time.Hour, "ben", "controller", wire.Approve, `{"amount": 30000}`)
	r.after(3*time.Hour, func() { assert.Empty(t, r.erp.Payments()) })
	r.at(4*time.Hour, "anna", "controller", wire.Approve, "")

	completed(t, r.run(), "30000")
	assert.Empty(t, r.refusals)
}

func TestOneNoOutweighsAYes(t *testing.T) {
	r := approving(t, "by: controller, approvals: 2")
	r.at(1*time.Hour, "anna", "controller", wire.Approve, "")
	r.at(2*time.Hour, "ben", "controller", wire.Reject, "")

	failed(t, r.run(), wire.Declined, "rejected by ben")
	assert.Empty(t, r.erp.Payments())
}

func TestEscalationBringsInAnotherRole(t *testing.T) {
	r := approving(t, "by: controller, escalate: {after: 1d, to: cfo}, expires: 3d")
	r.at(23*time.Hour, "erik", "cfo", wire.Approve, "")
	r.at(25*time.Hour, "erik", "cfo", wire.Approve, "")

	completed(t, r.run(), "20000")
	assert.Len(t, r.refusals, 1)
}

func TestHalfAnApprovalExpires(t *testing.T) {
	r := approving(t, "by: controller, approvals: 2, escalate: {after: 1d, to: cfo}, expires: 3d")
	r.at(time.Hour, "anna", "controller", wire.Approve, "")

	run := r.run()
	failed(t, run, wire.Expired, "within 3d")
	assert.Equal(t, 3*day, took(run))
}
