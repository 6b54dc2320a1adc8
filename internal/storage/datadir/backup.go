package datadir

import (
	"archive/tar"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/storage/sqlitefile"
)

// transient is what a backup leaves out.
var transient = []string{".", hostLock, setupLock, tokenFile, workerFile, CallsInFlight, "temporal.log"}

// Backup writes the folder as a .tar.gz, also while a worker uses it. Its databases are as a crash at one moment would have
// left them. They are first copied into scratch, an empty folder.
func (d Dir) Backup(ctx context.Context, to io.Writer, scratch string) error {
	databases, err := d.copyDatabases(ctx, scratch)
	if err != nil {
		return err
	}
	zipped := gzip.NewWriter(to)
	archive, files := tar.NewWriter(zipped), os.DirFS(string(d))
	err = fs.WalkDir(files, ".", func(name string, _ fs.DirEntry, err error) error {
		first, _, _ := strings.Cut(name, "/")
		switch {
		case errors.Is(err, fs.ErrNotExist) || slices.Contains(transient, first) || slices.Contains(databases, databaseOf(name)):
			return nil
		case err != nil:
			return err
		default:
			return pack(archive, files, name)
		}
	})
	for i := 0; i < len(databases) && err == nil; i++ {
		err = pack(archive, os.DirFS(scratch), databases[i])
	}
	return errors.Join(err, archive.Close(), zipped.Close())
}

// databaseOf returns the name of the database that a file would belong to.
func databaseOf(name string) string {
	for _, ending := range []string{"-wal", "-shm", "-journal"} {
		name = strings.TrimSuffix(name, ending)
	}
	return name
}

func (d Dir) copyDatabases(ctx context.Context, to string) (names []string, _ error) {
	files, err := os.ReadDir(string(d))
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		if file.Type().IsRegular() && sqlitefile.Is(d.File(file.Name())) {
			names = append(names, file.Name())
		}
	}
	// A tool stores files during its transaction, and Temporal does not wait for a lock.
	rank := map[string]int{StoreFile: 1, TemporalFile: 2}
	slices.SortStableFunc(names, func(a, b string) int { return rank[a] - rank[b] })
	var copies []sqlitefile.Copy
	for _, name := range names {
		copies = append(copies, sqlitefile.Copy{From: d.File(name), To: filepath.Join(to, name)})
	}
	return names, sqlitefile.CopyTogether(ctx, copies)
}

func pack(archive *tar.Writer, files fs.FS, name string) error {
	info, err := fs.Lstat(files, name)
	if errors.Is(err, fs.ErrNotExist) { // A command in a workspace has just removed it.
		return nil
	} else if err != nil {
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
	if _, err := io.CopyN(archive, file, header.Size); err != nil {
		return fmt.Errorf("%s was cut while it was read, so try again: %w", name, err)
	}
	return nil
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
