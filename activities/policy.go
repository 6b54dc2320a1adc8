package activities

import (
	"cmp"
	"fmt"
	"time"

	"github.com/bridle/bridle/internal/expr"
	"github.com/bridle/bridle/internal/plan"
	"github.com/bridle/bridle/internal/value"
	"github.com/bridle/bridle/internal/wire"
)

// authorize applies today's policy, whenever the run began.
func (a *Activities) authorize(p wire.Proposal) wire.Verdict {
	calendar := a.project.Calendar()
	env := expr.Env{Calendar: calendar, Vars: value.Object{
		"args": p.Args, "caller": string(p.Caller), "vars": a.project.Vars, "run": p.Run.Value(time.Now(), calendar),
	}}
	var verdict wire.Verdict
	matched := false
	for _, rule := range a.project.Policy {
		if !rule.Covers(p.Tool) {
			continue
		}
		applies, err := rule.When.Holds(env)
		switch {
		case err != nil:
			return wire.Verdict{Denial: wire.Failf(wire.Denied, "%s is denied, since the rule at %s failed: %v", p.Tool, rule.Place, err)}
		case applies && rule.Then == plan.Deny:
			return wire.Verdict{Denial: wire.Failf(wire.Denied, "%s is denied. %s", p.Tool, reasonOf(rule))}
		case applies && rule.Then == plan.Approve:
			verdict.Approvals = append(verdict.Approvals, wire.Approval{By: rule.By, Reason: reasonOf(rule), Expires: rule.Expires.Std()})
		}
		matched = matched || applies
	}
	if !matched && p.Effect == plan.Write && p.Caller == wire.ByAgent {
		verdict.Approvals = []wire.Approval{{Reason: "An agent wants to make this write."}}
	}
	return verdict
}

func reasonOf(rule *plan.Rule) string {
	if rule.When == "" {
		return cmp.Or(rule.Reason, fmt.Sprintf("The rule at %s says so.", rule.Place))
	}
	return cmp.Or(rule.Reason, fmt.Sprintf("The rule at %s says so when %s.", rule.Place, rule.When.Quote()))
}
