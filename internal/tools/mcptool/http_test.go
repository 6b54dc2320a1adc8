package mcptool_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// A guarded server takes only the token that it has issued last.
type guarded struct {
	issued, calls atomic.Int32
	// withdraw makes the token void just as a tool is called, and void is the last that was.
	withdraw atomic.Bool
	void     atomic.Int32
	tools    http.Handler
}

func tokenNumber(n int32) string { return fmt.Sprintf("access-token-%d", n) }

func (g *guarded) issue(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	if _, secret, _ := r.BasicAuth(); secret != "the-right-secret" || r.FormValue("resource") != "crm" {
		w.WriteHeader(http.StatusUnauthorized)
		_, _ = fmt.Fprintf(w, `{"error": "invalid_client", "got": %q}`, secret+r.FormValue("client_secret"))
		return
	}
	_, _ = fmt.Fprintf(w, `{"access_token": %q, "token_type": "Bearer", "expires_in": 3600}`, tokenNumber(g.issued.Add(1)))
}

func (g *guarded) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(body))
	isCall, last := bytes.Contains(body, []byte("tools/call")), g.issued.Load()
	if isCall && g.withdraw.Swap(false) {
		g.void.Store(last)
	}
	if r.Header.Get("Authorization") != "Bearer "+tokenNumber(last) || g.void.Load() >= last {
		w.WriteHeader(http.StatusUnauthorized)
		return
	}
	if isCall {
		g.calls.Add(1)
	}
	g.tools.ServeHTTP(w, r)
}

func TestClientCredentials(t *testing.T) {
	server := &guarded{tools: answering(nil)}
	issuer := httptest.NewServer(http.HandlerFunc(server.issue))
	t.Cleanup(issuer.Close)
	connection, _ := connect(t, server, plan.MCPConnection{Auth: &plan.MCPAuth{OAuth2: &plan.OAuth2{
		TokenURL: expr.Text(issuer.URL), ClientID: "bridle", ClientSecret: "${env.CRM_SECRET}", Params: map[string]expr.Text{"resource": "crm"},
	}}})
	refuses := func(message string) {
		t.Helper()
		_, failure := call(t, connection, "null", blocks("Done."))
		require.NotNil(t, failure)
		assert.Equal(t, wire.Forbidden, failure.Kind)
		assert.False(t, failure.Unsure)
		assert.Contains(t, failure.Message, message)
		assert.NotContains(t, failure.Message, "-secret")
	}

	refuses("needs the environment variable CRM_SECRET")
	t.Setenv("CRM_SECRET", "the-wrong-secret")
	refuses("invalid_client")

	t.Setenv("CRM_SECRET", "the-right-secret")
	for _, withdraw := range []bool{false, false, true} {
		server.withdraw.Store(withdraw)
		echoed, failure := call(t, connection, "null", blocks("You have "+tokenNumber(1)))
		require.Nil(t, failure)
		assert.Equal(t, "You have [hidden]", echoed)
	}
	assert.EqualValues(t, 2, server.issued.Load(), "a token serves until it is withdrawn")
	assert.EqualValues(t, 3, server.calls.Load())

	server.void.Store(1000)
	refuses("401")
	assert.EqualValues(t, 3, server.calls.Load())
}

func TestABearerToken(t *testing.T) {
	server := &guarded{tools: answering(nil)}
	server.issued.Store(1)
	t.Setenv("CRM_TOKEN", tokenNumber(1))
	connection, _ := connect(t, server, plan.MCPConnection{Auth: &plan.MCPAuth{Bearer: "${env.CRM_TOKEN}"}})
	echoed, failure := call(t, connection, "null", blocks(tokenNumber(1)))
	require.Nil(t, failure)
	assert.Equal(t, "${env.CRM_TOKEN}", echoed)
}
