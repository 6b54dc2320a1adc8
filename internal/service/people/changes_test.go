package people_test

import (
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/service/people"
	"github.com/bridle/bridle/internal/storage/store"
	"github.com/bridle/bridle/internal/testing/testkit"
)

const password = "a long password"

// An office has anna, who is signed in and has a token.
type office struct {
	*people.Directory
	t              *testing.T
	store          *store.Store
	session, token string
	audited        int64
}

func inOffices(t *testing.T, test func(*testing.T, *office)) {
	for name, address := range map[string]func(testing.TB) string{"SQLite": func(testing.TB) string { return ":memory:" }, "PostgreSQL": testkit.Postgres} {
		t.Run(name, func(t *testing.T) {
			db, err := store.Open(t.Context(), address(t))
			require.NoError(t, err)
			defer db.Close()
			o := &office{Directory: people.NewDirectory(store.New(db)), t: t, store: store.New(db)}
			_, err = o.Add(t.Context(), admin, people.Account{Person: people.Named("anna", "sales"), Password: password})
			require.NoError(t, err)
			o.session, o.token = o.signIn(password), o.issue("anna")
			o.trail()
			test(t, o)
		})
	}
}

func (o *office) signIn(password string) string {
	session, err := o.SignIn(o.t.Context(), "anna", password)
	require.NoError(o.t, err)
	return session
}

func (o *office) issue(name string) string {
	issued, err := o.IssueToken(o.t.Context(), admin, name)
	require.NoError(o.t, err)
	return issued.Token
}

func (o *office) bearer(token string) people.Person {
	person, err := o.Bearer(o.t.Context(), token)
	require.NoError(o.t, err)
	return person
}

// trail returns what was audited since it was last called.
func (o *office) trail() (lines []string) {
	records, err := o.store.Audit(o.t.Context(), o.audited, time.Time{}, 100)
	require.NoError(o.t, err)
	for _, record := range records {
		lines, o.audited = append(lines, fmt.Sprintf("%s: %s", record.By, record.Text)), record.Seq
	}
	return lines
}

func (o *office) vouchedFor(subject, name string, roles ...string) (string, error) {
	return o.SignInAs(o.t.Context(), people.Identity{Subject: subject, Name: name, Roles: roles, Admitted: roles != nil})
}

func TestNewRolesHoldAtOnce(t *testing.T) {
	inOffices(t, func(t *testing.T, o *office) {
		_, err := o.Change(t.Context(), o.bearer(o.token), "anna", people.Change{Roles: &[]string{wire.Admin}})
		require.ErrorContains(t, err, "needs the role admin")
		_, err = o.Change(t.Context(), admin, "anna", people.Change{Roles: &[]string{"chief of staff"}})
		require.ErrorContains(t, err, "cannot name a person or a role")
		_, err = o.Change(t.Context(), admin, "ben", people.Change{Email: new("")})
		require.ErrorContains(t, err, `there is no user "ben"`)

		_, err = o.Change(t.Context(), admin, "ANNA", people.Change{Roles: &[]string{"cfo"}})
		require.NoError(t, err)
		anna, err := o.Change(t.Context(), admin, "anna", people.Change{Email: new("anna@example.test")})
		require.NoError(t, err)
		assert.Equal(t, people.Person{ID: wire.PersonIDOf("anna"), Name: "anna", Roles: []string{"cfo"}, Email: "anna@example.test"}, anna)
		assert.Equal(t, []people.Person{anna, anna}, []people.Person{o.bearer(o.session), o.bearer(o.token)})
		assert.Equal(t, []string{`root: changed the roles of anna from "sales" to "cfo"`, `root: changed the mail address of anna to "anna@example.test"`}, o.trail())
		assert.NotEmpty(t, o.signIn(password))
	})
}

func TestANewPasswordEndsTheOldOneAndItsSessions(t *testing.T) {
	inOffices(t, func(t *testing.T, o *office) {
		_, err := o.SetPassword(t.Context(), admin, "anna", "short")
		require.ErrorContains(t, err, "10 to 72 bytes")
		made, err := o.SetPassword(t.Context(), admin, "anna", "")
		require.NoError(t, err)
		assert.Equal(t, []string{"root: set a new password for anna"}, o.trail())
		assert.Zero(t, o.bearer(o.session))
		assert.NotZero(t, o.bearer(o.token), "a program does not use the password")
		assert.Empty(t, o.signIn(password))
		assert.NotEmpty(t, o.signIn(made.Password))
	})
}

