package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/bridle/bridle/internal/frontend/web"
	"github.com/bridle/bridle/internal/language/value"
)

// fetched is a file that was saved.
type fetched struct {
	value.File
	Path string `json:"path"`
}

func (a *app) fetchCommand() *cobra.Command {
	var dir string
	cmd := &cobra.Command{
		Use: "fetch RUN", Short: "Save the files that a run was given or has made", Args: takes(1, 1),
		RunE: a.withClient(toLook, func(ctx context.Context, client web.Client, args []string) error {
			run, err := client.Follow(ctx, args[0], 0)
			if err != nil {
				return err
			}
			if run.Erased {
				return fmt.Errorf("the retention has erased run %s with its files", run.ID)
			}
			files := value.FilesIn([]any{run.Input, run.Result})
			if len(files) == 0 {
				return fmt.Errorf("run %s has no file in its input or result", run.ID)
			}
			for _, file := range files {
				content, err := client.Download(ctx, file)
				path := filepath.Join(dir, filepath.Base(file.Name))
				if err == nil {
					err = save(path, content, "name another folder with --to")
				}
				if err != nil {
					return err
				}
				a.emit(fetched{file, path}, func() string { return path })
			}
			return nil
		}),
	}
	cmd.Flags().StringVar(&dir, "to", ".", "the folder to save them in")
	return cmd
}

// save replaces nothing.
func save(path string, content []byte, wayOut string) error {
	switch there, err := os.ReadFile(path); {
	case errors.Is(err, fs.ErrNotExist):
		return errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, content, 0o644))
	case err == nil && !bytes.Equal(there, content):
		return fmt.Errorf("another file is at %s; %s", path, wayOut)
	default:
		return err
	}
}
