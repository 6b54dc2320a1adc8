package engine

import (
	"context"
	"slices"

	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/service/people"
	"github.com/bridle/bridle/internal/storage/store"
)

// IsConcerned reports whether the person should get a mail about an alert. They get none about a run that they do not see.
func (r *Reader) IsConcerned(ctx context.Context, alert store.Alert) (bool, error) {
	if alert.Run != nil {
		s, err := r.sightOf(ctx, alert.Run.ID)
		return !s.hidden && r.person.Can(people.OperateRuns) == nil, err
	}
	if s, err := r.sightOf(ctx, alert.Task.Run); err != nil || s.hidden {
		return false, err
	}
	isAmong := func(name string) bool {
		return slices.ContainsFunc(alert.To, func(to string) bool { return wire.PersonIDOf(to) == wire.PersonIDOf(name) })
	}
	way, err := r.Capacity(ctx, *alert.Task)
	canDecide := alert.Task.Admit(way, true) == nil
	switch alert.Occasion {
	case store.Unattended:
		return r.person.Can(people.OperateRuns) == nil, err
	case string(api.Asked), string(api.Replied):
		return isAmong(r.person.Name), err
	case string(api.Forwarded):
		if err != nil || !canDecide || !isAmong(alert.Task.ForwardedTo) { // it may have gone on since
			return false, err
		}
		absent, err := r.absent(ctx)
		standsIn := alert.Task.TakesStandIns() && slices.ContainsFunc(absent, func(other people.Person) bool { return isAmong(other.Name) })
		return standsIn || isAmong(r.person.Name), err
	default:
		return canDecide, err
	}
}
