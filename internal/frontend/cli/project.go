package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/bridle/bridle/definitions"
	"github.com/bridle/bridle/internal/language/compiler"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/storage/datadir"
)

// A site is where a project is.
type site struct {
	dir     string // absolute; for the built-in project, the working directory
	builtIn bool
}

func isProject(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, definitions.ProjectFile))
	return err == nil
}

func (a *app) site() (site, error) { return siteAt(a.projectFlag) }

// siteAt takes a project's folder or, with none, looks for the nearest.
func siteAt(named string) (site, error) {
	start, err := filepath.Abs(named)
	if err != nil {
		return site{}, err
	}
	if named != "" && !isProject(start) {
		return site{}, fmt.Errorf("there is no %s in %s; `starter init %s` makes a project there", definitions.ProjectFile, named, named)
	}
	for dir := start; ; dir = filepath.Dir(dir) {
		if isProject(dir) {
			return site{dir: dir}, nil
		}
		if dir == filepath.Dir(dir) {
			return site{dir: start, builtIn: true}, nil
		}
	}
}

func (s site) files() fs.FS {
	if s.builtIn {
		return definitions.BuiltIn()
	}
	return os.DirFS(s.dir)
}

func (a *app) dataPath(s site) string {
	path, _ := filepath.Abs(cmp.Or(a.dataFlag, filepath.Join(s.dir, datadir.Name))) // site has found the working directory
	return path
}

func (a *app) dataDir(s site) (datadir.Dir, error) { return datadir.Open(a.dataPath(s)) }

// A loader is definitions.Load or LoadWithTests.
type loader func(fs.FS, ...definitions.GoTool) (*definitions.Project, error)

func (a *app) declarations() []definitions.GoTool {
	declarations := make([]definitions.GoTool, len(a.Tools))
	for i, tool := range a.Tools {
		declarations[i] = tool.GoTool
	}
	return declarations
}

// load returns no project if it has faults. The diagnostics name files as the user would.
func (a *app) load(s site, load loader) (*definitions.Project, definitions.Diagnostics) {
	if s.builtIn {
		a.say("No %s here, so the built-in project is used.", definitions.ProjectFile)
	}
	project, err := load(s.files(), a.declarations()...)
	diagnostics, _ := errors.AsType[definitions.Diagnostics](err)
	if project != nil {
		diagnostics = project.Warnings()
	}
	here, _ := os.Getwd()
	for i, d := range diagnostics {
		if path, err := filepath.Rel(here, filepath.Join(s.dir, d.File)); err == nil && filepath.IsLocal(path) {
			diagnostics[i].File = path
		} else {
			diagnostics[i].File = filepath.Join(s.dir, d.File)
		}
	}
	return project, diagnostics
}

func (a *app) mustLoad(s site, load loader) (*definitions.Project, error) {
	project, diagnostics := a.load(s, load)
	if project == nil {
		return nil, fmt.Errorf("the project has faults:\n%w", diagnostics)
	}
	return project, nil
}

func (a *app) compile(s site) (*plan.Project, error) {
	loaded, err := a.mustLoad(s, definitions.Load)
	if err != nil {
		return nil, err
	}
	return compiler.ProjectOf(loaded), nil
}

func (s site) loadConnections() (*plan.Project, error) {
	loaded, err := definitions.LoadConnections(s.files())
	if err != nil {
		return nil, fmt.Errorf("the project has faults:\n%w", err)
	}
	return compiler.ProjectOf(loaded), nil
}

func (a *app) checkCommand() *cobra.Command {
	return &cobra.Command{
		Use: "check", Short: "Find the project's mistakes before a run does", Args: takes(0, 0),
		RunE: func(*cobra.Command, []string) error {
			s, err := a.site()
			if err != nil {
				return err
			}
			project, diagnostics := a.load(s, definitions.LoadWithTests)
			warnings := 0
			for _, d := range diagnostics {
				a.emit(d, d.String)
				if d.Warning {
					warnings++
				}
			}
			if project == nil {
				a.exit = exitFailed
			}
			a.say("%s, %s.", count(len(diagnostics)-warnings, "fault"), count(warnings, "warning"))
			return nil
		},
	}
}

func (a *app) schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use: "schema", Short: "Print the JSON Schema that gives editors completion", Args: takes(0, 0),
		RunE: func(*cobra.Command, []string) error {
			schema, err := definitions.EditorSchema()
			if err == nil {
				a.emit(json.RawMessage(schema), func() string { return string(schema) })
			}
			return err
		},
	}
}
