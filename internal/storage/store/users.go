package store

import (
	"context"
	"time"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// AddUser reports false if the name is taken, in any letter case.
func (s *Store) AddUser(ctx context.Context, user wire.User, passwordHash string, record wire.Entry) (added bool, err error) {
	err = s.write(ctx, func(t *tx) {
		if added = t.exec(`insert into users (name, password_hash, doc) values ($1, $2, $3) on conflict do nothing`, user.Name, passwordHash, value.JSON(user)); added {
			t.putEntry("", record)
		}
	})
	return added, err
}

// RemoveUser also ends the user's sessions and tokens. It reports false if there is no such user.
func (s *Store) RemoveUser(ctx context.Context, name string, record wire.Entry) (removed bool, err error) {
	err = s.write(ctx, func(t *tx) {
		t.exec(`delete from tokens where owner = $1`, name)
		if removed = t.exec(`delete from users where name = $1`, name); removed {
			t.putEntry("", record)
		}
	})
	return removed, err
}

// Users lists them by name.
func (s *Store) Users(ctx context.Context) (users []wire.User, err error) {
	err = s.read(ctx, func(t *tx) { users = each(t, docColumn[wire.User], `select doc from users order by name`) })
	return users, err
}

// Login is a user with the hash of their password.
type Login struct {
	wire.User
	PasswordHash string
}

// Login is zero if there is no such user.
func (s *Store) Login(ctx context.Context, name string) (login Login, err error) {
	err = s.read(ctx, func(t *tx) {
		each(t, func(*struct{}) []any { return []any{doc{&login.User}, &login.PasswordHash} }, `select doc, password_hash from users where lower(name) = lower($1)`, name)
	})
	return login, err
}

// AddToken keeps the hash of a session's or a program's token. One without an end lasts until it is revoked.
func (s *Store) AddToken(ctx context.Context, hash, owner string, ends time.Time, record wire.Entry) error {
	return s.write(ctx, func(t *tx) {
		t.exec(`delete from tokens where ends_at between 1 and ` + now)
		t.exec(`insert into tokens (hash, owner, ends_at) values ($1, $2, $3)`, hash, owner, millis(ends))
		t.putEntry("", record)
	})
}

// Bearer returns whom a token stands for, and nobody if it is not valid.
func (s *Store) Bearer(ctx context.Context, hash string) (user wire.User, err error) {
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
