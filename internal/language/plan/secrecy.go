package plan

import (
	"slices"

	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/language/value"
)

// Audience limits a workflow to some roles.
type Audience struct {
	Start []string `json:"start,omitempty" doc:"The roles that may start it. Default: anyone with a role who sees it."`
	See   []string `json:"see,omitempty" doc:"The roles that see it, with its runs, tasks and files. Default: everyone."`
}

// Secrecy is what the definitions keep from whom in the runs of one workflow.
type Secrecy struct {
	// See has the roles of the workflow, and of each that it runs as a step. A person needs one of every list.
	See   [][]string    `json:"see,omitempty"`
	Marks []schema.Mark `json:"marks,omitempty"`
	// Takers are the tools with a sensitive argument, and Givers those with a sensitive result.
	Takers []string `json:"takers,omitempty"`
	Givers []string `json:"givers,omitempty"`
}

// IsZero reports whether nothing is kept from anyone.
func (s Secrecy) IsZero() bool { return len(s.See)+len(s.Marks) == 0 }

// Secrecy returns that of a workflow. What was marked before and is no longer declared
// stays marked, since older runs still hold it.
func (p *Project) Secrecy(workflow string, before Secrecy) Secrecy {
	reach := p.Plan(workflow)
	s, declared := Secrecy{See: reach.audiences(workflow)}, map[string]bool{"": true}
	for _, declaration := range reach.schemas() {
		declaration.EachField(func(name string, _ schema.Schema) { declared[name] = true })
		s.Marks = append(s.Marks, declaration.Marks()...)
	}
	for _, name := range value.Keys(reach.Tools) {
		if reach.Tools[name].Input.Marks() != nil {
			s.Takers = append(s.Takers, name)
		}
		if reach.Tools[name].Returns.Marks() != nil {
			s.Givers = append(s.Givers, name)
		}
	}
	inUse := func(tool string) bool { return reach.Tools[tool] != nil }
	s.Takers = append(s.Takers, slices.DeleteFunc(slices.Clone(before.Takers), inUse)...)
	s.Givers = append(s.Givers, slices.DeleteFunc(slices.Clone(before.Givers), inUse)...)
	s.Marks = append(s.Marks, slices.DeleteFunc(slices.Clone(before.Marks), func(m schema.Mark) bool { return declared[m.Field] })...)
	return s
}

func (p *Plan) audiences(workflow string) (see [][]string) {
	add := func(name string) {
		if roles := p.Workflows[name].Roles; roles != nil && len(roles.See) > 0 {
			see = append(see, roles.See)
		}
	}
	add(workflow)
	for _, step := range p.Paths(workflow) {
		if step.Workflow != nil && !step.Workflow.Detach {
			add(step.Workflow.Name)
		}
	}
	return see
}

func (p *Plan) schemas() (all []schema.Schema) {
	for _, name := range value.Keys(p.Workflows) {
		workflow := p.Workflows[name]
		all = append(all, workflow.Input, workflow.Output)
		for step := range AllSteps(workflow.Steps) {
			all = append(all, p.Declared(step))
			if step.Wait != nil {
				all = append(all, step.Wait.Data)
			}
		}
	}
	for _, name := range value.Keys(p.Tools) {
		all = append(all, p.Tools[name].Input, p.Tools[name].Returns)
	}
	return all
}

// Readers lists the roles that may start a workflow, or see one or a field.
func (p *Project) Readers() (roles []string) {
	for name, workflow := range p.Workflows {
		if workflow.Roles != nil {
			roles = slices.Concat(roles, workflow.Roles.Start, workflow.Roles.See)
		}
		for _, mark := range p.Secrecy(name, Secrecy{}).Marks {
			roles = append(roles, mark.Roles...)
		}
	}
	slices.Sort(roles)
	return slices.Compact(roles)
}
