package people

import (
	"cmp"
	"context"
	"crypto/rand"
	"sync"
	"time"

	"golang.org/x/crypto/bcrypt"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// SessionLength is how long a sign-in lasts.
const SessionLength = 12 * time.Hour

// decoyHash makes an unknown name take as long as a wrong password.
var decoyHash = sync.OnceValue(func() string {
	hash, _ := bcrypt.GenerateFromPassword([]byte(rand.Text()), bcrypt.DefaultCost)
	return string(hash)
})

// SignIn returns a session's token, or none if name and password do not fit.
func (d *Directory) SignIn(ctx context.Context, name, password string) (string, error) {
	login, err := d.store.Login(ctx, name)
	if err != nil || bcrypt.CompareHashAndPassword([]byte(cmp.Or(login.PasswordHash, decoyHash())), []byte(password)) != nil {
		return "", err
	}
	token := rand.Text()
	entry := Person(login.User).Did(wire.EntryAccess, message.New("signed_in", "signed in"))
	return token, d.store.AddToken(ctx, value.Hash(token), login.Name, time.Now().Add(SessionLength), entry)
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
