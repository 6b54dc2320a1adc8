// Package charset turns bytes into text and back. It never guesses an encoding, and never replaces a character.
package charset

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const defaultName = "UTF-8"

// Mismatch is the error for bytes that are not text in the encoding.
type Mismatch struct {
	Encoding string
	Line     int
}

func (m Mismatch) Error() string { return fmt.Sprintf("line %d is not text in %s", m.Line, m.Encoding) }

func named(name string) (encoding.Encoding, error) {
	found, err := htmlindex.Get(cmp.Or(name, defaultName))
	if err != nil {
		return nil, fmt.Errorf("there is no encoding %q; name one such as utf-8 or windows-1252", name)
	}
	return found, nil
}

// Decode reads text in the named encoding, by default UTF-8. A byte order mark overrules the name, and is left out.
func Decode(content []byte, name string) (string, error) {
	found, err := named(name)
	if err != nil {
		return "", err
	}
	// A decoder puts U+FFFD for what it cannot read, but in sound UTF-8 that character was sent.
	marks := "\x00\uFFFD"
	if found == unicode.UTF8 && utf8.Valid(content) {
		marks = "\x00"
	}
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(found.NewDecoder()), content)
	if at := bytes.IndexAny(decoded, marks); at >= 0 {
		return "", Mismatch{cmp.Or(name, defaultName), 1 + bytes.Count(decoded[:at], []byte("\n"))}
	}
	return string(decoded), nil
}

// Encode writes text in the named encoding, by default UTF-8.
func Encode(text, name string) ([]byte, error) {
	found, err := named(name)
	if err != nil {
		return nil, err
	}
	encoded, done, err := transform.Bytes(found.NewEncoder(), []byte(text))
	if err != nil {
		missing, _ := utf8.DecodeRuneInString(text[done:])
		return nil, fmt.Errorf("%s has no %q, which is in line %d; choose another encoding", name, missing, 1+strings.Count(text[:done], "\n"))
	}
	return encoded, nil
}
