package cli

import (
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bridle/bridle/definitions"
	"github.com/bridle/bridle/internal/service/openapi"
)

func (a *app) toolsImportCommand() *cobra.Command {
	var options openapi.Options
	var force bool
	cmd := &cobra.Command{
		Use: "import FILE --connection NAME", Short: "Write tools/NAME.yaml from an API's description in OpenAPI 3 or Swagger 2", Args: takes(1, 1),
		RunE: func(_ *cobra.Command, args []string) error { return a.importTools(args[0], options, force) },
	}
	cmd.Flags().StringVar(&options.Connection, "connection", "", "the `NAME` of the connection, which is added if the project lacks it")
	cmd.Flags().StringSliceVar(&options.Only, "only", nil, "only operations whose name, id, tag or path fits this `PATTERN`, such as 'user*'")
	cmd.Flags().BoolVar(&force, "force", false, "replace the file even if it was edited")
	return cmd
}

type importResult struct {
	Files           []string `json:"files"`
	ConnectionAdded bool     `json:"connection_added"`
	*openapi.Import
}

var connectionName = regexp.MustCompile(`^[A-Za-z][\w-]{0,29}$`)

func (a *app) importTools(file string, options openapi.Options, force bool) error {
	s, err := a.site()
	switch {
	case err != nil:
		return err
	case !connectionName.MatchString(options.Connection):
		return fmt.Errorf("give --connection a name of up to 30 letters, digits, dashes and underscores, such as erp; it has %q", options.Connection)
	case s.builtIn:
		return fmt.Errorf("there is no %s here; make a project with `starter init DIR`, or name yours with --project", definitions.ProjectFile)
	}
	project, err := s.loadConnections()
	if err != nil {
		return err
	}
	connection := project.Connections[options.Connection]
	if connection != nil && connection.HTTP == nil {
		return fmt.Errorf("connection %s is not a web API; choose another name", options.Connection)
	}
	imported, err := convertDescription(file, options)
	if err != nil {
		return fmt.Errorf("cannot import %s: %w", file, err)
	}
	result := importResult{Import: imported}
	result.Files, err = imported.Save(s.dir, options.Connection, force)
	if err == nil && connection == nil {
		result.ConnectionAdded, err = imported.AddConnection(s.dir)
	}
	if err != nil {
		return err
	}
	a.emit(result, result.text)
	if connection == nil && !result.ConnectionAdded {
		a.say("Add this under connections in %s:\n\n%s", definitions.ProjectFile, imported.Connection)
	}
	return nil
}

func convertDescription(file string, options openapi.Options) (*openapi.Import, error) {
	if info, err := os.Stat(file); err == nil && info.Size() > openapi.MaxSize {
		return nil, fmt.Errorf("it is over %d MB; take a version that keeps its $ref", openapi.MaxSize>>20)
	}
	content, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	return openapi.Convert(content, options)
}

func (r importResult) text() string {
	text := fmt.Sprintf("Wrote %s and %s to %s.\n", count(r.Reads, "read"), count(r.Writes, "write"), strings.Join(r.Files, ", "))
	for _, omission := range r.LeftOut {
		text += fmt.Sprintf("Left out %s: %s.\n", omission.What, omission.Why)
	}
	if r.ConnectionAdded {
		text += fmt.Sprintf("\nAdded to %s. Set its variables where the worker runs, and compare its sign-in with the API's manual:\n\n%s", definitions.ProjectFile, r.Connection)
	}
	if r.Writes > 0 {
		text += "\nNo write has a key, a check or an undo yet. The comments propose some; take over those that are true.\n"
	}
	return text
}
