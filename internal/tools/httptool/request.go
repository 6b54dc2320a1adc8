package httptool

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

func (x *exchange) request(ctx context.Context) (*http.Request, *wire.Failure) {
	header := http.Header{"Accept": {"application/json"}}
	if x.call.Tool.Returns.IsFile() {
		header.Set("Accept", "*/*")
	}
	base, failure := x.begin(ctx, header)
	if failure != nil {
		return nil, failure
	}
	request, err := x.fill(ctx, base, header)
	if failure, ok := errors.AsType[*wire.Failure](err); ok {
		return nil, failure
	} else if err != nil {
		return nil, wire.Fail(wire.Invalid, "bad_request_template", "cannot build the request of {tool}: {cause}", x.call.Tool.Name, err)
	}
	return request, nil
}

// begin returns the connection's address, and adds its headers and credentials.
func (x *exchange) begin(ctx context.Context, header http.Header) (*url.URL, *wire.Failure) {
	owner := "connection " + x.name
	base, err := url.Parse(x.secrets.Text(x.settings.BaseURL, owner))
	for name, text := range x.secrets.Named(x.settings.Headers, owner) {
		header.Set(name, text)
	}
	if failure := x.secrets.Failure(); failure != nil {
		return nil, failure
	}
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" {
		return nil, wire.Fail(wire.Forbidden, "bad_base_url", "the base_url of {who} is not an address like https://erp.example.com/api; correct it", owner)
	}
	x.secrets.InQuery(base.Query())
	if failure := x.signIn(ctx, header, owner); failure != nil {
		return nil, failure
	}
	if err := checkHeader(header); err != nil {
		return nil, wire.Fail(wire.Forbidden, "bad_header", "{who}: {cause}", owner, err)
	}
	return base, nil
}

// fill adds what the tool says. Arguments go only where they cannot change the host.
func (x *exchange) fill(ctx context.Context, base *url.URL, header http.Header) (*http.Request, error) {
	spec := x.call.Tool.HTTP
	path, err := spec.Path.EvalEscaped(x.env, pathSegment)
	if err != nil {
		return nil, err
	}
	target := base.JoinPath(escapedRest(path))
	if err := x.setQuery(target, spec.Query, x.env); err != nil {
		return nil, err
	}
	body, err := x.body(ctx)
	if err != nil {
		return nil, err
	}
	if body.mediaType != "" {
		header.Set("Content-Type", body.mediaType)
	}
	if x.idempotencyKey != "" {
		header.Set("Idempotency-Key", x.idempotencyKey)
	}
	for _, name := range value.Keys(spec.Headers) {
		rendered, err := expr.Render(string(spec.Headers[name]), x.env)
		if err != nil {
			return nil, err
		}
		if rendered != nil {
			header.Set(name, value.Text(rendered))
		}
	}
	request, err := http.NewRequestWithContext(ctx, spec.Method, target.String(), bytes.NewReader(body.content))
	if err != nil {
		return nil, err
	}
	request.Header = header
	return request, checkHeader(header)
}

var notForAPath = regexp.MustCompile(`%[[:xdigit:]]{2}|[^\w/.~!$&'()*+,;=:@-]`)

// escapedRest escapes what a path's own text has left raw, such as an umlaut. Otherwise net/url would also undo the arguments' escapes.
func escapedRest(path string) string {
	return notForAPath.ReplaceAllStringFunc(path, func(found string) string {
		if len(found) > 1 && found[0] == '%' {
			return found
		}
		return url.PathEscape(found)
	})
}

func pathSegment(text string) (string, error) {
	// Some servers decode an escaped slash before they resolve dots.
	if strings.Trim(text, ".") == "" || slices.Contains(strings.FieldsFunc(text, func(r rune) bool { return r == '/' || r == '\\' }), "..") {
		return "", fmt.Errorf("%q would change which resource the path names", text)
	}
	return url.PathEscape(text), nil
}

func checkHeader(header http.Header) error {
	for _, name := range value.Keys(header) {
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(header.Get(name)) {
			return errors.New("the header " + value.JSON(name) + " holds a line break or another character that HTTP forbids")
		}
	}
	return nil
}
