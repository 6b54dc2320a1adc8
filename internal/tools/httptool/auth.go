package httptool

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"net/http"
	"net/url"
	"sync/atomic"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/tools"
)

func (x *exchange) signIn(ctx context.Context, header http.Header, owner string) (failure *wire.Failure) {
	switch auth := x.settings.Auth; {
	case auth.Bearer != "":
		header.Set("Authorization", "Bearer "+x.secrets.Credential(auth.Bearer, owner))
	case auth.Basic != nil:
		pair := base64.StdEncoding.EncodeToString([]byte(x.secrets.Text(auth.Basic.User, owner) + ":" + x.secrets.Credential(auth.Basic.Password, owner)))
		x.secrets.Derived(pair)
		header.Set("Authorization", "Basic "+pair)
	case auth.OAuth2 != nil:
		var token string
		token, failure = x.accessToken(ctx, auth.OAuth2, owner)
		x.secrets.Derived(token)
		header.Set("Authorization", "Bearer "+token)
	}
	return cmp.Or(x.secrets.Failure(), failure)
}

type tokenCache struct{ atomic.Pointer[oauth2.Token] }

func (c *tokenCache) forget(accessToken string) {
	if token := c.Load(); token != nil && token.AccessToken == accessToken {
		c.CompareAndSwap(token, nil)
	}
}

func (x *exchange) accessToken(ctx context.Context, settings *plan.OAuth2, owner string) (string, *wire.Failure) {
	config := clientcredentials.Config{
		TokenURL: x.secrets.Text(settings.TokenURL, owner), Scopes: settings.Scopes, EndpointParams: url.Values{},
		ClientID: x.secrets.Text(settings.ClientID, owner), ClientSecret: x.secrets.Credential(settings.ClientSecret, owner),
	}
	for name, text := range x.secrets.Named(settings.Params, owner) {
		config.EndpointParams.Set(name, text)
	}
	if failure := x.secrets.Failure(); failure != nil {
		return "", failure
	}
	if token := x.token.Load(); token.Valid() {
		x.oldToken = token.AccessToken
		return token.AccessToken, nil
	}

	who := "the token_url of " + owner
	token, err := config.Token(context.WithValue(ctx, oauth2.HTTPClient, x.writer))
	if refused, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		failure := tools.Refusal(refused.Response, who, tools.Excerpt(string(refused.Body), &x.secrets))
		failure.Unsure = false
		if failure.Kind != wire.Unavailable && failure.Kind != wire.RateLimited && failure.Kind != wire.Timeout {
			failure.Kind = wire.Forbidden // a 404 here must not pass for a check's "not there"
		}
		return "", failure
	} else if err != nil {
		return "", tools.NoAnswer(err, who)
	}
	x.token.Store(token)
	return token.AccessToken, nil
}
