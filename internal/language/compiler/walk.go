package compiler

import (
	"iter"
	"slices"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
)

// inFileOrder yields the entries of a map of the plan in the order of the YAML.
func inFileOrder[T any](c *compilation, field *map[string]*T) iter.Seq2[string, *T] {
	return func(yield func(string, *T) bool) {
		for name := range c.node(field).entries() {
			if entry := (*field)[name]; entry != nil && !yield(name, entry) {
				return
			}
		}
	}
}

// inNameOrder yields the entries of a map that several files add to.
func inNameOrder[T any](entries map[string]*T) iter.Seq2[string, *T] {
	return func(yield func(string, *T) bool) {
		for _, name := range value.Keys(entries) {
			if !yield(name, entries[name]) {
				return
			}
		}
	}
}

// where yields the items that are wanted.
func where[T any](items []T, wanted func(T) bool) iter.Seq[T] {
	return func(yield func(T) bool) {
		for _, item := range items {
			if wanted(item) && !yield(item) {
				return
			}
		}
	}
}

// usableItems yields the items of a list of the plan that are worth checking.
func usableItems[T any](c *compilation, items []*T) iter.Seq[*T] {
	return where(items, func(item *T) bool { return c.usable(item) })
}

func (c *compilation) tools() iter.Seq2[string, *plan.Tool] { return inNameOrder(c.project.Tools) }

func (c *compilation) toolsWhere(wanted func(*plan.Tool) bool) iter.Seq[*plan.Tool] {
	return func(yield func(*plan.Tool) bool) {
		for _, tool := range c.tools() {
			if c.usable(tool) && wanted(tool) && !yield(tool) {
				return
			}
		}
	}
}

// toolsWith yields the tools that have the effect.
func (c *compilation) toolsWith(effect plan.Effect) iter.Seq[*plan.Tool] {
	return c.toolsWhere(func(tool *plan.Tool) bool { return tool.Effect == effect })
}

// connectedTools yields the tools whose YAML says how they reach their connection.
func (c *compilation) connectedTools() iter.Seq[*plan.Tool] {
	return c.toolsWhere(func(tool *plan.Tool) bool { return !c.offered[tool] && !tool.Go })
}

// A transport is the way in which a tool reaches its connection.
type transport int

const (
	otherTransport transport = iota
	byHTTP
	byCommand
	bySQL
)

// toolsBy yields the connected tools that use the transport. One that has several counts for the first.
func (c *compilation) toolsBy(wanted transport) iter.Seq[*plan.Tool] {
	return where(slices.Collect(c.connectedTools()), func(tool *plan.Tool) bool { return c.transportOf(tool) == wanted })
}

func (c *compilation) transportOf(tool *plan.Tool) transport {
	switch {
	case c.usable(&tool.HTTP):
		return byHTTP
	case c.usable(&tool.Command):
		return byCommand
	case tool.SQL != nil:
		return bySQL
	default:
		return otherTransport
	}
}

// stepsOf yields the steps of the kinds, or of any kind if none is named. It leaves out those whose action is faulty.
func (c *compilation) stepsOf(kinds ...plan.StepKind) iter.Seq[*typedStep] {
	return where(c.types.steps, func(step *typedStep) bool {
		return step.acts && (len(kinds) == 0 || slices.Contains(kinds, step.Kind))
	})
}

// mocksOf lists the mocks of a file of tests and of its cases, each once.
func (c *compilation) mocksOf(file *plan.TestFile) []*plan.Mock {
	mocks := slices.Clone(file.Mocks)
	for test := range usableItems(c, file.Cases) {
		mocks = slices.AppendSeq(mocks, where(test.Mocks, func(mock *plan.Mock) bool { return !mock.Shared }))
	}
	return mocks
}

// toolNamed returns the tool that a field names, or nil.
func (c *compilation) toolNamed(field part) *plan.Tool {
	name := c.node(field)
	if !name.usable() {
		return nil
	}
	return c.project.Tools[name.text]
}

// openEnded returns what a model step and an agent step share.
func openEnded(step *plan.Step) *plan.OpenEnded {
	if step.Kind == plan.AgentStep {
		return &step.Agent.OpenEnded
	}
	return &step.Model.OpenEnded
}

// listedTools returns the names in an agent's list of tools.
func listedTools(agent *plan.Agent) []string {
	names := make([]string, len(agent.Tools))
	for i, listed := range agent.Tools {
		names[i] = listed.Tool
	}
	return names
}

// fileInputs lists the inputs of a workflow that have the type file.
func fileInputs(workflow *plan.Workflow) []string {
	return slices.DeleteFunc(workflow.Input.Names(), func(name string) bool { return !workflow.Input.Property(name).IsFile() })
}

// isCalled reports whether any callSite names the tool.
func (c *compilation) isCalled(tool *plan.Tool) bool {
	return slices.ContainsFunc(c.types.calls, func(call callSite) bool { return call.tool == tool })
}
