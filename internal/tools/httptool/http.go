// Package httptool calls web APIs.
package httptool

import (
	"context"
	"errors"
	"io"
	"mime"
	"net/http"
	"net/http/httptrace"
	"strings"
	"sync/atomic"

	"github.com/bridle/bridle/internal/expr"
	"github.com/bridle/bridle/internal/plan"
	"github.com/bridle/bridle/internal/secrets"
	"github.com/bridle/bridle/internal/tools"
	"github.com/bridle/bridle/internal/value"
	"github.com/bridle/bridle/internal/wire"
)

const maxRedirects = 5

// Connection is one web API.
type Connection struct {
	name           string
	settings       *plan.HTTPConnection
	reader, writer *http.Client
}

// New does not connect yet.
func New(name string, settings *plan.HTTPConnection) *Connection {
	// net/http silently sends a request again when a reused connection dies, and
	// on HTTP/2 when a stream is refused. A write gets a fresh HTTP/1 connection.
	once := &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true, Protocols: new(http.Protocols)}
	once.Protocols.SetHTTP1(true)
	return &Connection{
		name: name, settings: settings,
		reader: &http.Client{Transport: http.DefaultTransport.(*http.Transport).Clone(), CheckRedirect: sameOrigin},
		writer: &http.Client{Transport: once, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }},
	}
}

// sameOrigin keeps credentials from following a redirect elsewhere.
func sameOrigin(next *http.Request, via []*http.Request) error {
	if first := via[0].URL; next.URL.Host != first.Host || next.URL.Scheme != first.Scheme || len(via) > maxRedirects {
		return http.ErrUseLastResponse
	}
	return nil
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

func (x *exchange) run(ctx context.Context) (any, *wire.Failure) {
	var connected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }})
	request, failure := x.request(ctx)
	if failure != nil {
		return nil, failure
	}
	client := x.reader
	if x.call.Tool.Effect == plan.Write {
		client = x.writer
	}
	response, err := client.Do(request)
	if err != nil {
		failure = tools.NoAnswer(err, x.call.Tool.Name)
		failure.Unsure = connected.Load()
		return nil, failure
	}
	defer response.Body.Close()
	return x.result(response)
}

func (x *exchange) result(response *http.Response) (any, *wire.Failure) {
	name := x.call.Tool.Name
	body, err := io.ReadAll(http.MaxBytesReader(nil, response.Body, tools.MaxReply))
	excerpt := func() string {
		return value.Shorten(strings.Join(strings.Fields(x.secrets.HideIn(string(body))), " "), 500)
	}
	if response.StatusCode/100 != 2 {
		return nil, tools.Refusal(response, name, excerpt())
	}
	if _, tooLong := errors.AsType[*http.MaxBytesError](err); tooLong {
		return nil, wire.Failf(wire.Limit, "the reply of %s is over 32 MB; ask for less at a time", name).Maybe()
	} else if err != nil {
		return nil, tools.NoAnswer(err, name).Maybe()
	}
	var result any
	if len(body) == 0 || value.Unmarshal(body, &result) == nil {
		return result, nil
	}
	// HTML is what a proxy or a login page answers, whatever became of the request.
	kind, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type"))
	if returns := x.call.Tool.Returns; returns.Is("string") || returns == nil && kind != "text/html" && !strings.HasSuffix(kind, "json") {
		return strings.ToValidUTF8(string(body), "\uFFFD"), nil
	}
	return nil, wire.Failf(wire.Unavailable, "the reply of %s is not JSON: %s", name, excerpt()).Maybe()
}

// An exchange is one call.
type exchange struct {
	*Connection
	call           wire.Request
	env            expr.Env
	idempotencyKey string
	secrets        secrets.Keeper
}
