package store

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
)

// PutBlob stores data under its SHA-256, and returns that.
func (s *Store) PutBlob(ctx context.Context, data []byte) (string, error) {
	sum := sha256.Sum256(data)
	hash := hex.EncodeToString(sum[:])
	return hash, s.write(ctx, func(t *tx) {
		t.exec(`insert into blobs (hash, data) values ($1, coalesce($2, x'')) on conflict do nothing`, hash, data)
	})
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
