package testkit

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// UpdateManual is set if the tests should write the manual's generated parts, and not compare them.
var UpdateManual = flag.Bool("manual", false, "write the generated parts of the manual anew")

// ReadPage returns a file of the repository.
func ReadPage(tb testing.TB, name string) string {
	tb.Helper()
	text, err := os.ReadFile(filepath.Join(Root(tb), name))
	require.NoError(tb, err)
	return string(text)
}

// HoldPage fails unless a file of the repository has the text, or with -manual gives it that text.
func HoldPage(tb testing.TB, name, text string) {
	tb.Helper()
	if *UpdateManual {
		require.NoError(tb, os.WriteFile(filepath.Join(Root(tb), name), []byte(text), 0o600))
	}
	assert.Equal(tb, ReadPage(tb, name), text, "%s is out of date; run `make manual`", name)
}

// CodeBlock matches a fenced block of Markdown. Its groups are the language and the text.
var CodeBlock = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
