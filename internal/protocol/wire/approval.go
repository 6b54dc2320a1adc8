package wire

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
)

// Demand is the consent of people that one rule asks for, or the answer that a step does.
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

	// Assignees and Escalation take the place of By and EscalateTo wherever those are more than one fixed role.
	Assignees  *Assignees `json:"assignees,omitempty"`
	Escalation *Assignees `json:"escalation,omitempty"`
	ForwardTo  *Assignees `json:"forward_to,omitempty"`
	InPerson   bool       `json:"in_person,omitempty"`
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
	// StandsInFor names the absent person in whose place it was given.
	StandsInFor string `json:"stands_in_for,omitempty"`
}

// counted returns the votes that count for the demand, at most one of each person.
func (d Demand) counted(votes []Vote) (counted []Vote) {
	for _, vote := range votes {
		voter := Decider{ID: vote.Person, Name: vote.By, StandsInFor: vote.StandsInFor}
		if slices.Contains(vote.For, d.ID) && !d.bars(voter) && !slices.ContainsFunc(counted, voter.sharesIn) {
			counted = append(counted, vote)
		}
	}
	return counted
}

// Lacks returns how many more people must agree.
func (d Demand) Lacks(votes []Vote) int { return max(d.Count-len(d.counted(votes)), 0) }

// EscalatesTo returns who can decide too once the demand is escalated.
func (d Demand) EscalatesTo() Assignees {
	return *cmp.Or(d.Escalation, &Assignees{Roles: []string{d.EscalateTo}})
}

// Addressees returns whom the demand is put to by now.
func (d Demand) Addressees() Assignees {
	first := *cmp.Or(d.Assignees, &Assignees{Roles: []string{d.By}})
	if d.Escalated {
		return first.with(d.EscalatesTo())
	}
	return first
}

func (d Demand) admits(person Decider) bool {
	meant := d.Addressees().include(person) || person.Forwarded && d.ForwardTo != nil && d.ForwardTo.include(person)
	return meant && !d.bars(person) && (person.StandsInFor == "" || !d.InPerson)
}

// bars holds for a barred person in anyone's place, and for anyone in theirs.
func (d Demand) bars(person Decider) bool {
	return slices.ContainsFunc(d.NotBy, func(name string) bool {
		return strings.EqualFold(name, person.Name) || PersonIDOf(name) == person.ID || person.StandsInFor != "" && person.speaksFor(name)
	})
}

// gains reports whether the person's vote would bring the demand nearer to being met.
func (d Demand) gains(person Decider, votes []Vote) bool {
	return d.admits(person) && d.Lacks(votes) > 0 && !slices.ContainsFunc(d.counted(votes), person.sharesIn)
}

// VoteOf returns what a person's approval counts for.
func (t Task) VoteOf(person Decider, at time.Time) Vote {
	vote := Vote{By: person.Name, Person: person.ID, At: at, StandsInFor: person.StandsInFor}
	for _, demand := range t.Demands {
		if demand.admits(person) {
			vote.For = append(vote.For, demand.ID)
		}
	}
	return vote
}

// Tally works out from the demands and the votes whom the task still waits for.
func (t *Task) Tally() {
	var awaited Assignees
	t.NotBy, t.Lacking = nil, 0
	for _, demand := range t.Demands {
		lacks := demand.Lacks(t.Votes)
		if lacks == 0 {
			continue
		}
		barred := slices.Clone(demand.NotBy)
		for _, vote := range demand.counted(t.Votes) {
			barred = withNames(barred, []string{vote.By, vote.StandsInFor})
		}
		if t.Lacking > 0 { // whoever can still meet an earlier demand is not barred from the task
			barred = slices.DeleteFunc(barred, func(name string) bool { return !slices.Contains(t.NotBy, name) })
		}
		awaited, t.NotBy, t.Lacking = awaited.with(demand.Addressees()), barred, max(t.Lacking, lacks)
	}
	slices.Sort(awaited.Roles)
	t.Roles, t.People = slices.Compact(awaited.Roles), withNames(nil, awaited.People)
	switch {
	case slices.Contains(t.Roles, AnyRole):
		t.Roles, t.People = nil, nil
	case t.Lacking > 0 && len(awaited.Names()) == 0: // without a role, it would be anyone's
		t.Roles = []string{Admin}
	}
}
