// Package transfer takes a data folder's store and databases to PostgreSQL.
//
// The folder counts until its store is retired, and PostgreSQL from then on. Before that moment a transfer
// copies everything anew each time that it is run. After it, only the claims are left to finish.
package transfer

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/storage/datadir"
	"github.com/bridle/bridle/internal/storage/pgcopy"
	"github.com/bridle/bridle/internal/storage/store"
	"github.com/bridle/bridle/internal/tools"
	"github.com/bridle/bridle/internal/tools/sqltool"
)

// A Transfer is that of a data folder which the caller holds.
type Transfer struct {
	store.Transfer
	db       *sql.DB
	database *url.URL
	// targets are by connection. That of the store has no name.
	targets map[string]*pgcopy.Target
	sources map[string]*sqltool.Connection
}

// Begin claims the database, and in it a schema for each connection that goes along. Those that are named in leave do not.
func Begin(ctx context.Context, project *plan.Project, folders tools.Folders, database string, leave []string) (*Transfer, error) {
	address, err := url.Parse(database)
	if err != nil {
		return nil, errors.New("the database's address is not like postgres://USER@HOST/DATABASE; escape special characters in it, or set PGPASSWORD")
	}
	db, err := store.OpenForTransfer(ctx, datadir.Dir(folders.Data).File(datadir.StoreFile))
	if err != nil {
		return nil, err
	}
	t := &Transfer{db: db, database: address, targets: map[string]*pgcopy.Target{}, sources: map[string]*sqltool.Connection{}}
	t.Transfer, err = store.New(db).BeginTransfer(ctx)
	if err == nil && !t.IsRetired() {
		err = t.choose(project, folders, leave)
	}
	if err == nil {
		err = t.claim(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, t.Close())
	}
	return t, nil
}

// IsRetired reports whether the folder has been given up.
func (t *Transfer) IsRetired() bool { return t.To != "" }

func (t *Transfer) choose(project *plan.Project, folders tools.Folders, leave []string) error {
	for _, name := range leave {
		if project.Connections[name] == nil {
			return fmt.Errorf("there is no connection %q to leave; the project has %s", name, value.Choices(value.Keys(project.Connections)))
		}
	}
	for _, name := range InFolder(project, folders) {
		if source := sqltool.New(name, project.Connections[name].SQL, folders); source.SuitsPostgres() && !slices.Contains(leave, name) {
			t.Connections, t.sources[name] = append(t.Connections, name), source
		}
	}
	return nil
}

// InFolder lists the connections whose databases are in the data folder.
func InFolder(project *plan.Project, folders tools.Folders) []string {
	return slices.DeleteFunc(value.Keys(project.Connections), func(name string) bool {
		path, isFile := fileOf(project, folders, name)
		inside, err := filepath.Rel(folders.Data, path)
		return !isFile || err != nil || !filepath.IsLocal(inside)
	})
}

func fileOf(project *plan.Project, folders tools.Folders, name string) (path string, isFile bool) {
	connection := project.Connections[name]
	if connection == nil || connection.SQL == nil {
		return "", false
	}
	return sqltool.New(name, connection.SQL, folders).File()
}

func (t *Transfer) claim(ctx context.Context) error {
	if t.IsRetired() && t.To != t.name() {
		return fmt.Errorf("this data folder has been transferred to the database %s already; give that one", t.To)
	}
	for _, name := range append([]string{""}, t.Connections...) {
		target, err := pgcopy.Claim(ctx, t.Address(name).String(), name, t.ID)
		if err != nil {
			return err
		}
		t.targets[name] = target
	}
	return nil
}

func (t *Transfer) name() string { return t.database.Host + t.database.Path }

// Address returns where a connection's database goes, or without a name the store.
func (t *Transfer) Address(connection string) *url.URL {
	address, query := *t.database, t.database.Query()
	if connection != "" {
		query.Set("search_path", connection)
		address.RawQuery = query.Encode()
	}
	return &address
}

// Complete needs all runs parked, and no worker on the folder.
func (t *Transfer) Complete(ctx context.Context) error {
	if !t.IsRetired() {
		if err := t.copy(ctx); err != nil {
			return fmt.Errorf("nothing was transferred, and the data folder can be used as before: %w", err)
		}
	}
	for _, name := range append(slices.Clone(t.Connections), "") { // Workers look at the store's claim.
		if err := t.targets[name].Finish(ctx); err != nil {
			return fmt.Errorf("the data folder is retired, but the transfer is not finished; run the command again: %w", err)
		}
	}
	return nil
}

func (t *Transfer) copy(ctx context.Context) error {
	for _, name := range t.Connections {
		if err := t.sources[name].CopyTo(ctx, t.targets[name], t.Address(name).String()); err != nil {
			return fmt.Errorf("connection %s: %w; mend that, or keep it with --leave %[1]s", name, err)
		}
	}
	there, err := store.OpenForTransfer(ctx, t.database.String()) // which makes the tables
	if err != nil {
		return err
	}
	retired := t.Transfer
	retired.To = t.name()
	return errors.Join(there.Close(), store.New(t.db).Retire(ctx, retired, t.targets[""]))
}

// Close leaves the transfer where it stands.
func (t *Transfer) Close() error {
	err := t.db.Close()
	for _, target := range t.targets {
		err = errors.Join(err, target.Close())
	}
	for _, source := range t.sources {
		err = errors.Join(err, source.Close())
	}
	return err
}

// CheckConnections fails if a project would go on with a file whose contents have been transferred, or would make a new one.
func CheckConnections(ctx context.Context, s *store.Store, project *plan.Project, folders tools.Folders) error {
	transfer, err := s.Transfer(ctx)
	for _, name := range transfer.Connections {
		if _, isFile := fileOf(project, folders, name); isFile {
			return fmt.Errorf("connection %s has been transferred to PostgreSQL, but its url still names a file; give it the store's address with search_path=%[1]s", name)
		}
	}
	return err
}
