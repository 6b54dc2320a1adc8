// Package httptool calls web APIs. It builds a request from a tool's declaration and its arguments,
// signs it, follows the pages of a list, and turns the response into a result or a failure.
package httptool

import (
	"context"
	"errors"
	"io"
	"mime"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strings"
	"sync/atomic"

	"golang.org/x/net/html/charset"
	"golang.org/x/time/rate"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/tools"
	"github.com/bridle/bridle/internal/tools/secrets"
)

const maxRedirects = 5

// Connection is one web API.
type Connection struct {
	name           string
	settings       *plan.HTTPConnection
	reader, writer *http.Client
	rate           *rate.Limiter
	token          tokenCache
}

// New does not connect yet. The rate is for the pages after a call's first.
func New(name string, settings *plan.HTTPConnection, rate *rate.Limiter) *Connection {
	reused := http.DefaultTransport.(*http.Transport).Clone()
	reused.MaxIdleConnsPerHost = reused.MaxIdleConns // there is one host
	return &Connection{
		name: name, settings: settings, rate: rate, writer: tools.SendingOnce(),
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

func origin(u *url.URL) string { return u.Scheme + "://" + u.Host }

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
	oldToken       string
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

	body, err := io.ReadAll(http.MaxBytesReader(nil, response.Body, tools.MaxReply-x.received))
	x.received += int64(len(body))
	if _, tooLong := errors.AsType[*http.MaxBytesError](err); tooLong {
		return tools.Response{Failure: tools.TooLong(name)}
	} else if err != nil {
		return tools.Response{Failure: tools.NoAnswer(err, name).Maybe()}
	}
	return x.parseResponse(response, body).Judged(x.call, &x.secrets)
}

func (x *exchange) parseResponse(response *http.Response, body []byte) tools.Response {
	r := tools.Response{Status: response.StatusCode, Header: response.Header}
	kind, parameters, _ := mime.ParseMediaType(response.Header.Get("Content-Type"))
	if encoding, _ := charset.Lookup(parameters["charset"]); encoding != nil {
		body, _ = encoding.NewDecoder().Bytes(body) // which replaces what it cannot read
	}
	isJSON := len(body) == 0 || value.Unmarshal(body, &r.Body) == nil
	if !isJSON {
		r.Body = strings.ToValidUTF8(string(body), "\uFFFD")
	}

	// HTML is what a proxy or a login page answers, whatever became of the request.
	tool := x.call.Tool
	mayBeText := tool.Returns.Is("string") || tool.Returns == nil && kind != "text/html" && !strings.HasSuffix(kind, "json")
	switch {
	case response.StatusCode == http.StatusUnauthorized && x.oldToken != "":
		x.token.forget(x.oldToken)
		r.Failure = wire.Fail(wire.Unavailable, "token_refused", "{tool} no longer takes its token; the next attempt gets a new one", tool.Name)
	case response.StatusCode/100 != 2:
		r.Failure = tools.Refusal(response, tool.Name, tools.Excerpt(r.Body, &x.secrets))
	case !isJSON && !mayBeText:
		r.Failure = wire.Fail(wire.Unavailable, "reply_not_json", "the reply of {tool} is not JSON: {text}", tool.Name, tools.Excerpt(r.Body, &x.secrets)).Maybe()
	}
	return r
}
