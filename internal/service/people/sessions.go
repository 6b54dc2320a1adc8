package people

import (
	"context"
	"crypto/rand"
	"time"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/storage/store"
)

// SessionLength is how long a sign-in lasts.
const SessionLength = 12 * time.Hour

// SignIn returns a session's token, or none if name and password do not fit.
func (d *Directory) SignIn(ctx context.Context, name, password string) (token string, _ error) {
	login, err := d.store.Login(ctx, name)
	if err != nil || !opens(password, login) {
		return "", err
	}
	err = d.store.ChangeAccounts(ctx, func(accounts store.Accounts) {
		token = ""
		if accounts.Login(name).PasswordHash == login.PasswordHash { // it may have been changed while it was compared
			token = beginSession(accounts, login.User, message.New("signed_in", "signed in"))
		}
	})
	return token, err
}

func beginSession(accounts store.Accounts, user store.User, how message.Message) (token string) {
	token = rand.Text()
	accounts.AddToken(value.Hash(token), user.Name, time.Now().Add(SessionLength))
	accounts.Record(Person(user).Did(wire.EntryAccess, how))
	return token
}

// SignOut ends a session.
func (d *Directory) SignOut(ctx context.Context, token string) error {
	return d.store.DropToken(ctx, value.Hash(token))
}

// Bearer returns whom a token stands for: a person without a name if it is not valid.
func (d *Directory) Bearer(ctx context.Context, token string) (Person, error) {
	user, err := d.store.Bearer(ctx, value.Hash(token))
	return Person(user), err
}
