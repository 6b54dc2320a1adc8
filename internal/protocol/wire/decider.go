package wire

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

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

// PersonIDOf returns the id of whoever has a name, in any letter case and Unicode form, and with any blanks.
// Deriving it means that votes, barred names and the local account need no lookup to get theirs.
func PersonIDOf(name string) PersonID {
	visible := strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.White_Space, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) {
			return -1
		}
		return r
	}, norm.NFKD.String(name))
	return PersonID("p-" + value.Hash(norm.NFKC.String(cases.Fold().String(visible)))[:16])
}

var validName = regexp.MustCompile(`^[\pL\d][\pL\d._@-]{0,63}$`)

// IsName reports whether a person or a role can be called that.
func IsName(name string) bool { return validName.MatchString(name) }

// Decider is a person as a task sees them.
type Decider struct {
	ID    PersonID
	Name  string
	Roles []string
	// StandsInFor names the absent person in whose place they act. Roles are then that person's.
	StandsInFor string `json:",omitempty"`
	// Forwarded is set if the task was forwarded to them, or to the person in whose place they act.
	Forwarded bool `json:",omitempty"`
}

// InPlaceOf returns the person as the stand-in of another. An admin's hold on every role is not lent.
func (d Decider) InPlaceOf(absent Decider) Decider {
	return Decider{ID: d.ID, Name: d.Name, Roles: absent.withoutAdmin().Roles, StandsInFor: absent.Name}
}

func (d Decider) withoutAdmin() Decider {
	if slices.Contains(d.Roles, Admin) {
		d.Roles = append(slices.DeleteFunc(slices.Clone(d.Roles), func(role string) bool { return role == Admin }), AnyRole)
	}
	return d
}

// speaksFor reports whether the person acts in that name: their own, or as a stand-in, the absent person's.
func (d Decider) speaksFor(name string) bool {
	return PersonIDOf(name) == PersonIDOf(cmp.Or(d.StandsInFor, d.Name))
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

// sharesIn reports whether an earlier vote and this person's would have a person in common, present or absent.
func (d Decider) sharesIn(vote Vote) bool {
	absent := Decider{ID: PersonIDOf(d.StandsInFor)}
	return d.cast(vote) || d.StandsInFor != "" && absent.cast(vote) ||
		vote.StandsInFor != "" && (PersonIDOf(vote.StandsInFor) == d.ID || d.speaksFor(vote.StandsInFor))
}

// castInAnotherName reports whether an earlier vote is this person's, but not in the name in which they now act.
func (d Decider) castInAnotherName(vote Vote) bool {
	return d.cast(vote) && !d.speaksFor(cmp.Or(vote.StandsInFor, vote.By))
}
