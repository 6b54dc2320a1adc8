package codec

import (
	"context"
	"fmt"
	"reflect"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/bridle/bridle/internal/language/value"
)

const (
	// sharedKey marks a payload that lacks a part, which is in the blob that it names.
	sharedKey = "bridle-shared"
	// leastShared is the size under which a blob of its own would cost more than it saves.
	leastShared = 1 << 10
	// A part is remembered briefly, since it may be large and since storing it again keeps it from the retention.
	rememberedFor, mostRemembered = 10 * time.Second, 256
)

// A Sharer is a payload with a part that many others have too, such as a run's plan. That part is
// stored once, and encoded and decoded once for all who want it at about the same time. It must never be changed.
type Sharer interface {
	// Split returns the payload without the part, and a pointer to the part.
	Split() (rest, part any)
}

// A joiner is a pointer to a Sharer.
type joiner interface {
	// Join undoes Split. It calls load with the address of the field that points to the part.
	Join(load func(field any) error) error
}

// sharedParts knows the latest parts by their address and by their hash.
type sharedParts struct {
	hashes *lru.Cache[any, string]
	parts  *lru.Cache[typedHash, any]
}

type typedHash struct {
	of   reflect.Type
	hash string
}

func newSharedParts() sharedParts {
	hashes, _ := lru.New[any, string](mostRemembered) // The size is valid.
	parts, _ := lru.New[typedHash, any](mostRemembered)
	return sharedParts{hashes, parts}
}

func remember[K comparable, V any](cache *lru.Cache[K, V], key K, v V) {
	cache.Add(key, v)
	time.AfterFunc(rememberedFor, func() { cache.Remove(key) })
}

// store returns no hash for a part that is small.
func (s sharedParts) store(blobs Blobs, part any) (hash string, _ error) {
	if hash, known := s.hashes.Get(part); known {
		return hash, nil
	}
	data, err := value.Marshal(part)
	if err != nil || len(data) < leastShared {
		return "", err
	}
	hash, err = blobs.PutBlob(context.Background(), data)
	if err != nil {
		return "", fmt.Errorf("store the shared part of a payload: %w", err)
	}
	remember(s.hashes, part, hash)
	return hash, nil
}

// load sets the field at the address.
func (s sharedParts) load(blobs Blobs, hash string, address any) error {
	field := reflect.ValueOf(address).Elem()
	key := typedHash{field.Type(), hash}
	if part, known := s.parts.Get(key); known {
		field.Set(reflect.ValueOf(part))
		return nil
	}
	data, err := blobs.Blob(context.Background(), hash)
	if err != nil {
		return fmt.Errorf("load the shared part of a payload: %w", err)
	}
	if err := value.Unmarshal(data, address); err != nil {
		return err
	}
	remember(s.parts, key, field.Interface())
	return nil
}
