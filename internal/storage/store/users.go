package store

import (
	"context"
	"time"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// User is an account.
type User struct {
	ID    wire.PersonID `json:"id,omitempty"`
	Name  string        `json:"name"`
	Roles []string      `json:"roles"`
	Email string        `json:"email,omitempty"`
	SSO   bool          `json:"sso,omitempty"`
}

// Login is a user with the hash of their password.
type Login struct {
	User
	PasswordHash string
}

// AddUser reports false if the person has an account already.
func (s *Store) AddUser(ctx context.Context, user User, passwordHash string, record wire.Entry) (added bool, err error) {
	err = s.write(ctx, func(t *tx) {
		added = t.login(user.Name).Name == "" &&
			t.exec(`insert into users (name, password_hash, doc) values ($1, $2, $3) on conflict do nothing`, user.Name, passwordHash, value.JSON(user))
		if added {
			t.putEntry("", record)
		}
	})
	return added, err
}

// RemoveUser takes the name as it is stored. It also ends the user's sessions and tokens.
func (s *Store) RemoveUser(ctx context.Context, name string, record wire.Entry) error {
	return s.write(ctx, func(t *tx) {
		if t.removeUser(name) {
			t.putEntry("", record)
		}
	})
}

func (t *tx) removeUser(name string) bool {
	t.exec(`delete from tokens where owner = $1`, name)
	return t.exec(`delete from users where name = $1`, name)
}

// Users lists them by name.
func (s *Store) Users(ctx context.Context) (users []User, err error) {
	err = s.read(ctx, func(t *tx) { users = t.users() })
	return users, err
}

// Login finds a name in any letter case. It is zero if there is no such user.
func (s *Store) Login(ctx context.Context, name string) (login Login, err error) {
	err = s.read(ctx, func(t *tx) { login = t.login(name) })
	return login, err
}

// login compares in Go, since SQLite knows the letter case of ASCII only.
// For that reason release 1 could store both Jörg and JÖRG, so the exact name comes first.
func (t *tx) login(name string) Login {
	id := wire.PersonIDOf(name)
	logins := each(t, func(l *Login) []any { return []any{doc{&l.User}, &l.PasswordHash} }, `select doc, password_hash from users order by name <> $1, name`, name)
	for _, login := range logins {
		if wire.PersonIDOf(login.Name) == id {
			return login
		}
	}
	return Login{}
}

// AddToken keeps the hash of a session's or a program's token. One without an end lasts until it is revoked.
func (a Accounts) AddToken(hash, owner string, ends time.Time) {
	a.t.exec(`delete from tokens where ends_at between 1 and ` + now)
	a.t.exec(`insert into tokens (hash, owner, ends_at) values ($1, $2, $3)`, hash, owner, millis(ends))
}

// Bearer returns whom a token stands for, and nobody if it is not valid.
func (s *Store) Bearer(ctx context.Context, hash string) (user User, err error) {
	err = s.read(ctx, func(t *tx) {
		each(t, func(*struct{}) []any { return []any{doc{&user}} },
			`select doc from tokens join users on name = owner where hash = $1 and ends_at not between 1 and `+now, hash)
	})
	return user, err
}

// DropToken ends one session.
func (s *Store) DropToken(ctx context.Context, hash string) error {
	return s.write(ctx, func(t *tx) { t.exec(`delete from tokens where hash = $1`, hash) })
}

// DropTokens ends all of a user's sessions and tokens.
func (s *Store) DropTokens(ctx context.Context, owner string, record wire.Entry) error {
	return s.write(ctx, func(t *tx) {
		t.exec(`delete from tokens where owner = $1`, owner)
		t.putEntry("", record)
	})
}
