package testkit

import (
	"crypto/rand"
	"crypto/rsa"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync"
	"testing"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/coreos/go-oidc/v3/oidc/oidctest"
	"github.com/stretchr/testify/require"
	"golang.org/x/oauth2"

	"github.com/bridle/bridle/internal/language/value"
)

// The one client of an OIDC.
const (
	OIDCClient = "bridle"
	OIDCSecret = "the-client-secret"
)

// OIDC is an OpenID Connect provider. Like a real one, it takes a code once, and only with the secret, the address and the verifier that belong to it.
type OIDC struct {
	URL string
	key *rsa.PrivateKey

	mu sync.Mutex
	// inToken and inUserInfo are the claims of whoever signs in next.
	inToken, inUserInfo value.Object
	requests            map[string]url.Values // by code
}

// NewOIDC starts a provider whose page has one button, Continue.
func NewOIDC(tb testing.TB) *OIDC {
	tb.Helper()
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	require.NoError(tb, err)
	p, mux := &OIDC{key: key, requests: map[string]url.Values{}}, http.NewServeMux()
	mux.Handle("GET /keys", &oidctest.Server{PublicKeys: []oidctest.PublicKey{{PublicKey: key.Public(), KeyID: "1", Algorithm: oidc.RS256}}})
	mux.HandleFunc("GET /auth", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `<!doctype html><title>Provider</title><form method="post"><button>Continue</button></form>`)
	})
	mux.HandleFunc("POST /auth", p.authorize)
	mux.Handle("GET /.well-known/openid-configuration", p.answering(p.describe))
	mux.Handle("POST /token", p.answering(p.redeem))
	mux.Handle("GET /userinfo", p.answering(func(*http.Request) value.Object {
		return value.Merge(value.Object{"sub": p.inToken["sub"]}, p.inUserInfo)
	}))
	server := httptest.NewServer(mux)
	tb.Cleanup(server.Close)
	p.URL = server.URL
	return p
}

// Vouches sets the claims of the next sign-ins. Those for the token replace the provider's own, such as aud.
func (p *OIDC) Vouches(inToken, inUserInfo value.Object) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.inToken, p.inUserInfo = inToken, inUserInfo
}

// Grant does what the button does on the page with this query, and returns where that leads.
func (p *OIDC) Grant(request url.Values) string {
	p.mu.Lock()
	defer p.mu.Unlock()
	code := rand.Text()
	p.requests[code] = request
	return request.Get("redirect_uri") + "?" + url.Values{"code": {code}, "state": {request.Get("state")}}.Encode()
}

func (p *OIDC) authorize(w http.ResponseWriter, r *http.Request) {
	http.Redirect(w, r, p.Grant(r.URL.Query()), http.StatusSeeOther)
}

func (p *OIDC) answering(answer func(*http.Request) value.Object) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		p.mu.Lock()
		defer p.mu.Unlock()
		body := answer(r)
		w.Header().Set("Content-Type", "application/json")
		if body["error"] != nil {
			w.WriteHeader(http.StatusBadRequest)
		}
		_, _ = io.WriteString(w, value.JSON(body))
	}
}

func (p *OIDC) describe(*http.Request) value.Object {
	return value.Object{
		"issuer": p.URL, "authorization_endpoint": p.URL + "/auth", "token_endpoint": p.URL + "/token",
		"userinfo_endpoint": p.URL + "/userinfo", "jwks_uri": p.URL + "/keys",
	}
}

func (p *OIDC) redeem(r *http.Request) value.Object {
	client, secret, _ := r.BasicAuth()
	if client != OIDCClient || secret != OIDCSecret {
		return value.Object{"error": "invalid_client", "error_description": "not " + secret + r.FormValue("client_secret")}
	}
	request := p.requests[r.FormValue("code")]
	delete(p.requests, r.FormValue("code"))
	if request.Get("code_challenge") != oauth2.S256ChallengeFromVerifier(r.FormValue("code_verifier")) || request.Get("redirect_uri") != r.FormValue("redirect_uri") {
		return value.Object{"error": "invalid_grant"}
	}
	claims := value.Merge(value.Object{"iss": p.URL, "aud": OIDCClient, "nonce": request.Get("nonce"), "exp": time.Now().Add(time.Hour).Unix()}, p.inToken)
	return value.Object{"token_type": "Bearer", "access_token": rand.Text(), "id_token": oidctest.SignIDToken(p.key, "1", oidc.RS256, value.JSON(claims))}
}
