package plan

import (
	"path"
	"slices"
	"strings"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/language/value"
)

// EngineVersion is the newest kind of plan that this build can run, and the one that it makes.
// A run keeps the version that it began with, and replays by that version's rules.
const EngineVersion = 2

// Plan is all that a run needs from the project but connections and policy,
// which are always the current ones.
type Plan struct {
	Engine    int                  `json:"engine"`
	Vars      value.Object         `json:"vars,omitempty"`
	Calendar  expr.Calendar        `json:"calendar"`
	Workflows map[string]*Workflow `json:"workflows"`
	Tools     map[string]*Tool     `json:"tools,omitempty"`
}

// Plan returns the plan for a workflow of the project.
func (p *Project) Plan(workflow string) *Plan {
	whole := Plan{Engine: EngineVersion, Vars: p.Vars, Calendar: p.Calendar(), Workflows: p.Workflows, Tools: p.Tools}
	return whole.For(workflow)
}

// Version names the plan's definitions. It changes with any step, tool or constant that the plan holds.
//
//workflowcheck:ignore
func (p *Plan) Version() string {
	version, known := versions.Get(p)
	if !known {
		definitions := *p
		definitions.Engine = 0
		version = value.Hash(definitions)[:8]
		versions.Add(p, version)
	}
	return version
}

// A plan never changes once it is made, and many runs have the same.
var versions, _ = lru.New[*Plan, string](64)

// Declared returns the schema that the definitions give a step's value, if they give one.
func (p *Plan) Declared(step *Step) schema.Schema {
	switch {
	case step.Kind == CallStep && step.IfExists != ReportIfExists:
		return p.Tools[step.Call].Returns
	case step.Kind == WorkflowStep && !step.Workflow.Detach:
		return p.Workflows[step.Workflow.Name].Output
	case step.Kind == AskStep:
		return step.Ask.Output
	case step.Kind == ModelStep:
		return step.Model.Output
	case step.Kind == AgentStep:
		return step.Agent.Output
	default:
		return nil
	}
}

// MayPause reports whether any of the plan's workflows pauses on a failure.
func (p *Plan) MayPause() bool {
	return slices.ContainsFunc(value.Keys(p.Workflows), func(name string) bool { return p.Workflows[name].OnFailure == Pause })
}

// WithoutPausing returns the plan for a run that nobody could resume. Its failures end it.
func (p *Plan) WithoutPausing() *Plan {
	failing := *p
	failing.Workflows = map[string]*Workflow{}
	for name, workflow := range p.Workflows {
		failing.Workflows[name] = new(*workflow)
		failing.Workflows[name].OnFailure = ""
	}
	return &failing
}

// For returns the part of p that the workflow can reach.
func (p *Plan) For(workflow string) *Plan {
	part := *p
	part.Workflows, part.Tools = map[string]*Workflow{}, map[string]*Tool{}
	part.addWorkflow(p, workflow)
	return &part
}

func (p *Plan) addWorkflow(from *Plan, name string) {
	if p.Workflows[name] != nil {
		return
	}
	workflow := from.Workflows[name]
	p.Workflows[name] = workflow
	for _, tool := range workflow.Tools {
		p.addTool(from, tool)
	}
	for _, child := range workflow.Children {
		p.addWorkflow(from, child)
	}
}

func (p *Plan) addTool(from *Plan, name string) {
	if p.Tools[name] != nil {
		return
	}
	tool := from.Tools[name]
	p.Tools[name] = tool
	if tool.Check != nil {
		p.addTool(from, tool.Check.Call)
	}
	if tool.Undo != nil {
		p.addTool(from, tool.Undo.Call)
	}
}

// DefaultRetry has the keys of a retry that the project gives nowhere.
func DefaultRetry() *Retry {
	return &Retry{
		When:       "error.kind in ['unavailable', 'timeout', 'rate_limited'] && attempt < 5",
		Backoff:    value.Duration(time.Second),
		MaxBackoff: value.Duration(time.Hour),
	}
}

// Covers reports whether the rule names the tool.
func (r *Rule) Covers(tool string) bool {
	return slices.ContainsFunc(r.Tools, func(pattern string) bool { return Matches(pattern, tool) })
}

// Matches reports whether a tool's name fits a pattern.
func Matches(pattern, tool string) bool {
	matched, _ := path.Match(pattern, tool)
	return matched
}

// ModelName returns a tool's name as model APIs allow it.
func ModelName(tool string) string { return strings.ReplaceAll(tool, ".", "_") }
