package plan

import (
	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/language/value"
)

// Workflow is a file under workflows/.
type Workflow struct {
	Name          string               `json:"name" syntax:"required" doc:"What starter run calls it."`
	Description   string               `json:"description,omitempty" doc:"What it is for."`
	Title         []expr.Text          `json:"title,omitempty" doc:"What a run is about. Of a list, the first that its finished steps can fill in."`
	Labels        map[string]expr.Text `json:"labels,omitempty" doc:"What else lists show and searches find, each once its steps have finished."`
	Outcomes      map[string]Tone      `json:"outcomes,omitempty" enum:"good,neutral,bad" doc:"How the pages colour each value of the result's field outcome. Default: neutral."`
	Input         schema.Schema        `json:"input,omitempty" syntax:"fields" doc:"What a run is started with."`
	Output        schema.Schema        `json:"output,omitempty" syntax:"fields" doc:"What its result must be."`
	Roles         *Audience            `json:"roles,omitempty" doc:"Who may start it, and who sees it."`
	Retry         *Retry               `json:"retry,omitempty" doc:"The keys of retry that a step and its tool leave out."`
	UndoOnFailure bool                 `json:"undo_on_failure,omitempty" doc:"Undo the writes of a failed or cancelled run, last first."`
	OnFailure     OnFailure            `json:"on_failure,omitempty" enum:"fail,pause" doc:"Whether an error that no on_error takes fails the run, or pauses it with an incident. Default: that of bridle.yaml."`
	OrderFilesBy  string               `json:"order_files_by,omitempty" doc:"A read tool that gives a number for a run's input. Of files given together, those with a lower number go first."`
	Block

	// Tools and Children name the tools that its steps can call, and the workflows that they run.
	Tools    []string `json:"tools,omitempty" syntax:"-"`
	Children []string `json:"children,omitempty" syntax:"-"`
	// Order is as a step's.
	Order []string `json:"-" syntax:"-"`
}

// Tone is whether an outcome is welcome.
type Tone string

// OnFailure says what becomes of an error that no on_error takes.
type OnFailure string

// Pause opens an incident, and undoes nothing. Fail ends the run.
const (
	Pause OnFailure = "pause"
	Fail  OnFailure = "fail"
)

// Block is steps in order. Outside it, only its result shows.
type Block struct {
	Steps  []*Step       `json:"steps,omitempty" doc:"Run in order."`
	Result expr.Template `json:"result,omitempty" doc:"The value of this block."`
}

// StepKind is the key that says what a step does.
type StepKind string

// The kinds of step.
const (
	CallStep     StepKind = "call"
	SetStep      StepKind = "set"
	SwitchStep   StepKind = "switch"
	ForEachStep  StepKind = "for_each"
	ParallelStep StepKind = "parallel"
	RepeatStep   StepKind = "repeat"
	SleepStep    StepKind = "sleep"
	WaitStep     StepKind = "wait"
	SendStep     StepKind = "send"
	WorkflowStep StepKind = "workflow"
	AskStep      StepKind = "ask"
	ModelStep    StepKind = "model"
	AgentStep    StepKind = "agent"
	FinishStep   StepKind = "finish"
	FailStep     StepKind = "fail"
)

// StepKinds lists every kind.
var StepKinds = []StepKind{
	CallStep, SetStep, SwitchStep, ForEachStep, ParallelStep, RepeatStep, SleepStep,
	WaitStep, SendStep, WorkflowStep, AskStep, ModelStep, AgentStep, FinishStep, FailStep,
}

