package people_test

import (
	"database/sql"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/service/people"
	"github.com/bridle/bridle/internal/storage/store"
)

var admin = people.Named("root", wire.Admin)

func newDirectory(t *testing.T) (*people.Directory, *sql.DB) {
	t.Helper()
	db, err := store.Open(t.Context(), ":memory:")
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, db.Close()) })
	return people.NewDirectory(store.New(db)), db
}

func TestANameIsOnePersonInAnyLetterCase(t *testing.T) {
	for _, spellings := range [][2]string{{"anna", "Anna"}, {"jörg", "JÖRG"}, {"strauß", "STRAUSS"}, {"ben", "ｂｅｎ"}} {
		d, _ := newDirectory(t)
		first, err := d.Add(t.Context(), admin, people.Account{Person: people.Person{Name: spellings[0]}})
		require.NoError(t, err)
		other := people.Account{Person: people.Person{Name: spellings[1]}}
		_, err = d.Add(t.Context(), admin, other)
		require.ErrorContains(t, err, "there is already a user")

		session, err := d.SignIn(t.Context(), spellings[1], first.Password)
		require.NoError(t, err)
		bearer, err := d.Bearer(t.Context(), session)
		require.NoError(t, err)
		assert.Equal(t, first.Person, bearer)

		require.NoError(t, d.Remove(t.Context(), admin, spellings[1]))
		bearer, err = d.Bearer(t.Context(), session)
		require.NoError(t, err)
		assert.Zero(t, bearer)

		again, err := d.Add(t.Context(), admin, other)
		require.NoError(t, err)
		assert.Equal(t, first.ID, again.ID)
	}
}

func TestAccountsOfRelease1GetTheirIDs(t *testing.T) {
	d, db := newDirectory(t)
	_, err := db.ExecContext(t.Context(), `insert into users values ('jörg', '', '{"name":"jörg","roles":[]}'), ('JÖRG', '', '{"name":"JÖRG","roles":[]}')`)
	require.NoError(t, err)
	require.NoError(t, d.Remove(t.Context(), admin, "jörg"), "of two spellings, the exact one goes")
	left, err := d.List(t.Context(), admin)
	require.NoError(t, err)
	assert.Equal(t, []people.Person{{ID: wire.PersonIDOf("jörg"), Name: "JÖRG", Roles: []string{}}}, left)
}

func TestNobodyChoosesTheirID(t *testing.T) {
	d, _ := newDirectory(t)
	_, err := d.Add(t.Context(), admin, people.Account{Person: people.Person{ID: "p-1", Name: "anna"}})
	require.ErrorContains(t, err, "leave it out")
}
