package store

import (
	"context"
	"maps"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

func (t *tx) putCheckpoints(p wire.Progress) {
	if len(p.Checkpoints) > 0 {
		t.exec(`insert into checkpoints (run, leg, part, doc) values ($1, $2, $3, $4) on conflict (run, leg, part) do update set doc = $4`,
			p.Run, p.Leg, p.Part.Name, value.JSON(p.Checkpoints))
	}
}

func (t *tx) dropCheckpoints(run string) { t.exec(`delete from checkpoints where run = $1`, run) }

// Checkpoints returns those of the parts of a run's attempt that are over. It is whole if the root is among them.
func (s *Store) Checkpoints(ctx context.Context, id string) (all wire.Checkpoints, whole bool, err error) {
	type ofPart struct {
		name string
		wire.Checkpoints
	}
	all = wire.Checkpoints{}
	err = s.read(ctx, func(t *tx) {
		columns := func(p *ofPart) []any { return []any{&p.name, doc{&p.Checkpoints}} }
		for _, part := range each(t, columns, `select part, doc from checkpoints where run = $1 order by leg, part`, id) {
			maps.Copy(all, part.Checkpoints)
			whole = whole || part.name == ""
		}
	})
	return all, whole, err
}
