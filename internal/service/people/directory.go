package people

import (
	"cmp"
	"context"
	"crypto/rand"
	"net/mail"
	"time"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/storage/store"
)

// Account is a person with a secret, which is given or shown once and never stored as it is.
type Account struct {
	Person
	Password string `json:"password,omitempty"`
	Token    string `json:"token,omitempty"`
}

// Directory keeps the accounts, with their sessions and tokens. It finds a name in any letter case.
type Directory struct{ store *store.Store }

// NewDirectory keeps them in the store.
func NewDirectory(s *store.Store) *Directory { return &Directory{s} }

// Add makes up a password if the account has none, and only then returns it.
// Someone who was removed and is added again is the same person.
func (d *Directory) Add(ctx context.Context, by Person, given Account) (Account, error) {
	if err := cmp.Or(by.Can(ManagePeople), given.check()); err != nil {
		return Account{}, err
	}
	made := Account{Person: Named(given.Name, given.Roles...)}
	made.Email = given.Email
	hash, err := made.takePassword(given.Password)
	if err != nil {
		return Account{}, err
	}
	entry := by.Did(wire.EntryAccess, message.New("user_added", "added {person} with the roles {roles}", made.Name, value.Choices(made.Roles)))
	added, err := d.store.AddUser(ctx, store.User(made.Person), hash, entry)
	if err == nil && !added {
		err = wire.Fail(wire.Conflict, "user_exists", "there is already a user {person}", made.Name).WithHint("`starter user set` and `starter user password` change them")
	}
	return made, err
}

func (a Account) check() error {
	for _, name := range append([]string{a.Name}, a.Roles...) {
		if !wire.IsName(name) {
			return wire.Fail(wire.Invalid, "bad_name", "{name:q} cannot name a person or a role; use up to 64 letters, digits, dots, dashes and @", name)
		}
	}
	if a.ID != "" && a.ID != wire.PersonIDOf(a.Name) {
		return wire.Fail(wire.Invalid, "id_given", "Bridle gives a person their id; leave it out")
	}
	if a.SSO {
		return wire.Fail(wire.Invalid, "sso_given", "an account for single sign-on is made when its person first signs in")
	}
	if _, err := mail.ParseAddress(a.Email); a.Email != "" && err != nil {
		return wire.Fail(wire.Invalid, "bad_email", "{email:q} is not a mail address", a.Email)
	}
	return nil
}

// Remove signs a person out everywhere. What they have decided stays on record.
func (d *Directory) Remove(ctx context.Context, by Person, name string) error {
	person, err := d.findToManage(ctx, by, name)
	if err != nil {
		return err
	}
	return d.store.RemoveUser(ctx, person.Name, by.Did(wire.EntryAccess, message.New("user_removed", "removed {person}", person.Name)))
}

// List returns everyone, by name.
func (d *Directory) List(ctx context.Context, by Person) ([]Person, error) {
	if err := by.Can(ManagePeople); err != nil {
		return nil, err
	}
	return d.Everyone(ctx)
}

// Everyone is List for the worker's own use.
func (d *Directory) Everyone(ctx context.Context) ([]Person, error) {
	users, err := d.store.Users(ctx)
	everyone := make([]Person, len(users))
	for i, user := range users {
		everyone[i] = Person(user)
	}
	return everyone, err
}

// IssueToken makes a token for the API, with the person's roles.
func (d *Directory) IssueToken(ctx context.Context, by Person, name string) (Account, error) {
	person, err := d.findToManage(ctx, by, name)
	if err != nil {
		return Account{}, err
	}
	token := rand.Text()
	entry := by.Did(wire.EntryAccess, message.New("token_issued", "issued a token for {person}", person.Name))
	return Account{Person: person, Token: token}, d.store.ChangeAccounts(ctx, func(accounts store.Accounts) {
		accounts.AddToken(value.Hash(token), person.Name, time.Time{})
		accounts.Record(entry)
	})
}

// RevokeTokens ends a person's tokens and sessions.
func (d *Directory) RevokeTokens(ctx context.Context, by Person, name string) error {
	person, err := d.findToManage(ctx, by, name)
	if err != nil {
		return err
	}
	return d.store.DropTokens(ctx, person.Name, by.Did(wire.EntryAccess, message.New("tokens_revoked", "revoked the tokens of {person}", person.Name)))
}

func (d *Directory) findToManage(ctx context.Context, by Person, name string) (Person, error) {
	if err := by.Can(ManagePeople); err != nil {
		return Person{}, err
	}
	return d.Find(ctx, name)
}

// Find returns the person whose account has a name.
func (d *Directory) Find(ctx context.Context, name string) (Person, error) {
	login, err := d.store.Login(ctx, name)
	if err == nil && login.Name == "" {
		err = unknownUser(name)
	}
	return Person(login.User), err
}

func unknownUser(name string) error {
	return wire.Fail(wire.NotFound, "unknown_user", "there is no user {person:q}", name).WithHint("`starter user list` shows them")
}
