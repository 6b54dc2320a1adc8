package plan

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/language/value"
)

// OpenEnded is what model and agent steps share. A person can do either.
type OpenEnded struct {
	Use    expr.Text     `json:"use,omitempty" doc:"An entry of models, or person. Default: default."`
	System expr.Text     `json:"system,omitempty" doc:"Standing instructions."`
	With   expr.Template `json:"with,omitempty" doc:"Data, shown apart from the instructions."`
	Output schema.Schema `json:"output" syntax:"required,fields" doc:"The answer."`
	// Assignment says who takes over from the model, and who answers its questions.
	Assignment
	Limits Limits `json:"limits,omitzero" doc:"Where the model must stop, and a person takes over."`
}

// Prompt is one model call.
type Prompt struct {
	Prompt expr.Text `json:"prompt" syntax:"required" doc:"What the model is to do."`
	OpenEnded
	Shortcut *Shortcut `json:"shortcut,omitempty" doc:"A rule for the usual case, with the model as the fallback."`

	// Place is where its first key stands. A run does not store it.
	Place Place `json:"-" syntax:"-"`
}

// Agent is a tool loop.
type Agent struct {
	Goal  expr.Text    `json:"goal" syntax:"required" doc:"What the agent is to achieve."`
	Tools []*AgentTool `json:"tools,omitempty" doc:"The only tools it can call."`
	OpenEnded
	Skills    []string             `json:"skills,omitempty" doc:"Folders under skills/ that it can load."`
	Preload   []string             `json:"preload,omitempty" doc:"Those of its skills that it is given from the start."`
	MustRead  []string             `json:"must_read,omitempty" doc:"Those of its reads that must precede an answer."`
	Subagents map[string]*Subagent `json:"subagents,omitempty" doc:"Helpers that it can hand a task to."`
	Notes     bool                 `json:"notes,omitempty" doc:"It can keep notes for the length of the step."`
	Memory    expr.Text            `json:"memory,omitempty" doc:"A key under which its notes outlive the run."`
	Ask       bool                 `json:"ask,omitempty" doc:"It can put a question to a person."`
	Replies   value.Duration       `json:"replies,omitempty" doc:"It can wait this long for a reply to a mail that it has sent."`
	Review    bool                 `json:"review,omitempty" doc:"Remind it once to compare its answer with the task."`
	Hooks     []*Hook              `json:"hooks,omitempty" doc:"Rules that watch the loop."`
	Shifts    *Shifts              `json:"shifts,omitempty" doc:"For work that fits no window: a checklist, and a fresh context per item."`
	Shortcut  *Shortcut            `json:"shortcut,omitempty" doc:"Fixed steps for the usual case, with the agent as the fallback."`
	Without   []Aid                `json:"without,omitempty" enum:"agents_md,compaction,previews,parallel_reads,loop_detection" doc:"Parts of the harness to switch off."`

	// Place is where its first key stands.
	Place Place `json:"place,omitzero" syntax:"-"`
	// Guide is the text of AGENTS.md, and Library has the skills that Skills names.
	Guide   string            `json:"guide,omitempty" syntax:"-"`
	Library map[string]*Skill `json:"library,omitempty" syntax:"-"`
	// Retries has the rule for each of its tools that has a retry of its own. The others follow the step's.
	Retries map[string]*Retry `json:"retries,omitempty" syntax:"-"`
}

// AsAgent returns what a model step, a question and an agent share. Only the last has tools. For any other step it is nil.
func (s *Step) AsAgent() *Agent {
	switch {
	case s.Model != nil:
		return &Agent{Goal: s.Model.Prompt, OpenEnded: s.Model.OpenEnded, Shortcut: s.Model.Shortcut, Place: s.Model.Place}
	case s.Ask != nil:
		question := OpenEnded{Use: Person, With: s.Ask.Show, Output: s.Ask.Output, Assignment: s.Ask.Assignment}
		return &Agent{Goal: s.Ask.Title, OpenEnded: question, Shortcut: s.Ask.Shortcut, Place: s.Ask.Place}
	default:
		return s.Agent
	}
}

// Place is a place in the project's files.
type Place struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
}

// Aid is a part of the harness that is on unless a step says otherwise.
type Aid string

// The aids.
const (
	AgentsMD      Aid = "agents_md"
	Compaction    Aid = "compaction"
	Previews      Aid = "previews"
	ParallelReads Aid = "parallel_reads"
	LoopDetection Aid = "loop_detection"
)

