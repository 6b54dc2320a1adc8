package wire

import (
	"cmp"
	"slices"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/bridle/bridle/internal/language/value"
)

// Roles that Bridle itself gives a meaning.
const (
	// Admin manages people, and holds every role.
	Admin = "admin"
	// Operator deals with what has gone wrong.
	Operator = "operator"
	// AnyRole is held by whoever has one. A person without any can only look.
	AnyRole = ""
)

// PersonID stands for one person for good, also after their account was removed and added again.
type PersonID string

// PersonIDOf returns the id of whoever has a name, in any letter case. Deriving it
// means that votes, barred names and the local account need no lookup to get theirs.
func PersonIDOf(name string) PersonID {
	return PersonID("p-" + value.Hash(cases.Fold().String(norm.NFKC.String(name)))[:16])
}

// Decider is a person as a task sees them.
type Decider struct {
	ID    PersonID
	Name  string
	Roles []string
}

// Holds reports whether the person has the role.
func (d Decider) Holds(role string) bool {
	return slices.Contains(d.Roles, role) || slices.Contains(d.Roles, Admin) || role == AnyRole && len(d.Roles) > 0
}

// HoldsAny reports whether the person has one of the roles.
func (d Decider) HoldsAny(roles []string) bool { return slices.ContainsFunc(roles, d.Holds) }

// Needs is Holds, with the failure to report.
func (d Decider) Needs(role string) *Failure {
	switch {
	case d.Holds(role):
		return nil
	case role == AnyRole:
		return Fail(Denied, "no_role", "{person} has no role, and so can only look", d.Name)
	default:
		return Fail(Denied, "role_needed", "this needs the role {role}, which {person} does not hold", role, d.Name)
	}
}

// cast reports whether an earlier vote is this person's. Release 1 had no ids and told people
// apart by the exact name, and the decisions that it recorded must count as they did.
func (d Decider) cast(vote Vote) bool {
	if d.ID == "" {
		return d.Name == vote.By
	}
	return d.ID == cmp.Or(vote.Person, PersonIDOf(vote.By))
}
