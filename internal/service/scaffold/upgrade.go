package scaffold

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/aymanbagabas/go-udiff"

	"github.com/bridle/bridle/definitions"
	"github.com/bridle/bridle/internal/language/value"
)

// Action is what an upgrade does about a file.
type Action string

// These actions change a file.
const (
	Add     Action = "add"
	Replace Action = "replace"
	Remove  Action = "remove"
	// Combine is the new version with the user's changes.
	Combine Action = "combine"
)

// These actions leave a file as it is.
const (
	// Merge is for the user to do: the new version cannot replace theirs.
	Merge Action = "merge"
	// Edited is a file that only the user has changed.
	Edited Action = "edited"
	// Deleted is a file that has a new version, but that the user has deleted.
	Deleted Action = "deleted"
	// Obsolete is no longer shipped, but the user has changed it or the project still needs it.
	Obsolete Action = "obsolete"
)

// Change is one file that is not as it is shipped today.
type Change struct {
	File   string `json:"file"`
	Action Action `json:"action"`
	// Diff leads from the user's file to the shipped one, where the user may have to carry something over.
	Diff string `json:"diff,omitempty"`
}

// Upgrade is what would bring a project up to date.
type Upgrade struct {
	Changes []Change `json:"changes"`
	// Faults are those that the project would have afterwards. With any, nothing is changed.
	Faults definitions.Diagnostics `json:"faults"`

	dir   string
	files []*file
}

// Options say how to upgrade.
type Options struct {
	// Shipped is the project as it is shipped today.
	Shipped fs.FS
	// Check returns the faults of a project.
	Check func(fs.FS) definitions.Diagnostics
	// Keep names files that stay as they are, or absent, and count as merged from now on.
	Keep []string
}

// A file has up to three versions: as shipped before, as the user has it, and as shipped today.
type file struct {
	name string
	// recorded is the hash of what was shipped before, and empty if nothing was.
	recorded string
	// own and shipped are nil if there is no such file.
	own, shipped []byte
	combined     []byte
	mode         fs.FileMode
	kept         bool
	action       Action
}

// Plan changes nothing yet.
func Plan(dir string, options Options) (*Upgrade, error) {
	files, err := compare(dir, options)
	if err != nil {
		return nil, err
	}
	u := &Upgrade{Changes: []Change{}, dir: dir, files: files}
	for _, f := range files {
		f.action = f.choose()
	}
	u.holdBackUsersOfEditedFiles()
	u.Faults = append(definitions.Diagnostics{}, u.removeWhatIsUnused(options.Check)...)
	for _, f := range files {
		change := Change{File: f.name, Action: f.action}
		if f.action == Merge || (f.action == Deleted || f.action == Combine) && len(u.Faults) > 0 {
			change.Diff = udiff.Unified("yours/"+f.name, "new/"+f.name, string(withLF(f.own)), string(withLF(f.shipped)))
		}
		if f.action != "" {
			u.Changes = append(u.Changes, change)
		}
	}
	return u, nil
}

// compare reads every file that was or is shipped.
func compare(dir string, options Options) ([]*file, error) {
	shipped, err := readAll(options.Shipped)
	if err != nil {
		return nil, err
	}
	recorded, hasRecord, err := readRecord(dir)
	if err != nil {
		return nil, err
	}
	names := slices.Concat(value.Keys(shipped), value.Keys(recorded))
	slices.Sort(names)
	for _, name := range options.Keep {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("%s is not a file of the built-in project; name it from the project's folder, as the upgrade lists it", name)
		}
	}
	var files []*file
	for _, name := range slices.Compact(names) {
		f := &file{name: name, recorded: recorded[name], shipped: shipped[name], kept: slices.Contains(options.Keep, name)}
		if err := f.readOwn(dir); err != nil {
			return nil, err
		}
		files = append(files, f)
	}
	if !hasRecord && !slices.ContainsFunc(files, func(f *file) bool { return f.isUnchanged() || f.isCurrent() }) {
		return nil, fmt.Errorf("the project in %s has no file that `starter init` has made, so there is nothing to upgrade; it works as it is", dir)
	}
	return files, nil
}

func (f *file) readOwn(dir string) error {
	path := filepath.Join(dir, f.name)
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	f.mode = info.Mode()
	f.own, err = os.ReadFile(path)
	return err
}

// isUnchanged is false for a link, which the user has made and whose target may serve other projects.
func (f *file) isUnchanged() bool {
	return f.own != nil && f.mode.IsRegular() && hashOf(f.own) == f.recorded
}

func (f *file) isCurrent() bool {
	return f.own != nil && f.shipped != nil && hashOf(f.own) == hashOf(f.shipped)
}

// choose returns no action for a file that need not be listed. Whether a file can be removed is decided later.
func (f *file) choose() Action {
	isNew := f.shipped != nil && hashOf(f.shipped) != f.recorded
	switch {
	case f.kept, f.isCurrent(), f.own == nil && !isNew:
		return ""
	case f.shipped == nil:
		return Obsolete
	case f.own == nil && f.recorded == "":
		return Add
	case f.own == nil:
		return Deleted
	case f.isUnchanged():
		return Replace
	case isNew && f.combine():
		return Combine
	case isNew:
		return Merge
	default:
		return Edited
	}
}

// holdBackUsersOfEditedFiles does not replace a file that refers to an obsolete file which the
// user has edited. The new version no longer refers to it, so the edits would be lost unnoticed.
func (u *Upgrade) holdBackUsersOfEditedFiles() {
	for _, edited := range u.with(Obsolete) {
		for _, f := range slices.Concat(u.with(Replace), u.with(Combine)) {
			if !edited.isUnchanged() && bytes.Contains(f.own, []byte(edited.name)) {
				f.action = Merge
			}
		}
	}
}

// removeWhatIsUnused removes each unchanged obsolete file without which the project passes its check. It returns the faults that remain in any case.
func (u *Upgrade) removeWhatIsUnused(check func(fs.FS) definitions.Diagnostics) definitions.Diagnostics {
	unchanged := slices.DeleteFunc(u.with(Obsolete), func(f *file) bool { return !f.isUnchanged() })
	try := func(action Action, files ...*file) definitions.Diagnostics {
		for _, f := range files {
			f.action = action
		}
		return check(u.preview())
	}
	if len(try(Remove, unchanged...)) == 0 {
		return nil
	}
	if faults := try(Obsolete, unchanged...); len(faults) > 0 {
		return faults
	}
	for _, f := range unchanged {
		if len(try(Remove, f)) > 0 {
			f.action = Obsolete
		}
	}
	return nil
}

func (u *Upgrade) with(action Action) []*file {
	return slices.DeleteFunc(slices.Clone(u.files), func(f *file) bool { return f.action != action })
}

// record keeps the old hash of a file that still waits for the user, so that the next upgrade lists it again.
func (u *Upgrade) record() record {
	r := record{}
	for _, f := range u.files {
		switch {
		case f.action == Merge || f.action == Obsolete:
			r[f.name] = f.recorded
		case f.shipped != nil:
			r[f.name] = hashOf(f.shipped)
		}
	}
	maps.DeleteFunc(r, func(_, hash string) bool { return hash == "" })
	return r
}
