package wire

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
)

// maxAssignees bounds the roles or the people in one list.
const maxAssignees = 200

// Assignees are those who hold one of the roles, and the people who are named.
type Assignees struct {
	Roles  []string `json:"roles,omitempty"`
	People []string `json:"people,omitempty"`
}

// Names returns the people and the roles.
func (a Assignees) Names() []string { return slices.Concat(a.People, a.Roles) }

func (a Assignees) with(more Assignees) Assignees {
	return Assignees{Roles: slices.Concat(a.Roles, more.Roles), People: slices.Concat(a.People, more.People)}
}

func (a Assignees) include(person Decider) bool {
	return person.Holds(Admin) || slices.ContainsFunc(a.Roles, person.Holds) || slices.ContainsFunc(a.People, person.speaksFor)
}

// DemandOf fills in an assignment, as the demand for one person's decision. It has no id yet.
func DemandOf(a plan.Assignment, env expr.Env, deciders Deciders) (Demand, error) {
	f := &filling{env: env.With(plan.DecidedByVar, deciders.byStep(a.StepsAskedAbout()))}
	demand := Demand{Count: 1, NotBy: f.names(a.NotBy), InPerson: a.InPerson}
	demand.By, demand.Assignees = f.roleOrGroup(a.By)
	if a.Escalate != nil {
		demand.EscalateAfter = a.Escalate.After
		demand.EscalateTo, demand.Escalation = f.roleOrGroup(a.Escalate.To)
	}
	if !a.ForwardTo.IsZero() {
		demand.ForwardTo = f.group(a.ForwardTo)
	}
	return demand, f.err
}

// A filling evaluates the parts of an assignment, and keeps the first error.
type filling struct {
	env expr.Env
	err error
}

// roleOrGroup gives Admin beside a group, so that a reader who knows only the role admits too few and never too many.
func (f *filling) roleOrGroup(a plan.Assignees) (string, *Assignees) {
	if role, ok := a.OneRole(); ok {
		return role, nil
	}
	return Admin, f.group(a)
}

func (f *filling) group(a plan.Assignees) *Assignees {
	return &Assignees{Roles: f.names(a.Roles), People: f.names(a.People)}
}

// names leaves out null and empty texts. An expression that finds nobody must not mean AnyRole.
func (f *filling) names(template expr.Template) (names []string) {
	var add func(given any)
	add = func(given any) {
		switch given := given.(type) {
		case nil:
		case []any:
			for _, item := range given {
				add(item)
			}
		case value.Object, bool:
			f.err = cmp.Or(f.err, fmt.Errorf("%s is not the name of a role or a person", value.Shorten(value.JSON(given), 60)))
		default:
			if name := value.Shorten(strings.TrimSpace(value.Text(given)), 200); name != "" && len(names) <= maxAssignees && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	rendered, err := expr.Render(template, f.env)
	f.err = cmp.Or(f.err, err)
	add(rendered)
	if len(names) > maxAssignees {
		f.err = cmp.Or(f.err, fmt.Errorf("a task can name at most %d roles or people in one list; use a role", maxAssignees))
	}
	return names
}

// Deciders has the names of those who have decided a run's questions and approvals, by the step's path
// without indexes. Copies of a run's facts share it, so it is replaced and never changed.
type Deciders map[string][]string

// With returns d with more people for a step.
func (d Deciders) With(path string, names ...string) Deciders {
	return d.And(Deciders{plan.WithoutIndexes(path): names})
}

// And returns all that d and another have.
func (d Deciders) And(other Deciders) (both Deciders) {
	for _, one := range []Deciders{d, other} {
		for _, path := range value.Keys(one) {
			if both == nil {
				both = Deciders{}
			}
			both[path] = withNames(both[path], one[path])
		}
	}
	return both
}

// Without returns d as the policy sees it at a step. A vote must not bar the person who gave it.
func (d Deciders) Without(path string) Deciders {
	rest := d.And(nil)
	delete(rest, plan.WithoutIndexes(path))
	return rest
}

// Inherited returns d for a run that this one detaches, under paths that are none of its own.
func (d Deciders) Inherited() (inherited Deciders) {
	for _, path := range value.Keys(d) {
		inherited = inherited.With(plan.Join("^", path), d[path]...)
	}
	return inherited
}

// byStep returns the variable decided_by. A step has the deciders of the steps inside it too, and those wanted are never missing.
func (d Deciders) byStep(wanted []string) value.Object {
	names := map[string][]string{}
	for _, id := range wanted {
		names[id] = nil
	}
	for _, path := range value.Keys(d) {
		for _, id := range strings.FieldsFunc(path, func(r rune) bool { return r == '.' || r == '#' || r == '^' }) {
			names[id] = withNames(names[id], d[path])
		}
	}
	variable := value.Object{}
	for _, id := range value.Keys(names) {
		list := []any{}
		for _, name := range names[id] {
			list = append(list, name)
		}
		variable[id] = list
	}
	return variable
}

func withNames(names, more []string) []string {
	for _, name := range more {
		if name != "" && !slices.Contains(names, name) {
			names = append(slices.Clip(names), name)
		}
	}
	return names
}
