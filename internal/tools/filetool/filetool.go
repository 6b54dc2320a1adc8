// Package filetool has the tools that every project has: they read, make and unpack files.
// All are reads, since a file that no step sends anywhere changes nothing.
package filetool

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"

	"github.com/bridle/bridle/internal/formats/charset"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/tools"
)

// arguments are those of all the tools. The compiler's built_in.yaml says which has which.
type arguments struct {
	File     value.File `json:"file"`
	Name     string     `json:"name"`
	Text     string     `json:"text"`
	Encoding string     `json:"encoding"`
}

// A job is one call.
type job struct {
	arguments
	files   tools.Files
	all     value.Object
	content []byte // of File
}

var byName = map[string]func(job, context.Context) (any, error){
	"text.read": job.readText, "text.write": job.writeText,
	"base64.read": job.readBase64, "base64.write": job.writeBase64,
	"sheet.read": job.readSheet, "sheet.write": job.writeSheet,
	"zip.unpack": job.unpackZIP, "eml.unpack": job.unpackMail,
}

// Tools is the connection of the built-in tools.
type Tools struct{ Files tools.Files }

// Close implements tools.Connection.
func (Tools) Close() error { return nil }

// Call implements tools.Connection.
func (t Tools) Call(ctx context.Context, request wire.Request, _ string) (any, *wire.Failure) {
	j := job{files: t.Files, all: request.Args}
	result, err := j.do(ctx, byName[request.Tool.Name])
	if failure, ok := errors.AsType[*wire.Failure](err); ok {
		return nil, failure
	} else if err != nil {
		return nil, wire.Fail(wire.Invalid, "file_unfit", "{tool} of {file:q}: {cause}", request.Tool.Name, j.File.Name+j.Name, err)
	}
	return result, nil
}

func (j *job) do(ctx context.Context, tool func(job, context.Context) (any, error)) (any, error) {
	if err := value.Convert(value.Merge(j.all, value.Object{"rows": nil}), &j.arguments); err != nil {
		return nil, err
	}
	if j.all["file"] != nil {
		var failure *wire.Failure
		j.content, failure = j.files.Open(ctx, j.File)
		if failure != nil {
			return nil, failure
		}
	}
	return tool(*j, ctx)
}

func (j job) keep(ctx context.Context, name string, content []byte) (any, error) {
	file, failure := j.files.Keep(ctx, name, content)
	if failure != nil {
		return nil, failure
	}
	return file.Value(), nil
}

func (j job) readText(context.Context) (any, error) {
	if len(j.content) > tools.MaxReply {
		return nil, tools.TooLong("text.read")
	}
	text, err := charset.Decode(j.content, j.Encoding)
	if _, isMismatch := errors.AsType[charset.Mismatch](err); isMismatch {
		return nil, fmt.Errorf("%w; if it is text, name its encoding", err)
	}
	return text, err
}

func (j job) writeText(ctx context.Context) (any, error) {
	content, err := charset.Encode(j.Text, j.Encoding)
	if err != nil {
		return nil, err
	}
	return j.keep(ctx, j.Name, content)
}

func (j job) readBase64(context.Context) (any, error) {
	if base64.StdEncoding.EncodedLen(len(j.content)) > tools.MaxReply {
		return nil, tools.TooLong("base64.read")
	}
	return base64.StdEncoding.EncodeToString(j.content), nil
}

// APIs send both alphabets, with and without padding.
var toStandard = strings.NewReplacer("-", "+", "_", "/", "=", "")

func (j job) writeBase64(ctx context.Context) (any, error) {
	content, err := base64.RawStdEncoding.DecodeString(toStandard.Replace(j.Text))
	if err != nil {
		return nil, err
	}
	return j.keep(ctx, j.Name, content)
}
