// Package oauth gets the access tokens of a connection, and keeps each until it ends or is refused.
package oauth

import (
	"context"
	"errors"
	"net/url"
	"sync/atomic"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/tools"
	"github.com/bridle/bridle/internal/tools/secrets"
)

// Source has the current token of one connection. Its zero value is ready.
type Source struct{ current atomic.Pointer[oauth2.Token] }

// A Token is an access token.
type Token struct {
	Text string
	// Reused is set if it was issued for an earlier call. If such a one is refused, a new one may do.
	Reused bool
}

// Token returns a token that has not ended, and makes it known to the keeper. Owner names the connection in failures.
func (s *Source) Token(ctx context.Context, settings *plan.OAuth2, keeper *secrets.Keeper, owner string) (Token, *wire.Failure) {
	config := clientcredentials.Config{
		TokenURL: keeper.Text(settings.TokenURL, owner), Scopes: settings.Scopes, EndpointParams: url.Values{},
		ClientID: keeper.Text(settings.ClientID, owner), ClientSecret: keeper.Credential(settings.ClientSecret, owner),
	}
	for name, text := range keeper.Named(settings.Params, owner) {
		config.EndpointParams.Set(name, text)
	}
	if failure := keeper.Failure(); failure != nil {
		return Token{}, failure
	}
	if token := s.current.Load(); token.Valid() {
		keeper.Derived(token.AccessToken)
		return Token{token.AccessToken, true}, nil
	}
	token, err := config.Token(context.WithValue(ctx, oauth2.HTTPClient, tools.SendingOnce()))
	if err != nil {
		return Token{}, notIssued(err, "the token_url of "+owner, keeper)
	}
	s.current.Store(token)
	keeper.Derived(token.AccessToken)
	return Token{Text: token.AccessToken}, nil
}

// Forget drops a token that a server has refused, unless another has taken its place.
func (s *Source) Forget(refused Token) {
	if token := s.current.Load(); token != nil && token.AccessToken == refused.Text {
		s.current.CompareAndSwap(token, nil)
	}
}

func notIssued(err error, who string, keeper *secrets.Keeper) *wire.Failure {
	refused, ok := errors.AsType[*oauth2.RetrieveError](err)
	if !ok {
		return tools.NoAnswer(err, who)
	}
	failure := tools.Refusal(refused.Response, who, tools.Excerpt(string(refused.Body), keeper))
	failure.Unsure = false
	if !failure.Kind.IsOutage() {
		failure.Kind = wire.Forbidden // A 404 here must not pass for a check's "not there".
	}
	return failure
}
