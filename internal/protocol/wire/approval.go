package wire

import (
	"slices"
	"strings"
	"time"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
)

// Demand is the consent of people that one rule asks for.
type Demand struct {
	// ID stays the same while the rule's role and condition do.
	ID      string         `json:"id"`
	By      string         `json:"by,omitempty"`
	Count   int            `json:"count"` // of distinct people
	NotBy   []string       `json:"not_by,omitempty"`
	Expires value.Duration `json:"expires,omitempty"`

	Reason string         `json:"reason"`
	Code   message.Code   `json:"code,omitempty"`
	Params message.Params `json:"params,omitempty"`

	EscalateAfter value.Duration `json:"escalate_after,omitempty"`
	EscalateTo    string         `json:"escalate_to,omitempty"`
	Escalated     bool           `json:"escalated,omitempty"`
}

// Because returns the demand with a message as its reason.
func (d Demand) Because(m message.Message) Demand {
	d.Reason, d.Code, d.Params = m.Text, m.Code, m.Params
	return d
}

// Vote is one person's consent to the demands that were theirs to meet.
type Vote struct {
	By     string    `json:"by"`
	Person PersonID  `json:"person,omitempty"`
	For    []string  `json:"for"`
	At     time.Time `json:"at"`
}

// counted returns the votes that count for the demand, at most one of each person.
func (d Demand) counted(votes []Vote) (counted []Vote) {
	for _, vote := range votes {
		voter := Decider{ID: vote.Person, Name: vote.By}
		if slices.Contains(vote.For, d.ID) && !d.bars(voter) && !slices.ContainsFunc(counted, voter.cast) {
			counted = append(counted, vote)
		}
	}
	return counted
}

// Lacks returns how many more people must agree.
func (d Demand) Lacks(votes []Vote) int { return max(d.Count-len(d.counted(votes)), 0) }

func (d Demand) roles() []string {
	if d.Escalated {
		return []string{d.By, d.EscalateTo}
	}
	return []string{d.By}
}

func (d Demand) admits(person Decider) bool {
	return slices.ContainsFunc(d.roles(), person.Holds) && !d.bars(person)
}

func (d Demand) bars(person Decider) bool {
	return slices.ContainsFunc(d.NotBy, func(name string) bool {
		return strings.EqualFold(name, person.Name) || PersonIDOf(name) == person.ID
	})
}

// VoteOf returns what a person's approval counts for.
func (t Task) VoteOf(person Decider, at time.Time) Vote {
	vote := Vote{By: person.Name, Person: person.ID, At: at}
	for _, demand := range t.Demands {
		if demand.admits(person) {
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
		barred := slices.Clone(demand.NotBy)
		for _, vote := range demand.counted(t.Votes) {
			barred = append(barred, vote.By)
		}
		if t.Lacking > 0 { // whoever can still meet an earlier demand is not barred from the task
			barred = slices.DeleteFunc(barred, func(name string) bool { return !slices.Contains(t.NotBy, name) })
		}
		t.Roles, t.NotBy, t.Lacking = append(t.Roles, demand.roles()...), barred, max(t.Lacking, lacks)
	}
	slices.Sort(t.Roles)
	t.Roles = slices.Compact(t.Roles)
	if slices.Contains(t.Roles, AnyRole) {
		t.Roles = nil
	}
}

// Admit says why a person cannot decide the task. Having approved, one can still reject or edit.
func (t Task) Admit(person Decider, onlyAgrees bool) *Failure {
	if failure := person.Needs(AnyRole); failure != nil {
		return failure
	}
	adds := func(d Demand) bool {
		return d.admits(person) && d.Lacks(t.Votes) > 0 && !slices.ContainsFunc(d.counted(t.Votes), person.cast)
	}
	eligible := slices.ContainsFunc(t.Demands, func(d Demand) bool { return d.admits(person) })
	switch {
	case eligible && onlyAgrees && !slices.ContainsFunc(t.Demands, adds):
		return Fail(Conflict, "already_approved", "task {task} already has the approval that {person} can give; it needs another person's", t.ID, person.Name)
	case eligible || len(t.Demands) == 0 && (len(t.Roles) == 0 || slices.ContainsFunc(t.Roles, person.Holds)):
		return nil
	case slices.ContainsFunc(t.Demands, func(d Demand) bool { return d.bars(person) }):
		return Fail(Denied, "person_barred", "the policy says that task {task} is not for {person} to decide; ask another person", t.ID, person.Name)
	default:
		return Fail(Denied, "task_for_other_role", "task {task} is for the role {roles}, which {person} does not hold", t.ID, value.Choices(t.Roles), person.Name)
	}
}
