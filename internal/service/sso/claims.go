package sso

import (
	"cmp"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/service/people"
)

// claims are what a provider says of a person.
type claims map[string]any

func nameClaim(settings *plan.SSO) string   { return cmp.Or(settings.NameClaim, "preferred_username") }
func groupsClaim(settings *plan.SSO) string { return cmp.Or(settings.GroupsClaim, "groups") }

func (c claims) lack(settings *plan.SSO) bool {
	return c[nameClaim(settings)] == nil || c[groupsClaim(settings)] == nil
}

func (c claims) text(name string) string {
	text, _ := c[name].(string)
	return text
}

// texts reads a list, which some providers give as its item if it has only one.
func (c claims) texts(name string) (texts []string) {
	items, isList := c[name].([]any)
	if !isList {
		items = []any{c[name]}
	}
	for _, item := range items {
		if text, ok := item.(string); ok {
			texts = append(texts, text)
		}
	}
	return texts
}

func (c claims) identity(settings *plan.SSO, subject string) people.Identity {
	if verified := c["email_verified"]; verified == false || verified == "false" {
		delete(c, "email") // anyone could have typed it
	}
	identity := people.Identity{Subject: subject, Name: c.text(nameClaim(settings)), Email: c.text("email"), Groups: c.texts(groupsClaim(settings))}
	identity.Roles, identity.Admitted = settings.RolesOf(identity.Groups)
	return identity
}
