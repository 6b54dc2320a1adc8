package definitions_test

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/definitions"
	"github.com/bridle/bridle/internal/language/value"
)

var (
	codeInGo   = regexp.MustCompile(`(?m)^\s*[^/\s].*?message\.New\("([^"]*)"|^\s*message\.New\("([^"]*)"`)
	codeInDocs = regexp.MustCompile("(?m)^\\| `([a-z_]+)` \\|")
)

func TestEveryCodeIsDocumentedAndHasACase(t *testing.T) {
	inGo := map[string]bool{}
	require.NoError(t, filepath.WalkDir("../internal/language", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		source, err := os.ReadFile(path)
		for _, match := range codeInGo.FindAllStringSubmatch(string(source), -1) {
			inGo[match[1]+match[2]] = true
		}
		return err
	}))

	page, err := os.ReadFile("../docs/reference/diagnostics.md")
	require.NoError(t, err)
	var inDocs []string
	for _, match := range codeInDocs.FindAllStringSubmatch(string(page), -1) {
		inDocs = append(inDocs, match[1])
	}

	inCases := map[string]bool{}
	for _, path := range allCases(t) {
		_, diagnostics := checkCase(t, path)
		for _, d := range diagnostics {
			inCases[d.Code] = true
		}
	}

	assert.ElementsMatch(t, value.Keys(inGo), inDocs, "the codes in Go, and in docs/reference/diagnostics.md")
	assert.ElementsMatch(t, value.Keys(inGo), value.Keys(inCases), "the codes in Go, and in testdata")
}

func TestADiagnosticIsData(t *testing.T) {
	_, err := load("version: 1\ntimezone: Mars")
	var diagnostics definitions.Diagnostics
	require.ErrorAs(t, err, &diagnostics)
	require.Len(t, diagnostics, 1)
	assert.Equal(t, map[string]string{"zone": "Mars"}, diagnostics[0].Params.Map())

	data, err := json.Marshal(diagnostics[0])
	require.NoError(t, err)
	assert.JSONEq(t, `{
		"file": "bridle.yaml", "line": 2, "column": 11, "source": "timezone: Mars",
		"message": "unknown time zone \"Mars\"; name one such as Europe/Berlin",
		"code": "unknown_time_zone", "params": {"zone": "Mars"}
	}`, string(data))

	var readBack definitions.Diagnostic
	require.NoError(t, json.Unmarshal(data, &readBack))
	assert.True(t, map[definitions.Diagnostic]bool{diagnostics[0]: true}[readBack], "a diagnostic can be a key")
}
