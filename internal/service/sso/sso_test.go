package sso_test

import (
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/service/people"
	"github.com/bridle/bridle/internal/service/sso"
	"github.com/bridle/bridle/internal/testing/testkit"
)

type rig struct {
	t        *testing.T
	provider *testkit.OIDC
	settings *plan.SSO
	client   *sso.Client
}

var anna = value.Object{"sub": "1", "preferred_username": "anna", "email": "anna@example.test", "groups": []any{"Finance", "Choir", "Board"}}

func newRig(t *testing.T) rig {
	provider := testkit.NewOIDC(t)
	provider.Vouches(anna, nil)
	return rig{t, provider, &plan.SSO{
		Issuer: expr.Text(provider.URL), ClientID: testkit.OIDCClient, ClientSecret: testkit.OIDCSecret,
		Groups: map[string][]string{"Finance": {"controller", "accounting"}, "Board": {"cfo", "controller"}, "Auditors": {}},
	}, sso.NewClient("https://bridle.test/back")}
}

func (r rig) queryOf(address string) url.Values {
	u, err := url.Parse(address)
	require.NoError(r.t, err)
	return u.Query()
}

func (r rig) begin() (sso.Attempt, url.Values) {
	address, attempt, err := r.client.Begin(r.t.Context(), r.settings)
	require.NoError(r.t, err)
	assert.Equal(r.t, "openid profile email", r.queryOf(address).Get("scope"))
	return attempt, r.queryOf(r.provider.Grant(r.queryOf(address)))
}

func (r rig) signIn(inToken, inUserInfo value.Object) (people.Identity, error) {
	r.provider.Vouches(value.Merge(anna, inToken), inUserInfo)
	attempt, answer := r.begin()
	return r.client.Finish(r.t.Context(), r.settings, attempt, answer)
}

func TestGroupsGiveRoles(t *testing.T) {
	r := newRig(t)
	for _, c := range []struct {
		groups   any
		roles    []string
		admitted bool
	}{
		{anna["groups"], []string{"accounting", "cfo", "controller"}, true},
		{"Board", []string{"cfo", "controller"}, true},
		{[]any{"Auditors"}, nil, true},
		{[]any{"Choir", "finance"}, nil, false},
		{nil, nil, false},
	} {
		identity, err := r.signIn(value.Object{"groups": c.groups}, nil)
		require.NoError(t, err)
		assert.Equal(t, people.Identity{Subject: identity.Subject, Name: "anna", Email: "anna@example.test", Groups: identity.Groups, Roles: c.roles, Admitted: c.admitted}, identity)
	}
}

func TestWhatTheTokenLacksIsAskedFor(t *testing.T) {
	r := newRig(t)
	r.settings.GroupsClaim = "teams"
	identity, err := r.signIn(nil, value.Object{"teams": []any{"Finance"}})
	require.NoError(t, err)
	assert.Equal(t, []string{"accounting", "controller"}, identity.Roles)
	_, err = r.signIn(nil, value.Object{"sub": "2", "teams": []any{"Finance"}})
	assert.ErrorContains(t, err, "about someone else")
}

func TestAnUnverifiedAddressNamesNobody(t *testing.T) {
	r := newRig(t)
	r.settings.NameClaim = "email"
	identity, err := r.signIn(value.Object{"email_verified": false}, nil)
	require.NoError(t, err)
	assert.Empty(t, identity.Name+identity.Email)
}

func TestATokenForSomethingElseIsRefused(t *testing.T) {
	r := newRig(t)
	for claim, wrong := range map[string]any{"nonce": "other", "aud": "other", "azp": "other", "iss": "https://other.test", "exp": value.Whole(1), "sub": ""} {
		_, err := r.signIn(value.Object{claim: wrong}, nil)
		assert.ErrorContains(t, err, "ID token", claim)
	}
}

func TestAnAnswerServesOnlyTheAttemptThatAskedForItAndOnlyOnce(t *testing.T) {
	r := newRig(t)
	finish := func(attempt sso.Attempt, answer url.Values) error {
		_, err := r.client.Finish(t.Context(), r.settings, attempt, answer)
		return err
	}
	mine, myAnswer := r.begin()
	_, theirAnswer := r.begin()
	assert.ErrorContains(t, finish(mine, theirAnswer), "not to this browser's request")
	assert.ErrorContains(t, finish(sso.Attempt{}, url.Values{}), "not to this browser's request")
	theirAnswer.Set("state", mine.State)
	assert.ErrorContains(t, finish(mine, theirAnswer), "redeem the code")
	assert.ErrorContains(t, finish(mine, url.Values{"state": {mine.State}, "error": {"access_denied"}}), "access_denied")
	assert.NoError(t, finish(mine, myAnswer))
	assert.ErrorContains(t, finish(mine, myAnswer), "redeem the code")
}

func TestWrongSettingsAreExplainedWithoutTheSecret(t *testing.T) {
	r := newRig(t)
	t.Setenv("SSO_SECRET", "an-outdated-secret")
	r.settings.ClientSecret = "${env.SSO_SECRET}"
	_, err := r.signIn(nil, nil)
	require.ErrorContains(t, err, "invalid_client")
	assert.NotContains(t, err.Error(), "outdated")

	for issuer, cause := range map[expr.Text]string{"ftp:provider": "must begin with https://", r.settings.Issuer + "/": "did not match", "${env.UNSET_ISSUER}": "UNSET_ISSUER"} {
		r.settings.Issuer = issuer
		_, _, err := r.client.Begin(t.Context(), r.settings)
		assert.ErrorContains(t, err, cause)
	}
}
