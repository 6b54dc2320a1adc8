package compiler

import (
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// checkSSO makes sure that someone can sign in, with roles that an account can have.
func checkSSO(c *compilation) {
	sso := c.project.SSO
	if sso == nil {
		return
	}
	if c.usable(&sso.Groups) && len(sso.Groups) == 0 {
		c.fault(c.place(&sso.Groups), message.New("empty_list", `"groups" needs at least one group, or nobody can sign in`))
	}
	for _, group := range value.Keys(sso.Groups) {
		roles := sso.Groups[group]
		for i, role := range roles {
			if n := c.node(&roles[i]); n.usable() && !wire.IsName(role) {
				c.fault(n.at, message.New("invalid_name", "{name:q} cannot name a role; use up to 64 letters, digits, dots, dashes and @", role))
			}
		}
	}
}
