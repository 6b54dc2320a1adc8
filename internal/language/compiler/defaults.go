package compiler

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"time"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/language/value"
)

const (
	defaultModelTimeout = value.Duration(5 * time.Minute)
	defaultToolTimeout  = value.Duration(30 * time.Second)
	defaultSettle       = value.Duration(30 * time.Second)
	defaultQuiet        = value.Duration(3 * time.Second)
	defaultMailboxPause = value.Duration(30 * time.Second)

	defaultAgentTurns    = 20
	defaultSubagentTurns = 10
	defaultModelTurns    = 3 // An answer that misses its schema gets two more tries.
)

// fillDefaults gives a value to what the YAML left out, so that a plan does not change with the defaults of a later release.
func (c *compilation) fillDefaults() {
	for _, model := range c.project.Models {
		model.Timeout = cmp.Or(model.Timeout, defaultModelTimeout)
		model.ContextWindow = cmp.Or(model.ContextWindow, plan.Tokens(strconv.Itoa(plan.DefaultContextWindow)))
	}
	for _, connection := range c.project.Connections {
		if workspace := connection.Workspace; workspace != nil {
			for i, name := range workspace.Protect {
				workspace.Protect[i] = path.Clean(name)
			}
		}
	}
	c.toolDefaults()
	for _, workflow := range c.project.Workflows {
		if c.omitted(&workflow.Input) {
			workflow.Input = noFields()
		}
		workflow.OnFailure = cmp.Or(workflow.OnFailure, c.project.OnFailure)
		for step := range plan.AllSteps(workflow.Steps) {
			c.stepDefaults(step, workflow)
		}
	}
	for _, trigger := range c.project.Triggers {
		if c.given(&trigger.Folder) {
			trigger.Quiet = cmp.Or(trigger.Quiet, defaultQuiet)
		}
		if trigger.Mailbox != nil {
			mailboxDefaults(trigger)
		}
	}
	for _, file := range c.testFiles {
		c.caseDefaults(file)
	}
}

func mailboxDefaults(trigger *plan.Trigger) {
	box := trigger.Mailbox
	box.Folder, box.Done, box.Refused = cmp.Or(box.Folder, "INBOX"), cmp.Or(box.Done, "Done"), cmp.Or(box.Refused, "Refused")
	box.Every = cmp.Or(box.Every, defaultMailboxPause)
	if trigger.With == nil {
		trigger.With = value.Object{"mail": "${mail}"}
	}
}

func noFields() schema.Schema { return schema.Object(nil) }

func (c *compilation) toolDefaults() {
	for name, tool := range c.project.Tools {
		tool.Name, tool.Timeout = name, cmp.Or(tool.Timeout, defaultToolTimeout)
		if tool.Input == nil && c.omitted(&tool.Input) {
			tool.Input = noFields()
		}
		tool.Returns = tool.Returns.TakingISOTimes()
		if tool.Effect == plan.Write && !c.given(&tool.Settle) {
			tool.Settle = defaultSettle
		}
		if tool.Retry != nil || c.project.Retry != nil {
			c.completeRetry(&tool.Retry, c.project.Retry)
		}
	}
	for tool := range c.toolsBy(byCommand) {
		if tool.Returns == nil {
			text, integer := value.Object{"type": "string"}, value.Object{"type": "integer"}
			tool.Returns = schema.Object(value.Object{"exit_code": integer, "stdout": text, "stderr": text}, "exit_code", "stdout", "stderr")
			c.defaultReturns[tool] = true
		}
	}
}

// actionKeys returns the keys of a step that say what it does. A sound step has one.
func (c *compilation) actionKeys(step *plan.Step) []*node {
	var keys []*node
	for name, child := range c.node(step).entries() {
		if slices.Contains(plan.StepKinds, plan.StepKind(name)) {
			keys = append(keys, child)
		}
	}
	return keys
}

func (c *compilation) stepDefaults(step *plan.Step, workflow *plan.Workflow) {
	keys := c.actionKeys(step)
	if len(keys) != 1 || !c.usable(step) {
		return
	}
	step.Kind = plan.StepKind(keys[0].name)
	switch step.Kind {
	case plan.ForEachStep:
		step.ForEach.As, step.ForEach.Parallel = cmp.Or(step.ForEach.As, "item"), cmp.Or(step.ForEach.Parallel, 1)
	case plan.WaitStep:
		if step.Wait.Event == plan.ReplyEvent && step.Wait.Data == nil && c.hasMailbox() {
			step.Wait.Data = value.Merge(schema.Mail(), nil)
		}
	case plan.ModelStep:
		step.Model.Use = cmp.Or(step.Model.Use, plan.DefaultModel)
		step.Model.Limits.Turns = cmp.Or(step.Model.Limits.Turns, defaultModelTurns)
	case plan.AgentStep:
		agentDefaults(step.Agent)
	default:
	}
	if canRetry(step) {
		c.retryDefaults(step, workflow)
	}
}

func agentDefaults(agent *plan.Agent) {
	agent.Use = cmp.Or(agent.Use, plan.DefaultModel)
	for _, subagent := range agent.Subagents {
		subagent.Turns = cmp.Or(subagent.Turns, defaultSubagentTurns)
	}
	if shifts := agent.Shifts; shifts != nil {
		shifts.Turns, agent.Notes = cmp.Or(shifts.Turns, defaultAgentTurns), true
		agent.Limits.Turns = cmp.Or(agent.Limits.Turns, (shifts.Max+2)*shifts.Turns) // Max leaves out the first shift and the last.
	}
	agent.Limits.Turns = cmp.Or(agent.Limits.Turns, defaultAgentTurns)
	agent.Hooks = append(agent.Hooks, shippedHooks(agent)...)
}

// caseDefaults gives each case what its file says for all of them, and adds it to the project.
func (c *compilation) caseDefaults(file *plan.TestFile) {
	for _, mock := range file.Mocks {
		mock.Shared = true
	}
	for _, test := range file.Cases {
		test.Workflow, test.File = file.Workflow, c.node(file).at.file.name
		test.Mocks = slices.Concat(test.Mocks, file.Mocks)
	}
	c.project.Cases = append(c.project.Cases, file.Cases...)
}
