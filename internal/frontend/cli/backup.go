package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bridle/bridle/internal/storage/datadir"
	"github.com/bridle/bridle/internal/storage/store"
)

func (a *app) backupCommand() *cobra.Command {
	return &cobra.Command{
		Use: "backup FILE", Short: "Save the data folder as a .tar.gz, also while a worker is up", Args: takes(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error { return a.backup(cmd.Context(), args[0]) },
	}
}

func (a *app) backup(ctx context.Context, path string) error {
	s, err := a.site()
	if err != nil {
		return err
	}
	dir := datadir.Dir(a.dataPath(s))
	if absolute, _ := filepath.Abs(path); strings.HasPrefix(absolute, string(dir)+string(filepath.Separator)) {
		return fmt.Errorf("%s is inside the data folder; name a file outside it", path)
	} else if !dir.HasStore() {
		return fmt.Errorf("the data folder %s has no store; check its name, or back a cluster up with PostgreSQL's own tools", dir)
	}
	if retired, err := store.IsRetired(ctx, dir.File(datadir.StoreFile)); err != nil {
		return fmt.Errorf("back up %s: %w", dir, err)
	} else if retired {
		return fmt.Errorf("the data folder %s is retired, and its data is in PostgreSQL; back that up with PostgreSQL's own tools", dir)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return fmt.Errorf("cannot write %s: %w; name another file", path, errors.Unwrap(err))
	}
	if err := errors.Join(backUp(ctx, dir, file), file.Sync(), file.Close()); err != nil {
		return errors.Join(fmt.Errorf("back up %s: %w", dir, err), os.Remove(path))
	}
	a.say("Saved %s in %s.", dir, path)
	return nil
}

// backUp works beside the file, since the system's temporary folder may be small or open to others.
func backUp(ctx context.Context, dir datadir.Dir, file *os.File) error {
	scratch, err := os.MkdirTemp(filepath.Dir(file.Name()), ".backup-*")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	return dir.Backup(ctx, file, scratch)
}

func (a *app) restoreCommand() *cobra.Command {
	return &cobra.Command{
		Use: "restore FILE", Short: "Make the data folder from a backup", Args: takes(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			s, err := a.site()
			if err != nil {
				return err
			}
			file, err := os.Open(args[0])
			if err != nil {
				return fmt.Errorf("cannot read %s: %w", args[0], errors.Unwrap(err))
			}
			defer file.Close()
			if err := datadir.Restore(a.dataPath(s), file, func(draft datadir.Dir) error { return markRestored(cmd.Context(), draft) }); err != nil {
				return fmt.Errorf("%s was not restored: %w", args[0], err)
			}
			a.say("Restored %s. Before its runs go on or end, they find out what the targets hold.\n"+
				"Runs that began after the backup are not in it. `starter inbox` has a task about them.", a.dataPath(s))
			return nil
		},
	}
}

func markRestored(ctx context.Context, dir datadir.Dir) error {
	db, err := store.Open(ctx, dir.File(datadir.StoreFile))
	if err != nil {
		return err
	}
	return errors.Join(store.New(db).MarkRestored(ctx), db.Close())
}