// Step does the one thing that its Kind names.
type Step struct {
	ID          string    `json:"id" syntax:"required" doc:"Later steps see its value as steps.ID."`
	Description string    `json:"description,omitempty" doc:"What it is for."`
	Title       expr.Text `json:"title,omitempty" doc:"What people see of its approval, its hand-over or its wait."`
	If          expr.Expr `json:"if,omitempty" doc:"CEL; the step is skipped unless it holds."`

	Invocation
	Set      expr.Template     `json:"set,omitempty" doc:"Computes values."`
	Switch   []*Case           `json:"switch,omitempty" doc:"Runs the first case whose when holds."`
	ForEach  *ForEach          `json:"for_each,omitempty" doc:"Runs a block per item, and gives the results in order."`
	Parallel map[string]*Block `json:"parallel,omitempty" doc:"Runs named blocks at once."`
	Repeat   *Repeat           `json:"repeat,omitempty" doc:"Runs a block until a condition holds."`
	Sleep    *Sleep            `json:"sleep,omitempty" doc:"A durable timer."`
	Wait     *Wait             `json:"wait,omitempty" doc:"Waits for an outside event."`
	Send     *Send             `json:"send,omitempty" doc:"Sends an event to the runs that wait for it, now or later."`
	Workflow *Child            `json:"workflow,omitempty" doc:"Runs another workflow."`
	Ask      *Ask              `json:"ask,omitempty" doc:"A typed question to a person."`
	Model    *Prompt           `json:"model,omitempty" doc:"One model call, without tools."`
	Agent    *Agent            `json:"agent,omitempty" doc:"A tool loop, for the open-ended part."`
	Finish   expr.Template     `json:"finish,omitempty" doc:"Completes the workflow with this result."`
	Fail     expr.Text         `json:"fail,omitempty" doc:"Fails with this message."`

	WaitFor   Branches            `json:"wait_for,omitempty" enum:"all,first" doc:"Whether a parallel ends with all its branches, or with the first and stops the others. Default: all."`
	Due       expr.Template       `json:"due,omitempty" doc:"The date by which people should decide the tasks of this step, or null."`
	BestBy    *BestBy             `json:"best_by,omitempty" doc:"An earlier date that is worth meeting, but whose passing makes no task overdue."`
	Choices   map[string]*Choices `json:"choices,omitempty" doc:"By field of its form, a read whose rows are offered."`
	Show      expr.Template       `json:"show,omitempty" doc:"What an approver of this call needs to see."`
	Retry     *Retry              `json:"retry,omitempty" doc:"When a failed call or model turn is tried again."`
	Editable  []string            `json:"editable,omitzero" doc:"The only arguments that an approver of this call can change, which may be none. Default: all."`
	IfExists  IfExists            `json:"if_exists,omitempty" enum:"use,fail,report" doc:"If the write was there already: use its result, fail with conflict, or give made, run and result. Default: use."`
	Guard     *Guard              `json:"guard,omitempty" doc:"Must hold after approval and before every send."`
	Verify    *Verify             `json:"verify,omitempty" doc:"Must hold for the step's result."`
	OnError   *Case               `json:"on_error,omitempty" doc:"A block whose result stands in if the step fails."`
	OnFailure OnFailure           `json:"on_failure,omitempty" enum:"fail" doc:"An error in this step does not pause the run, as when it is the input that is wrong."`

	Kind StepKind `json:"kind" syntax:"-"`
	// Needs is what a child execution of this step reads from the scope.
	Needs []expr.Path `json:"needs,omitempty" syntax:"-"`
	// Gives is what the rest of its workflow needs of the step's value. A run does not store it.
	Gives schema.Schema `json:"-" syntax:"-"`
	// Order has the keys in its YAML as they come, which is how the pages list fields. A run does not store it.
	Order []string `json:"-" syntax:"-"`
}

// BestBy is a date such as the last day for a cash discount.
type BestBy struct {
	Date expr.Template `json:"date" syntax:"required" doc:"The date, or null."`
	For  string        `json:"for" syntax:"required" doc:"What is gained by it, such as: the cash discount."`
}

// Choices are what a form offers for a field. They are read whenever it is shown.
type Choices struct {
	Invocation
	Value string `json:"value" syntax:"required" doc:"The field of a row that goes into the form."`
	Label string `json:"label,omitempty" doc:"The field of a row that explains it."`
}

// Branches says which of its branches a parallel step waits for.
type Branches string

// FirstBranch ends the step with the branch that ends first.
const FirstBranch Branches = "first"

// IfExists is what a step does about a write that it did not make itself.
type IfExists string

// The choices besides using the write as if it were new.
const (
	FailIfExists   IfExists = "fail"
	ReportIfExists IfExists = "report"
)

// Matters reports whether the step needs to know who made its write.
func (i IfExists) Matters() bool { return i == FailIfExists || i == ReportIfExists }

// Case is a block with a condition.
type Case struct {
	When expr.Expr `json:"when,omitempty" doc:"CEL; without it the block always applies."`
	Block
}

// ForEach is a loop over a list.
type ForEach struct {
	Over     expr.Expr `json:"over" syntax:"required" doc:"CEL that gives the list."`
	As       string    `json:"as,omitempty" doc:"The name of the item. Default: item."`
	Parallel int       `json:"parallel,omitempty" doc:"How many items run at once. Default: 1."`
	Block
	OnError *Case `json:"on_error,omitempty" doc:"A block whose result stands in for an item that fails."`

	// Batch is how many items fit in one execution's history.
	Batch int `json:"batch" syntax:"-"`
}

