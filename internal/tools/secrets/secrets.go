// Package secrets fills in ${env.NAME}, and keeps the values out of what is stored or shown.
package secrets

import (
	"cmp"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// shortest is the length below which a value would match by chance.
const shortest = 4

// Keeper remembers the values that one use of a connection has read.
type Keeper struct {
	// Vars are visible beside env.
	Vars value.Object

	read, credentials []secret
	failure           *wire.Failure
}

type secret struct{ value, name string }

// Text fills in a setting of the thing that owner names. An empty variable counts as unset.
func (k *Keeper) Text(t expr.Text, owner string) string {
	env := value.Object{}
	var unset []string
	for _, path := range t.Reads() {
		if len(path) < 2 || path[0] != "env" {
			continue
		}
		if v := os.Getenv(path[1]); v != "" {
			env[path[1]], k.read = v, append(k.read, secret{v, "${env." + path[1] + "}"})
		} else {
			unset = append(unset, path[1])
		}
	}
	text, err := t.Eval(expr.Env{Vars: k.Vars}.With("env", env))
	switch {
	case err == nil || k.failure != nil:
	case len(unset) > 0:
		k.failure = wire.Fail(wire.Forbidden, "variable_unset", "{who} needs the environment variable {variables}; set it where the worker runs", owner, strings.Join(unset, " and "))
	default:
		k.failure = wire.Fail(wire.Forbidden, "bad_setting", "a setting of {who} is wrong: {cause}", owner, err)
	}
	return text
}

// Credential is Text for a setting that is hidden in results too, should a server echo it.
func (k *Keeper) Credential(t expr.Text, owner string) string {
	before := len(k.read)
	text := k.Text(t, owner)
	for _, s := range k.read[before:] {
		if !commonplace.MatchString(s.value) {
			k.credentials = append(k.credentials, s)
		}
	}
	return text
}

// commonplace matches values, such as a company's number, that occur in data by chance.
// They are not hidden in results, since a check must still find its write there.
var commonplace = regexp.MustCompile(`^(.{0,5}|\d{0,11})$`)

var credentialName = regexp.MustCompile(`(?i)auth|key|token|secret|cookie|pass|dsn|database_ur|connection_?string`)

// Named fills in headers or variables. Those whose names say so are credentials.
func (k *Keeper) Named(settings map[string]expr.Text, owner string) map[string]string {
	filled := map[string]string{}
	for _, name := range value.Keys(settings) {
		if credentialName.MatchString(name) {
			filled[name] = k.Credential(settings[name], owner)
		} else {
			filled[name] = k.Text(settings[name], owner)
		}
	}
	return filled
}

// InQuery treats a parameter of the address as a credential if its name suggests one.
func (k *Keeper) InQuery(query url.Values) {
	for name := range query {
		if credentialName.MatchString(name) && !commonplace.MatchString(query.Get(name)) {
			k.Derived(query.Get(name))
		}
	}
}

// Derived adds a credential that was made from others, such as a token.
func (k *Keeper) Derived(credential string) {
	s := secret{credential, "[hidden]"}
	k.read, k.credentials = append(k.read, s), append(k.credentials, s)
}

// Failure says why a setting could not be filled in, if one could not.
func (k *Keeper) Failure() *wire.Failure { return k.failure }

// Hide takes the values out of a call's outcome.
func (k *Keeper) Hide(result any, failure *wire.Failure) (any, *wire.Failure) {
	if failure != nil {
		values := replacer(k.read)
		failure.Message, failure.Hint = values.Replace(failure.Message), values.Replace(failure.Hint)
		for name, text := range failure.Params {
			failure.Params[name] = values.Replace(text)
		}
		return nil, failure
	}
	if len(k.credentials) == 0 {
		return result, nil
	}
	credentials := replacer(k.credentials)
	return value.MapLeaves(result, func(leaf any) any {
		if text, ok := leaf.(string); ok {
			return credentials.Replace(text)
		}
		return leaf
	}), nil
}

// HideText is Hide for a result that is text.
func (k *Keeper) HideText(text string, failure *wire.Failure) (string, *wire.Failure) {
	_, failure = k.Hide(nil, failure)
	return k.HideIn(text), failure
}

// HideIn takes the credentials out of text that is about to be cut or parsed.
func (k *Keeper) HideIn(text string) string { return replacer(k.credentials).Replace(text) }

func replacer(secrets []secret) *strings.Replacer {
	longestFirst := func(a, b secret) int { return cmp.Compare(len(b.value), len(a.value)) }
	var pairs []string
	for _, s := range slices.SortedFunc(slices.Values(secrets), longestFirst) {
		if len(s.value) >= shortest {
			escaped := url.QueryEscape(s.value)
			pairs = append(pairs, s.value, s.name, escaped, s.name, strings.ReplaceAll(escaped, "+", "%20"), s.name)
		}
	}
	return strings.NewReplacer(pairs...)
}
