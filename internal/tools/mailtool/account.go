// Package mailtool sends mail over SMTP and takes it out of a mailbox over IMAP.
package mailtool

import (
	"context"
	"crypto/tls"
	"net"
	"strconv"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/tools/oauth"
	"github.com/bridle/bridle/internal/tools/secrets"
)

// Account is a mail server, and how to sign in to it.
type Account struct {
	// Owner names it in failures.
	Owner  string
	Server expr.Text
	Login  plan.MailLogin
	Tokens *oauth.Source
}

// A visit is one use of an account, with its settings filled in.
type visit struct {
	Account
	address, host, port string
	user, password      string
	token               oauth.Token
}

func (a Account) visit(ctx context.Context, keeper *secrets.Keeper) (v visit, failure *wire.Failure) {
	v = visit{Account: a, user: keeper.Text(a.Login.User, a.Owner), password: keeper.Credential(a.Login.Password, a.Owner)}
	v.address = keeper.Text(a.Server, a.Owner)
	v.host, v.port, _ = net.SplitHostPort(v.address)
	if failure := keeper.Failure(); failure != nil {
		return v, failure
	}
	if _, err := strconv.ParseUint(v.port, 10, 16); err != nil || v.host == "" {
		return v, wire.Fail(wire.Forbidden, "bad_mail_server", "the server of {who} is not like mail.example.com:587; correct it", a.Owner)
	}
	if a.Login.OAuth2 != nil {
		v.token, failure = a.Tokens.Token(ctx, a.Login.OAuth2, keeper, a.Owner)
	}
	return v, failure
}

// beginsWithTLS is true of the ports that take no STARTTLS.
func (v visit) beginsWithTLS() bool { return v.port == "465" || v.port == "993" }

func (v visit) needsStartTLS() bool {
	return !v.beginsWithTLS() && v.host != "localhost" && !net.ParseIP(v.host).IsLoopback()
}

func (v visit) tlsConfig() *tls.Config {
	return &tls.Config{ServerName: v.host, MinVersion: tls.VersionTLS12}
}

// dial returns a connection that is closed when ctx ends, so that nothing is sent after that.
func (v visit) dial(ctx context.Context) (net.Conn, error) {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", v.address)
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	if v.beginsWithTLS() {
		return tls.Client(conn, v.tlsConfig()), nil
	}
	return conn, nil
}

// notSignedIn returns the failure for a server that will not have the account.
func (v visit) notSignedIn(cause error) *wire.Failure {
	v.Tokens.Forget(v.token)
	if v.token.Reused {
		return wire.Fail(wire.Unavailable, "token_refused", "{tool} no longer takes its token; the next attempt gets a new one", v.Owner)
	}
	return wire.Fail(wire.Forbidden, "mail_login_failed", "cannot sign in to the server of {who}: {cause}; check its address, its user and the password or oauth2", v.Owner, cause)
}
