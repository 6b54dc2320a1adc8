package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"

	"github.com/bridle/bridle/internal/storage/sqlitefile"
)

//go:embed migrations
var migrations embed.FS

// postgresConnections is the most that one process opens.
const postgresConnections = 10

const versionsTable = "bridle_versions"

// IsPostgres reports whether a store's address is a server's rather than a file's.
func IsPostgres(address string) bool {
	return strings.HasPrefix(address, "postgres://") || strings.HasPrefix(address, "postgresql://")
}

// Open opens or creates a store, and brings its tables up to date. The address is postgres://…, or the path of an SQLite file.
func Open(ctx context.Context, address string) (*sql.DB, error) {
	db, err := OpenForTransfer(ctx, address)
	if err != nil {
		return nil, err
	}
	if err := checkInUse(ctx, db); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// OpenForTransfer is Open, also for a store that is retired or is still being filled.
func OpenForTransfer(ctx context.Context, address string) (*sql.DB, error) {
	if IsPostgres(address) {
		return openPostgres(ctx, address)
	}
	db := sqlitefile.Open(address, "busy_timeout(10000)", "journal_mode(wal)", "synchronous(full)", "secure_delete(on)", "wal_autocheckpoint(4000)")
	// SQLite has one writer. Queueing here is fair; its own busy handler sleeps.
	db.SetMaxOpenConns(1)
	return migrated(ctx, db, address, goose.DialectSQLite3, "sqlite")
}

func openPostgres(ctx context.Context, address string) (*sql.DB, error) {
	config, err := pgx.ParseConfig(address)
	if err != nil { // which may quote the password
		return nil, errors.New("the store's address is not like postgres://USER@HOST/DATABASE; escape special characters in it, or set PGPASSWORD")
	}
	// A scan of a small table would collide with every write to it.
	const settings = "set enable_seqscan = off; set jit = off"
	db := stdlib.OpenDB(*config, stdlib.OptionAfterConnect(func(ctx context.Context, conn *pgx.Conn) error {
		_, err := conn.Exec(ctx, settings)
		return err
	}))
	db.SetMaxOpenConns(postgresConnections)
	db.SetMaxIdleConns(postgresConnections)

	oneAtATime, _ := lock.NewPostgresSessionLocker(lock.WithLockTimeout(1, 600)) // the options are valid
	return migrated(ctx, db, config.Database+" at "+config.Host, goose.DialectPostgres, "postgres", goose.WithSessionLocker(oneAtATime))
}

func migrated(ctx context.Context, db *sql.DB, name string, dialect goose.Dialect, folder string, options ...goose.ProviderOption) (*sql.DB, error) {
	scripts, _ := fs.Sub(migrations, "migrations/"+folder)
	provider, err := goose.NewProvider(dialect, db, scripts, append(options, goose.WithTableName(versionsTable))...)
	if err == nil {
		err = migrate(ctx, provider)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("cannot use the store %s: %w", name, err), db.Close())
	}
	return db, nil
}

func migrate(ctx context.Context, provider *goose.Provider) error {
	stored, err := provider.GetDBVersion(ctx)
	if err != nil {
		return err
	}
	if known := int64(len(provider.ListSources())); stored > known {
		return fmt.Errorf("a newer Bridle has given it format %d, and this build reads up to %d; upgrade Bridle", stored, known)
	}
	_, err = provider.Up(ctx)
	return err
}

// SetClock stops the store's clock at a time, for tests that skip it.
func (s *Store) SetClock(ctx context.Context, at time.Time) error {
	return s.write(ctx, func(t *tx) {
		t.exec(`drop view clock`)
		t.exec(fmt.Sprintf(`create view clock as select cast(%d as bigint) as now`, millis(at)))
	})
}
