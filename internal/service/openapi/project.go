package openapi

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/bridle/bridle/definitions"
	"github.com/bridle/bridle/internal/language/value"
)

const checksumLine = "# Written by `starter tools import`, which replaces it as long as it is not edited. Checksum: %s\n"

func sealed(text string) string {
	return fmt.Sprintf(checksumLine, value.Hash(strings.ReplaceAll(text, "\r\n", "\n"))[:12]) + text
}

func fileName(connection string, index int) string {
	if index == 0 {
		return "tools/" + connection + ".yaml"
	}
	return fmt.Sprintf("tools/%s.%d.yaml", connection, index+1)
}

// Save writes the files into a project, and returns their names. It replaces no file that a person has written or edited, unless forced to.
func (i *Import) Save(dir, connection string, force bool) (names []string, _ error) {
	earlier := 0
	for ; ; earlier++ {
		content, err := os.ReadFile(filepath.Join(dir, fileName(connection, earlier)))
		if errors.Is(err, fs.ErrNotExist) && earlier >= len(i.Files) {
			break
		} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		first, rest, _ := strings.Cut(string(content), "\n")
		if err == nil && !force && !strings.HasPrefix(sealed(rest), strings.TrimSpace(first)+"\n") {
			return nil, fmt.Errorf("%s was written or edited by hand; move it away to compare, or replace it with --force", fileName(connection, earlier))
		}
	}
	err := os.MkdirAll(filepath.Join(dir, "tools"), 0o755)
	for index := 0; index < earlier && err == nil; index++ {
		path := filepath.Join(dir, fileName(connection, index))
		if index < len(i.Files) {
			names, err = append(names, fileName(connection, index)), os.WriteFile(path, []byte(sealed(i.Files[index])), 0o644)
		} else {
			err = os.Remove(path)
		}
	}
	return names, err
}

var (
	connectionsKey   = regexp.MustCompile(`(?m)^["']?connections["']?:`)
	connectionsBlock = regexp.MustCompile(`(?m)^connections:[ \t]*(?:#.*)?\r?\n((?:[ \t]*(?:#.*)?\r?\n)*)( *)`)
)

// AddConnection puts the connection into bridle.yaml, and leaves the rest as it is. It reports false if the connections are in braces.
func (i *Import) AddConnection(dir string) (added bool, _ error) {
	path := filepath.Join(dir, definitions.ProjectFile)
	content, err := os.ReadFile(path)
	if err != nil {
		return false, err
	}
	text := string(content)
	switch at := connectionsBlock.FindStringSubmatchIndex(text); {
	case at != nil:
		indent := max(at[5]-at[4], 1)
		text = text[:at[2]] + regexp.MustCompile(`(?m)^  `).ReplaceAllString(i.Connection, strings.Repeat(" ", indent)) + text[at[2]:]
	case connectionsKey.MatchString(text):
		return false, nil
	default:
		text = strings.TrimRight(text, "\r\n") + "\n\nconnections:\n" + i.Connection
	}
	return true, os.WriteFile(path, []byte(text), 0o644)
}
