package scaffold

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing/fstest"
)

// A preview is a project as it would be after an upgrade.
type preview struct {
	project fs.FS
	written fstest.MapFS
	removed map[string]bool
}

func (u *Upgrade) preview() preview {
	p := preview{os.DirFS(u.dir), fstest.MapFS{}, map[string]bool{}}
	for _, f := range slices.Concat(u.with(Add), u.with(Replace), u.with(Combine)) {
		p.written[f.name] = &fstest.MapFile{Data: f.next()}
	}
	for _, f := range u.with(Remove) {
		p.removed[f.name] = true
	}
	return p
}

// Open implements fs.FS.
func (p preview) Open(name string) (fs.File, error) {
	if p.removed[name] {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	if file, err := p.written.Open(name); err == nil {
		return file, nil
	}
	return p.project.Open(name)
}

// ReadDir implements fs.ReadDirFS.
func (p preview) ReadDir(folder string) ([]fs.DirEntry, error) {
	written, _ := p.written.ReadDir(folder)
	own, err := fs.ReadDir(p.project, folder)
	if err != nil && (len(written) == 0 || !errors.Is(err, fs.ErrNotExist)) {
		return nil, err
	}
	entries := slices.DeleteFunc(slices.Concat(written, own), func(e fs.DirEntry) bool { return p.removed[path.Join(folder, e.Name())] })
	slices.SortStableFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return slices.CompactFunc(entries, func(a, b fs.DirEntry) bool { return a.Name() == b.Name() }), nil
}
