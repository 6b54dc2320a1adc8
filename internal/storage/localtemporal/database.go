package localtemporal

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"go.temporal.io/sdk/client"
	"go.temporal.io/server/common/config"
	sqliteplugin "go.temporal.io/server/common/persistence/sql/sqlplugin/sqlite"
	"go.temporal.io/server/schema/sqlite"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/storage/datadir"
)

const (
	// versionFile names the schema of datadir.TemporalFile, which Temporal does not record for SQLite.
	versionFile = "temporal.version"
	version     = sqlite.Version + "/" + sqlite.VisibilityVersion
	// retention is how long Temporal keeps the history of a run that has ended.
	retention = 30 * 24 * time.Hour
)

func database(path, journal, synchronous string) *config.SQL {
	return &config.SQL{
		PluginName:   sqliteplugin.PluginName,
		DatabaseName: (&url.URL{Path: path}).EscapedPath(),
		ConnectAttributes: map[string]string{
			"mode": "rwc", "journal_mode": journal, "synchronous": synchronous, "busy_timeout": "10000", "secure_delete": "on",
			// A longer log is folded in less often, and a page that has changed many times is written once.
			"wal_autocheckpoint": "4000",
		},
	}
}

// prepare creates the database, or makes sure that this build can read it.
func prepare(dir string) (*config.SQL, error) {
	path := filepath.Join(dir, datadir.TemporalFile)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		if err := create(dir, path); err != nil {
			return nil, fmt.Errorf("create %s: %w", path, err)
		}
	}
	stored, err := os.ReadFile(filepath.Join(dir, versionFile))
	if err != nil {
		return nil, fmt.Errorf("%w; restore it together with %s", err, datadir.TemporalFile)
	}
	if stored := strings.TrimSpace(string(stored)); stored != version {
		return nil, fmt.Errorf("%s has Temporal's schema %s, and this build reads %s; run `starter transfer --in-place` with the release of Bridle that wrote it", path, stored, version)
	}
	return database(path, "wal", "full"), tidy(context.Background(), path)
}

// create builds the database aside, so that it appears whole or not at all.
func create(dir, path string) error {
	draft, err := os.CreateTemp(dir, datadir.TemporalFile+".*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	defer draft.Close()

	namespace, err := sqlite.NewNamespaceConfig(clusterName, client.DefaultNamespace, false, wire.SearchAttributes())
	if err != nil {
		return err
	}
	namespace.Detail.Config.Retention = durationpb.New(retention)
	unsynced := database(draft.Name(), "memory", "off")
	if err := sqlite.SetupSchema(unsynced); err != nil {
		return err
	}
	if err := errors.Join(sqlite.CreateNamespaces(unsynced, namespace), draft.Sync(), writeVersion(dir)); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}

func writeVersion(dir string) error {
	file, err := os.Create(filepath.Join(dir, versionFile))
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(file, version)
	return errors.Join(err, file.Sync(), file.Close())
}
