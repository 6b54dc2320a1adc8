package filetool

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/bridle/bridle/internal/formats/eml"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/tools"
)

const (
	maxEntries  = 1000
	maxUnpacked = 200 << 20
)

func (j job) unpackZIP(ctx context.Context) (any, error) {
	archive, err := zip.NewReader(bytes.NewReader(j.content), int64(len(j.content)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // No path is ever written to.
		return nil, fmt.Errorf("it is no ZIP archive, or a damaged one: %w", err)
	}
	entries := slices.DeleteFunc(archive.File, func(entry *zip.File) bool { return entry.FileInfo().IsDir() })
	if err := j.checkEntries(entries); err != nil {
		return nil, err
	}
	unpacked := []any{}
	for _, entry := range entries {
		content, err := contentOf(entry)
		if err != nil {
			return nil, fmt.Errorf("%s cannot be unpacked: %w", pathOf(entry), err)
		}
		file, err := j.keep(ctx, pathOf(entry), content)
		if err != nil {
			return nil, err
		}
		unpacked = append(unpacked, value.Object{"path": pathOf(entry), "file": file})
	}
	return unpacked, nil
}

// checkEntries goes by the declared sizes, to which the reader holds each entry.
func (j job) checkEntries(entries []*zip.File) error {
	const encrypted = 1
	var total uint64
	for _, entry := range entries {
		if entry.Flags&encrypted != 0 {
			return fmt.Errorf("%s has a password; ask for the archive without one", pathOf(entry))
		}
		total += entry.UncompressedSize64
		if entry.UncompressedSize64 > value.MaxFileSize || total > maxUnpacked || len(entries) > maxEntries {
			return wire.Fail(wire.Limit, "archive_too_large", "{file} holds over {entries} files, over {megabytes} MB in all or over {each} MB in one; split it",
				j.File.Name, maxEntries, maxUnpacked>>20, value.MaxFileSize>>20)
		}
	}
	return nil
}

func contentOf(entry *zip.File) ([]byte, error) {
	reader, err := entry.Open()
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	return io.ReadAll(reader)
}

func pathOf(entry *zip.File) string {
	name := entry.Name
	if !utf8.ValidString(name) { // The format's own encoding, which Windows writes.
		name, _ = charmap.CodePage437.NewDecoder().String(name)
	}
	return strings.ReplaceAll(name, `\`, "/")
}

func (j job) unpackMail(ctx context.Context) (any, error) {
	mail, err := eml.Read(j.content)
	if err != nil {
		return nil, err
	}
	return KeepMail(ctx, j.files, mail, j.File)
}

// KeepMail stores a mail's attachments, and returns it as a value of the type mail.
func KeepMail(ctx context.Context, files tools.Files, mail eml.Mail, original value.File) (v value.Object, _ error) {
	attachments := []any{}
	for _, attachment := range mail.Attachments {
		file, failure := files.Keep(ctx, attachment.Name, attachment.Content)
		if failure != nil {
			return nil, failure
		}
		attachments = append(attachments, file.Value())
	}
	err := value.Convert(mail, &v)
	return value.Merge(v, value.Object{"attachments": attachments, "file": original.Value()}), err
}
