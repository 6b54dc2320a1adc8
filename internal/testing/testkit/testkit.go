// Package testkit is for tests only: a target system that misbehaves on request, a scripted model, other servers, and files to feed in.
package testkit

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"
)

// Root returns the checkout's folder.
func Root(tb testing.TB) string {
	tb.Helper()
	module, err := exec.CommandContext(tb.Context(), "go", "env", "GOMOD").Output()
	require.NoError(tb, err)
	return filepath.Dir(string(module))
}

// Shared returns a path among the public files beside the checkout, or skips the test.
func Shared(tb testing.TB, name string) string {
	tb.Helper()
	path := filepath.Join(Root(tb), "..", "shared", name)
	if _, err := os.Stat(path); err != nil {
		tb.Skipf("needs shared/%s beside the checkout", name)
	}
	return path
}

// Write puts the files of a txtar archive into dir.
func Write(tb testing.TB, dir, archive string) {
	tb.Helper()
	for _, file := range txtar.Parse([]byte(archive)).Files {
		path := filepath.Join(dir, file.Name)
		require.NoError(tb, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(tb, os.WriteFile(path, file.Data, 0o600))
	}
}

// Edit replaces the first occurrence of a text in a file.
func Edit(tb testing.TB, path, old, replacement string) {
	tb.Helper()
	text, err := os.ReadFile(path)
	require.NoError(tb, err)
	require.Contains(tb, string(text), old)
	require.NoError(tb, os.WriteFile(path, []byte(strings.Replace(string(text), old, replacement, 1)), 0o600))
}

// Need skips a test for want of something, or fails it where everything must run.
func Need(tb testing.TB, what string, err error) {
	tb.Helper()
	if err != nil && os.Getenv("BRIDLE_TEST_ALL") != "" {
		tb.Fatalf("needs %s: %v", what, err)
	} else if err != nil {
		tb.Skipf("needs %s: %v", what, err)
	}
}

// NeedSandbox is Need for bubblewrap.
func NeedSandbox(tb testing.TB) {
	tb.Helper()
	Need(tb, "bubblewrap", exec.CommandContext(tb.Context(), "bwrap", "--unshare-all", "--ro-bind", "/", "/", "true").Run())
}

// NeedEnv is Need for an environment variable, which it returns.
func NeedEnv(tb testing.TB, name, what string) string {
	tb.Helper()
	if os.Getenv(name) == "" {
		Need(tb, what, errors.New(name+" is not set"))
	}
	return os.Getenv(name)
}
