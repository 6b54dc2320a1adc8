package scaffold

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/bridle/bridle/internal/language/value"
)

// RecordFile lists a project's files as they were shipped. It belongs in version control.
const RecordFile = "bridle.sum"

// release numbers the built-in project, so that an older starter does not take a project back. Each release raises it.
const release = 2

// releaseOne stands in for the record, which that release did not write.
//
//go:embed release-1.sum
var releaseOne []byte

// A record has the hash of each shipped file, by its name.
type record map[string]string

func recordOf(files map[string][]byte) record {
	r := record{}
	for name, content := range files {
		r[name] = hashOf(content)
	}
	return r
}

// hashOf ignores the kind of line end, which git changes on Windows.
func hashOf(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(withLF(content))) }

func withLF(content []byte) []byte { return bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n")) }

// withLineEndsOf writes content with the kind of line end that model has.
func withLineEndsOf(model, content []byte) []byte {
	if bytes.Contains(model, []byte("\r\n")) {
		return bytes.ReplaceAll(withLF(content), []byte("\n"), []byte("\r\n"))
	}
	return content
}

func (r record) text() []byte {
	text := fmt.Appendf(nil, "bridle project, release %d\n", release)
	for _, name := range value.Keys(r) {
		text = fmt.Appendf(text, "%s  %s\n", r[name], name)
	}
	return text
}

var (
	recordHeading = regexp.MustCompile(`^bridle project, release (\d{1,9})$`)
	recordLine    = regexp.MustCompile(`^([0-9a-f]{64})  (.+)$`)
)

// readRecord returns release 1's if the project has none.
func readRecord(dir string) (r record, found bool, _ error) {
	text, err := os.ReadFile(filepath.Join(dir, RecordFile))
	found = !errors.Is(err, fs.ErrNotExist)
	if !found {
		text = releaseOne
	} else if err != nil {
		return nil, found, err
	}
	r, err = parseRecord(text)
	return r, found, err
}

func parseRecord(text []byte) (record, error) {
	damaged := func(line int) error {
		return fmt.Errorf("line %d of %s is damaged; take the file from version control, or delete it", line, RecordFile)
	}
	lines := strings.Split(strings.TrimSpace(string(withLF(text))), "\n")
	heading := recordHeading.FindStringSubmatch(lines[0])
	if heading == nil {
		return nil, damaged(1)
	}
	if made, _ := strconv.Atoi(heading[1]); made > release {
		return nil, fmt.Errorf("the project is of release %d, and this starter of release %d; use a newer starter", made, release)
	}
	r := record{}
	for i, line := range lines[1:] {
		parts := recordLine.FindStringSubmatch(line)
		if parts == nil || !filepath.IsLocal(parts[2]) {
			return nil, damaged(i + 2)
		}
		r[parts[2]] = parts[1]
	}
	return r, nil
}
