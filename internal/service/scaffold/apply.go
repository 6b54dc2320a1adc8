package scaffold

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
)

// Apply carries the upgrade out, unless it has faults.
//
// Everything is written aside first, and then moved into place within an instant, so a
// worker that reloads never sees half a file. The record goes last: after a crash,
// the next upgrade finds some files already current and does the rest.
func (u *Upgrade) Apply() error {
	if len(u.Faults) > 0 {
		return u.Faults
	}
	files := slices.Concat(u.with(Add), u.with(Replace), u.with(Combine), u.with(Remove))
	sums := &file{name: RecordFile, shipped: u.record().text()}
	if err := sums.readOwn(u.dir); err != nil {
		return err
	}
	if !bytes.Equal(withLF(sums.own), sums.shipped) {
		files = append(files, sums)
	}
	if len(files) == 0 {
		return nil
	}

	aside, err := os.MkdirTemp(u.dir, ".upgrade-")
	if err != nil {
		return fmt.Errorf("cannot write to the project, and nothing was changed: %w", err)
	}
	defer os.RemoveAll(aside)
	swaps := make([]swap, len(files))
	for i, f := range files {
		swaps[i], err = f.prepare(u.dir, filepath.Join(aside, strconv.Itoa(i)))
		if err != nil {
			return fmt.Errorf("cannot write %s, and nothing was changed: %w", f.name, err)
		}
	}
	for i, s := range swaps {
		if err := place(s.next, s.path); err != nil {
			return errors.Join(fmt.Errorf("cannot change %s, so the upgrade was taken back: %w", files[i].name, err), takeBack(swaps[:i]))
		}
	}
	return nil
}

// A swap has the paths of a file and of its two versions that lie aside. That of a version is empty if there is no such file.
type swap struct{ path, previous, next string }

func (f *file) prepare(dir, aside string) (s swap, err error) {
	write := func(path string, content []byte) (string, error) {
		if content == nil {
			return "", nil
		}
		err := os.WriteFile(path, content, newFileMode)
		if err == nil && f.own != nil {
			err = os.Chmod(path, f.mode.Perm())
		}
		return path, err
	}
	s.path = filepath.Join(dir, f.name)
	s.previous, err = write(aside+".previous", f.own)
	if err == nil && f.shipped != nil {
		s.next, err = write(aside+".next", withLineEndsOf(f.own, f.next()))
	}
	return s, err
}

// place moves a version to a path or, given none, removes what is there.
func place(version, path string) error {
	if version == "" {
		return os.Remove(path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.Rename(version, path)
}

func takeBack(done []swap) (err error) {
	for _, s := range slices.Backward(done) {
		err = errors.Join(err, place(s.previous, s.path))
	}
	return err
}
