package triggers

import (
	"crypto/hmac"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"slices"
	"strconv"
	"strings"
	"time"

	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/tools/secrets"
)

const (
	// clockTolerance is how far the time in a signature may be from ours. Standard Webhooks allow as much.
	clockTolerance = 5 * time.Minute
	shortestToken  = 16
)

var (
	hashes   = map[string]func() hash.Hash{"sha1": sha1.New, "sha256": sha256.New, "sha512": sha512.New}
	decoders = map[string]func(string) ([]byte, error){"hex": hex.DecodeString, "base64": base64.StdEncoding.DecodeString}

	errWrongSignature = errors.New("the signature does not fit; the secrets differ, or the body was changed on the way")
)

// A verifier says why the proof in a header does not hold for a delivery. It never quotes the proof.
type verifier func(proof string, d Delivery) error

// authenticate returns a StrangerError if the sender is at fault, and another error if the worker's settings are.
func authenticate(d Delivery, auth plan.WebhookAuth, secret expr.Text) error {
	verify, err := verifierOf(auth, secret, "webhook "+d.Webhook)
	if err != nil {
		return errors.New(err.Error()) // not the sender's fault, whatever its kind
	}
	given := d.Header.Get(auth.Header)
	proof, hasPrefix := strings.CutPrefix(given, auth.Prefix)
	switch {
	case given == "":
		err = fmt.Errorf("it has no header %s; give the sender the secret, or correct the webhook's auth", auth.Header)
	case !hasPrefix:
		err = fmt.Errorf("its header %s does not begin with %q", auth.Header, auth.Prefix)
	default:
		err = verify(proof, d)
	}
	if err != nil {
		return &StrangerError{err}
	}
	return nil
}

func verifierOf(auth plan.WebhookAuth, setting expr.Text, owner string) (verifier, error) {
	keeper := new(secrets.Keeper)
	if auth.Scheme == plan.StandardScheme {
		signer, err := signerOf(keeper, setting, owner)
		return func(_ string, d Delivery) error { return signer.Verify(d.Body, d.Header) }, err
	}
	secret := keeper.Credential(setting, owner)
	switch {
	case keeper.Failure() != nil:
		return nil, keeper.Failure()
	case secret == "":
		return nil, fmt.Errorf("the secret of %s is empty", owner)
	case auth.Scheme == plan.StripeScheme:
		return func(proof string, d Delivery) error { return verifyStripe(proof, d.Body, secret) }, nil
	case auth.Scheme == plan.HMACScheme:
		return func(proof string, d Delivery) error { return verifyHMAC(proof, d.Body, secret, auth) }, nil
	case len(secret) < shortestToken:
		return nil, fmt.Errorf("the secret of %s must have at least %d characters, or it could be guessed", owner, shortestToken)
	default:
		return func(proof string, _ Delivery) error { return verifyToken(proof, secret) }, nil
	}
}

func verifyHMAC(proof string, signed []byte, secret string, auth plan.WebhookAuth) error {
	mac := hmac.New(hashes[auth.Algorithm], []byte(secret))
	mac.Write(signed)
	given, err := decoders[auth.Encoding](proof)
	if err != nil || len(given) != mac.Size() {
		return fmt.Errorf("its header %s does not hold an HMAC with %s in %s; correct the webhook's auth", auth.Header, auth.Algorithm, auth.Encoding)
	}
	if !hmac.Equal(given, mac.Sum(nil)) {
		return errWrongSignature
	}
	return nil
}

// verifyStripe reads a header like t=1700000000,v1=HEX. While a secret is replaced, it has a v1 for each.
func verifyStripe(proof string, body []byte, secret string) error {
	fields := map[string][]string{}
	for field := range strings.SplitSeq(proof, ",") {
		name, text, _ := strings.Cut(strings.TrimSpace(field), "=")
		fields[name] = append(fields[name], text)
	}
	stamp := strings.Join(fields["t"], ",")
	seconds, err := strconv.ParseInt(stamp, 10, 64)
	if err != nil {
		return errors.New("its signature has no time")
	}
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(stamp + "."))
	mac.Write(body)
	want := []byte(hex.EncodeToString(mac.Sum(nil)))
	if !slices.ContainsFunc(fields["v1"], func(given string) bool { return hmac.Equal([]byte(given), want) }) {
		return errWrongSignature
	}
	if apart := time.Since(time.Unix(seconds, 0)).Abs(); apart > clockTolerance {
		return fmt.Errorf("its signature's time is %s from this machine's; it is replayed, or a clock is wrong", apart.Round(time.Second))
	}
	return nil
}

// verifyToken compares hashes, so that the time that it takes does not tell the token's length.
func verifyToken(given, token string) error {
	a, b := sha256.Sum256([]byte(given)), sha256.Sum256([]byte(token))
	if !hmac.Equal(a[:], b[:]) {
		return errors.New("its token is not the webhook's secret")
	}
	return nil
}

func signerOf(keeper *secrets.Keeper, secret expr.Text, owner string) (*webhooks.Webhook, error) {
	const shortest = 32 // 24 bytes in base64
	text := keeper.Credential(secret, owner)
	if failure := keeper.Failure(); failure != nil {
		return nil, failure
	}
	signer, err := webhooks.NewWebhook(text)
	if err != nil || len(strings.TrimPrefix(text, "whsec_")) < shortest {
		return nil, fmt.Errorf("the secret of %s must be whsec_ and at least 24 bytes in base64", owner)
	}
	return signer, nil
}