func TestChangingOnesOwnPasswordTakesTheCurrentOne(t *testing.T) {
	inOffices(t, func(t *testing.T, o *office) {
		anna := o.bearer(o.session)
		_, err := o.ChangePassword(t.Context(), anna, "a wild guess", "a better password")
		require.EqualError(t, err, "the current password is wrong")
		_, err = o.ChangePassword(t.Context(), anna, password, "")
		require.ErrorContains(t, err, "10 to 72 bytes")

		session, err := o.ChangePassword(t.Context(), anna, password, "a better password")
		require.NoError(t, err)
		assert.Equal(t, []string{"anna: changed their password"}, o.trail())
		assert.Equal(t, []people.Person{{}, anna}, []people.Person{o.bearer(o.session), o.bearer(session)})
		assert.NotEmpty(t, o.signIn("a better password"))
	})
}

func TestAnAccountFollowsItsGroupsAndKeepsItsName(t *testing.T) {
	inOffices(t, func(t *testing.T, o *office) {
		first, err := o.vouchedFor("1", "ben", "sales")
		require.NoError(t, err)
		_, err = o.vouchedFor("1", "benjamin", "cfo")
		require.NoError(t, err)
		assert.Equal(t, people.Person{ID: wire.PersonIDOf("ben"), Name: "ben", Roles: []string{"cfo"}, SSO: true}, o.bearer(first))
		assert.Equal(t, []string{
			`(single sign-on): added ben with the roles "sales"`, "ben: signed in by single sign-on",
			`(single sign-on): changed the roles of ben from "sales" to "cfo"`, "ben: signed in by single sign-on",
		}, o.trail())

		token := o.issue("ben")
		_, err = o.vouchedFor("1", "benjamin")
		require.ErrorContains(t, err, "in none of the groups")
		assert.Equal(t, []people.Person{{}, {}}, []people.Person{o.bearer(first), o.bearer(token)})
		assert.Contains(t, o.trail(), "(single sign-on): removed ben")

		again, err := o.vouchedFor("1", "benny", "cfo")
		require.NoError(t, err)
		assert.Equal(t, "ben", o.bearer(again).Name, "or he could approve twice")
	})
}

func TestNobodyTakesOverAnAccountByItsName(t *testing.T) {
	inOffices(t, func(t *testing.T, o *office) {
		_, err := o.vouchedFor("1", "Anna", "cfo")
		require.ErrorContains(t, err, "anna has an account with a password")
		_, err = o.vouchedFor("1", "(folder)", "cfo")
		require.ErrorContains(t, err, "which no account can have")

		_, err = o.Change(t.Context(), admin, "anna", people.Change{SSO: true})
		require.NoError(t, err)
		assert.Zero(t, o.bearer(o.session))
		assert.Empty(t, o.signIn(password)+o.signIn(""))
		session, err := o.vouchedFor("1", "Anna", "cfo")
		require.NoError(t, err)

		_, err = o.vouchedFor("2", "ANNA", "cfo")
		require.ErrorContains(t, err, "someone else at the provider")
		_, err = o.vouchedFor("2", "anna")
		require.ErrorContains(t, err, "in none of the groups")
		assert.Equal(t, "anna", o.bearer(session).Name)

		_, err = o.SetPassword(t.Context(), admin, "anna", "")
		assert.ErrorContains(t, err, "signs in by single sign-on")
		_, err = o.Change(t.Context(), admin, "anna", people.Change{Roles: &[]string{}})
		assert.ErrorContains(t, err, "signs in by single sign-on")
	})
}

func TestOfManyWhoComeWithOneNameOneGetsIt(t *testing.T) {
	inOffices(t, func(t *testing.T, o *office) {
		sessions := make(chan string, 8)
		var all sync.WaitGroup
		for subject := range cap(sessions) {
			all.Go(func() {
				if session, err := o.vouchedFor(fmt.Sprint(subject), "ben", "cfo"); err == nil {
					sessions <- session
				}
			})
		}
		all.Wait()
		assert.Len(t, sessions, 1)
	})
}
