package datadir

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// transient is what a backup leaves out.
var transient = []string{".", hostLock, setupLock, tokenFile, workerFile, "temporal.log"}

// Backup writes the folder as a .tar.gz. The hold keeps Temporal's database and the store in step.
func (h *Hold) Backup(to io.Writer) error {
	zipped := gzip.NewWriter(to)
	archive, files := tar.NewWriter(zipped), os.DirFS(string(h.dir))
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || slices.Contains(transient, name) {
			return err
		}
		return pack(archive, files, name, entry)
	})
	return errors.Join(err, archive.Close(), zipped.Close())
}

func pack(archive *tar.Writer, files fs.FS, name string, entry fs.DirEntry) error {
	info, err := entry.Info()
	if err != nil {
		return err
	}
	target, _ := fs.ReadLink(files, name) // if it is a link
	header, err := tar.FileInfoHeader(info, target)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	header.Name = name
	if err := archive.WriteHeader(header); err != nil || !info.Mode().IsRegular() {
		return err
	}
	file, err := files.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(archive, file)
	return err
}

// Restore makes a data folder from a backup, whole or not at all. It replaces nothing.
func Restore(path string, from io.Reader, prepare func(draft Dir) error) error {
	if there, _ := os.ReadDir(path); len(there) > 0 {
		return fmt.Errorf("the data folder %s is not empty; move it away, or name another with --data", path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	draft, err := os.MkdirTemp(filepath.Dir(path), filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	defer os.RemoveAll(draft)
	if err := unpackAll(draft, from); err != nil {
		return fmt.Errorf("it is not a whole backup: %w", err)
	} else if !Dir(draft).HasStore() {
		return fmt.Errorf("it is not a backup of Bridle, since it has no %s", StoreFile)
	}
	if err := prepare(Dir(draft)); err != nil {
		return err
	}
	_ = os.Remove(path) // if it is there, it is empty
	return os.Rename(draft, path)
}

func unpackAll(dir string, from io.Reader) error {
	unzipped, err := gzip.NewReader(from)
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for archive := tar.NewReader(unzipped); err == nil; {
		var header *tar.Header
		header, err = archive.Next()
		if err == nil {
			err = unpack(root, header, archive)
		}
	}
	if errors.Is(err, io.EOF) {
		_, err = io.Copy(io.Discard, unzipped) // reaches the checksum
	}
	return err
}

func unpack(root *os.Root, header *tar.Header, content io.Reader) error {
	switch header.Typeflag {
	case tar.TypeDir:
		return root.MkdirAll(header.Name, 0o700)
	case tar.TypeSymlink:
		return root.Symlink(header.Linkname, header.Name)
	}
	file, err := root.OpenFile(header.Name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, header.FileInfo().Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Sync(), file.Close())
}
