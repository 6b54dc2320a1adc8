package store

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/bridle/bridle/internal/value"
	"github.com/bridle/bridle/internal/wire"
)

// PutBlob stores data under its SHA-256, and returns that.
func (s *Store) PutBlob(ctx context.Context, data []byte) (hash string, err error) {
	err = s.write(ctx, func(t *tx) { hash = t.putBlob(data) })
	return hash, err
}

func (t *tx) putBlob(data []byte) string {
	hash := fmt.Sprintf("%x", sha256.Sum256(data))
	t.exec(`insert into blobs (hash, data) values ($1, coalesce($2, x'')) on conflict do nothing`, hash, data)
	return hash
}

// Blob returns what PutBlob stored.
func (s *Store) Blob(ctx context.Context, hash string) (data []byte, err error) {
	err = s.read(ctx, func(t *tx) {
		if found := each(t, column[[]byte], `select data from blobs where hash = $1`, hash); len(found) > 0 {
			data = found[0]
		} else if t.err == nil {
			t.err = fmt.Errorf("blob %q: %w", hash, ErrNotFound)
		}
	})
	return data, err
}

// Passages returns a transcript from its beginning.
func (s *Store) Passages(ctx context.Context, last string) (passages []wire.Passage, _ error) {
	for hash := last; hash != "" || len(passages) == 0; hash = passages[len(passages)-1].After {
		var passage wire.Passage
		data, err := s.Blob(ctx, hash)
		if err == nil {
			err = value.Unmarshal(data, &passage)
		}
		if err != nil {
			return nil, err
		}
		passages = append(passages, passage)
	}
	slices.Reverse(passages)
	return passages, nil
}
