package activities

import (
	"context"
	"slices"
	"time"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/ledger"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/storage/store"
)

func (a *Activities) authorize(ctx context.Context, p wire.Proposal) (verdict wire.Verdict, err error) {
	project := a.setup.Load().Project
	if p.Rule == nil && !slices.ContainsFunc(project.Policy, func(rule *plan.Rule) bool { return (rule.CountsWrites || rule.ReadsClock) && rule.Covers(p.Tool) }) {
		return judge(project, p, nil), nil
	}
	err = a.store.Look(ctx, p.Wish(), func(view store.View) { verdict = judge(project, p, view) })
	return verdict, err
}

// policedRows makes a claim only if the policy allows it then, so that writes
// side by side cannot each stay under a total that they break together.
type policedRows struct {
	*store.Store
	project  *plan.Project
	proposal wire.Proposal
}

func (r policedRows) Claim(ctx context.Context, row wire.Row) (bool, error) {
	return r.SwapIf(ctx, r.proposal.Wish(), row, func(view store.View) bool { return judge(r.project, r.proposal, view).Allows() })
}

// judge applies today's policy, whenever the run began.
func judge(project *plan.Project, p wire.Proposal, view store.View) wire.Verdict {
	calendar := project.Calendar()
	env := expr.Env{Calendar: calendar, Vars: value.Object{
		"args": p.Args, "caller": string(p.Caller), "vars": project.Vars, "run": p.Run.Value(time.Time{}, calendar),
	}}
	var verdict wire.Verdict
	matched := false
	for _, rule := range project.Policy {
		if !rule.Covers(p.Tool) {
			continue
		}
		if rule.ReadsClock {
			env = env.With("run", p.Run.Value(view.Now(), calendar))
		}
		applies, err := holds(rule, env, p, view)
		var demand wire.Demand
		if applies && rule.Then == plan.Approve {
			demand, err = demandOf(rule, withWrites(rule, env, p, view), p.Run.Deciders)
			verdict.Demands = append(verdict.Demands, demand)
		}
		if err != nil {
			return wire.Verdict{Denial: wire.Fail(wire.Denied, "rule_failed", "{tool} is denied, since the rule at {place} failed: {cause}", p.Tool, rule.Place, err)}
		} else if applies && rule.Then == plan.Deny {
			return wire.Verdict{Denial: wire.Fail(wire.Denied, "call_denied", "{tool} is denied. {why}", p.Tool, reasonOf(rule))}
		}
		matched = matched || applies
	}
	if !matched && p.Effect == plan.Write && p.Caller == wire.ByAgent {
		verdict.Demands = []wire.Demand{wire.Demand{ID: string(wire.ByAgent), Count: 1}.Because(message.New("agent_write", "An agent wants to make this write."))}
	}
	if p.Retried {
		verdict.Demands = append(verdict.Demands, secondLook(wire.RowID{Tool: p.Tool, Key: p.Key}, view.Writes(p.Run))...)
	}
	if rival := ledger.Rival(view, p.Wish()); rival != nil {
		verdict.Demands = append(verdict.Demands, compareWith(*rival))
	}
	// All demands stay while one is open, since an edit voids the votes for the others too.
	if !slices.ContainsFunc(verdict.Demands, func(demand wire.Demand) bool { return demand.Lacks(p.Votes) > 0 }) {
		return wire.Verdict{}
	}
	return verdict
}

// secondLook has a person compare a new write of a retried run with one that may be the same.
// A list can have shifted since, or an argument can have been edited or have come from the clock.
func secondLook(own wire.RowID, made []wire.Row) []wire.Demand {
	like := slices.IndexFunc(made, func(row wire.Row) bool { return own.Resembles(row.RowID) })
	if like < 0 || slices.ContainsFunc(made, func(row wire.Row) bool { return row.RowID == own }) {
		return nil
	}
	reason := message.New("write_like_earlier", "This run was retried, and has already made a write like this one: {args}. Approve only if both are wanted.",
		value.Shorten(value.JSON(made[like].Args), 500))
	return []wire.Demand{wire.Demand{ID: "retried", By: wire.Operator, Count: 1}.Because(reason)}
}

// compareWith has a person compare a new write with one that was made before the tool's key was edited.
func compareWith(rival wire.Row) wire.Demand {
	reason := message.New("write_under_other_key", "The key of {tool} has changed, and run {run} has a write like this one under the key {key:q}: {args}. Approve only if both are wanted.",
		rival.Tool, rival.Owner, rival.Key, value.Shorten(value.JSON(rival.Args), 500))
	return wire.Demand{ID: "rekeyed", By: wire.Operator, Count: 1}.Because(reason)
}

func demandOf(rule *plan.Rule, env expr.Env, deciders wire.Deciders) (wire.Demand, error) {
	demand, err := wire.DemandOf(rule.Assignment, env, deciders)
	// A vote names the demand. So one that an edit puts to other people must be another, or the editor's vote would meet it.
	identity := []any{demand.By, rule.When}
	if demand.Assignees != nil || demand.Escalation != nil || demand.ForwardTo != nil || demand.InPerson {
		identity = append(identity, demand.Assignees, demand.EscalateTo, demand.Escalation, demand.ForwardTo, demand.InPerson)
	}
	demand.ID, demand.Count, demand.Expires = value.Hash(identity...)[:8], max(rule.Approvals, 1), rule.Expires
	return demand.Because(reasonOf(rule)), err
}

// holds evaluates a rule's condition from the store's totals, if it uses the run's writes only for such.
func holds(rule *plan.Rule, env expr.Env, p wire.Proposal, view store.View) (bool, error) {
	if !rule.CountsWrites {
		return rule.When.Holds(env)
	}
	split, own := rule.When.TotalsOver(store.WritesVar), ledger.Find(view, p.Wish()).RowID
	totals := []any{}
	for _, of := range split.Totals {
		vars, _ := expr.Prune(env.Vars, of.Reads())["vars"].(value.Object)
		if total, known := view.Total(p.Run, store.Total{Of: of, Vars: vars, Calendar: env.Calendar}, own); known {
			totals = append(totals, total)
		}
	}
	if split.Rest != "" && len(totals) == len(split.Totals) {
		if applies, err := split.Rest.Holds(env.With(expr.TotalsVar, totals)); err == nil { // An error should quote the rule as it is written.
			return applies, nil
		}
	}
	return rule.When.Holds(withWrites(rule, env, p, view))
}

func withWrites(rule *plan.Rule, env expr.Env, p wire.Proposal, view store.View) expr.Env {
	if !rule.CountsWrites {
		return env
	}
	writes, own := []any{}, ledger.Find(view, p.Wish()).RowID
	for _, row := range view.Writes(p.Run) {
		if row.RowID != own {
			writes = append(writes, store.AsWrite(row))
		}
	}
	return env.With(store.WritesVar, writes)
}

func reasonOf(rule *plan.Rule) message.Message {
	switch {
	case rule.Reason != "":
		return message.New("rule_reason", "{text}", rule.Reason)
	case rule.When == "":
		return message.New("rule_says_so", "The rule at {place} says so.", rule.Place)
	default:
		return message.New("rule_says_so_when", "The rule at {place} says so when {condition}.", rule.Place, rule.When.Quote())
	}
}
