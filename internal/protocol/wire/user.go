package wire

import "slices"

// Roles that Bridle itself gives a meaning.
const (
	// Admin manages people, and holds every role.
	Admin = "admin"
	// Operator deals with what has gone wrong.
	Operator = "operator"
	// AnyRole is held by whoever has one. A person without any can only look.
	AnyRole = ""
)

// User is a person, or a program with a token.
type User struct {
	Name  string   `json:"name"`
	Roles []string `json:"roles"`
	Email string   `json:"email,omitempty"`
}

// Holds reports whether the user has the role.
func (u User) Holds(role string) bool {
	return slices.Contains(u.Roles, role) || slices.Contains(u.Roles, Admin) || role == AnyRole && len(u.Roles) > 0
}

// Account is a user with a secret, which is given or shown once and never stored as it is.
type Account struct {
	User
	Password string `json:"password,omitempty"`
	Token    string `json:"token,omitempty"`
}

// Needs is Holds, as an error.
func (u User) Needs(role string) error {
	switch {
	case u.Holds(role):
		return nil
	case role == AnyRole:
		return Failf(Denied, "%s has no role, and so can only look", u.Name)
	default:
		return Failf(Denied, "this needs the role %s, which %s does not hold", role, u.Name)
	}
}
