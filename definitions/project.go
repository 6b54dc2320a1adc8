// Package definitions is Bridle's language: it loads a project's YAML, checks
// it, and compiles it to the plans that runs are started with.
package definitions

import (
	"embed"
	"io/fs"

	"github.com/bridle/bridle/internal/language/compiler"
	"github.com/bridle/bridle/internal/language/value"
)

// ProjectFile is "bridle.yaml", the file that makes a folder a project.
const ProjectFile = compiler.ProjectFile

//go:embed backoffice
var builtIn embed.FS

// BuiltIn returns the project that ships with Bridle.
func BuiltIn() fs.FS {
	project, _ := fs.Sub(builtIn, "backoffice")
	return project
}

// GoTool declares a tool that the worker implements in Go.
type GoTool struct {
	Name string
	// Declaration is YAML, as under tools in bridle.yaml but without a connection.
	// Leave it empty if the project declares the tool itself, with go: true.
	Declaration string
	// Defaults is YAML too, for a tool that exists only where the project declares
	// it with go: true. It gives the keys that the project leaves out.
	Defaults string
	// Migrations make the tables that the tool needs in its SQL connection.
	Migrations *Migrations
}

// Migrations are numbered SQL files, laid out like the folder that a connection names under migrations.
type Migrations struct {
	// Name keeps them apart from others in the same database. It must never change.
	Name  string
	Files fs.FS
}

// Project is a project that has passed the check.
type Project struct {
	sealed
	warnings Diagnostics
	input    compiler.Input
}

// sealed is embedded under this name so that the field is not exported.
type sealed = compiler.Sealed

// Warnings lists what is allowed but probably not meant.
func (p *Project) Warnings() Diagnostics { return p.warnings }

// MarshalJSON returns the compiled project. Its shape is no promise.
func (p *Project) MarshalJSON() ([]byte, error) { return value.Marshal(compiler.ProjectOf(p)) }

// Load reads and checks a project. Its error is Diagnostics, with every fault once.
func Load(files fs.FS, goTools ...GoTool) (*Project, error) {
	return compile(inputOf(files, goTools, compiler.WithoutTests))
}

// LoadWithTests is Load with the cases under tests/, whose faults need not stop a worker.
func LoadWithTests(files fs.FS, goTools ...GoTool) (*Project, error) {
	return compile(inputOf(files, goTools, compiler.WithTests))
}

// LoadConnections is Load for the connections alone, which is all that it takes to make the lock file.
func LoadConnections(files fs.FS) (*Project, error) {
	return compile(inputOf(files, nil, compiler.OnlyConnections))
}

// With loads the project again, as if one of its files had this text.
func (p *Project) With(file, text string) (*Project, error) {
	input := p.input
	input.Replaced, input.Extent = map[string]string{file: text}, compiler.WithoutTests
	return compile(input)
}

// EditorSchema returns one JSON Schema for every file of a project, from which
// editors offer completion and descriptions.
func EditorSchema() ([]byte, error) { return compiler.EditorSchema() }

func inputOf(files fs.FS, goTools []GoTool, extent compiler.Extent) compiler.Input {
	input := compiler.Input{Files: files, Extent: extent}
	for _, tool := range goTools {
		input.GoTools = append(input.GoTools, compiler.GoTool{
			Name: tool.Name, Declaration: tool.Declaration, Defaults: tool.Defaults, Migrations: (*compiler.Migrations)(tool.Migrations),
		})
	}
	return input
}

func compile(input compiler.Input) (*Project, error) {
	project, found := compiler.Compile(input)
	diagnostics := diagnosticsOf(found)
	if project == nil {
		return nil, diagnostics
	}
	return &Project{sealed: compiler.Seal(project), warnings: diagnostics, input: input}, nil
}
