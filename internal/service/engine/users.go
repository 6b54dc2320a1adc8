package engine

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"net/mail"
	"regexp"
	"sync"
	"time"

	"golang.org/x/crypto/bcrypt"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

const (
	// SessionLength is how long a sign-in lasts.
	SessionLength = 12 * time.Hour

	shortestPassword = 10
	longestPassword  = 72 // all that bcrypt reads
)

var userName = regexp.MustCompile(`^[\pL\d][\pL\d._@-]{0,63}$`)

func access(by, format string, args ...any) wire.Entry {
	return wire.Entry{ID: rand.Text(), At: time.Now().UTC(), Kind: wire.EntryAccess, By: by, Text: fmt.Sprintf(format, args...)}
}

// AddUser makes up a password if the account has none, and only then returns it.
func (e *Engine) AddUser(ctx context.Context, account wire.Account, by string) (wire.Account, error) {
	made := wire.Account{User: account.User}
	made.Roles = append([]string{}, account.Roles...)
	for _, name := range append([]string{account.Name}, account.Roles...) {
		if !userName.MatchString(name) {
			return made, wire.Failf(wire.Invalid, "%q cannot name a person or a role; use up to 64 letters, digits, dots, dashes and @", name)
		}
	}
	if _, err := mail.ParseAddress(account.Email); account.Email != "" && err != nil {
		return made, wire.Failf(wire.Invalid, "%q is not a mail address", account.Email)
	}
	if account.Password == "" {
		made.Password = rand.Text()
	} else if len(account.Password) < shortestPassword || len(account.Password) > longestPassword {
		return made, wire.Failf(wire.Invalid, "a password must have %d to %d bytes", shortestPassword, longestPassword)
	}
	hash, err := bcrypt.GenerateFromPassword([]byte(cmp.Or(account.Password, made.Password)), bcrypt.DefaultCost)
	if err != nil {
		return made, err
	}
	added, err := e.store.AddUser(ctx, made.User, string(hash), access(by, "added %s with the roles %s", made.Name, value.Choices(made.Roles)))
	if err == nil && !added {
		return made, wire.Failf(wire.Conflict, "there is already a user %s; to change roles or password, remove and add them again", made.Name)
	}
	return made, err
}

func noUser(name string) error {
	return wire.Failf(wire.NotFound, "there is no user %q; `starter user list` shows them", name)
}

// RemoveUser signs them out everywhere. What they have decided stays on record.
func (e *Engine) RemoveUser(ctx context.Context, name, by string) error {
	removed, err := e.store.RemoveUser(ctx, name, access(by, "removed %s", name))
	if err == nil && !removed {
		return noUser(name)
	}
	return err
}

// Users lists them by name.
func (e *Engine) Users(ctx context.Context) ([]wire.User, error) { return e.store.Users(ctx) }

func (e *Engine) user(ctx context.Context, name string) (wire.User, error) {
	login, err := e.store.Login(ctx, name)
	if err == nil && login.Name == "" {
		return login.User, noUser(name)
	}
	return login.User, err
}

// IssueToken makes a token for the API, with the user's roles.
func (e *Engine) IssueToken(ctx context.Context, name, by string) (wire.Account, error) {
	user, err := e.user(ctx, name)
	if err != nil {
		return wire.Account{}, err
	}
	token := rand.Text()
	return wire.Account{User: user, Token: token}, e.store.AddToken(ctx, value.Hash(token), user.Name, time.Time{}, access(by, "issued a token for %s", user.Name))
}

// RevokeTokens ends a user's tokens and sessions.
func (e *Engine) RevokeTokens(ctx context.Context, name, by string) error {
	user, err := e.user(ctx, name)
	if err != nil {
		return err
	}
	return e.store.DropTokens(ctx, user.Name, access(by, "revoked the tokens of %s", user.Name))
}

// decoy makes an unknown name take as long as a wrong password.
var decoy = sync.OnceValue(func() string {
	hash, _ := bcrypt.GenerateFromPassword([]byte(rand.Text()), bcrypt.DefaultCost)
	return string(hash)
})

// SignIn returns a session's token, or none if name and password do not fit.
func (e *Engine) SignIn(ctx context.Context, name, password string) (string, error) {
	login, err := e.store.Login(ctx, name)
	if err != nil || bcrypt.CompareHashAndPassword([]byte(cmp.Or(login.PasswordHash, decoy())), []byte(password)) != nil {
		return "", err
	}
	token := rand.Text()
	return token, e.store.AddToken(ctx, value.Hash(token), login.Name, time.Now().Add(SessionLength), access(login.Name, "signed in"))
}

// SignOut ends a session.
func (e *Engine) SignOut(ctx context.Context, token string) error {
	return e.store.DropToken(ctx, value.Hash(token))
}

// Bearer returns whom a token stands for: a user without a name if it is not valid.
func (e *Engine) Bearer(ctx context.Context, token string) (wire.User, error) {
	return e.store.Bearer(ctx, value.Hash(token))
}
