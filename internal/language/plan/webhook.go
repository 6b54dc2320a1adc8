package plan

import (
	"cmp"

	"github.com/bridle/bridle/internal/language/expr"
)

// WebhookAuth is how the sender of a webhook proves that it has the secret.
type WebhookAuth struct {
	Scheme    Scheme `json:"scheme" syntax:"required,short" enum:"standard,github,gitea,shopify,stripe,hmac,token" doc:"Standard Webhooks, a product's way, an HMAC of the body, or the secret itself."`
	Header    string `json:"header,omitempty" doc:"The header that has the HMAC or the token. Default for a token: Authorization, after \"Bearer \"."`
	Prefix    string `json:"prefix,omitempty" doc:"What comes before it in the header, such as sha256=."`
	Algorithm string `json:"algorithm,omitempty" enum:"sha256,sha512,sha1" doc:"The HMAC's hash. Default: sha256."`
	Encoding  string `json:"encoding,omitempty" enum:"hex,base64" doc:"How the HMAC is written. Default: hex."`
}

// Scheme is a way to prove where a delivery comes from.
type Scheme string

// The schemes. The names of other products stand for an HMAC.
const (
	StandardScheme Scheme = "standard"
	StripeScheme   Scheme = "stripe"
	HMACScheme     Scheme = "hmac"
	TokenScheme    Scheme = "token"
)

// A sender is what a scheme's name implies.
type sender struct {
	auth WebhookAuth
	id   expr.Text
}

var senders = map[Scheme]sender{
	StandardScheme: {WebhookAuth{Scheme: StandardScheme, Header: "Webhook-Signature"}, "${headers['webhook-id']}"},
	StripeScheme:   {WebhookAuth{Scheme: StripeScheme, Header: "Stripe-Signature"}, "${body.id}"},
	"github":       {WebhookAuth{Scheme: HMACScheme, Header: "X-Hub-Signature-256", Prefix: "sha256="}, "${headers['x-github-delivery']}"},
	"gitea":        {WebhookAuth{Scheme: HMACScheme, Header: "X-Gitea-Signature"}, "${headers['x-gitea-delivery']}"},
	"shopify":      {WebhookAuth{Scheme: HMACScheme, Header: "X-Shopify-Hmac-Sha256", Encoding: "base64"}, "${headers['x-shopify-webhook-id']}"},
}

// Sender returns a webhook's auth and id, with what they leave to their scheme written out.
func (t *Trigger) Sender() (auth WebhookAuth, id expr.Text) {
	auth, id = *cmp.Or(t.Auth, &WebhookAuth{Scheme: StandardScheme}), t.ID
	if known, ok := senders[auth.Scheme]; ok {
		auth, id = known.auth, cmp.Or(id, known.id)
	}
	if auth.Scheme == TokenScheme && auth.Header == "" {
		auth.Header, auth.Prefix = "Authorization", cmp.Or(auth.Prefix, "Bearer ")
	}
	auth.Algorithm, auth.Encoding = cmp.Or(auth.Algorithm, "sha256"), cmp.Or(auth.Encoding, "hex")
	return auth, id
}
