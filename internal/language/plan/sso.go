package plan

import (
	"slices"

	"github.com/bridle/bridle/internal/language/expr"
)

// SSO is an OpenID Connect provider through which people sign in.
type SSO struct {
	Issuer       expr.Text           `json:"issuer" syntax:"required" doc:"The provider's address, exactly as its tokens name it."`
	ClientID     expr.Text           `json:"client_id" syntax:"required" doc:"What the provider calls Bridle."`
	ClientSecret expr.Text           `json:"client_secret,omitempty" doc:"The secret of that client, as ${env.NAME}. A public client has none."`
	Scopes       []string            `json:"scopes,omitempty" doc:"What to ask for besides openid. Default: profile and email."`
	NameClaim    string              `json:"name_claim,omitempty" doc:"The claim that names a person at their first sign-in. Default: preferred_username."`
	GroupsClaim  string              `json:"groups_claim,omitempty" doc:"The claim that lists a person's groups. Default: groups."`
	Groups       map[string][]string `json:"groups" syntax:"required" doc:"The roles of each group. Whoever is in none of them cannot sign in."`
}

// RolesOf returns the roles of someone in these groups, and whether any of the groups lets them in.
func (s *SSO) RolesOf(groups []string) (roles []string, admitted bool) {
	for _, group := range groups {
		given, listed := s.Groups[group]
		roles, admitted = append(roles, given...), admitted || listed
	}
	slices.Sort(roles)
	return slices.Compact(roles), admitted
}
