package store

import (
	"fmt"
	"slices"

	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// A task's columns repeat whom it waits for, so that an inbox is one query. Whether a person
// may decide is still for wire.Task.Admit to say, and a test holds the two together.

// addressees is the column roles. A person stands in it under a mark that no role begins with.
func addressees(task wire.Task) string {
	all := slices.Clone(task.Roles)
	for _, id := range idsOf(task.People) {
		all = append(all, personMark+id)
	}
	return listed(all...)
}

const personMark = "#"

// noStandIns has those who have voted, since nobody votes in two names.
func noStandIns(task wire.Task) string {
	if !task.TakesStandIns() {
		return "*"
	}
	var voters []string
	for _, vote := range task.Votes {
		voters = append(voters, vote.By)
	}
	return listed(idsOf(voters)...)
}

func idsOf(names []string) (ids []string) {
	for _, name := range names {
		ids = append(ids, string(wire.PersonIDOf(name)))
	}
	return ids
}

// inboxOf keeps the tasks that wait for a person, for those in whose place they are, or for their reply.
func (q *query) inboxOf(person wire.Decider, absent []api.Absent) {
	q.where += ` and (true`
	q.notBarring(person)
	q.addressedTo(person.ID, person)
	for _, other := range absent {
		q.where += ` or no_stand_ins <> '*'`
		q.and(`instr(no_stand_ins, ?) = 0`, listed(string(person.ID)))
		q.notBarring(person)
		q.notBarring(other.Decider)
		q.addressedTo(other.ID, person.InPlaceOf(other.Decider))
		q.hiding("tasks.run", other.Hidden)
	}
	if person.Holds(wire.Operator) {
		q.where += ` or unattended`
	}
	q.where += ` or (run, step) in (select run, step from remarks where awaited <> '' and awaited = ` + q.bind(string(person.ID)) + `))`
}

func (q *query) notBarring(person wire.Decider) {
	q.and(`instr(not_by, ?) = 0`, listed(string(person.ID)))
	q.and(`instr(lower(not_by), lower(?)) = 0`, listed(person.Name)) // release 1 listed names
}

func (q *query) addressedTo(id wire.PersonID, holder wire.Decider) {
	q.where += fmt.Sprintf(` and %t and (forwarded_id <> '' and forwarded_id = %s or not held and (%t or roles = ',,' or instr(roles, %s) > 0`,
		holder.Holds(wire.AnyRole), q.bind(string(id)), holder.Holds(wire.Admin), q.bind(listed(personMark+string(id))))
	for _, role := range holder.Roles {
		q.where += ` or instr(roles, ` + q.bind(listed(role)) + `) > 0`
	}
	q.where += `))`
}
