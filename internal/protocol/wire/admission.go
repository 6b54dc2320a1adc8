package wire

import (
	"slices"

	"github.com/bridle/bridle/internal/language/value"
)

// Admit says why a person cannot decide the task. Having approved, one can still reject or edit.
func (t Task) Admit(person Decider, onlyAgrees bool) *Failure {
	if failure := person.Needs(AnyRole); failure != nil {
		return failure
	}
	if person.StandsInFor != "" && !t.TakesStandIns() {
		return Fail(Denied, "task_in_person", "task {task} cannot be decided by a stand-in", t.ID)
	}
	adds := slices.ContainsFunc(t.Demands, func(d Demand) bool { return d.gains(person, t.Votes) }) && !slices.ContainsFunc(t.Votes, person.castInAnotherName)
	eligible := slices.ContainsFunc(t.Demands, func(d Demand) bool { return d.admits(person) })
	barred := slices.ContainsFunc(t.Demands, func(d Demand) bool { return d.bars(person) })
	switch {
	case eligible && onlyAgrees && !adds:
		return Fail(Conflict, "already_approved", "task {task} already has the approval that {person} can give; it needs another person's", t.ID, person.Name)
	case eligible || len(t.Demands) == 0 && (len(t.Roles) == 0 || slices.ContainsFunc(t.Roles, person.Holds)):
		return nil
	case barred && t.Kind == QuestionTask:
		return Fail(Denied, "person_excluded", "the workflow says that task {task} is not for {person} to decide; ask another person", t.ID, person.Name)
	case barred:
		return Fail(Denied, "person_barred", "the policy says that task {task} is not for {person} to decide; ask another person", t.ID, person.Name)
	case len(t.People) > 0:
		return Fail(Denied, "task_for_others", "task {task} is for {names}, and not for {person}", t.ID, value.Choices(slices.Concat(t.People, t.Roles)), person.Name)
	default:
		return Fail(Denied, "task_for_other_role", "task {task} is for the role {roles}, which {person} does not hold", t.ID, value.Choices(t.Roles), person.Name)
	}
}

// TakesStandIns reports whether anything that the task waits for can come from a stand-in. Trouble is for operators alone.
func (t Task) TakesStandIns() bool {
	open := slices.ContainsFunc(t.Demands, func(d Demand) bool { return !d.InPerson && d.Lacks(t.Votes) > 0 })
	return (t.Kind == ApprovalTask || t.Kind == QuestionTask) && (open || len(t.Demands) == 0)
}

// Capacity returns the way in which a person gets furthest with the task: in their
// own name if that will do, and otherwise in place of one of those who are absent.
func (t Task) Capacity(person Decider, absent ...Decider) Decider {
	ways := []Decider{person}
	for _, other := range absent {
		if len(person.Roles) > 0 {
			ways = append(ways, person.InPlaceOf(other))
		}
	}
	for i, way := range ways {
		ways[i].Forwarded = t.ForwardedTo != "" && way.speaksFor(t.ForwardedTo)
	}
	for _, onlyAgrees := range []bool{true, false} {
		if i := slices.IndexFunc(ways, func(way Decider) bool { return t.Admit(way, onlyAgrees) == nil }); i >= 0 {
			return ways[i]
		}
	}
	return ways[0]
}

// IsWatched reports whether Bridle sees to it that somebody can decide the task. It leaves alone what a
// project of release 1 could ask for, where an admin often decides for a role that nobody holds.
func (t Task) IsWatched() bool {
	return slices.ContainsFunc(t.Demands, func(d Demand) bool { return d.Assignees != nil || t.Kind == QuestionTask })
}

// CanBeMetBy reports whether enough of these people are meant by each demand. To be an admin is not to be meant.
func (t Task) CanBeMetBy(people []Decider) bool {
	for _, demand := range t.Demands {
		lacks := demand.Lacks(t.Votes)
		for _, person := range people {
			if lacks > 0 && len(person.Roles) > 0 && demand.gains(t.Capacity(person).withoutAdmin(), t.Votes) {
				lacks--
			}
		}
		if lacks > 0 {
			return false
		}
	}
	return true
}
