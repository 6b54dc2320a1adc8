package plan

import (
	"bytes"
	"strings"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/value"
)

// DecidedByVar is the variable in which an assignment sees who has decided the run's steps.
const DecidedByVar = "decided_by"

// Assignment says who decides a task. Questions, open-ended steps and the policy's rules all have one.
type Assignment struct {
	By        Assignees     `json:"by,omitzero" doc:"Who decides: a role, a list of roles, or roles and people. Default: anyone with a role."`
	NotBy     expr.Template `json:"not_by,omitempty" doc:"The names of people who cannot."`
	Escalate  *Escalation   `json:"escalate,omitempty" doc:"Who can decide too if it takes long."`
	ForwardTo Assignees     `json:"forward_to,omitzero" doc:"Who can decide too once the task is forwarded to them."`
	InPerson  bool          `json:"in_person,omitempty" doc:"No stand-in can decide."`
}

// Escalation lets others decide too, once a task has been open for a time.
type Escalation struct {
	After value.Duration `json:"after" syntax:"required" doc:"How long it may take."`
	To    Assignees      `json:"to" syntax:"required" doc:"A role, a list of roles, or roles and people."`
}

// Assignees are those who hold one of the roles, and the people who are named.
type Assignees struct {
	Roles  expr.Template `json:"roles,omitempty" syntax:"short" doc:"A role, or a list of roles."`
	People expr.Template `json:"people,omitempty" doc:"A person's name, or a list of names."`
}

// OneText returns the text that is all of a, as it was in every plan of release 1.
func (a Assignees) OneText() (text string, ok bool) {
	switch a.Roles.(type) {
	case nil:
		return "", a.People == nil
	case []any, value.Object:
		return "", false
	default:
		return value.Text(a.Roles), a.People == nil
	}
}

// OneRole returns the role that a names, if it names nothing else and has no expression. The empty role is any.
func (a Assignees) OneRole() (role string, ok bool) {
	role, ok = a.OneText()
	return role, ok && !strings.Contains(role, "${")
}

// IsZero reports whether a was left out.
func (a Assignees) IsZero() bool {
	text, ok := a.OneText()
	return ok && text == ""
}

// String returns a as the YAML has it, on one line.
func (a Assignees) String() string {
	if text, ok := a.OneText(); ok {
		return text
	}
	return strings.Join(leaves(a.Roles, a.People), " or ")
}

type longAssignees Assignees

// MarshalJSON keeps the short form, so that a plan which uses no other keeps its version.
func (a Assignees) MarshalJSON() ([]byte, error) {
	if text, ok := a.OneText(); ok {
		return []byte(value.JSON(text)), nil
	}
	return []byte(value.JSON(longAssignees(a))), nil
}

// UnmarshalJSON takes both forms.
func (a *Assignees) UnmarshalJSON(data []byte) error {
	if bytes.HasPrefix(data, []byte("{")) {
		return value.Unmarshal(data, (*longAssignees)(a))
	}
	return value.Unmarshal(data, &a.Roles)
}

// IsOneRole reports whether the assignment says no more than a fixed role.
func (a Assignment) IsOneRole() bool {
	_, fixed := a.By.OneRole()
	return fixed && a.NotBy == nil && a.Escalate == nil && a.ForwardTo.IsZero() && !a.InPerson
}

// Groups returns each place that names roles and people.
func (a *Assignment) Groups() []*Assignees {
	groups := []*Assignees{&a.By, &a.ForwardTo}
	if a.Escalate != nil {
		groups = append(groups, &a.Escalate.To)
	}
	return groups
}

// Templates returns all of a that may hold expressions.
func (a *Assignment) Templates() []*expr.Template {
	templates := []*expr.Template{&a.NotBy}
	for _, group := range a.Groups() {
		templates = append(templates, &group.Roles, &group.People)
	}
	return templates
}

// StepsAskedAbout returns the ids that its expressions look up in decided_by.
func (a *Assignment) StepsAskedAbout() (ids []string) {
	for _, template := range a.Templates() {
		for _, text := range leaves(*template) {
			pieces, _ := expr.Text(text).Pieces()
			for _, piece := range pieces {
				for _, path := range piece.Expr.Reads() {
					if len(path) > 1 && path[0] == DecidedByVar {
						ids = append(ids, path[1])
					}
				}
			}
		}
	}
	return ids
}

// fixedRoles returns the roles that a spells out.
func (a *Assignment) fixedRoles() (roles []string) {
	for _, group := range a.Groups() {
		for _, role := range leaves(group.Roles) {
			if !strings.Contains(role, "${") {
				roles = append(roles, role)
			}
		}
	}
	return roles
}

// Assignment returns that of a step which a person does or may take over, and nil for any other.
func (s *Step) Assignment() *Assignment {
	switch {
	case s.Ask != nil:
		return &s.Ask.Assignment
	case s.Model != nil:
		return &s.Model.Assignment
	case s.Agent != nil:
		return &s.Agent.Assignment
	default:
		return nil
	}
}

// leaves returns the texts of templates that are single values or lists.
func leaves(templates ...any) (texts []string) {
	for _, template := range templates {
		if list, ok := template.([]any); ok {
			texts = append(texts, leaves(list...)...)
		} else if template != nil {
			texts = append(texts, value.Text(template))
		}
	}
	return texts
}
