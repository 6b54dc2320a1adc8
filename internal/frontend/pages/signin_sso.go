package pages

import (
	"errors"
	"net/http"
	"net/url"
	"time"

	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/service/sso"
)

const (
	ssoPath = "/sign-in/sso"
	// The cookie of an attempt is named after its state, so that two tabs can each have one.
	attemptCookie = "bridle-sso-"
	attemptLength = 15 * time.Minute
	// longestNext keeps that cookie within what a browser stores.
	longestNext = 3000
)

func (v *visit) keepAttempt(state, content string, seconds int) {
	v.setCookie(attemptCookie+state, content, ssoPath, seconds)
}

func (v *visit) goToProvider() error {
	settings := v.engine.Project.Current().SSO
	if settings == nil {
		return noSuchPage()
	}
	address, attempt, err := v.sso.Begin(v.r.Context(), settings)
	if err != nil {
		return v.ssoFailed(v.Query("next"), err)
	}
	kept := url.Values{"nonce": {attempt.Nonce}, "verifier": {attempt.Verifier}}
	if len(url.QueryEscape(v.Query("next"))) <= longestNext {
		kept.Set("next", v.Query("next"))
	}
	v.keepAttempt(attempt.State, kept.Encode(), int(attemptLength.Seconds()))
	return v.redirect(address)
}

func (v *visit) comeFromProvider() error {
	settings, state := v.engine.Project.Current().SSO, v.Query("state")
	if settings == nil {
		return noSuchPage()
	}
	kept, _ := url.ParseQuery(v.cookie(attemptCookie + state))
	if len(kept) == 0 {
		return v.renderSignIn(http.StatusBadRequest, signInPage{Problem: v.Say("That sign-in took too long, or began in another browser. Try again.")})
	}
	v.keepAttempt(state, "", -1)
	attempt, next := sso.Attempt{State: state, Nonce: kept.Get("nonce"), Verifier: kept.Get("verifier")}, kept.Get("next")
	identity, err := v.sso.Finish(v.r.Context(), settings, attempt, v.r.URL.Query())
	if err != nil {
		return v.ssoFailed(next, err)
	}
	token, err := v.engine.People.SignInAs(v.r.Context(), identity)
	if refusal, ok := errors.AsType[*wire.Failure](err); ok {
		v.log.WarnContext(v.r.Context(), "a single sign-on was refused", "error", refusal, "groups", identity.Groups)
		return v.renderSignIn(http.StatusForbidden, signInPage{Next: next, Problem: v.sentence(refusal.Said())})
	} else if err != nil {
		return err
	}
	return v.enter(token, next)
}

// ssoFailed keeps the cause from the visitor, who may be anyone.
func (v *visit) ssoFailed(next string, cause error) error {
	v.log.WarnContext(v.r.Context(), "a single sign-on failed", "error", cause)
	return v.renderSignIn(http.StatusBadGateway, signInPage{Next: next, Problem: v.Say("Single sign-on did not work. Try again, or ask an admin: the worker's log says why.")})
}
