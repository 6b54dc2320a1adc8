package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"

	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/contrib/envconfig"
	"go.temporal.io/sdk/log"

	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/service/engine"
	"github.com/bridle/bridle/internal/storage/datadir"
	"github.com/bridle/bridle/internal/storage/store"
)

// A backend is where an engine keeps its store and its runs.
type backend struct {
	engine.Home
	// temporal has no address if the server is to be the embedded one.
	temporal client.Options
}

// chooseBackend decides between a cluster and the embedded server, for which it takes the data folder.
// A folder serves only one of them, since each has its own ledger.
func (a *app) chooseBackend(ctx context.Context, s site, o workerOptions) (v *backend, retract func(), err error) {
	v = &backend{Home: engine.Home{Database: cmp.Or(o.database, os.Getenv("BRIDLE_DATABASE"))}}
	v.Dir, err = a.dataDir(s)
	if err != nil {
		return nil, nil, err
	}
	if v.Database != "" || o.temporal != "" {
		return v, func() {}, v.join(ctx, o.temporal)
	}
	hold, err := a.hold(ctx, v.Dir, workerPatience)
	switch other, _ := v.Dir.Worker(); {
	case hold != nil || err != nil:
		return v, func() { hold.Retract() }, err
	case other.Cluster:
		return nil, nil, fmt.Errorf("the data folder %s is that of a cluster's workers; give --temporal and --database, or name another folder with --data", v.Dir)
	default:
		return nil, nil, fmt.Errorf("the data folder %s is locked by the worker at %s (process %d); stop that one, or name another folder with --data", v.Dir, other.URL, other.PID)
	}
}

func (v *backend) join(ctx context.Context, address string) error {
	if err := v.configure(address); err != nil || !v.Dir.HasStore() {
		return err
	}
	if retired, err := store.IsRetired(ctx, v.Dir.File(datadir.StoreFile)); err != nil || retired {
		return err
	}
	return fmt.Errorf("the data folder %s has runs and a ledger of its own, which a cluster would not know; take them along with `starter transfer`, or name another folder with --data", v.Dir)
}

// hasRuns fails unless the cluster answers and has the namespace.
func (v *backend) hasRuns(ctx context.Context) (bool, error) {
	var runs *workflowservice.CountWorkflowExecutionsResponse
	options := v.temporal
	options.Logger = log.NewStructuredLogger(slog.New(slog.DiscardHandler))
	temporal, err := client.DialContext(ctx, options)
	if err == nil {
		defer temporal.Close()
		runs, err = temporal.CountWorkflow(ctx, &workflowservice.CountWorkflowExecutionsRequest{Query: fmt.Sprintf("WorkflowType = '%s'", wire.RunWorkflow)})
	}
	if err != nil {
		return false, fmt.Errorf("cannot use Temporal at %s: %w", options.HostPort, err)
	}
	return runs.GetCount() > 0, nil
}

func (v *backend) configure(address string) (err error) {
	v.temporal, err = envconfig.LoadDefaultClientOptions()
	if err != nil {
		return fmt.Errorf("cannot use Temporal's configuration (TEMPORAL_… or its temporal.toml): %w", err)
	}
	v.temporal.HostPort = cmp.Or(address, v.temporal.HostPort)
	switch {
	case !store.IsPostgres(v.Database):
		return errors.New("a cluster's workers share one ledger; give --database postgres://USER@HOST/DATABASE")
	case v.temporal.HostPort == "":
		return errors.New("--database is for the workers of a cluster; also give --temporal HOST:PORT, or set TEMPORAL_ADDRESS")
	default:
		return nil
	}
}
