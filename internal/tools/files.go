package tools

import (
	"context"
	"errors"
	"fmt"
	"mime"
	"path"
	"strings"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/storage/store"
)

// Files are the contents behind file handles.
type Files struct{ Store *store.Store }

// Open returns the bytes of a file.
func (f Files) Open(ctx context.Context, file value.File) ([]byte, *wire.Failure) {
	content, err := f.Store.Blob(ctx, file.SHA256)
	if errors.Is(err, store.ErrNotFound) {
		return nil, wire.Fail(wire.Invalid, "file_unknown", "the file {file:q} was never uploaded", file.Name)
	} else if err != nil {
		return nil, wire.Fail(wire.Unavailable, "file_not_read", "cannot read {file} from the store: {cause}", file.Name, err)
	}
	return content, nil
}

// Keep stores bytes as a file. The name may come from outside, so it loses any folder.
func (f Files) Keep(ctx context.Context, name string, content []byte) (value.File, *wire.Failure) {
	name = FileName(name)
	if len(content) > value.MaxFileSize {
		return value.File{}, wire.Fail(wire.Limit, "file_not_kept", "{file} is over {megabytes} MB, the most that a file may have", name, value.MaxFileSize>>20)
	}
	hash, err := f.Store.PutFile(ctx, content)
	if err != nil {
		return value.File{}, wire.Fail(wire.Unavailable, "file_not_stored", "cannot put {file} in the store: {cause}", name, err)
	}
	return value.File{Name: name, Size: len(content), SHA256: hash}, nil
}

// FileName returns the last part of a path, on one line. It is never empty.
func FileName(name string) string {
	name = strings.Join(strings.Fields(name[strings.LastIndexAny(name, `/\`)+1:]), " ")
	if strings.Trim(name, ".") == "" {
		return "file"
	}
	return strings.ToValidUTF8(strings.ReplaceAll(name, "\x00", ""), "_")
}

// AsFile returns the handle that users' JSON holds.
func AsFile(v any) (value.File, error) {
	file, ok := value.AsFile(v)
	if !ok {
		return file, fmt.Errorf("%s is not a file", value.Shorten(value.JSON(v), 60))
	}
	return file, nil
}

// MediaType returns the type that a file's name suggests.
func MediaType(name string) string {
	kind, _, err := mime.ParseMediaType(mime.TypeByExtension(path.Ext(name)))
	if err != nil {
		return "application/octet-stream"
	}
	return kind // A charset would be a guess.
}
