package e2e_test

import (
	"crypto/hmac"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"hash"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

const productHooks = `triggers:
  - {webhook: github, secret: "${env.HOOK}", auth: github, workflow: main, when: "headers['x-github-event'] == 'issues'"}
  - {webhook: gitea, secret: "${env.HOOK}", auth: gitea, workflow: main}
  - {webhook: shopify, secret: "${env.HOOK}", auth: shopify, workflow: main}
  - {webhook: stripe, secret: "${env.HOOK}", auth: stripe, workflow: main}
  - {webhook: other, secret: "${env.HOOK}", auth: {scheme: hmac, header: X-Sig, algorithm: sha1, prefix: "v0:"}, id: "${body.id}", workflow: main}
  - {webhook: bearer, secret: "${env.HOOK}", auth: token, id: "${body.id}", workflow: main}
  - {webhook: token, secret: "${env.HOOK}", auth: {scheme: token, header: X-Token}, id: "${body.id}", workflow: main, with: {id: "${string(headers)}"}}
  - {webhook: guessable, secret: short, auth: token, id: "${body.id}", workflow: main}`

func (s *site) post(hook, body string, header ...string) int {
	request, err := http.NewRequestWithContext(s.tb.Context(), http.MethodPost, s.api.URL+"/hooks/"+hook, strings.NewReader(body))
	require.NoError(s.tb, err)
	for i := 0; i < len(header); i += 2 {
		request.Header.Set(header[i], header[i+1])
	}
	response, err := http.DefaultClient.Do(request)
	require.NoError(s.tb, err)
	require.NoError(s.tb, response.Body.Close())
	return response.StatusCode
}

func mac(algorithm func() hash.Hash, secret, text string) []byte {
	h := hmac.New(algorithm, []byte(secret))
	h.Write([]byte(text))
	return h.Sum(nil)
}

func stripeSignature(secret, body string, at time.Time) string {
	return fmt.Sprintf("t=%d,v1=%064d,v1=%x,v0=ab", at.Unix(), 0, mac(sha256.New, secret, fmt.Sprintf("%d.%s", at.Unix(), body)))
}

func bodyOf(id string) string { return `{"id": "` + id + `"}` }

// senders gives the headers with which each webhook's sender delivers bodyOf an id.
var senders = map[string]func(secret, id string) []string{
	"github": func(secret, id string) []string {
		return []string{"X-GitHub-Delivery", id, "X-GitHub-Event", "issues", "X-Hub-Signature-256", "sha256=" + hex.EncodeToString(mac(sha256.New, secret, bodyOf(id)))}
	},
	"gitea": func(secret, id string) []string {
		return []string{"X-Gitea-Delivery", id, "X-Gitea-Signature", hex.EncodeToString(mac(sha256.New, secret, bodyOf(id)))}
	},
	"shopify": func(secret, id string) []string {
		return []string{"X-Shopify-Webhook-Id", id, "X-Shopify-Hmac-SHA256", base64.StdEncoding.EncodeToString(mac(sha256.New, secret, bodyOf(id)))}
	},
	"stripe": func(secret, id string) []string {
		return []string{"Stripe-Signature", stripeSignature(secret, bodyOf(id), time.Now())}
	},
	"other": func(secret, id string) []string {
		return []string{"X-Sig", fmt.Sprintf("v0:%X", mac(sha1.New, secret, bodyOf(id)))}
	},
	"bearer": func(secret, _ string) []string { return []string{"Authorization", "Bearer " + secret} },
	"token":  func(secret, _ string) []string { return []string{"X-Token", secret, "Cookie", secret} },
}

func TestWebhooksOfOtherProducts(t *testing.T) {
	s := triggered(t, productHooks, "\ninput: {id: string}\nsteps: [{id: a, finish: 1}]")
	var log strings.Builder
	s.log = &log
	s.startWorker()
	for hook, headers := range senders {
		assert.Equal(t, http.StatusUnauthorized, s.post(hook, bodyOf("forged"), headers("another secret", "forged")...), hook)
		assert.Equal(t, http.StatusUnauthorized, s.post(hook, bodyOf("unsigned")), hook)
		for _, id := range []string{"1", "1", "2"} {
			assert.Equal(t, http.StatusOK, s.post(hook, bodyOf(id), headers(hookSecret, id)...), hook)
		}
	}

	signed := senders["github"](hookSecret, "3")
	assert.Equal(t, http.StatusOK, s.post("github", bodyOf("3"), append(signed, "X-GitHub-Event", "ping")...))
	assert.Equal(t, http.StatusBadRequest, s.post("github", bodyOf("3"), append(signed, "X-GitHub-Delivery", "")...))
	assert.Equal(t, http.StatusUnauthorized, s.post("github", bodyOf("changed"), signed...))
	assert.Equal(t, http.StatusUnauthorized, s.post("stripe", bodyOf("3"), "Stripe-Signature", stripeSignature(hookSecret, bodyOf("3"), time.Now().Add(-time.Hour))))
	assert.Equal(t, http.StatusUnauthorized, s.post("gitea", bodyOf("3"), "X-Gitea-Signature", "sha256=00"))
	assert.Equal(t, http.StatusUnauthorized, s.post("misspelt", bodyOf("3")))
	assert.Equal(t, http.StatusBadRequest, s.post("bearer", "payload=1", senders["bearer"](hookSecret, "")...))
	assert.Equal(t, http.StatusInternalServerError, s.post("guessable", bodyOf("3"), "Authorization", "Bearer short"))

	s.until("a run for each id", func() bool { return len(s.runs(wire.Completed)) >= 2*len(senders) })
	runs := s.runs("")
	assert.Len(t, runs, 2*len(senders))
	s.stop()
	for _, cause := range []string{
		"has no header X-Gitea-Signature", "the secrets differ", "token is not", "from this machine's", "does not hold an HMAC with sha256 in hex",
		"no webhook of this name", "its id is empty", "was ignored", "not JSON", "at least 16 characters",
	} {
		assert.Contains(t, log.String(), cause)
	}
	assert.NotContains(t, log.String()+value.JSON(runs), hookSecret)
}
