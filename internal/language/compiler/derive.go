package compiler

import (
	"cmp"
	"slices"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
)

const (
	maxBatch          = 100
	stepsPerExecution = 500 // This leaves each step a hundred events of history.
)

// derive sets the fields of the plan that follow from places and types.
func (c *compilation) derive() {
	for _, call := range c.types.calls {
		if call.inWorkflow != nil && call.tool != nil && !slices.Contains(call.inWorkflow.Tools, call.tool.Name) {
			call.inWorkflow.Tools = append(call.inWorkflow.Tools, call.tool.Name)
		}
	}
	for step := range c.stepsOf(plan.WorkflowStep) {
		step.inWorkflow.Children = append(step.inWorkflow.Children, step.Workflow.Name)
	}
	for _, step := range slices.Backward(c.types.steps) { // A loop's batch depends on those of the loops inside it.
		if step.acts {
			c.deriveStep(step)
		}
	}
	for tool := range c.toolsWith(plan.Write) {
		if c.usable(&tool.Check) {
			tool.Check.OfList = c.checksAList(tool)
		}
	}
	for rule := range usableItems(c, c.project.Policy) {
		c.deriveRule(rule)
	}
	for trigger := range usableItems(c, c.project.Triggers) {
		c.deriveTrigger(trigger)
	}
	for _, test := range c.project.Cases {
		for _, expectation := range test.Expect {
			holds := c.typeOf(&expectation.Holds)
			expectation.Place = c.node(expectation).at.String()
			expectation.OfTheEnd = holds.reads("status", "error")
			expectation.OfTheCourse = holds.reads("calls", "effects", "tasks", "turns", "elapsed")
		}
	}
}

func (c *compilation) deriveStep(step *typedStep) {
	step.Needs = slices.CompactFunc(slices.SortedFunc(slices.Values(step.reads), slices.Compare), slices.Equal)
	for _, rule := range cmp.Or(step.Verify, &plan.Verify{}).Rules {
		rule.OfArgs = step.Kind == plan.CallStep && !c.typeOf(&rule.Holds).reads("result") && !c.typeOf(&rule.Say).reads("result")
		rule.OfCalls = c.typeOf(&rule.Holds).reads("calls") || c.typeOf(&rule.Say).reads("calls")
	}
	switch step.Kind {
	case plan.ForEachStep:
		step.ForEach.Batch = min(max(stepsPerExecution/max(weight(step.ForEach.Steps), 1), 1), maxBatch)
	case plan.AgentStep:
		step.Agent.Place = c.placeInFile(step.Agent)
	default:
	}
	if c.hasShortcut(step.Step) {
		c.deriveShortcut(step.AsAgent())
	}
}

func (c *compilation) placeInFile(p part) plan.Place {
	at := c.node(p).at
	return plan.Place{File: at.file.name, Line: at.line, Column: at.column}
}

// weight is the most steps that one pass adds to an execution's history.
func weight(steps []*plan.Step) int {
	total := 0
	for _, step := range steps {
		total++
		passes := 1
		if step.ForEach != nil {
			passes = step.ForEach.Batch
		} else if step.Repeat != nil {
			passes = min(step.Repeat.Max, maxRounds)
		}
		for _, block := range step.Blocks() {
			total += passes * weight(block.Steps)
		}
	}
	return min(total, stepsPerExecution)
}

func (c *compilation) deriveShortcut(agent *plan.Agent) {
	shortcut := agent.Shortcut
	c.deriveBranch(&shortcut.ShortcutBranch, agent)
	for branch := range usableItems(c, shortcut.Branches) {
		shortcut.Deciding = shortcut.Reading // Any branch may need any of the steps that they share.
		c.deriveBranch(branch, agent)
	}
}

func (c *compilation) deriveBranch(branch *plan.ShortcutBranch, agent *plan.Agent) {
	when := c.typeOf(&branch.When)
	branch.Reading = len(branch.Steps)
	for i, outer := range branch.Steps {
		if when.readsField(expr.StepsVar, outer.ID) {
			branch.Deciding = i + 1
		}
		for step := range plan.AllSteps([]*plan.Step{outer}) {
			tool := c.project.Tools[step.Call]
			if tool != nil && tool.Effect == plan.Write && slices.Contains(listedTools(agent), tool.Name) {
				branch.Reading = min(branch.Reading, i)
			}
		}
	}
}

// checksAList reports whether the check of a write reads a list. Where the read's type
// is open, it does if its condition reads the result and would do for a list.
func (c *compilation) checksAList(write *plan.Tool) bool {
	seen := c.seenByCheck(write)
	if seen.Kind != expr.KindAny {
		return seen.Kind == expr.KindList
	}
	scope := c.typeOf(&write.Check.Found).Scope.With("result", expr.ListOf(expr.Any))
	found := typings{}.bare(c.node(&write.Check.Found), expr.KindBool, scope)
	return len(found.Faults) == 0 && found.reads("result")
}

func (c *compilation) deriveRule(rule *plan.Rule) {
	all := typing{Reads: c.typeOf(&rule.When).Reads}
	for _, template := range rule.Templates() {
		all.Reads = slices.Concat(all.Reads, c.typeOf(template).Reads)
	}
	rule.Place = c.node(rule).at.String()
	rule.CountsWrites = all.reads("writes")
	rule.ReadsClock = all.readsField("run", "now", "today")
}

func (c *compilation) deriveTrigger(trigger *plan.Trigger) {
	workflow := c.project.Workflows[trigger.Workflow]
	if workflow == nil || !c.given(&trigger.Folder) {
		return
	}
	if files := fileInputs(workflow); len(files) == 1 {
		trigger.FileField = files[0]
	}
}
