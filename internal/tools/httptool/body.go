package httptool

import (
	"bytes"
	"cmp"
	"context"
	"mime"
	"mime/multipart"
	"net/textproto"
	"net/url"
	"strings"

	"github.com/bridle/bridle/internal/formats/charset"
	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/tools"
)

// A payload is a body, or a part of one.
type payload struct {
	content   []byte
	mediaType string
}

// body returns what the request carries, which may be nothing.
func (x *exchange) body(ctx context.Context) (payload, error) {
	switch spec := x.call.Tool.HTTP; {
	case spec.Body != nil:
		rendered, err := expr.Render(spec.Body, x.env)
		return payload{[]byte(value.JSON(rendered)), "application/json"}, err
	case spec.Form != nil:
		form, err := x.withFields(url.Values{}, spec.Form, x.env)
		return payload{[]byte(form.Encode()), "application/x-www-form-urlencoded"}, err
	case spec.Text != "":
		return x.textBody()
	case spec.File != nil:
		rendered, err := expr.Render(spec.File, x.env)
		if err != nil {
			return payload{}, err
		}
		file, err := tools.AsFile(rendered)
		if err != nil {
			return payload{}, err
		}
		return x.fileBody(ctx, file)
	case spec.Multipart != nil:
		return x.multipartBody(ctx)
	default:
		return payload{}, nil
	}
}

func (x *exchange) textBody() (payload, error) {
	spec := x.call.Tool.HTTP
	text, err := spec.Text.Eval(x.env)
	if err != nil {
		return payload{}, err
	}
	content, err := charset.Encode(text, spec.Encoding)
	return payload{content, mime.FormatMediaType("text/plain", map[string]string{"charset": cmp.Or(spec.Encoding, "utf-8")})}, err
}

func (x *exchange) fileBody(ctx context.Context, file value.File) (payload, error) {
	content, failure := x.files.Open(ctx, file)
	if failure != nil {
		return payload{}, failure
	}
	return payload{content, tools.MediaType(file.Name)}, nil
}

func (x *exchange) multipartBody(ctx context.Context) (payload, error) {
	fields, err := x.fieldsOf(x.call.Tool.HTTP.Multipart, x.env)
	if err != nil {
		return payload{}, err
	}
	var body bytes.Buffer
	parts := multipart.NewWriter(&body)
	// A target that knows the idempotency key may demand the same bytes again. No part can hold its own hash.
	if err := parts.SetBoundary(value.Hash(x.call.Args)); err != nil {
		return payload{}, err
	}
	for _, f := range fields {
		if err := x.addPart(ctx, parts, f); err != nil {
			return payload{}, err
		}
	}
	err = parts.Close()
	return payload{body.Bytes(), parts.FormDataContentType()}, err
}

func (x *exchange) addPart(ctx context.Context, parts *multipart.Writer, f field) (err error) {
	part := payload{content: []byte(value.Text(f.value))}
	header := textproto.MIMEHeader{"Content-Disposition": {`form-data; name="` + inQuotes.Replace(f.name) + `"`}}
	if file, isFile := value.AsFile(f.value); isFile {
		header["Content-Disposition"][0] += `; filename="` + inQuotes.Replace(file.Name) + `"`
		part, err = x.fileBody(ctx, file)
	} else if _, isObject := f.value.(value.Object); isObject {
		part.mediaType = "application/json"
	}
	if err != nil {
		return err
	}
	if part.mediaType != "" {
		header.Set("Content-Type", part.mediaType)
	}
	w, err := parts.CreatePart(header)
	if err == nil {
		_, err = w.Write(part.content)
	}
	return err
}

// inQuotes escapes a name as browsers do.
var inQuotes = strings.NewReplacer(`"`, "%22", "\r", "%0D", "\n", "%0A", `\`, "%5C")
