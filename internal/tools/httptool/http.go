// Package httptool calls web APIs. It builds a request from a tool's declaration and its arguments,
// signs it, follows the pages of a list, and turns the response into a result or a failure.
package httptool

import (
	"cmp"
	"context"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strings"
	"sync/atomic"

	"golang.org/x/time/rate"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/tools"
	"github.com/bridle/bridle/internal/tools/oauth"
	"github.com/bridle/bridle/internal/tools/secrets"
)

const maxRedirects = 5

// Connection is one web API.
type Connection struct {
	name           string
	settings       *plan.HTTPConnection
	reader, writer *http.Client
	rate           *rate.Limiter
	files          tools.Files
	tokens         oauth.Source
}

// New does not connect yet. The rate is for the pages after a call's first.
func New(name string, settings *plan.HTTPConnection, files tools.Files, rate *rate.Limiter) *Connection {
	reused := http.DefaultTransport.(*http.Transport).Clone()
	reused.MaxIdleConnsPerHost = reused.MaxIdleConns // there is one host
	return &Connection{
		name: name, settings: settings, files: files, rate: rate, writer: tools.SendingOnce(),
		reader: &http.Client{Transport: reused, CheckRedirect: sameOrigin},
	}
}

// sameOrigin keeps credentials from following a redirect elsewhere.
func sameOrigin(next *http.Request, via []*http.Request) error {
	if origin(next.URL) != origin(via[0].URL) || len(via) > maxRedirects {
		return http.ErrUseLastResponse
	}
	return nil
}

// origin leaves out what RFC 6454 does: the host's letter case, and a port that is the scheme's own.
func origin(u *url.URL) string {
	port := cmp.Or(u.Port(), map[string]string{"http": "80", "https": "443"}[u.Scheme])
	return u.Scheme + "://" + net.JoinHostPort(strings.ToLower(u.Hostname()), port)
}

// Close implements tools.Connection.
func (c *Connection) Close() error {
	c.reader.CloseIdleConnections()
	return nil
}

// Call implements tools.Connection.
func (c *Connection) Call(ctx context.Context, request wire.Request, idempotencyKey string) (any, *wire.Failure) {
	x := &exchange{Connection: c, call: request, env: request.Env(), idempotencyKey: idempotencyKey}
	return x.secrets.Hide(x.run(ctx))
}

// An exchange is one call of a tool, with all the requests that it takes.
type exchange struct {
	*Connection
	call           wire.Request
	env            expr.Env
	idempotencyKey string
	secrets        secrets.Keeper
	received       int64 // bytes, over all pages
	token          oauth.Token
}

func (x *exchange) run(ctx context.Context) (any, *wire.Failure) {
	request, failure := x.request(ctx)
	if failure != nil {
		return nil, failure
	}
	if x.call.Tool.HTTP.Pages != nil {
		return x.allPages(request)
	}
	response := x.send(request)
	return response.Body, response.Failure
}

func (x *exchange) send(request *http.Request) tools.Response {
	var connected atomic.Bool
	request = request.WithContext(httptrace.WithClientTrace(request.Context(), &httptrace.ClientTrace{
		GotConn: func(httptrace.GotConnInfo) { connected.Store(true) },
	}))
	client, name := x.reader, x.call.Tool.Name
	if x.call.Tool.Effect == plan.Write {
		client = x.writer
	}
	response, err := client.Do(request)
	if err != nil {
		failure := tools.NoAnswer(err, name)
		failure.Unsure = connected.Load()
		return tools.Response{Failure: failure}
	}
	defer response.Body.Close()

	body, failure := x.readBody(response)
	if failure != nil {
		return tools.Response{Failure: failure}
	}
	return x.parseResponse(response, body).Judged(x.call, &x.secrets)
}
