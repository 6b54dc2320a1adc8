package people

import (
	"cmp"
	"context"
	"slices"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/storage/store"
)

// A Change replaces those parts of an account that it has.
type Change struct {
	Roles *[]string `json:"roles,omitempty"`
	Email *string   `json:"email,omitempty"`
	// SSO hands the account to whoever next signs in under its name by single sign-on, and ends its password and sessions.
	SSO bool `json:"sso,omitempty"`
}

// Change holds at once, also for the person's sessions and tokens. What they have decided stays as it is.
func (d *Directory) Change(ctx context.Context, by Person, name string, change Change) (Person, error) {
	wanted := Account{Person: Named(name, *cmp.Or(change.Roles, &[]string{})...)}
	wanted.Email = *cmp.Or(change.Email, new(""))
	if err := cmp.Or(by.Can(ManagePeople), wanted.check()); err != nil {
		return Person{}, err
	}
	return d.amend(ctx, name, func(accounts store.Accounts, login *store.Login) error {
		if change.Roles != nil && login.SSO {
			return noPassword(login.Name)
		}
		if change.Roles != nil {
			setRoles(accounts, by, login, wanted.Roles)
		}
		if change.Email != nil {
			setEmail(accounts, by, login, wanted.Email)
		}
		if change.SSO {
			login.SSO, login.PasswordHash = true, ""
			accounts.Unbind(login.Name)
			accounts.EndSessions(login.Name)
			accounts.Record(by.Did(wire.EntryAccess, message.New("moved_to_sso", "moved {person} to single sign-on", login.Name)))
		}
		return nil
	})
}

func setRoles(accounts store.Accounts, by Person, login *store.Login, roles []string) {
	if !slices.Equal(login.Roles, roles) {
		accounts.Record(by.Did(wire.EntryAccess, message.New("roles_changed", "changed the roles of {person} from {before} to {roles}",
			login.Name, value.Choices(login.Roles), value.Choices(roles))))
		login.Roles = append([]string{}, roles...)
	}
}

func setEmail(accounts store.Accounts, by Person, login *store.Login, email string) {
	if login.Email != email {
		accounts.Record(by.Did(wire.EntryAccess, message.New("email_changed", "changed the mail address of {person} to {email:q}", login.Name, email)))
		login.Email = email
	}
}

// amend stores an account as edit leaves it. An edit that refuses must do so before it changes anything.
func (d *Directory) amend(ctx context.Context, name string, edit func(store.Accounts, *store.Login) error) (Person, error) {
	var login store.Login
	var refusal error
	err := d.store.ChangeAccounts(ctx, func(accounts store.Accounts) {
		login, refusal = accounts.Login(name), unknownUser(name)
		if login.Name != "" {
			refusal = edit(accounts, &login)
		}
		if refusal == nil {
			accounts.Put(login)
		}
	})
	return Person(login.User), cmp.Or(err, refusal)
}
