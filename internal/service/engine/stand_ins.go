package engine

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/service/people"
)

// NameStandIn is for the absent person, or for an admin.
func (p *Project) NameStandIn(ctx context.Context, by people.Person, wanted api.StandIn) (api.StandIn, error) {
	wanted.Absent, wanted.From = cmp.Or(wanted.Absent, by.Name), cmp.Or(wanted.From, p.Today())
	needed := people.DecideTasks
	if wire.PersonIDOf(wanted.Absent) != by.ID {
		needed = people.ManagePeople
	}
	if err := cmp.Or(by.Can(needed), checkDays(wanted, p.Today())); err != nil {
		return api.StandIn{}, err
	}
	absent, absentErr := p.records.People().Find(ctx, wanted.Absent)
	standIn, standInErr := p.records.People().Find(ctx, wanted.StandIn)
	switch {
	case absentErr != nil || standInErr != nil:
		return api.StandIn{}, cmp.Or(absentErr, standInErr)
	case absent.ID == standIn.ID:
		return api.StandIn{}, wire.Fail(wire.Invalid, "own_stand_in", "{person} cannot be their own stand-in; name someone else", absent.Name)
	case standIn.Can(people.DecideTasks) != nil:
		return api.StandIn{}, wire.Fail(wire.Invalid, "stand_in_without_role", "{person} has no role, and so cannot stand in; name someone who has one", standIn.Name)
	}
	wanted.ID, wanted.Absent, wanted.StandIn = "s-"+value.Hash(absent.ID, standIn.ID, wanted.From, wanted.Until)[:10], absent.Name, standIn.Name
	said := message.New("stand_in_named", "{person} stands in for {absent} from {from} to {until}", standIn.Name, absent.Name, wanted.From, wanted.Until)
	return wanted, p.records.store.AddStandIn(ctx, wanted, by.Did(wire.EntryAccess, said))
}

func checkDays(s api.StandIn, today string) error {
	for _, day := range []string{s.From, s.Until} {
		if _, err := time.Parse(time.DateOnly, day); err != nil {
			return wire.Fail(wire.Invalid, "bad_day", "{day:q} is not a date; give the first and the last day like {today}", day, today)
		}
	}
	if earliest := max(s.From, today); s.Until < earliest {
		return wire.Fail(wire.Invalid, "days_reversed", "the last day cannot be before {earliest}", earliest)
	}
	return nil
}

// EndStandIn is for either of the two people, or for an admin. What the stand-in has decided stands.
func (p *Project) EndStandIn(ctx context.Context, by people.Person, id string) error {
	all, err := p.StandIns(ctx)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(all, func(s api.StandIn) bool { return s.ID == id })
	if i < 0 {
		return wire.Fail(wire.NotFound, "unknown_stand_in", "there is no stand-in {id:q}, or its days are over", id).WithHint("`starter stand-in list` shows them")
	}
	ended := all[i]
	if err := MayEnd(by, ended); err != nil {
		return err
	}
	said := message.New("stand_in_ended", "{person} no longer stands in for {absent} from {from} to {until}", ended.StandIn, ended.Absent, ended.From, ended.Until)
	return p.records.store.RemoveStandIn(ctx, id, by.Did(wire.EntryAccess, said))
}

// MayEnd says why a person cannot end a stand-in.
func MayEnd(by people.Person, s api.StandIn) error {
	if by.ID == wire.PersonIDOf(s.Absent) || by.ID == wire.PersonIDOf(s.StandIn) {
		return nil
	}
	return by.Can(people.ManagePeople)
}

// StandIns lists those of today and of days to come.
func (p *Project) StandIns(ctx context.Context) ([]api.StandIn, error) {
	return p.records.store.StandIns(ctx, p.Today())
}

// absent returns those in whose place the person is today. A stand-in's own stand-in is not in their place.
func (r *Reader) absent(ctx context.Context) (absent []people.Person, _ error) {
	if r.project == nil || r.person.Can(people.DecideTasks) != nil { // the day is the project's
		return nil, nil
	}
	users, err := r.store.StoodInFor(ctx, r.person.ID, r.project.Today())
	for _, user := range users {
		absent = append(absent, people.Named(user.Name, user.Roles...))
	}
	return absent, err
}

// withAbsent makes a filter for the person's inbox select the tasks that they get as a stand-in too.
func (r *Reader) withAbsent(ctx context.Context, filter api.TaskFilter) (api.TaskFilter, error) {
	if filter.For == nil {
		return filter, nil
	}
	absent, err := r.absent(ctx)
	for _, other := range absent {
		filter.Absent = append(filter.Absent, api.Absent{Decider: other.Decider(), Hidden: r.project.reader(other).hidden})
	}
	return filter, err
}

// Capacity returns the person as one task sees them: in their own name, or as a stand-in. It is what Task.Admit takes.
func (r *Reader) Capacity(ctx context.Context, task wire.Task) (wire.Decider, error) {
	absent, err := r.absent(ctx)
	var seeing []wire.Decider
	for _, other := range absent {
		sees, err := r.isSeenBy(ctx, task.Run, other)
		if err != nil {
			return wire.Decider{}, err
		}
		if sees {
			seeing = append(seeing, other.Decider())
		}
	}
	return task.Capacity(r.person.Decider(), seeing...), err
}
