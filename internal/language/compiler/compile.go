package compiler

import (
	"io/fs"

	"github.com/bridle/bridle/internal/language/flow"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
)

// ProjectFile is the file that makes a folder a project.
const ProjectFile = "bridle.yaml"

// Extent says how much of a project is compiled.
type Extent int

// The extents.
const (
	WithoutTests Extent = iota
	WithTests
	OnlyConnections
)

// GoTool declares a tool that the worker implements in Go. definitions.GoTool describes the fields.
type GoTool struct {
	Name        string
	Declaration string
	Defaults    string
	Migrations  *Migrations
}

// Migrations are the numbered SQL files of a GoTool.
type Migrations struct {
	Name  string
	Files fs.FS
}

// Input is a project's source.
type Input struct {
	Files fs.FS
	// Replaced has texts, by file name, that stand in for those of Files or add to them.
	Replaced map[string]string
	GoTools  []GoTool
	Extent   Extent
	// Overlooked breaks a rule of checkTrust, so that a test can show that it would notice.
	Overlooked flow.Kind
}

// Compile returns the project, and its diagnostics in the order of their places.
// The project is nil if any of them is more than a warning.
func Compile(input Input) (*plan.Project, []Diagnostic) {
	c := newCompilation(input)
	if c.build() {
		for _, rule := range rules {
			rule(c)
		}
	}
	project := c.stored()
	return project, c.sorted()
}

// stored returns the project with the values that a run reads back from its history, so that
// the engine and its runs agree. It returns nil if the project has a fault.
func (c *compilation) stored() *plan.Project {
	if c.hasFaults() {
		return nil
	}
	project := &plan.Project{}
	if err := value.Convert(c.project, project); err != nil {
		c.fault(startOf(ProjectFile), message.New("too_large", "a run could not store this project: {cause}; simplify it", err))
		return nil
	}
	c.deriveGives(project)
	return project
}

// A compilation is a project on its way through the stages, with all that they have found out.
type compilation struct {
	reporter
	positionTable
	types typeTable

	input   Input
	project *plan.Project

	schemas   map[string]*namedSchema
	skills    map[string]*plan.Skill
	testFiles []*plan.TestFile
	// offered has the tools that come from Go, a workspace or an MCP server, and not from the project's YAML.
	offered map[*plan.Tool]bool
	// imported has those of a file that was made from an API's description.
	imported map[*plan.Tool]bool
	// defaultReturns has the commands that declare no result, and so have the default one.
	defaultReturns map[*plan.Tool]bool
	// incomplete is set if a file could not be read. A name that seems unknown may be in it, and is not reported.
	// testsIncomplete says the same of the files under tests/.
	incomplete, testsIncomplete bool
}

func newCompilation(input Input) *compilation {
	return &compilation{
		positionTable:  positionTable{},
		input:          input,
		project:        &plan.Project{},
		schemas:        map[string]*namedSchema{},
		skills:         map[string]*plan.Skill{},
		offered:        map[*plan.Tool]bool{},
		imported:       map[*plan.Tool]bool{},
		defaultReturns: map[*plan.Tool]bool{},
	}
}

// build runs the stages before the rules, and reports whether there is a project to check.
func (c *compilation) build() bool {
	if !c.decodeProject() {
		return false
	}
	c.fillDefaults()
	c.attachFiles()
	c.infer()
	c.derive()
	return true
}
