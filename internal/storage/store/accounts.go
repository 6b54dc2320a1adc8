package store

import (
	"context"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// Accounts reads and changes accounts within one transaction.
type Accounts struct{ t *tx }

// ChangeAccounts runs change as if no other ran at the same time, for which it may have to run it again.
func (s *Store) ChangeAccounts(ctx context.Context, change func(Accounts)) error {
	return s.write(ctx, func(t *tx) { change(Accounts{t}) })
}

// Login finds a name in any letter case. It is zero if there is no such user.
func (a Accounts) Login(name string) Login { return a.t.login(name) }

// Put adds or replaces an account.
func (a Accounts) Put(login Login) {
	a.t.exec(`insert into users (name, password_hash, doc) values ($1, $2, $3) on conflict (name) do update set password_hash = $2, doc = $3`,
		login.Name, login.PasswordHash, value.JSON(login.User))
}

// Record adds to the audit trail.
func (a Accounts) Record(entry wire.Entry) { a.t.putEntry("", entry) }

// EndSessions signs a user out everywhere, and leaves their tokens for the API.
func (a Accounts) EndSessions(name string) {
	a.t.exec(`delete from tokens where owner = $1 and ends_at <> 0`, name)
}

// Remove deletes an account with its sessions and tokens.
func (a Accounts) Remove(name string) { a.t.removeUser(name) }

// NameOf returns the name under which a provider's subject has signed in before, if it has.
func (a Accounts) NameOf(subject string) (name string) {
	each(a.t, func(*struct{}) []any { return []any{&name} }, `select name from identities where subject = $1`, subject)
	return name
}

// Bind gives a name to a subject. It reports false if another has it.
func (a Accounts) Bind(subject, name string) bool {
	return a.t.exec(`insert into identities (subject, person, name) values ($1, $2, $3) on conflict do nothing`, subject, string(wire.PersonIDOf(name)), name)
}

// Unbind frees a name for the next subject that comes with it.
func (a Accounts) Unbind(name string) {
	a.t.exec(`delete from identities where person = $1`, string(wire.PersonIDOf(name)))
}
