// Package tools is what the kinds of tool have in common.
package tools

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/tools/secrets"
)

// MaxReply bounds what one call may bring back.
const MaxReply = 32 << 20

// Connection reaches one outside system.
type Connection interface {
	// Call tries once. A write's failure is Unsure unless the write cannot have happened.
	Call(ctx context.Context, request wire.Request, idempotencyKey string) (any, *wire.Failure)
	Close() error
}

// Folders are where a connection's paths start.
type Folders struct{ Project, Data string }

// Path resolves a path of the project.
func (f Folders) Path(name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(f.Project, name)
}

// Keeper fills in settings that may name the data folder.
func (f Folders) Keeper() *secrets.Keeper { return &secrets.Keeper{Vars: value.Object{"data": f.Data}} }

// SendingOnce returns a client that never repeats a request. net/http does so silently when
// a reused connection dies, when an HTTP/2 stream is refused, and after a redirect.
func SendingOnce() *http.Client {
	fresh := &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true, Protocols: new(http.Protocols)}
	fresh.Protocols.SetHTTP1(true)
	return &http.Client{Transport: fresh, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
}

// TooLong is the failure for a reply over MaxReply.
func TooLong(tool string) *wire.Failure {
	return wire.Fail(wire.Limit, "reply_too_large", "the reply of {tool} is over {megabytes} MB; ask for less at a time", tool, MaxReply>>20).Maybe()
}

// afterTheWork has the 4xx that a server can send once its handler has begun: a timeout,
// Spring's and Rails's answer when they cannot render a result, and nginx's and Google's "cancelled".
var afterTheWork = []int{http.StatusRequestTimeout, http.StatusNotAcceptable, 499}

// Refusal returns the failure that an HTTP status stands for.
func Refusal(response *http.Response, who, detail string) *wire.Failure {
	kind, status := wire.Rejected, response.StatusCode
	switch {
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		kind = wire.Forbidden
	case status == http.StatusNotFound || status == http.StatusGone:
		kind = wire.NotFound
	case status == http.StatusConflict || status == http.StatusPreconditionFailed:
		kind = wire.Conflict
	case status == http.StatusTooManyRequests:
		kind = wire.RateLimited
	case status == http.StatusRequestTimeout || status == http.StatusGatewayTimeout:
		kind = wire.Timeout
	case status >= http.StatusInternalServerError:
		kind = wire.Unavailable
	}
	if detail != "" {
		detail = ": " + detail
	}
	failure := wire.Fail(kind, "http_status", "{who} answered {status} {status_text}{detail}", who, status, http.StatusText(status), detail)
	failure.Status, failure.RetryAfter = status, retryAfter(response.Header)
	failure.Unsure = status/100 != 4 || slices.Contains(afterTheWork, status)
	return failure
}

// retryAfter bounds what a server can demand.
func retryAfter(header http.Header) value.Duration {
	return value.Duration(min(max(demandedPause(header), 0), 24*time.Hour))
}

func demandedPause(header http.Header) time.Duration {
	if d, err := time.ParseDuration(header.Get("Retry-After-Ms") + "ms"); err == nil {
		return d
	}
	if seconds, err := strconv.ParseUint(header.Get("Retry-After"), 10, 31); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if at, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return time.Until(at)
	}
	return 0
}

// NoAnswer returns the failure for an error of the network. It leaves out
// addresses, which may come from the environment.
func NoAnswer(err error, who string) *wire.Failure {
	if errors.Is(err, context.DeadlineExceeded) || os.IsTimeout(err) {
		return wire.Fail(wire.Timeout, "no_answer_in_time", "{who} did not answer in time", who)
	}
	if request, ok := errors.AsType[*url.Error](err); ok {
		err = request.Err
	}
	if operation, ok := errors.AsType[*net.OpError](err); ok {
		err = operation.Err
	}
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		err = errors.New(lookup.Err)
	}
	return wire.Fail(wire.Unavailable, "no_answer", "{who} gave no answer: {cause}", who, err)
}

// TooLarge is the failure for a reply that is past a limit of package value.
func TooLarge(tool string, cause error) *wire.Failure {
	return wire.Fail(wire.Limit, "reply_past_limit", "the reply of {tool} is {cause}; ask for less at a time, or take it as a file", tool, cause).Maybe()
}
