package store

import (
	"context"

	"github.com/bridle/bridle/internal/protocol/wire"
)

// Notes returns the notes under a key, or with none, all notes. The oldest come first.
func (s *Store) Notes(ctx context.Context, key string) (notes []wire.Note, err error) {
	err = s.read(ctx, func(t *tx) {
		if key == "" {
			notes = each(t, docColumn[wire.Note], `select doc from notes order by key, seq`)
		} else {
			notes = each(t, docColumn[wire.Note], `select doc from notes where key = $1 order by seq`, key)
		}
	})
	return notes, err
}

// HasNotes reports whether there are any under a key.
func (s *Store) HasNotes(ctx context.Context, key string) (has bool, err error) {
	err = s.read(ctx, func(t *tx) { has = t.finds(`select 1 from notes where key = $1 limit 1`, key) })
	return has, err
}

// Forget deletes the notes under a key, and reports whether there were any.
func (s *Store) Forget(ctx context.Context, key string) (found bool, err error) {
	err = s.write(ctx, func(t *tx) { found = t.exec(`delete from notes where key = $1`, key) })
	return found, err
}
