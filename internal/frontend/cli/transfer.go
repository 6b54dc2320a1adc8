package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/bridle/bridle/definitions"
	"github.com/bridle/bridle/internal/language/compiler"
	"github.com/bridle/bridle/internal/service/engine"
	"github.com/bridle/bridle/internal/service/transfer"
	"github.com/bridle/bridle/internal/storage/datadir"
	"github.com/bridle/bridle/internal/tools"
)

type transferOptions struct {
	temporal, database string
	leave              []string
	inPlace            bool
}

func (a *app) transferCommand() *cobra.Command {
	var o transferOptions
	cmd := &cobra.Command{
		Use: "transfer", Short: "Take the data folder's runs, ledger and books to PostgreSQL and a Temporal cluster", Args: takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error { return a.transfer(cmd.Context(), o) },
	}
	cmd.Flags().StringVar(&o.temporal, "temporal", "", "HOST:PORT of the cluster (default: that of Temporal's own configuration)")
	cmd.Flags().StringVar(&o.database, "database", "", "postgres://… of an empty database (default: BRIDLE_DATABASE)")
	cmd.Flags().StringArrayVar(&o.leave, "leave", nil, "a connection whose database stays in the data folder")
	cmd.Flags().BoolVar(&o.inPlace, "in-place", false, "stay in the data folder, and give up only the embedded server's database")
	cmd.MarkFlagsMutuallyExclusive("in-place", "temporal")
	cmd.MarkFlagsMutuallyExclusive("in-place", "database")
	cmd.MarkFlagsMutuallyExclusive("in-place", "leave")
	return cmd
}

func (a *app) transfer(ctx context.Context, o transferOptions) error {
	s, err := a.site()
	if err != nil {
		return err
	}
	dir := datadir.Dir(a.dataPath(s))
	if !dir.HasStore() {
		return fmt.Errorf("the data folder %s has no store, so there is nothing to transfer; check its name", dir)
	}
	hold, err := a.hold(ctx, dir, starterPatience)
	switch worker, _ := dir.Worker(); {
	case err != nil:
		return err
	case worker.Cluster:
		return fmt.Errorf("the data folder %s is that of a cluster's workers already", dir)
	case hold == nil:
		return fmt.Errorf("the worker at %s (process %d) has the data folder; stop it first", worker.URL, worker.PID)
	case o.inPlace:
		return a.transferInPlace(ctx, s, dir)
	default:
		return a.transferToCluster(ctx, s, dir, o)
	}
}

func (a *app) transferInPlace(ctx context.Context, s site, dir datadir.Dir) error {
	if err := a.parkAll(ctx, s, dir); err != nil {
		return err
	}
	if err := engine.GiveUpTemporal(ctx, dir); err != nil {
		return err
	}
	a.say("The embedded server's database is gone. The next worker, of this release or a later one, makes a new one and takes up the runs.")
	return nil
}

func (a *app) transferToCluster(ctx context.Context, s site, dir datadir.Dir, o transferOptions) error {
	cluster := &backend{Home: engine.Home{Dir: dir, Database: cmp.Or(o.database, os.Getenv("BRIDLE_DATABASE"))}}
	if err := cluster.configure(o.temporal); err != nil {
		return err
	}
	inUse, err := cluster.hasRuns(ctx)
	if err != nil {
		return err
	}
	loaded, err := a.mustLoad(s, definitions.Load)
	if err != nil {
		return err
	}
	project, folders := compiler.ProjectOf(loaded), tools.Folders{Project: s.dir, Data: string(dir)}
	t, err := transfer.Begin(ctx, project, folders, cluster.Database, o.leave)
	if err != nil {
		return err
	}
	a.atExit(t.Close)
	if !t.IsRetired() {
		if inUse { // One with the id of a parked run would be taken for its next leg.
			return fmt.Errorf("the namespace at %s already has runs of another store; give an empty one", cluster.temporal.HostPort)
		}
		if err := a.parkAll(ctx, s, dir); err != nil {
			return err
		}
	}
	a.say("Copying the data.")
	if err := t.Complete(ctx); err != nil {
		return err
	}
	a.say("The data folder is retired.")
	records, err := engine.Open(ctx, cluster.Home)
	if err != nil {
		return err
	}
	a.atExit(records.Close)
	runs, err := records.Unpark(ctx, cluster.temporal, a.quietLog())
	if err != nil {
		return fmt.Errorf("the data is transferred, and the cluster's workers will take up the runs, but they could not be handed over now: %w", err)
	}
	a.say("Runs that wait in the cluster: %d.", runs)
	for _, name := range transfer.InFolder(project, folders) {
		if slices.Contains(t.Connections, name) {
			a.say("Set the url of connection %s to %s", name, t.Address(name).Redacted())
		} else {
			a.say("The database of connection %s stays in the data folder, which all workers must see.", name)
		}
	}
	a.say("Then start workers with the same --temporal and --database.")
	return nil
}

// parkAll hosts the engine for as long as it takes.
func (a *app) parkAll(ctx context.Context, s site, dir datadir.Dir) error {
	defer a.cleanUpTo(len(a.cleanups))
	e, err := a.openEngine(ctx, s, &backend{Home: engine.Home{Dir: dir}}, toPark, a.quietLog())
	if err != nil {
		return err
	}
	a.say("Parking the open runs.")
	if err := e.Runner.Park(ctx, local()); err != nil {
		return fmt.Errorf("nothing was transferred, and the next worker goes on with all runs:\n%w", err)
	}
	return nil
}