// Repeat is a loop with a condition.
type Repeat struct {
	Max int `json:"max" syntax:"required" doc:"The most rounds; needing more is the error limit."`
	Block
	Until expr.Expr `json:"until" syntax:"required" doc:"CEL over result; ends the loop."`
}

// Sleep is a timer.
type Sleep struct {
	For   expr.Text `json:"for,omitempty" syntax:"short" doc:"A duration."`
	Until expr.Text `json:"until,omitempty" doc:"A date or time."`
}

// Wait waits for an outside event.
type Wait struct {
	Event   string        `json:"event" syntax:"required" doc:"The event's name."`
	Key     expr.Text     `json:"key" syntax:"required" doc:"What the event is about."`
	Timeout expr.Text     `json:"timeout,omitempty" doc:"A duration, after which received is false."`
	Since   expr.Text     `json:"since,omitempty" doc:"A date or a time. The run passes over the events that were sent before it."`
	Data    schema.Schema `json:"data,omitempty" syntax:"fields" doc:"What the event must carry."`
}

// Fit checks an event's data. Where fields are declared, no data counts as an empty object.
func (w *Wait) Fit(data any) (any, error) {
	if data == nil && w.Data != nil {
		data = value.Object{}
	}
	return w.Data.Fit(data)
}

// Send is an event for other runs.
type Send struct {
	Event string        `json:"event" syntax:"required" doc:"The event's name."`
	Key   expr.Text     `json:"key" syntax:"required" doc:"What the event is about."`
	Data  expr.Template `json:"data,omitempty" doc:"What it carries."`
}

// Child is another workflow.
type Child struct {
	Name   string    `json:"name" syntax:"required,short" doc:"The workflow."`
	Detach bool      `json:"detach,omitempty" doc:"Start it as a run of its own, and go on."`
	ID     expr.Text `json:"id,omitempty" doc:"The id of the detached run; one that exists is not started again."`
}

// Ask is a question to a person.
type Ask struct {
	Title expr.Text `json:"title" syntax:"required" doc:"The question."`
	Assignment
	Show     expr.Template  `json:"show,omitempty" doc:"What the person needs to see."`
	Output   schema.Schema  `json:"output" syntax:"required,fields" doc:"The answer."`
	Prefill  expr.Template  `json:"prefill,omitempty" doc:"What the form holds at first."`
	Expires  value.Duration `json:"expires,omitempty" doc:"How long the question may stay open."`
	Shortcut *Shortcut      `json:"shortcut,omitempty" doc:"A rule for the usual case, with the person as the fallback."`

	// Place is where its first key stands. A run does not store it.
	Place Place `json:"-" syntax:"-"`
}

// Retry is the gate that a failed attempt must pass.
type Retry struct {
	When       expr.Expr      `json:"when,omitempty" doc:"CEL over error, attempt and elapsed."`
	Backoff    value.Duration `json:"backoff,omitempty" doc:"The first pause; it doubles. Default: 1s."`
	MaxBackoff value.Duration `json:"max_backoff,omitempty" doc:"The longest pause. Default: 1h."`
}

// Guard is a condition on the world, read by a tool.
type Guard struct {
	Invocation
	Holds expr.Expr `json:"holds" syntax:"required,short" doc:"CEL over the tool's result, and the write's args."`
}

// Verify is a condition on a step's result, or on what a tool reads back.
type Verify struct {
	Invocation
	Holds  expr.Expr      `json:"holds" syntax:"short" doc:"CEL over result."`
	Rules  []*VerifyRule  `json:"rules,omitempty" doc:"In place of holds: several conditions, each with a sentence for people."`
	Within value.Duration `json:"within,omitempty" doc:"How long to keep reading back."`
}

// VerifyRule is a condition with what to say if it does not hold.
type VerifyRule struct {
	Holds expr.Expr `json:"holds" syntax:"required" doc:"CEL over result. In a call, one over args alone is tried before it, and on each edit."`
	Say   expr.Text `json:"say" syntax:"required" doc:"What is wrong, in a sentence."`
	Field string    `json:"field,omitempty" doc:"The field of the form that it stands beside."`

	// OfArgs is set if it belongs to a call, and does not read its result.
	OfArgs bool `json:"of_args,omitempty" syntax:"-"`
	// OfCalls is set if it reads an agent's calls. It does not bind a person or a shortcut, who have none.
	OfCalls bool `json:"of_calls,omitempty" syntax:"-"`
}
