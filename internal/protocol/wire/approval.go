package wire

import (
	"slices"
	"strings"
	"time"

	"github.com/bridle/bridle/internal/language/value"
)

// Demand is one demand for people's consent.
type Demand struct {
	// ID stays the same while the rule's role and condition do.
	ID      string         `json:"id"`
	By      string         `json:"by,omitempty"`
	Count   int            `json:"count"` // of distinct people
	NotBy   []string       `json:"not_by,omitempty"`
	Reason  string         `json:"reason"`
	Expires value.Duration `json:"expires,omitempty"`

	EscalateAfter value.Duration `json:"escalate_after,omitempty"`
	EscalateTo    string         `json:"escalate_to,omitempty"`
	Escalated     bool           `json:"escalated,omitempty"`
}

// Vote is one person's consent to the demands that were theirs to meet.
type Vote struct {
	By  string    `json:"by"`
	For []string  `json:"for"`
	At  time.Time `json:"at"`
}

func (a Demand) voters(votes []Vote) (names []string) {
	for _, vote := range votes {
		if slices.Contains(vote.For, a.ID) && !a.bars(vote.By) && !slices.Contains(names, vote.By) {
			names = append(names, vote.By)
		}
	}
	return names
}

// Lacks returns how many more people must agree.
func (a Demand) Lacks(votes []Vote) int { return max(a.Count-len(a.voters(votes)), 0) }

func (a Demand) roles() []string {
	if a.Escalated {
		return []string{a.By, a.EscalateTo}
	}
	return []string{a.By}
}

func (a Demand) admits(u User) bool {
	return slices.ContainsFunc(a.roles(), u.Holds) && !a.bars(u.Name)
}

func (a Demand) bars(name string) bool {
	return slices.ContainsFunc(a.NotBy, func(barred string) bool { return strings.EqualFold(barred, name) })
}

// VoteOf returns what a user's approval counts for.
func (t Task) VoteOf(u User, at time.Time) Vote {
	vote := Vote{By: u.Name, At: at}
	for _, demand := range t.Demands {
		if demand.admits(u) {
			vote.For = append(vote.For, demand.ID)
		}
	}
	return vote
}

// Tally works out from the demands and the votes whom the task still waits for.
func (t *Task) Tally() {
	t.Roles, t.NotBy, t.Lacking = nil, nil, 0
	for _, demand := range t.Demands {
		lacks := demand.Lacks(t.Votes)
		if lacks == 0 {
			continue
		}
		barred := slices.Concat(demand.NotBy, demand.voters(t.Votes))
		if t.Lacking > 0 {
			barred = slices.DeleteFunc(barred, func(name string) bool { return !slices.Contains(t.NotBy, name) })
		}
		t.Roles, t.NotBy, t.Lacking = append(t.Roles, demand.roles()...), barred, max(t.Lacking, lacks)
	}
	slices.Sort(t.Roles)
	if t.Roles = slices.Compact(t.Roles); slices.Contains(t.Roles, AnyRole) {
		t.Roles = nil
	}
}

// Admit says why a user cannot decide the task. Having approved, one can still reject or edit.
func (t Task) Admit(u User, onlyAgrees bool) *Failure {
	adds := func(a Demand) bool {
		return a.admits(u) && a.Lacks(t.Votes) > 0 && !slices.Contains(a.voters(t.Votes), u.Name)
	}
	eligible := slices.ContainsFunc(t.Demands, func(a Demand) bool { return a.admits(u) })
	switch {
	case !u.Holds(AnyRole):
		return Failf(Denied, "%v", u.Needs(AnyRole))
	case eligible && onlyAgrees && !slices.ContainsFunc(t.Demands, adds):
		return Failf(Conflict, "task %s already has the approval that %s can give; it needs another person's", t.ID, u.Name)
	case eligible || len(t.Demands) == 0 && (len(t.Roles) == 0 || slices.ContainsFunc(t.Roles, u.Holds)):
		return nil
	case slices.ContainsFunc(t.Demands, func(a Demand) bool { return a.bars(u.Name) }):
		return Failf(Denied, "the policy says that task %s is not for %s to decide; ask another person", t.ID, u.Name)
	default:
		return Failf(Denied, "task %s is for the role %s, which %s does not hold", t.ID, value.Choices(t.Roles), u.Name)
	}
}
