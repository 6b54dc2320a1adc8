package people

import (
	"cmp"
	"context"
	"net/mail"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/storage/store"
)

// An Identity is someone for whom a provider of single sign-on has vouched.
type Identity struct {
	// Subject stands for them for good, at that provider alone. Their name there may change.
	Subject       string
	Name, Email   string
	Groups, Roles []string
	// Admitted is set if they are in a group that the project lists.
	Admitted bool
}

// provider is who acts when a sign-in changes an account.
var provider = Trigger("single sign-on")

// SignInAs returns a session's token. It makes or updates the account, and removes that of someone who is no longer admitted.
// A subject keeps the name with which it first came, so that nobody becomes a second person by a new name.
func (d *Directory) SignInAs(ctx context.Context, identity Identity) (token string, _ error) {
	if _, err := mail.ParseAddress(identity.Email); err != nil {
		identity.Email = ""
	}
	var refusal error
	err := d.store.ChangeAccounts(ctx, func(accounts store.Accounts) {
		var login store.Login
		login, refusal = accountOf(accounts, identity)
		if refusal != nil {
			accounts.Record(provider.Did(wire.EntryAccess, message.New("sign_in_refused", "refused a sign-in: {cause}", refusal)))
			return
		}
		setRoles(accounts, provider, &login, identity.Roles)
		setEmail(accounts, provider, &login, cmp.Or(identity.Email, login.Email))
		accounts.Put(login)
		token = beginSession(accounts, login.User, message.New("signed_in_by_sso", "signed in by single sign-on"))
	})
	return token, cmp.Or(err, refusal)
}

func accountOf(accounts store.Accounts, identity Identity) (store.Login, error) {
	bound := accounts.NameOf(identity.Subject)
	name := cmp.Or(bound, identity.Name)
	login := accounts.Login(name)
	switch {
	case !identity.Admitted:
		if bound != "" && login.SSO {
			accounts.Remove(login.Name)
			accounts.Record(provider.Did(wire.EntryAccess, message.New("user_removed", "removed {person}", login.Name)))
		}
		return login, wire.Fail(wire.Denied, "no_group", "{person:q} is in none of the groups that may use Bridle; ask an admin", value.Shorten(name, 64))
	case !wire.IsName(name):
		return login, wire.Fail(wire.Denied, "bad_name_claim", "the provider gives the name {name:q}, which no account can have; an admin can choose another name_claim", value.Shorten(name, 64))
	case login.Name != "" && !login.SSO:
		return login, wire.Fail(wire.Denied, "password_account", "{person} has an account with a password; sign in with that, or ask an admin to move it to single sign-on", login.Name)
	case bound == "" && !accounts.Bind(identity.Subject, cmp.Or(login.Name, name)):
		return login, wire.Fail(wire.Denied, "name_taken", "someone else at the provider has signed in as {person}; ask an admin", name)
	case login.Name == "":
		login.User = store.User(Named(name, identity.Roles...))
		login.Email, login.SSO = identity.Email, true
		accounts.Record(provider.Did(wire.EntryAccess, message.New("user_added", "added {person} with the roles {roles}", name, value.Choices(login.Roles))))
	}
	return login, nil
}
