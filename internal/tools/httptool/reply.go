package httptool

import (
	"cmp"
	"compress/gzip"
	"compress/zlib"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"slices"
	"strings"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"

	"github.com/bridle/bridle/internal/formats/charset"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/tools"
)

// readBody returns a reply's bytes without their compression.
func (x *exchange) readBody(response *http.Response) ([]byte, *wire.Failure) {
	name := x.call.Tool.Name
	if response.Body == http.NoBody {
		return nil, nil
	}
	reader, err := inflated(response.Body, response.Header.Get("Content-Encoding"))
	if err != nil {
		return nil, wire.Fail(wire.Invalid, "reply_not_inflated", "the reply of {tool} cannot be unpacked: {cause}", name, err).Maybe()
	}
	defer reader.Close()
	body, err := io.ReadAll(http.MaxBytesReader(nil, reader, tools.MaxReply-x.received))
	x.received += int64(len(body))
	if _, tooLong := errors.AsType[*http.MaxBytesError](err); tooLong {
		return nil, tools.TooLong(name)
	} else if err != nil {
		return nil, tools.NoAnswer(err, name).Maybe()
	}
	return body, nil
}

// inflated is for a compression that net/http did not ask for, and so leaves as it is.
func inflated(body io.Reader, compression string) (io.ReadCloser, error) {
	switch strings.ToLower(compression) {
	case "gzip", "x-gzip":
		return gzip.NewReader(body)
	case "deflate":
		return zlib.NewReader(body)
	case "br":
		return io.NopCloser(brotli.NewReader(body)), nil
	case "zstd":
		reader, err := zstd.NewReader(body, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(2*tools.MaxReply))
		if err != nil {
			return nil, err
		}
		return reader.IOReadCloser(), nil
	case "", "identity", "none", "utf-8", "utf8": // Some servers take the header for the charset's.
		return io.NopCloser(body), nil
	default:
		return nil, fmt.Errorf("its compression %q is none of gzip, deflate, br and zstd; set the header Accept-Encoding", compression)
	}
}

func (x *exchange) parseResponse(response *http.Response, body []byte) tools.Response {
	r, tool := tools.Response{Status: response.StatusCode, Header: response.Header}, x.call.Tool
	succeeded := response.StatusCode/100 == 2
	if succeeded && tool.Returns.IsFile() {
		r.Body, r.Failure = x.asFile(response, body)
		return r
	}
	r.Body, r.Failure = x.asValue(response, body)
	switch {
	case response.StatusCode == http.StatusUnauthorized && x.token.Reused:
		x.tokens.Forget(x.token)
		r.Failure = wire.Fail(wire.Unavailable, "token_refused", "{tool} no longer takes its token; the next attempt gets a new one", tool.Name)
	case !succeeded:
		r.Failure = tools.Refusal(response, tool.Name, tools.Excerpt(r.Body, &x.secrets))
	}
	return r
}

func (x *exchange) asFile(response *http.Response, body []byte) (any, *wire.Failure) {
	_, disposition, _ := mime.ParseMediaType(response.Header.Get("Content-Disposition"))
	file, failure := x.files.Keep(response.Request.Context(), cmp.Or(disposition["filename"], response.Request.URL.Path), body)
	if failure != nil {
		return nil, failure.Maybe()
	}
	return file.Value(), nil
}

// asValue reads a body as JSON or as text. With a failure, it returns what is fit for a message.
func (x *exchange) asValue(response *http.Response, body []byte) (any, *wire.Failure) {
	tool := x.call.Tool
	kind, parameters, _ := mime.ParseMediaType(response.Header.Get("Content-Type"))
	text, err := charset.Decode(body, cmp.Or(tool.HTTP.Encoding, parameters["charset"]))
	if err != nil {
		return strings.ToValidUTF8(strings.ReplaceAll(string(body), "\x00", ""), "\uFFFD"),
			wire.Fail(wire.Invalid, "reply_not_text", `the reply of {tool} ({type}) is not text: {cause}; give the tool "returns: file", or its request an "encoding"`,
				tool.Name, cmp.Or(kind, "of no type"), err).Maybe()
	}

	var parsed any
	wantsText := slices.Equal(tool.Returns.Types(), []string{"string"})
	err = value.Parse([]byte(text), &parsed)
	_, isQuoted := parsed.(string)
	switch {
	case wantsText && !isQuoted:
		return text, nil
	case errors.Is(err, value.ErrTooLarge):
		return value.Shorten(text, 1000), tools.TooLarge(tool.Name, err)
	case err == nil || text == "":
		return parsed, nil
	// HTML is what a proxy or a login page answers, whatever became of the request.
	case tool.Returns.Is("string") || tool.Returns == nil && kind != "text/html" && !strings.HasSuffix(kind, "json"):
		return text, nil
	default:
		return text, wire.Fail(wire.Unavailable, "reply_not_json", "the reply of {tool} is not JSON: {text}", tool.Name, tools.Excerpt(text, &x.secrets)).Maybe()
	}
}
