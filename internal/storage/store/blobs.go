package store

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/codec"
	"github.com/bridle/bridle/internal/protocol/wire"
)

const (
	dayMillis = `86400000`
	today     = now + ` / ` + dayMillis
)

// PutBlob stores a payload or a transcript under its SHA-256, and returns that.
func (s *Store) PutBlob(ctx context.Context, data []byte) (hash string, err error) {
	err = s.write(ctx, func(t *tx) { hash = t.putBlob(data, today) })
	return hash, err
}

// PutFile is PutBlob for what Prune must leave.
func (s *Store) PutFile(ctx context.Context, data []byte) (hash string, err error) {
	err = s.write(ctx, func(t *tx) { hash = t.putFile(data) })
	return hash, err
}

func (t *tx) putFile(data []byte) string { return t.putBlob(data, `null`) }

func (t *tx) putBlob(data []byte, usedOn string) string {
	hash := fmt.Sprintf("%x", sha256.Sum256(data))
	var packed bool
	if t.finds(`select 1 from blobs where hash = $1`, hash) || data == nil {
		data = []byte{}
	} else {
		data, packed = codec.Pack(data)
	}
	t.exec(`insert into blobs (hash, used_on, data, packed) values ($1, `+usedOn+`, $2, $3)
		on conflict (hash) do update set used_on = excluded.used_on, given_again_at = `+now+` where excluded.used_on is null or blobs.used_on <> excluded.used_on`, hash, data, packed)
	return hash
}

type storedBlob struct {
	data   []byte
	packed bool
}

func blobColumns(b *storedBlob) []any { return []any{&b.data, &b.packed} }

func (b storedBlob) content() ([]byte, error) {
	if b.packed {
		return codec.Unpack(b.data)
	}
	return b.data, nil
}

// Prune deletes the payloads and transcripts that were last stored longer ago than keep.
// A run stores all that it names, so those since the oldest unfinished run began are safe to stay.
func (s *Store) Prune(ctx context.Context, keep time.Duration) (err error) {
	for more := true; more && err == nil; {
		err = s.write(ctx, func(t *tx) {
			more = t.exec(`delete from blobs where hash in (select hash from blobs where used_on < (`+now+` - $1) / `+dayMillis+`
				and used_on < (select coalesce(min(started_at), `+now+`) from runs where status = 'running') / `+dayMillis+` - 1 limit 500)`, keep.Milliseconds())
		})
	}
	return err
}

// Blob returns what PutBlob stored.
func (s *Store) Blob(ctx context.Context, hash string) ([]byte, error) {
	var found []storedBlob
	if err := s.read(ctx, func(t *tx) { found = each(t, blobColumns, `select data, packed from blobs where hash = $1`, hash) }); err != nil {
		return nil, err
	} else if len(found) == 0 {
		return nil, fmt.Errorf("blob %q: %w", hash, ErrNotFound)
	}
	return found[0].content()
}

// TranscriptParts returns a transcript from its beginning.
func (s *Store) TranscriptParts(ctx context.Context, last string) (parts []wire.TranscriptPart, _ error) {
	for hash := last; hash != "" || len(parts) == 0; hash = parts[len(parts)-1].After {
		data, err := s.Blob(ctx, hash)
		if err != nil {
			return nil, err
		}
		var part wire.TranscriptPart
		if err := value.Unmarshal(data, &part); err != nil {
			return nil, fmt.Errorf("a transcript in blob %q: %w", hash, ErrNotFound)
		}
		parts = append(parts, part)
	}
	slices.Reverse(parts)
	return parts, nil
}
