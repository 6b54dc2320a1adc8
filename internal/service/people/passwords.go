package people

import (
	"cmp"
	"context"
	"crypto/rand"
	"sync"

	"golang.org/x/crypto/bcrypt"

	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/storage/store"
)

// The lengths of a password, in bytes.
const (
	ShortestPassword = 10
	LongestPassword  = 72 // all that bcrypt reads
)

// WrongPassword is the code with which ChangePassword refuses a guess.
const WrongPassword message.Code = "wrong_password"

func hashOf(password string) (string, error) {
	if len(password) < ShortestPassword || len(password) > LongestPassword {
		return "", wire.Fail(wire.Invalid, "bad_password", "a password must have {shortest} to {longest} bytes", ShortestPassword, LongestPassword)
	}
	hash, err := bcrypt.GenerateFromPassword([]byte(password), bcrypt.DefaultCost)
	return string(hash), err
}

// takePassword returns the hash of the given password, or of one that it makes up and puts into the account.
func (a *Account) takePassword(given string) (hash string, _ error) {
	if given == "" {
		a.Password = rand.Text()
	}
	return hashOf(cmp.Or(given, a.Password))
}

// decoyHash makes a name without a password take as long as a wrong password.
var decoyHash = sync.OnceValue(func() string {
	hash, _ := hashOf(rand.Text())
	return hash
})

func opens(password string, login store.Login) bool {
	return bcrypt.CompareHashAndPassword([]byte(cmp.Or(login.PasswordHash, decoyHash())), []byte(password)) == nil
}

// SetPassword ends the person's sessions. It makes up a password if none is given, and only then returns it.
func (d *Directory) SetPassword(ctx context.Context, by Person, name, password string) (made Account, _ error) {
	if err := by.Can(ManagePeople); err != nil {
		return Account{}, err
	}
	hash, err := made.takePassword(password)
	if err != nil {
		return Account{}, err
	}
	made.Person, err = d.amend(ctx, name, func(accounts store.Accounts, login *store.Login) error {
		if login.SSO {
			return noPassword(login.Name)
		}
		login.PasswordHash = hash
		accounts.EndSessions(login.Name)
		accounts.Record(by.Did(wire.EntryAccess, message.New("password_set", "set a new password for {person}", login.Name)))
		return nil
	})
	return made, err
}

// ChangePassword is for the person themselves. It ends all their sessions, and returns the token of a new one.
func (d *Directory) ChangePassword(ctx context.Context, person Person, old, password string) (token string, _ error) {
	if person.SSO {
		return "", noPassword(person.Name)
	}
	hash, err := hashOf(password)
	if err != nil {
		return "", err
	}
	known, err := d.store.Login(ctx, person.Name)
	if err != nil {
		return "", err
	}
	wrong := wire.Fail(wire.Denied, WrongPassword, "the current password is wrong")
	if !opens(old, known) {
		return "", wrong
	}
	_, err = d.amend(ctx, person.Name, func(accounts store.Accounts, login *store.Login) error {
		if login.PasswordHash != known.PasswordHash {
			return wrong
		}
		login.PasswordHash = hash
		accounts.EndSessions(login.Name)
		token = beginSession(accounts, login.User, message.New("password_changed", "changed their password"))
		return nil
	})
	return token, err
}

func noPassword(name string) error {
	return wire.Fail(wire.Conflict, "sso_account", "{person} signs in by single sign-on, so the provider has their password and their groups give their roles", name)
}
