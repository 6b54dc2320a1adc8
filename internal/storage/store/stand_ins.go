package store

import (
	"context"
	"slices"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// AddStandIn changes nothing if one with that id is there.
func (s *Store) AddStandIn(ctx context.Context, standIn api.StandIn, record wire.Entry) error {
	return s.write(ctx, func(t *tx) {
		if t.exec(`insert into stand_ins (id, absent, stand_in, first_day, last_day, doc) values ($1, $2, $3, $4, $5, $6) on conflict do nothing`,
			standIn.ID, string(wire.PersonIDOf(standIn.Absent)), string(wire.PersonIDOf(standIn.StandIn)), standIn.From, standIn.Until, value.JSON(standIn)) {
			t.putEntry("", record)
		}
	})
}

// RemoveStandIn ends one at once.
func (s *Store) RemoveStandIn(ctx context.Context, id string, record wire.Entry) error {
	return s.write(ctx, func(t *tx) {
		if t.exec(`delete from stand_ins where id = $1`, id) {
			t.putEntry("", record)
		}
	})
}

// StandIns lists those that are not over on a day, the earliest first.
func (s *Store) StandIns(ctx context.Context, day string) (standIns []api.StandIn, err error) {
	err = s.read(ctx, func(t *tx) {
		standIns = each(t, docColumn[api.StandIn], `select doc from stand_ins where last_day >= $1 order by first_day, id`, day)
	})
	return standIns, err
}

// StoodInFor returns the users in whose place a person is on a day.
func (s *Store) StoodInFor(ctx context.Context, person wire.PersonID, day string) (absent []User, err error) {
	err = s.read(ctx, func(t *tx) {
		ids := each(t, column[wire.PersonID], `select absent from stand_ins where stand_in = $1 and first_day <= $2 and last_day >= $2`, string(person), day)
		if len(ids) > 0 {
			absent = slices.DeleteFunc(t.users(), func(user User) bool { return !slices.Contains(ids, user.ID) })
		}
	})
	return absent, err
}
