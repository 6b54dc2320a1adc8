// Package sso finds out through OpenID Connect who is signing in.
//
// It uses the authorization code flow with state, nonce and PKCE. All that it must remember in between
// is an Attempt, which the browser keeps, so a sign-in may end at another worker than it began.
package sso

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/service/people"
	"github.com/bridle/bridle/internal/tools/secrets"
)

const (
	owner = "sso"
	// patience bounds each request to the provider, and freshFor is how long its description of itself is kept.
	patience = 15 * time.Second
	freshFor = time.Hour
)

// An Attempt ties the provider's answer to the browser that has asked for it.
type Attempt struct{ State, Nonce, Verifier string }

// Client talks to whichever provider the project names at the time.
type Client struct {
	callback string
	last     atomic.Pointer[discovery]
}

type discovery struct {
	issuer   string
	at       time.Time
	provider *oidc.Provider
}

// NewClient takes the address to which the provider sends people back.
func NewClient(callback string) *Client { return &Client{callback: callback} }

// An exchange is one use of the provider.
type exchange struct {
	oauth2.Config
	provider *oidc.Provider
	keeper   secrets.Keeper
}

// Begin returns the provider's address to which the browser goes. Errors are for the log.
func (c *Client) Begin(ctx context.Context, settings *plan.SSO) (address string, _ Attempt, _ error) {
	e, err := c.exchange(withTimeouts(ctx), settings)
	if err != nil {
		return "", Attempt{}, err
	}
	attempt := Attempt{State: rand.Text(), Nonce: rand.Text(), Verifier: oauth2.GenerateVerifier()}
	return e.AuthCodeURL(attempt.State, oidc.Nonce(attempt.Nonce), oauth2.S256ChallengeOption(attempt.Verifier)), attempt, nil
}

// Finish takes the query with which the browser has come back. Errors are for the log, and hold no secret.
func (c *Client) Finish(ctx context.Context, settings *plan.SSO, attempt Attempt, answer url.Values) (people.Identity, error) {
	if !same(attempt.State, answer.Get("state")) {
		return people.Identity{}, errors.New("the answer is not to this browser's request")
	}
	if answer.Has("error") {
		return people.Identity{}, fmt.Errorf("the provider has refused: %q", value.Shorten(answer.Get("error")+" "+answer.Get("error_description"), 500))
	}
	ctx = withTimeouts(ctx)
	e, err := c.exchange(ctx, settings)
	if err != nil {
		return people.Identity{}, err
	}
	identity, err := e.redeem(ctx, settings, attempt, answer.Get("code"))
	if err != nil {
		return people.Identity{}, errors.New(value.Shorten(e.keeper.HideIn(err.Error()), 1000))
	}
	return identity, nil
}

func (e *exchange) redeem(ctx context.Context, settings *plan.SSO, attempt Attempt, code string) (none people.Identity, _ error) {
	tokens, err := e.Exchange(ctx, code, oauth2.VerifierOption(attempt.Verifier))
	if err != nil {
		return none, fmt.Errorf("redeem the code: %w", err)
	}
	e.keeper.Derived(tokens.AccessToken)
	signed, _ := tokens.Extra("id_token").(string)
	token, err := e.provider.Verifier(&oidc.Config{ClientID: e.ClientID}).Verify(ctx, signed)
	if err != nil {
		return none, fmt.Errorf("verify the ID token: %w", err)
	}
	var said claims
	if err := token.Claims(&said); err != nil {
		return none, fmt.Errorf("read the ID token: %w", err)
	}
	if party := said.text("azp"); !same(attempt.Nonce, token.Nonce) || party != "" && party != e.ClientID || token.Subject == "" {
		return none, errors.New("the ID token was not made for this sign-in: its nonce, azp or sub is wrong")
	}
	if said.lack(settings) && e.provider.UserInfoEndpoint() != "" {
		more, err := e.userInfo(ctx, tokens, token.Subject)
		if err != nil {
			return none, fmt.Errorf("ask for the claims that the ID token lacks: %w", err)
		}
		said = value.Merge(more, said)
	}
	return said.identity(settings, value.Hash(token.Issuer, token.Subject)), nil
}

func (e *exchange) userInfo(ctx context.Context, tokens *oauth2.Token, subject string) (said claims, _ error) {
	info, err := e.provider.UserInfo(ctx, oauth2.StaticTokenSource(tokens))
	if err != nil {
		return nil, err
	}
	if info.Subject != subject {
		return nil, errors.New("they are about someone else")
	}
	err = info.Claims(&said)
	return said, err
}

func (c *Client) exchange(ctx context.Context, settings *plan.SSO) (*exchange, error) {
	e := &exchange{}
	issuer := e.keeper.Text(settings.Issuer, owner)
	e.ClientID, e.ClientSecret = e.keeper.Text(settings.ClientID, owner), e.keeper.Credential(settings.ClientSecret, owner)
	if failure := e.keeper.Failure(); failure != nil {
		return nil, failure
	}
	provider, err := c.discover(ctx, issuer)
	if err != nil {
		return nil, err
	}
	scopes := settings.Scopes
	if scopes == nil {
		scopes = []string{"profile", "email"}
	}
	e.provider, e.Endpoint, e.RedirectURL, e.Scopes = provider, provider.Endpoint(), c.callback, append([]string{oidc.ScopeOpenID}, scopes...)
	return e, nil
}

func (c *Client) discover(ctx context.Context, issuer string) (*oidc.Provider, error) {
	if last := c.last.Load(); last != nil && last.issuer == issuer && time.Since(last.at) < freshFor {
		return last.provider, nil
	}
	if !isProtected(issuer) {
		return nil, fmt.Errorf("the issuer %q must begin with https://, unless it is on this machine", issuer)
	}
	provider, err := oidc.NewProvider(ctx, issuer)
	if err != nil {
		return nil, fmt.Errorf("find the provider at %s: %s", issuer, value.Shorten(err.Error(), 500))
	}
	c.last.Store(&discovery{issuer, time.Now(), provider})
	return provider, nil
}

func isProtected(address string) bool {
	u, err := url.Parse(address)
	return err == nil && (u.Scheme == "https" || u.Hostname() == "localhost" || net.ParseIP(u.Hostname()).IsLoopback())
}

func withTimeouts(ctx context.Context) context.Context {
	return oidc.ClientContext(ctx, &http.Client{Timeout: patience})
}

func same(wanted, got string) bool {
	return wanted != "" && subtle.ConstantTimeCompare([]byte(wanted), []byte(got)) == 1
}
