// Package definitions is Bridle's language: it loads a project's YAML, checks
// it, and compiles it to the plans that runs are started with.
package definitions

import (
	"embed"
	"errors"
	"io/fs"
	"path"
	"slices"

	"github.com/bridle/bridle/internal/language/compiler"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
)

// ProjectFile is the file that makes a folder a project.
const ProjectFile = "bridle.yaml"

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

	files   fs.FS
	goTools []GoTool
}

// sealed is embedded under this name so that the field is not exported.
type sealed = compiler.Sealed

// Warnings lists what is allowed but probably not meant.
func (p *Project) Warnings() Diagnostics { return p.warnings }

// MarshalJSON returns the compiled project. Its shape is no promise.
func (p *Project) MarshalJSON() ([]byte, error) { return value.Marshal(compiler.ProjectOf(p)) }

// Load reads and checks a project. Its error is Diagnostics, with every fault once.
func Load(files fs.FS, goTools ...GoTool) (*Project, error) {
	l := &loader{files: files, goTools: goTools}
	l.load()
	return l.result()
}

// LoadWithTests is Load with the cases under tests/, whose faults need not stop a worker.
func LoadWithTests(files fs.FS, goTools ...GoTool) (*Project, error) {
	l := &loader{files: files, goTools: goTools}
	if l.load(); !l.root.broken() && !l.incomplete {
		l.loadTests()
	}
	return l.result()
}

// With loads the project again, as if one of its files had this text.
func (p *Project) With(file, text string) (*Project, error) {
	l := &loader{files: p.files, goTools: p.goTools, replaced: map[string]string{file: text}}
	l.load()
	return l.result()
}

// LoadConnections is Load for the connections alone, which is all that it takes to make the lock file.
func LoadConnections(files fs.FS) (*Project, error) {
	l := &loader{files: files}
	l.root = l.read(ProjectFile)
	if connections := l.root.get("connections"); connections != nil {
		l.decode(connections, &l.project.Connections, `"connections"`)
		(&checker{loader: l}).connections()
	}
	return l.result()
}

func (l *loader) result() (*Project, error) {
	slices.SortStableFunc(l.diagnostics, compareDiagnostics)
	if slices.ContainsFunc(l.diagnostics, func(d Diagnostic) bool { return !d.Warning }) {
		return nil, l.diagnostics
	}
	return &Project{compiler.Seal(l.project.Clone()), l.diagnostics, l.files, l.goTools}, nil
}

// A loader holds a project beside the YAML that each part came from.
type loader struct {
	reporter
	files    fs.FS
	replaced map[string]string
	goTools  []GoTool
	project  plan.Project

	root             *node
	schemas          map[string]*namedSchema
	tools, workflows map[string]*node
	skills           map[string]*plan.Skill
	// incomplete is set if a file could not be read, so a missing name may be in it.
	incomplete bool
}

func (l *loader) load() {
	l.schemas, l.tools, l.workflows = map[string]*namedSchema{}, map[string]*node{}, map[string]*node{}
	l.root = l.read(ProjectFile)
	toolFiles, workflowFiles := l.readAll("tools"), l.readAll("workflows")
	if l.root.broken() {
		return
	}
	for _, file := range append([]*node{l.root}, toolFiles...) {
		l.declareSchemas(file.get("schemas"))
		l.addDefaults(file.get("tools"))
	}
	l.decode(l.root, &l.project, ProjectFile)

	tools := l.project.Tools
	l.project.Tools, l.project.Workflows = map[string]*plan.Tool{}, map[string]*plan.Workflow{}
	for _, tool := range l.goTools {
		if tool.Declaration != "" {
			l.addGoTool(tool)
		}
	}
	l.addTools(tools, l.root.get("tools"))
	for _, file := range toolFiles {
		var decoded plan.ToolFile
		l.decode(file, &decoded, "a file of tools")
		l.addTools(decoded.Tools, file.get("tools"))
	}
	l.addOfferedTools()
	for _, file := range workflowFiles {
		l.addWorkflow(file)
	}
	l.readSkills()
	l.check()
}

func (l *loader) read(name string) *node {
	text, ok := l.text(name, position{file: &source{name: name}, line: 1, column: 1})
	if !ok {
		return &node{bad: true}
	}
	return l.parse(name, text)
}

// text reads a file of the project that is wanted at a place.
func (l *loader) text(name string, wanted position) (string, bool) {
	if text, ok := l.replaced[name]; ok {
		return text, true
	}
	data, err := fs.ReadFile(l.files, name)
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	if err != nil {
		l.fault(wanted, "cannot read %s in the project: %v", name, err)
	}
	return string(data), err == nil
}

func (l *loader) readAll(folder string) []*node {
	names, _ := fs.Glob(l.files, folder+"/[^.]*.y*ml")
	for name := range l.replaced {
		if path.Dir(name) == folder && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	deeper, _ := fs.Glob(l.files, folder+"/[^.]*/[^.]*.y*ml")
	for _, name := range deeper {
		l.warn(position{file: &source{name: name}, line: 1, column: 1}, "this file is not read; move it to %s/", folder)
	}
	var roots []*node
	for _, name := range names {
		if ext := path.Ext(name); ext == ".yaml" || ext == ".yml" {
			root := l.read(name)
			roots, l.incomplete = append(roots, root), l.incomplete || root.broken()
		}
	}
	return roots
}

func (l *loader) addGoTool(tool GoTool) {
	declaration := l.parse("built-in "+tool.Name, tool.Declaration)
	declaration.builtIn = true
	var decoded plan.Tool
	l.decode(declaration, &decoded, "a tool")
	l.project.Tools[tool.Name], l.tools[tool.Name] = &decoded, declaration
}

// addDefaults completes the declarations of the Go tools that come with defaults.
func (l *loader) addDefaults(tools *node) {
	for _, tool := range l.goTools {
		declaration := tools.get(tool.Name)
		if tool.Defaults == "" || declaration.get("go").json() != true {
			continue
		}
		for name, fallback := range l.parse("built-in "+tool.Name, tool.Defaults).entries() {
			if !declaration.has(name) {
				declaration.children = append(declaration.children, fallback)
			}
		}
	}
}

func (l *loader) addTools(tools map[string]*plan.Tool, n *node) {
	for name, declaration := range n.entries() {
		if earlier := l.tools[name]; earlier != nil {
			l.fault(declaration.key, "tool %q is already defined at %s; rename one", name, earlier.at)
		} else {
			l.project.Tools[name], l.tools[name] = tools[name], declaration
		}
	}
}

func (l *loader) addWorkflow(file *node) {
	var workflow plan.Workflow
	l.decode(file, &workflow, "a workflow")
	if earlier := l.workflows[workflow.Name]; earlier != nil {
		l.fault(file.get("name").at, "workflow %q is already defined in %s; rename one", workflow.Name, earlier.at.file.name)
	} else if workflow.Name != "" {
		l.project.Workflows[workflow.Name], l.workflows[workflow.Name] = &workflow, file
	}
}
