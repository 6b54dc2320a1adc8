package cli

import (
	"cmp"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/bridle/bridle/definitions"
	"github.com/bridle/bridle/internal/service/scaffold"
)

func (a *app) initCommand() *cobra.Command {
	return &cobra.Command{
		Use: "init [DIR]", Short: "Copy out the built-in project, with sample invoices", Args: takes(0, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			dir := cmp.Or(append(args, a.projectFlag, ".")...)
			if err := scaffold.Init(dir, definitions.BuiltIn()); err != nil {
				return err
			}
			a.emit(struct {
				Project string `json:"project"`
			}{dir}, func() string {
				return fmt.Sprintf("Made a project. To try it:\n\n    %s --project %s run invoice-check %s", program(), word(dir), word(filepath.Join(dir, "samples")))
			})
			return nil
		},
	}
}
