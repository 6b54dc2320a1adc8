package mcptool

import (
	"context"
	"net/http"

	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/tools"
	"github.com/bridle/bridle/internal/tools/oauth"
	"github.com/bridle/bridle/internal/tools/secrets"
)

// signed adds a connection's headers and token, bounds the replies, and notes a refusal that the SDK would blur.
type signed struct {
	next       http.RoundTripper
	headers    map[string]string
	connection *Connection
	session    *session
	who        string
}

// A grant is a session's latest access token. Its keeper also knows the one before, which a call in flight may have used.
type grant struct {
	token   string
	secrets *secrets.Keeper
}

func (c *Connection) signing(next http.RoundTripper, s *session, who string) signed {
	headers := s.secrets.Named(c.settings.Headers, who)
	if auth := c.settings.Auth; auth != nil && auth.Bearer != "" {
		headers["Authorization"] = "Bearer " + s.secrets.Credential(auth.Bearer, who)
	}
	return signed{next, headers, c, s, who}
}

func (t signed) RoundTrip(request *http.Request) (*http.Response, error) {
	response, token, err := t.send(request)
	// The token was withdrawn before its time. A 401 comes before any work, so even a write can be sent with a new one.
	if err == nil && response.StatusCode == http.StatusUnauthorized && token.Reused && request.GetBody != nil {
		_ = response.Body.Close() // It is not read.
		request = request.Clone(request.Context())
		request.Body, _ = request.GetBody() // The SDK's bodies are in memory.
		response, _, err = t.send(request)
	}
	if err != nil {
		return nil, err
	}
	if refusal := tools.Refusal(response, t.who, ""); refusal.Kind == wire.Forbidden {
		t.session.refusal.Store(refusal)
	}
	response.Body = recorded(request.Context(), http.MaxBytesReader(nil, response.Body, tools.MaxReply))
	return response, nil
}

func (t signed) send(request *http.Request) (*http.Response, oauth.Token, error) {
	request = request.Clone(request.Context())
	for name, text := range t.headers {
		request.Header.Set(name, text)
	}
	token, failure := t.token(request.Context())
	if failure != nil {
		t.session.refusal.Store(failure)
		return nil, token, failure
	}
	if token.Text != "" {
		request.Header.Set("Authorization", "Bearer "+token.Text)
	}
	response, err := t.next.RoundTrip(request)
	if err == nil && response.StatusCode == http.StatusUnauthorized {
		t.connection.tokens.Forget(token)
	}
	return response, token, err
}

// token returns none unless the connection has client credentials.
func (t signed) token(ctx context.Context) (oauth.Token, *wire.Failure) {
	auth := t.connection.settings.Auth
	if auth == nil || auth.OAuth2 == nil {
		return oauth.Token{}, nil
	}
	keeper := t.connection.folders.Keeper()
	token, failure := t.connection.tokens.Token(ctx, auth.OAuth2, keeper, t.who)
	if failure != nil {
		_, failure = keeper.Hide(nil, failure)
		return token, failure
	}
	earlier := t.session.grant.Load()
	if earlier != nil {
		keeper.Derived(earlier.token)
	}
	if earlier == nil || earlier.token != token.Text {
		t.session.grant.Store(&grant{token.Text, keeper})
	}
	return token, nil
}
