package plan

import (
	"iter"
	"strings"

	"github.com/bridle/bridle/internal/language/value"
)

// An inner is a block inside a step, with what it adds to the paths of its own steps.
type inner struct {
	path string
	*Block
}

func (s *Step) blocks() (all []inner) {
	for _, c := range s.Switch {
		all = append(all, inner{"", &c.Block})
	}
	for _, name := range value.Keys(s.Parallel) {
		all = append(all, inner{name, s.Parallel[name]})
	}
	if s.Repeat != nil {
		all = append(all, inner{"", &s.Repeat.Block})
	}
	if s.ForEach != nil {
		all = append(all, inner{"", &s.ForEach.Block})
		if s.ForEach.OnError != nil {
			all = append(all, inner{OnError, &s.ForEach.OnError.Block})
		}
	}
	if shortcut := s.Shortcut(); shortcut != nil {
		all = append(all, shortcut.blocks()...)
	}
	if s.OnError != nil {
		all = append(all, inner{OnError, &s.OnError.Block})
	}
	return all
}

// Blocks lists the blocks directly inside a step.
func (s *Step) Blocks() (blocks []*Block) {
	for _, block := range s.blocks() {
		blocks = append(blocks, block.Block)
	}
	return blocks
}

// AllSteps yields the steps, each followed by those inside it.
func AllSteps(steps []*Step) iter.Seq[*Step] {
	return func(yield func(*Step) bool) { walk(steps, yield) }
}

func walk(steps []*Step, yield func(*Step) bool) bool {
	for _, step := range steps {
		if !yield(step) {
			return false
		}
		for _, block := range step.Blocks() {
			if !walk(block.Steps, yield) {
				return false
			}
		}
	}
	return true
}

// Paths yields the steps that a run of the workflow can come to, in order, each with its path without indexes.
// The cases of a switch may share paths.
func (p *Project) Paths(workflow string) iter.Seq2[string, *Step] {
	return (&Plan{Workflows: p.Workflows}).Paths(workflow)
}

// Paths is that of the plan's project.
func (p *Plan) Paths(workflow string) iter.Seq2[string, *Step] {
	return func(yield func(string, *Step) bool) {
		if w := p.Workflows[workflow]; w != nil {
			p.paths("", w.Steps, yield)
		}
	}
}

func (p *Plan) paths(prefix string, steps []*Step, yield func(string, *Step) bool) bool {
	for _, step := range steps {
		path := prefix + step.ID
		if !yield(path, step) || step.Workflow != nil && !step.Workflow.Detach && !p.paths(path+".", p.Workflows[step.Workflow.Name].Steps, yield) {
			return false
		}
		for _, block := range step.blocks() {
			if !p.paths(strings.TrimSuffix(path+"."+block.path, ".")+".", block.Steps, yield) {
				return false
			}
		}
	}
	return true
}

// Roles lists the roles that the policy and the steps name.
func (p *Project) Roles() []string {
	named := map[string]bool{}
	add := func(a *Assignment) {
		for _, role := range a.fixedRoles() {
			named[role] = true
		}
	}
	for _, rule := range p.Policy {
		add(&rule.Assignment)
	}
	for _, workflow := range p.Workflows {
		for step := range AllSteps(workflow.Steps) {
			if a := step.Assignment(); a != nil {
				add(a)
			}
		}
	}
	delete(named, "")
	return value.Keys(named)
}

// Waiter is a step that waits for an event.
type Waiter struct {
	Workflow string
	*Wait
}

// AwaitedEvents maps the name of each event that the project waits for to its waiters, in the order of the workflows' names.
func (p *Project) AwaitedEvents() map[string][]Waiter {
	waiters := map[string][]Waiter{}
	for _, name := range value.Keys(p.Workflows) {
		for step := range AllSteps(p.Workflows[name].Steps) {
			if step.Wait != nil {
				waiters[step.Wait.Event] = append(waiters[step.Wait.Event], Waiter{name, step.Wait})
			}
			if step.Agent != nil && step.Agent.Replies > 0 {
				waiters[ReplyEvent] = append(waiters[ReplyEvent], Waiter{name, &Wait{Event: ReplyEvent}})
			}
		}
	}
	return waiters
}
