// Package people knows who may use Bridle, and what each of them may do.
//
// The API and the pages find the Person behind a request and pass them to an operation,
// which asks Can. So a rule stands once, whichever way a request comes in.
// Who may decide a particular task is the task's own business: see wire.Task.Admit.
package people

import (
	"crypto/rand"
	"strings"
	"time"

	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// Person is a human, a program with a token, or a trigger.
type Person struct {
	ID    wire.PersonID `json:"id,omitempty"`
	Name  string        `json:"name"`
	Roles []string      `json:"roles"`
	Email string        `json:"email,omitempty"`
	// SSO is set for someone who signs in through the project's provider, and has their roles from it.
	SSO bool `json:"sso,omitempty"`
}

// Named returns the person of that name, with these roles.
func Named(name string, roles ...string) Person {
	return Person{ID: wire.PersonIDOf(name), Name: name, Roles: append([]string{}, roles...)}
}

// Trigger returns who acts when a schedule, a folder or a webhook does. No account can have its name.
func Trigger(what string) Person { return Named("("+what+")", wire.Operator) }

// IsTrigger reports whether the project itself acts. Nothing is kept from it.
func (p Person) IsTrigger() bool { return strings.HasPrefix(p.Name, "(") }

// Decider returns the person as a task sees them.
func (p Person) Decider() wire.Decider { return wire.Decider{ID: p.ID, Name: p.Name, Roles: p.Roles} }

// Did returns the audit trail's entry for something that the person has just done.
func (p Person) Did(kind wire.EntryKind, what message.Message) wire.Entry {
	return wire.Entry{ID: rand.Text(), At: time.Now().UTC(), Kind: kind, By: p.Name, Person: p.ID}.Saying(what)
}

// Permission is something that not everyone may do. Looking needs none.
type Permission string

// The permissions.
const (
	StartRuns    Permission = "start_runs" // and upload their files
	SendEvents   Permission = "send_events"
	DecideTasks  Permission = "decide_tasks"
	OperateRuns  Permission = "operate_runs" // cancel and retry them
	TryTools     Permission = "try_tools"
	ForgetNotes  Permission = "forget_notes"
	ManagePeople Permission = "manage_people"
	TakeProfiles Permission = "take_profiles"
)

var roleFor = map[Permission]string{
	StartRuns:    wire.AnyRole,
	SendEvents:   wire.AnyRole,
	DecideTasks:  wire.AnyRole,
	OperateRuns:  wire.Operator,
	TryTools:     wire.Operator,
	ForgetNotes:  wire.Operator,
	ManagePeople: wire.Admin,
	TakeProfiles: wire.Admin,
}

// Can returns nil, or a *wire.Failure that names the role which the person lacks.
func (p Person) Can(permission Permission) error {
	role, known := roleFor[permission]
	if !known {
		role = wire.Admin
	}
	if failure := p.Decider().Needs(role); failure != nil {
		return failure
	}
	return nil
}
