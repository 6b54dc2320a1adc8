package store

import (
	"context"
	"slices"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// Decider returns the user as a task sees them.
func (u User) Decider() wire.Decider { return wire.Decider{ID: u.ID, Name: u.Name, Roles: u.Roles} }

func (t *tx) users() []User { return each(t, docColumn[User], `select doc from users order by name`) }

// ReviewTasks finds out anew which tasks nobody can decide. It is due when the accounts, or who sees what, have changed.
func (s *Store) ReviewTasks(ctx context.Context) error {
	const atOnce = 100 // so that others get their turn at SQLite
	var ids []string
	if err := s.read(ctx, func(t *tx) {
		ids = each(t, column[string], `select id from tasks where state = 'open' and (watched or held)`)
	}); err != nil {
		return err
	}
	for some := range slices.Chunk(ids, atOnce) {
		if err := s.write(ctx, func(t *tx) {
			users := t.users()
			for _, id := range some {
				t.review(id, users)
			}
		}); err != nil {
			return err
		}
	}
	return nil
}

// review marks a task that too few people can decide, and releases one whose holder no longer can.
func (t *tx) review(id string, users []User) {
	for _, task := range each(t, taskColumns, selectTasks+`where id = $1 and state = 'open'`, id) {
		seeing := t.thoseWhoSee(task.Run, users)
		holderCan := slices.ContainsFunc(seeing, func(person wire.Decider) bool {
			way := task.Capacity(person)
			return way.Forwarded && task.Admit(way, true) == nil
		})
		t.exec(`update tasks set unattended = $2, held = held and $3 where id = $1 and (unattended <> $2 or held and not $3)`,
			id, task.IsWatched() && !task.CanBeMetBy(seeing), holderCan)
	}
}

func (t *tx) thoseWhoSee(run string, users []User) (seeing []wire.Decider) {
	var audiences [][]string
	for _, secrecy := range each(t, docColumn[plan.Secrecy], lineOf("$1")+`select doc from secrecy where workflow in (select workflow from line)`, run) {
		audiences = append(audiences, secrecy.See...)
	}
	for _, user := range users {
		person := user.Decider()
		if !slices.ContainsFunc(audiences, func(roles []string) bool { return !person.HoldsAny(roles) }) {
			seeing = append(seeing, person)
		}
	}
	return seeing
}

// Deciders returns who has decided the questions and approvals of a run, and of those that detached it.
func (s *Store) Deciders(ctx context.Context, run string) (deciders wire.Deciders, err error) {
	type decision struct {
		run string
		wire.Entry
	}
	err = s.read(ctx, func(t *tx) {
		for _, d := range each(t, func(d *decision) []any { return []any{&d.run, doc{&d.Entry}} },
			lineOf("$1")+`select run, doc from entries where audited and run in (select id from line) order by seq`, run) {
			if d.Kind != wire.EntryDecision || d.By == "" ||
				!t.finds(`select 1 from tasks where id = $1 and kind in ('approval', 'question')`, d.Task) {
				continue
			}
			one := wire.Deciders{}.With(d.Step, d.By, d.StandsInFor)
			if d.run != run {
				one = one.Inherited()
			}
			deciders = deciders.And(one)
		}
	})
	return deciders, err
}
