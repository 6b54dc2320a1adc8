package activities

import (
	"context"
	"database/sql"

	"go.temporal.io/sdk/converter"

	"github.com/bridle/bridle/internal/protocol/codec"
	"github.com/bridle/bridle/internal/storage/store"
)

// OpenStore opens or creates Bridle's own database, and brings its tables up to date.
// The address is postgres://…, or the path of an SQLite file.
func OpenStore(ctx context.Context, address string) (*sql.DB, error) { return store.Open(ctx, address) }

// DataConverter is for the client of a worker that Bridle is registered on. It keeps Bridle's
// numbers exact and its large payloads in the store, and treats yours as Temporal's default does.
func DataConverter(db *sql.DB) converter.DataConverter {
	return codec.GuestConverter(lasting{store.New(db)})
}

// lasting keeps payloads from the project's retention, since the store cannot tell when a hand-written workflow has ended.
type lasting struct{ *store.Store }

func (l lasting) PutBlob(ctx context.Context, data []byte) (string, error) {
	return l.PutFile(ctx, data)
}
