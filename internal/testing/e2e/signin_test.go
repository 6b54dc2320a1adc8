package e2e_test

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/testing/testkit"
)

func ssoSite(t *testing.T) (*site, *testkit.OIDC) {
	t.Helper()
	s, provider := erpSite(t, "\nsteps: [{id: pay, call: erp.pay, with: {reference: a, amount: 20000}}]"), testkit.NewOIDC(t)
	s.env = []string{"SSO_SECRET=" + testkit.OIDCSecret}
	s.edit("bridle.yaml", "policy:", `sso: {issuer: "`+provider.URL+`", client_id: bridle, client_secret: "${env.SSO_SECRET}", groups: {Finance: [controller]}}`+"\npolicy:")
	s.startWorker()
	return s, provider
}

func TestSomeoneSignsInThroughTheProviderAndApproves(t *testing.T) {
	s, provider := ssoSite(t)
	b, id := newBrowser(t), s.start("main", "{}")
	signInWith := func(claims value.Object) {
		provider.Vouches(value.Merge(value.Object{"sub": "1", "preferred_username": "anna", "groups": []any{"Finance"}}, claims), nil)
		b.press("Sign in with your company account")
		b.press("Continue")
	}
	b.do(chromedp.Navigate(s.api.URL + "/tasks/" + s.task(id).ID))
	assert.NotContains(t, b.text(), "Password")
	s.addUser("ben")

	signInWith(value.Object{"groups": []any{"Choir"}})
	assert.Contains(t, b.text(), `"anna" is in none of the groups that may use Bridle`)
	b.inspect("sign-in-sso")
	signInWith(value.Object{"nonce": "of another sign-in"})
	assert.Contains(t, b.text(), "Single sign-on did not work")
	signInWith(nil)
	b.press("Approve")
	s.end(id)
	assert.Len(t, s.erp.Payments(), 1)

	b.press("anna")
	assert.Regexp(t, `(?s)Controller.*You sign in with your company account`, b.text())
	b.inspect("account-sso")
	assert.Regexp(t, `(?s)refused a sign-in.*added anna with the roles ""controller"".*signed in by single sign-on.*approved by anna`, s.succeeds("audit"))
}

func TestTheProvidersAnswerSignsInNoOtherBrowser(t *testing.T) {
	s, provider := ssoSite(t)
	provider.Vouches(value.Object{"sub": "1", "preferred_username": "anna", "groups": []any{"Finance"}}, nil)
	b := newBrowserIn(t, "de")
	b.do(chromedp.Navigate(s.api.URL + "/sign-in/sso?next=//elsewhere.invalid"))
	var atProvider string
	b.do(chromedp.Location(&atProvider))
	request, err := url.Parse(atProvider)
	require.NoError(t, err)
	answer := provider.Grant(request.Query())

	other := s.asker(http.DefaultClient, "", http.Header{})(http.MethodGet, probe(answer[len(s.api.URL):]))
	assert.Equal(t, http.StatusBadRequest, other.status)
	assert.Contains(t, other.body, "began in another browser")
	b.do(chromedp.Navigate(answer))
	assert.Contains(t, b.text(), "Eingang")
	b.press("Abmelden")
	b.do(chromedp.Navigate(answer))
	assert.Contains(t, b.text(), "Die Anmeldung hat zu lange gedauert")
	b.inspect("sign-in-sso")
}

func TestSomeoneChangesTheirOwnPassword(t *testing.T) {
	s, b := builtInSite(t), newBrowserIn(t, "de")
	s.startWorker()
	s.addUser("anna", "controller")
	elsewhere := s.visitor("anna")
	b.do(chromedp.Navigate(s.api.URL + "/account"))
	b.signIn("anna")
	change := func(current, again string) string {
		b.enter("current", current, "password", "a better password", "again", again)
		b.press("Passwort ändern")
		return b.text()
	}
	assert.Contains(t, change(password, "a bitter password"), "sind verschieden")
	assert.Contains(t, change("a wild guess", "a better password"), "Das bisherige Passwort ist falsch.")
	b.inspect("account")
	assert.Contains(t, elsewhere(http.MethodGet, "/").body, "Sign out")
	assert.Contains(t, change(password, "a better password"), "Ihr Passwort ist geändert")
	assert.NotContains(t, elsewhere(http.MethodGet, "/").body, "Sign out")
	assert.Contains(t, s.succeeds("audit"), "changed their password")

	for range 4 {
		change("a wild guess", "a better password")
	}
	assert.Contains(t, change("a better password", "a better password"), "Zu viele Fehlversuche")
}
