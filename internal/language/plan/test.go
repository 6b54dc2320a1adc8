package plan

import (
	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/value"
)

// TestFile is a file under tests/.
type TestFile struct {
	Workflow string      `json:"workflow" syntax:"required" doc:"What its cases run."`
	Mocks    []*Mock     `json:"mocks,omitempty" doc:"For every case, after the case's own."`
	Cases    []*TestCase `json:"cases" syntax:"required" doc:"One run each."`
}

// TestCase is one run, with the world around it.
type TestCase struct {
	Name      string          `json:"name" syntax:"required" doc:"What it shows."`
	Only      string          `json:"only,omitempty" enum:"test,eval" doc:"The one command that runs it. Default: both."`
	Input     value.Object    `json:"input,omitempty" doc:"The workflow's input. A file is a path in the project."`
	ID        string          `json:"id,omitempty" doc:"The run's id. Default: test."`
	StartedBy string          `json:"started_by,omitempty" doc:"Who starts the run. Default: tester."`
	Now       string          `json:"now,omitempty" doc:"The date or time at which the run starts. Default: the present."`
	Mocks     []*Mock         `json:"mocks,omitempty" doc:"What tools answer. The first that fits a call is used."`
	Model     []*ModelTurn    `json:"model,omitempty" doc:"What the model says, turn by turn. With none, no model is configured."`
	Decisions []*TestDecision `json:"decisions,omitempty" doc:"What people decide, in order."`
	Events    []*TestEvent    `json:"events,omitempty" doc:"What arrives from outside."`
	Shadow    string          `json:"shadow,omitempty" doc:"The id of a step whose shortcut runs as a shadow, whatever its mode, and must agree."`
	Expect    []*Expectation  `json:"expect" syntax:"required" doc:"CEL over status, result, error, calls, effects, tasks, turns and elapsed."`

	Workflow string `json:"workflow" syntax:"-"`
	File     string `json:"file" syntax:"-"`
}

// Mock stands in for a tool.
type Mock struct {
	Tool   string        `json:"tool" syntax:"required,short" doc:"The tool."`
	When   expr.Expr     `json:"when,omitempty" doc:"CEL over args, input, and effects: the writes that have happened so far."`
	Times  int           `json:"times,omitempty" doc:"How many calls it answers. Default: all."`
	Result expr.Template `json:"result,omitempty" doc:"The tool's result. It sees what when sees."`
	Error  string        `json:"error,omitempty" enum:"unavailable,timeout,rate_limited,not_found,rejected,forbidden,invalid,conflict,limit" doc:"Fails instead, and nothing is written."`

	// Shared is set if the file gives the mock to all of its cases.
	Shared bool `json:"shared,omitempty" syntax:"-"`
}

// ModelTurn is one reply of a scripted model.
type ModelTurn struct {
	Step   string        `json:"step,omitempty" doc:"The id or path of the step that it is for. Default: any."`
	Calls  []*ModelCall  `json:"calls,omitempty" doc:"The tools that it asks for."`
	Answer expr.Template `json:"answer,omitempty" doc:"Its answer, taken as it stands."`
}

// ModelCall is a tool call of a scripted model.
type ModelCall struct {
	Tool string       `json:"tool" syntax:"required,short" doc:"The tool."`
	With value.Object `json:"with,omitempty" doc:"Its arguments."`
}

// TestDecision is a scripted person.
type TestDecision struct {
	Action string         `json:"action" syntax:"required,short" enum:"approve,reject,answer,applied,not-applied" doc:"What is decided."`
	Step   string         `json:"step,omitempty" doc:"The id or path of the step that it is for. Default: any."`
	Input  expr.Template  `json:"input,omitempty" doc:"The answer, the edit or the result, taken as it stands."`
	Reason string         `json:"reason,omitempty" doc:"Why."`
	By     string         `json:"by,omitempty" doc:"Who. Default: another person each time."`
	Roles  []string       `json:"roles,omitempty" doc:"What they hold. Default: every role."`
	After  value.Duration `json:"after,omitempty" doc:"How long they take."`
}

// TestEvent is a scripted event.
type TestEvent struct {
	Event string         `json:"event" syntax:"required" doc:"The event's name."`
	Key   string         `json:"key" syntax:"required" doc:"What it is about."`
	Data  expr.Template  `json:"data,omitempty" doc:"What it carries, taken as it stands."`
	After value.Duration `json:"after,omitempty" doc:"How long after the run's start it arrives."`
}

// Expectation must hold when a case's run is over.
type Expectation struct {
	Holds expr.Expr `json:"holds" syntax:"required,short" doc:"CEL."`

	Place string `json:"place" syntax:"-"`
	// OfTheEnd is set if it reads status or error. If no expectation of a case does, the run must complete.
	OfTheEnd bool `json:"of_the_end,omitempty" syntax:"-"`
	// OfTheCourse is set if it reads calls, effects, tasks, turns or elapsed, which an injected fault changes.
	OfTheCourse bool `json:"of_the_course,omitempty" syntax:"-"`
}