// Has reports whether the aid is on.
func (a *Agent) Has(aid Aid) bool { return !slices.Contains(a.Without, aid) }

// Fixes lists the arguments of a tool that the step sets. A nil agent sets none.
func (a *Agent) Fixes(tool string) []string {
	for _, given := range cmp.Or(a, &Agent{}).Tools {
		if fixed, ok := given.Fix.(value.Object); ok && given.Tool == tool {
			return value.Keys(fixed)
		}
	}
	return nil
}

// The tools of the harness itself, as models see them.
const (
	ReadResultTool   = "read_result"
	SearchResultTool = "search_result"
	LoadSkillTool    = "load_skill"
	WriteNoteTool    = "write_note"
	AskPersonTool    = "ask_person"
	DelegateTool     = "delegate"
)

// HarnessTools are names that no tool of a project may take.
var HarnessTools = []string{ReadResultTool, SearchResultTool, LoadSkillTool, WriteNoteTool, AskPersonTool, DelegateTool}

// Skill is a folder under skills/.
type Skill struct {
	Description string            `json:"description"`
	Body        string            `json:"body"`
	Files       map[string]string `json:"files,omitempty"`
}

// Subagent works in a context of its own, on its parent's budget.
type Subagent struct {
	Goal  expr.Text `json:"goal" syntax:"required" doc:"What it is for. Its parent reads this too."`
	Tools []string  `json:"tools,omitempty" doc:"Which of its parent's tools it can call."`
	Use   expr.Text `json:"use,omitempty" doc:"An entry of models. Default: its parent's."`
	Turns int       `json:"turns,omitempty" doc:"The most model calls for one task. Default: 10."`
}

// Moment is a place in the loop.
type Moment string

// The moments.
const (
	BeforeModel  Moment = "before_model"
	AfterModel   Moment = "after_model"
	BeforeTool   Moment = "before_tool"
	AfterTool    Moment = "after_tool"
	BeforeFinish Moment = "before_finish"
)

// Reaction is what a hook does besides speaking.
type Reaction string

// The reactions.
const (
	Refuse   Reaction = "refuse"
	HandOver Reaction = "hand_over"
)

// Hook is a rule that watches the loop.
type Hook struct {
	At   Moment    `json:"at" syntax:"required" enum:"before_model,after_model,before_tool,after_tool,before_finish" doc:"When it is looked at."`
	When expr.Expr `json:"when,omitempty" doc:"CEL over turn, usage and calls, and by moment text, call or result."`
	Once bool      `json:"once,omitempty" doc:"It acts once per step at most."`
	Say  expr.Text `json:"say" syntax:"required" doc:"What the model is told, or the person who takes over."`
	Then Reaction  `json:"then,omitempty" enum:"refuse,hand_over" doc:"Refuse the call (before_tool), or hand the step to a person."`
	// Part names the part of the harness that a shipped hook belongs to.
	Part string `json:"part,omitempty" syntax:"-"`
	// EndsShift makes a hand-over in a shift end just that shift, since a fresh context may do better.
	EndsShift bool `json:"ends_shift,omitempty" syntax:"-"`
}

// Shifts splits work into items, each done in a fresh context.
type Shifts struct {
	Max    int         `json:"max" syntax:"required" doc:"The most shifts, not counting the first and the last."`
	Turns  int         `json:"turns,omitempty" doc:"The most model calls in one shift. Default: 20."`
	Start  *Invocation `json:"start,omitempty" doc:"Called before each shift, which is shown the result."`
	Passes *Guard      `json:"passes" syntax:"required" doc:"The check that alone can pass an item; it sees item."`
	Done   *Invocation `json:"done,omitempty" doc:"Called when an item has passed; it sees item."`
}

// AgentTool is a tool that an agent may call.
type AgentTool struct {
	Tool string        `json:"tool" syntax:"required,short" doc:"The tool."`
	Fix  expr.Template `json:"fix,omitempty" doc:"Arguments that the model cannot choose."`
}

// Limits bound a model's work. Zero is no limit.
type Limits struct {
	Turns  int            `json:"turns,omitempty" doc:"Model calls. Default: 20 for an agent, 3 for a model step."`
	Tokens int            `json:"tokens,omitempty" doc:"Tokens sent and received."`
	Cost   json.Number    `json:"cost,omitempty" doc:"Money, by the model's price."`
	Time   value.Duration `json:"time,omitempty" doc:"Time, apart from waiting for people."`
}
