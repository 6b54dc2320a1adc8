package compiler

import (
	"regexp"

	"golang.org/x/net/http/httpguts"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/protocol/message"
)

var webhookName = regexp.MustCompile(`^[\w-]{1,64}$`)

// checkWebhooks gives a webhook a way to know its sender, and to know a delivery that is repeated.
func checkWebhooks(c *compilation) {
	for trigger := range usableItems(c, c.project.Triggers) {
		if !c.given(&trigger.Webhook) {
			c.forbid("is for a webhook", &trigger.Secret, &trigger.Event, &trigger.Auth, &trigger.ID, &trigger.When)
			continue
		}
		if !webhookName.MatchString(trigger.Webhook) {
			c.faultIn(c.node(&trigger.Webhook), message.New("invalid_name", "a webhook's name is up to 64 letters, digits, dashes and underscores"))
		}
		c.needs(&trigger.Secret, "what its sender signs with")
		if c.usable(&trigger.Auth) && c.usable(&trigger.Auth.Scheme) {
			checkWebhookAuth(c, trigger)
		}
	}
}

func checkWebhookAuth(c *compilation, trigger *plan.Trigger) {
	auth := trigger.Auth
	switch auth.Scheme {
	case plan.HMACScheme:
		c.needs(&auth.Header, "where the sender puts the HMAC")
	case plan.TokenScheme:
		c.forbid(`is for the scheme "hmac"`, &auth.Algorithm, &auth.Encoding)
	default:
		c.forbid(`is for the schemes "hmac" and "token"`, &auth.Header, &auth.Prefix)
		c.forbid(`is for the scheme "hmac"`, &auth.Algorithm, &auth.Encoding)
		return
	}
	c.needs(&trigger.ID, "what a delivery and its repeats have in common, such as ${body.id}")
	if c.usable(&auth.Header) && !httpguts.ValidHeaderFieldName(auth.Header) {
		c.faultIn(c.node(&auth.Header), message.New("invalid_name", "{name:q} is not the name of a header; write one like X-Signature", auth.Header))
	}
}
