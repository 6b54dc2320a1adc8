package workspace

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/tools"
)

const (
	maxEntries = 10_000
	maxMatches = 1000
	maxLine    = 500
)

type fileArguments struct{ Path, Text, Old, New string }

// files is one use of a file tool.
type files struct {
	root      *os.Root
	protected []string
	fileArguments
}

func (c *Connection) useFiles(ctx context.Context, dir string, request wire.Request) (any, *wire.Failure) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, wire.Fail(wire.Forbidden, "connection_failed", "connection {connection}: {cause}", c.name, err)
	}
	defer root.Close()
	f := files{root: root, protected: append([]string{gitDir}, c.settings.Protect...)}
	_ = value.Convert(request.Args, &f.fileArguments) // they fit the tool's schema
	f.Path = path.Clean(f.Path)
	if !filepath.IsLocal(f.Path) {
		return nil, wire.Fail(wire.Invalid, "outside_workspace", "{path:q} is outside the workspace; give a path from its top, without ..", f.Path)
	}

	var result any
	switch request.Tool.Files {
	case "list":
		result, err = f.list(ctx)
	case "search":
		result, err = f.search(ctx)
	case "read":
		result, err = f.read(f.Path)
	case "write", "edit":
		c.changing.Lock()
		defer c.changing.Unlock()
		result, err = f.change(request.Tool.Files == "edit")
	}
	if err != nil {
		return nil, f.explain(err, request.Tool.Name)
	}
	return result, nil
}

func (f files) explain(err error, tool string) *wire.Failure {
	if failure, ok := errors.AsType[*wire.Failure](err); ok {
		return failure
	}
	kind := wire.Rejected
	if errors.Is(err, fs.ErrNotExist) {
		kind = wire.NotFound
	} else if errors.Is(err, context.DeadlineExceeded) {
		kind = wire.Timeout
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	return wire.Fail(kind, "file_unusable", "{tool} cannot use {path}: {cause}", tool, f.Path, err)
}

// walk visits the regular files at and under the path.
func (f files) walk(ctx context.Context, visit func(name string, entry fs.DirEntry) error) error {
	return fs.WalkDir(f.root.FS(), f.Path, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && entry.Name() == gitDir:
			return fs.SkipDir
		case entry.Type().IsRegular():
			return errors.Join(visit(name, entry), ctx.Err())
		default:
			return nil
		}
	})
}

func (f files) list(ctx context.Context) ([]any, error) {
	found := []any{}
	err := f.walk(ctx, func(name string, entry fs.DirEntry) error {
		if len(found) == maxEntries {
			return wire.Fail(wire.Limit, "too_many_files", "{path} has over {limit} files; list a folder in it", f.Path, maxEntries)
		}
		if info, err := entry.Info(); err == nil { // or it is gone
			found = append(found, value.Object{"path": name, "size": value.Whole(int(info.Size()))})
		}
		return nil
	})
	return found, err
}

func (f files) search(ctx context.Context) ([]any, error) {
	found, wanted := []any{}, strings.ToLower(f.Text)
	err := f.walk(ctx, func(name string, _ fs.DirEntry) error {
		text, _ := f.read(name) // what is not text has no match
		number := 0
		for line := range strings.Lines(text) {
			number++
			if !strings.Contains(strings.ToLower(line), wanted) {
				continue
			}
			if len(found) == maxMatches {
				return wire.Fail(wire.Limit, "too_many_matches", "{text:q} is in over {limit} lines; search for a longer text, or in one folder", f.Text, maxMatches)
			}
			found = append(found, value.Object{"path": name, "line": value.Whole(number), "text": value.Shorten(strings.TrimRight(line, "\r\n"), maxLine)})
		}
		return nil
	})
	return found, err
}

func (f files) read(name string) (string, error) {
	switch info, err := f.root.Stat(name); {
	case err != nil:
		return "", err
	case !info.Mode().IsRegular(): // a pipe would block for good
		return "", errors.New("it is not a file")
	case info.Size() > tools.MaxReply:
		return "", wire.Fail(wire.Limit, "file_too_large", "{path} is over {megabytes} MB; split it", name, tools.MaxReply>>20)
	}
	content, err := f.root.ReadFile(name)
	if err == nil && !utf8.Valid(content) {
		return "", errors.New("it is not UTF-8 text")
	}
	return string(content), err
}

func (f files) change(isEdit bool) (value.Object, error) {
	mode, err := f.mayChange()
	if err != nil {
		return nil, err
	}
	text := f.Text
	if isEdit {
		text, err = f.read(f.Path)
		if err != nil {
			return nil, err
		}
		if count := strings.Count(text, f.Old); count != 1 {
			return nil, fmt.Errorf("the old text is in it %d times; give one that is there exactly once", count)
		}
		text = strings.Replace(text, f.Old, f.New, 1)
	}
	return value.Object{"path": f.Path, "size": value.Whole(len(text))}, f.replace(text, mode)
}

// mayChange returns the mode that the file is to have.
func (f files) mayChange() (fs.FileMode, error) {
	names, mode := strings.Split(f.Path, "/"), fs.FileMode(0o644)
	for i, name := range names {
		guarded := f.protected
		if i > 0 {
			guarded = []string{gitDir}
		}
		if slices.ContainsFunc(guarded, func(other string) bool { return strings.EqualFold(name, other) }) {
			return 0, wire.Fail(wire.Denied, "file_protected", "{path} is protected, and cannot be changed", f.Path)
		}
		switch info, err := f.root.Lstat(path.Join(names[:i+1]...)); {
		case err != nil:
		case info.Mode()&fs.ModeSymlink != 0: // which may lead to what is protected
			return 0, wire.Fail(wire.Denied, "symbolic_link", "{path} goes through a symbolic link; name the file itself", f.Path)
		case i == len(names)-1 && info.IsDir():
			return 0, errors.New("it is a folder")
		case i == len(names)-1:
			mode = info.Mode().Perm()
		}
	}
	return mode, nil
}

// replace leaves the old file or the new one, whatever happens.
func (f files) replace(text string, mode fs.FileMode) error {
	if err := f.root.MkdirAll(path.Dir(f.Path), 0o755); err != nil {
		return err
	}
	name := path.Join(path.Dir(f.Path), ".draft-"+rand.Text())
	draft, err := f.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = draft.WriteString(text)
	err = errors.Join(err, draft.Sync(), draft.Close())
	if err == nil {
		err = f.root.Rename(name, f.Path)
	}
	if err != nil {
		return errors.Join(err, f.root.Remove(name))
	}
	return nil
}
