// Package scaffold copies the built-in project out, and later brings such a copy up to date.
//
// A copy has a record of the files as they were shipped. Beside that record, a file that
// the user has changed can be told from one that is merely old. Only the old ones are replaced.
package scaffold

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/bridle/bridle/internal/language/value"
)

// Init writes all files and their record or, if one is in the way, none.
func Init(dir string, shipped fs.FS) error {
	files, err := readAll(shipped)
	if err != nil {
		return err
	}
	for _, name := range append(value.Keys(files), RecordFile) {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return fmt.Errorf("%s is already there, and nothing was written; name another folder, or bring a project up to date with `starter upgrade`", filepath.Join(dir, name))
		}
	}
	if err := os.CopyFS(dir, shipped); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, RecordFile), recordOf(files).text(), newFileMode)
}

// newFileMode is what os.CopyFS uses too. The umask narrows it.
const newFileMode = 0o666

func readAll(files fs.FS) (map[string][]byte, error) {
	all := map[string][]byte{}
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			all[name], err = fs.ReadFile(files, name)
		}
		return err
	})
	return all, err
}
